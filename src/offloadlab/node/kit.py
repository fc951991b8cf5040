"""A kit's own program: unpack, measure within a time budget, and write one file to take home."""

from __future__ import annotations

import argparse
import contextlib
import copy
import gzip
import json
import lzma
import os
import platform
import sys
import time
import zipfile
from pathlib import Path
from typing import Any

from offloadlab.node.bench import Bench, OutOfTime
from offloadlab.node.files import write_whole
from offloadlab.node.formats import RECORD_FORMAT, Batch, Plan
from offloadlab.node.journal import Journal
from offloadlab.node.records import assemble_batch
from offloadlab.node.sampling import LOOKS, Sampler
from offloadlab.node.tracing import add_traces

INDEX = "index.json"
# Kept back from the budget, for writing the result.
RESERVE_SECONDS = 2
# One case that hangs must not take the whole budget from the others.
LAUNCH_SHARE = 0.25


def main() -> None:
    started, archive = time.monotonic(), Path(sys.argv[0])
    with zipfile.ZipFile(archive) as kit:
        index = json.loads(kit.read(INDEX))
        given = _arguments(archive, index)
        if index["architecture"] != platform.machine():
            sys.exit(f"error: this kit is for {index['architecture']}, not {platform.machine()}")
        folder = (given.work / f"offloadlab-kit-{index['id']}").resolve()
        _unpack(kit, index, folder)
    with contextlib.ExitStack() as stack:
        samplers = []
        for plan in index["plans"]:
            journal = stack.enter_context(Journal(folder / f"{plan['program']}.jsonl"))
            bench = Bench(_for_this_machine(plan, folder), folder / plan["program"], in_kit=True)
            bench.deadline = started + given.budget - RESERVE_SECONDS
            bench.longest_launch = given.budget * LAUNCH_SHARE
            samplers.append(Sampler(bench, journal))
        try:
            # Written first too, so that a bad path shows before any time is spent.
            _write_result(samplers, given.output)
            _measure(samplers, given.output)
            print("Every case has had its turn.")
        except (OutOfTime, KeyboardInterrupt):
            print("Out of time. Run the kit again to go on from here.")
        for sampler in samplers:
            sampler.bench.deadline = 0
            sampler.show_progress()
        _write_result(samplers, given.output)
    print(f"Take {given.output} home and run: offloadlab collect {given.output.name}")


def _arguments(archive: Path, index: dict[str, Any]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Measure the programs in this kit on this machine."
    )
    parser.add_argument(
        "--budget",
        type=float,
        default=index["budget"],
        metavar="SECONDS",
        help="stop in time to finish within this (default: %(default)g)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=f"{archive.stem}-result.json.gz",
        help="the file to take home (default: %(default)s)",
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=".",
        metavar="FOLDER",
        help="where to unpack, with the journal (default: here)",
    )
    given = parser.parse_args()
    if not given.budget > 0:
        parser.error("--budget must be a positive number of seconds")
    return given


def _unpack(kit: zipfile.ZipFile, index: dict[str, Any], folder: Path) -> None:
    for name, blob in index["files"].items():
        stored, path = folder / "blobs" / blob, folder / name
        if not stored.exists():
            write_whole(stored, lzma.decompress(kit.read(f"blobs/{blob}.xz")))
        stored.chmod(0o755)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(os.path.relpath(stored, path.parent))


def _for_this_machine(packed: Plan, folder: Path) -> Plan:
    """The kit's own libraries stand in for the site's modules, and it needs no launcher."""
    plan = copy.deepcopy(packed)
    plan["launcher"] = []
    for name, toolchain in plan["toolchains"].items():
        libraries = [str(folder / "libraries" / name), os.environ.get("LD_LIBRARY_PATH", "")]
        toolchain["env"]["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, libraries))
        toolchain["modules"], toolchain["path"] = [], []
    return plan


def _measure(samplers: list[Sampler], output: Path) -> None:
    """Breadth first and the GPU first, so that a short budget buys the most."""
    for gpu_only in (True, False):
        for look in (1, *LOOKS):
            for sampler in samplers:
                on_gpu = {name for name, case in sampler.cases.items() if case["device"] == "gpu"}
                sampler.sample(look, on_gpu if gpu_only else None)
            _write_result(samplers, output)


def _write_result(samplers: list[Sampler], output: Path) -> None:
    batches: list[Batch] = []
    for sampler in samplers:
        batches.append(assemble_batch(sampler))
        add_traces(batches[-1], sampler.bench, sampler.journal)
    result = {"format": RECORD_FORMAT, "batches": batches}
    write_whole(output, gzip.compress(json.dumps(result).encode(), mtime=0))
