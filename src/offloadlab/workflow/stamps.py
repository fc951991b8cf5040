"""Noticing, before any job, that a batch's answer may have changed."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from offloadlab.locations import Results
from offloadlab.node.build import MANIFEST
from offloadlab.node.files import read_json
from offloadlab.node.formats import Batch, Identity, Manifest, Plan
from offloadlab.node.gpu import NO_GPU, driver_present
from offloadlab.node.identify import identify_toolchain, same_compiler

Compilers = dict[str, dict[str, Identity]]


def visible_compilers(plans: dict[str, Plan]) -> Compilers:
    """What each toolchain's compilers say of themselves on this machine, now."""
    toolchains = {
        name: each for plan in plans.values() for name, each in plan["toolchains"].items()
    }
    families = next(iter(plans.values()))["families"]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda each: identify_toolchain(each, families), toolchains.values())
        return dict(zip(toolchains, found, strict=True))


def tools_stamp(plan: Plan, compilers: Compilers) -> list[Any]:
    """Changes when a compiler or a folder of tools comes, goes or is replaced."""
    return [
        [compilers[name], [Path(folder).is_dir() for folder in toolchain["path"]]]
        for name, toolchain in plan["toolchains"].items()
    ]


def earlier_batch(results: Results, program: str) -> Batch | None:
    path = results.records(program)
    batch: Batch | None = read_json(path) if path.exists() else None
    return batch


def earlier_attempt(results: Results, program: str) -> int:
    path = results.work(program) / "plan.json"
    return int(read_json(path)["attempt"]) if path.exists() else 0


def is_provisional(results: Results, plan: Plan, compilers: Compilers, on_cluster: bool) -> bool:
    """Whether running the batch again, unchanged, may give more than it did."""
    batch = earlier_batch(results, plan["program"])
    for record in batch["records"] if batch else []:
        if record["status"] == "not_run":
            return True
        # Only this way round: a run on a login node must not undo what a GPU node measured.
        if batch and NO_GPU in record["reason"]:
            missed_slurm = on_cluster and not batch["jobs"][record["job"]]["job_id"]
            if missed_slurm or (not on_cluster and driver_present(plan["gpu"]["vendor"])):
                return True
    return _node_saw_other_compilers(results.work(plan["program"]) / "builds" / MANIFEST, compilers)


def _node_saw_other_compilers(path: Path, compilers: Compilers) -> bool:
    if not path.exists():
        return False
    manifest: Manifest = read_json(path)
    return any(
        not same_compiler(identity, compilers.get(name, {}).get(language, identity))
        for name, identities in manifest["compilers"].items()
        for language, identity in identities.items()
    )
