"""A kit's own program: unpack, measure within a time budget, and write one file to take home."""

from __future__ import annotations

import argparse
import contextlib
import gzip
import json
import platform
import sys
import time
import zipfile
from collections.abc import Container
from pathlib import Path

from offloadlab.kit.show import show_cases, show_verdicts
from offloadlab.node.bench import Bench, OutOfTime
from offloadlab.node.files import write_whole
from offloadlab.node.formats import RECORD_FORMAT, Record
from offloadlab.node.journal import Journal
from offloadlab.node.kit import INDEX, Index, Step, for_this_machine, unpack
from offloadlab.node.records import assemble_batch
from offloadlab.node.sampling import Sampler
from offloadlab.node.tracing import add_traces

# Kept back from the budget, for writing the result.
RESERVE_SECONDS = 2
# One case that hangs must not take the whole budget from the others.
LAUNCH_SHARE = 0.25


def main() -> None:
    started, archive = time.monotonic(), Path(sys.argv[0])
    with zipfile.ZipFile(archive) as kit:
        index: Index = json.loads(kit.read(INDEX))
        given = _arguments(archive, index)
        if index["architecture"] != platform.machine():
            sys.exit(f"error: this kit is for {index['architecture']}, not {platform.machine()}")
        folder = unpack(kit, index, given.work)
    with contextlib.ExitStack() as stack:
        samplers = []
        for plan in index["plans"]:
            journal = stack.enter_context(Journal(folder / f"{plan['program']}.jsonl"))
            here = for_this_machine(plan, index, folder)
            bench = Bench(here, folder / plan["program"], in_kit=True)
            bench.deadline = started + given.budget - RESERVE_SECONDS
            bench.longest_launch = index["longest_launch"] or given.budget * LAUNCH_SHARE
            samplers.append(Sampler(bench, journal))
        try:
            # Written first too, so that a bad path shows before any time is spent.
            _write_result(samplers, given.output)
            for step in index["steps"]:
                _take_step(step, samplers, given.output)
            print("Every case has had its turn.")
        except (OutOfTime, KeyboardInterrupt):
            print("Out of time. Run the kit again to go on from here.")
        for sampler in samplers:
            sampler.show_progress()
        records = _write_result(samplers, given.output)
    show_verdicts(index["claims"], records)
    print(f"Take {given.output} home and run: offloadlab collect {given.output.name}")


def _arguments(archive: Path, index: Index) -> argparse.Namespace:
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


def _take_step(step: Step, samplers: list[Sampler], output: Path) -> None:
    cases = set(step["cases"])
    for sampler in samplers:
        sampler.sample(step["samples"], cases)
    records = _write_result(samplers, output, set(step["traced"]))
    if step["title"]:
        show_cases(step["title"], [each for each in records if each["case"]["case_id"] in cases])


def _write_result(
    samplers: list[Sampler], output: Path, to_trace: Container[str] = ()
) -> list[Record]:
    batches = [assemble_batch(sampler) for sampler in samplers]
    for batch, sampler in zip(batches, samplers):
        add_traces(batch, sampler.bench, sampler.journal, to_trace)
    result = {"format": RECORD_FORMAT, "batches": batches}
    write_whole(output, gzip.compress(json.dumps(result).encode(), mtime=0))
    return [record for batch in batches for record in batch["records"]]
