"""A site's Slurm settings, as what each job asks for."""

import math
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from offloadlab.config.load import Config
from offloadlab.errors import InputError
from offloadlab.locations import FETCHED, SNAKEFILE
from offloadlab.node.formats import Plan

BUILD_MINUTES, TRACE_MINUTES, SPARE_MINUTES = 5, 2, 2
# Each job is a wait in the queue, so a larger study puts several batches in one.
MOST_JOBS = 8


def batches_per_job(config: Config) -> int:
    return math.ceil(len(config.programs) / MOST_JOBS)


def job_resources(config: Config, plans: Iterable[Plan]) -> dict[str, str | int]:
    """What every step of these batches asks for. The steps run in turn, inside one job."""
    slurm, settings = config.site.slurm, config.settings
    on_gpu = any(each["device"] == "gpu" for plan in plans for each in plan["toolchains"].values())
    request = slurm.gpu_request if on_gpu else "none"
    extra = ["--exclusive"] * slurm.exclusive
    extra += [f"--reservation={slurm.reservation}"] if slurm.reservation else []
    resources = {
        "slurm_account": settings.account or slurm.account,
        "slurm_partition": settings.partition or slurm.partition,
        "qos": slurm.qos,
        "constraint": slurm.constraint,
        "gpu": 1 if request == "gpus" else None,
        "gpu_model": slurm.gpu_type if request == "gpus" else None,
        "gres": ":".join(filter(None, ["gpu", slurm.gpu_type, "1"])) if request == "gres" else None,
        "nodes": 1,
        "cpus_per_task": slurm.cpus,
        "slurm_extra": " ".join(extra),
    }
    # Zero asks for none. Left out, Snakemake would guess from the size of the input.
    memory = {"mem_mb": config.study.memory_mb if slurm.request_memory else 0}
    return {name: value for name, value in resources.items() if value} | memory


def batch_minutes(config: Config, plan: Plan) -> int:
    slurm = config.site.slurm
    cases = sum(not case["ruled_out"] for case in plan["cases"])
    sampling = math.ceil(cases * plan["sampling"]["budget_seconds"] / 60)
    building = BUILD_MINUTES if slurm.build_on == "node" else 0
    share = max(1, slurm.max_minutes // batches_per_job(config))
    return min(share, building + sampling + TRACE_MINUTES + SPARE_MINUTES)


def check_submittable(config: Config) -> None:
    slurm = config.site.slurm
    if slurm.needs_account and not (config.settings.account or slurm.account):
        raise InputError(
            f"site {config.results.site} needs a Slurm account. Add it: --config"
            f" site={config.results.site} account=YOUR_PROJECT"
        )
    if slurm.node_python and not os.path.lexists(slurm.node_python):
        raise InputError(f"site {config.results.site}: slurm.node_python: there is no such file")
    for path in (Path.cwd(), SNAKEFILE, Path(sys.executable)):
        if odd := re.search(r"[^\w/.,+=@:-]", str(path)):
            raise InputError(
                f"the path {str(path)!r} holds {odd[0]!r}, which Snakemake's Slurm jobs would hand"
                " to a shell. Move the folder to a path without it."
            )


def uses_fetched_cuda(plans: Iterable[Plan]) -> bool:
    """Whether a toolchain for an NVIDIA GPU looks among the tools of `offloadlab setup`."""
    return any(
        Path(folder).is_relative_to(FETCHED)
        for plan in plans
        for toolchain in plan["toolchains"].values()
        if toolchain["device"] == "gpu" and plan["gpu"]["vendor"] == "nvidia"
        for folder in toolchain["path"]
    )


def announcement(config: Config, plans: dict[str, Plan]) -> str:
    minutes = [batch_minutes(config, plan) for plan in plans.values()]
    cases = sum(len(plan["cases"]) for plan in plans.values())
    jobs = math.ceil(len(plans) / batches_per_job(config))
    return (
        f"Study {config.results.study} on site {config.results.site}: {cases} cases in"
        f" {jobs} Slurm job{'s' * (jobs > 1)}, asking for"
        f" {' + '.join(map(str, minutes))} = {sum(minutes)} minutes. Finished batches are skipped."
    )
