"""A site's Slurm settings, as job resources and as limits on the executor."""

import asyncio
import math
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from offloadlab.config.load import Config
from offloadlab.errors import InputError
from offloadlab.locations import SNAKEFILE
from offloadlab.node.formats import Plan

# As in the profile's slurm-jobname-prefix.
JOB_PREFIX = "offloadlab_"
BUILD_MINUTES, TRACE_MINUTES, SPARE_MINUTES = 5, 2, 2
LONGEST_POLL_SECONDS = 180


def job_resources(config: Config, plan: Plan) -> dict[str, str | int]:
    """What every step of a batch asks for. The steps run in turn, inside one job."""
    slurm, settings = config.site.slurm, config.settings
    on_gpu = any(toolchain["device"] == "gpu" for toolchain in plan["toolchains"].values())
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


def job_minutes(config: Config, plan: Plan) -> int:
    slurm = config.site.slurm
    cases = sum(not case["ruled_out"] for case in plan["cases"])
    sampling = math.ceil(cases * plan["sampling"]["budget_seconds"] / 60)
    building = BUILD_MINUTES if slurm.build_on == "node" else 0
    return min(slurm.max_minutes, building + sampling + TRACE_MINUTES + SPARE_MINUTES)


def check_submittable(config: Config) -> None:
    slurm = config.site.slurm
    if slurm.needs_account and not (config.settings.account or slurm.account):
        raise InputError(
            f"site {config.results.site} needs a Slurm account. Add it: --config"
            f" site={config.results.site} account=YOUR_PROJECT"
        )
    for path in (Path.cwd(), SNAKEFILE, Path(sys.executable)):
        if odd := re.search(r"[^\w/.,+=@:-]", str(path)):
            raise InputError(
                f"the path {str(path)!r} holds {odd[0]!r}, which Snakemake's Slurm jobs would hand"
                " to a shell. Move the folder to a path without it."
            )


def announcement(config: Config, plans: dict[str, Plan]) -> str:
    minutes = [job_minutes(config, plan) for plan in plans.values()]
    cases = sum(len(plan["cases"]) for plan in plans.values())
    return (
        f"Study {config.results.study} on site {config.results.site}: {cases} cases in"
        f" {len(plans)} Slurm job{'s' * (len(plans) > 1)}, asking for"
        f" {' + '.join(map(str, minutes))} = {sum(minutes)} minutes. Finished batches are skipped."
    )


def pace_polling(executor: Any, shortest: float) -> None:
    """Ask the scheduler no more often than the site allows, and less often as the run ages.

    The plugin takes its interval from the profile, which can't know the site, and it sleeps through
    Ctrl-C. So its sleep is replaced.
    """
    started = time.monotonic()

    async def sleep() -> None:
        now = time.monotonic()
        wake = now + max(shortest, min((now - started) / 20, LONGEST_POLL_SECONDS))
        while executor.wait and time.monotonic() < wake:
            await asyncio.sleep(0.1)

    executor.sleep = sleep


def cancel_leftover_jobs() -> None:
    """Cancel this folder's jobs that no Snakemake is waiting for. The run's lock must be held."""
    if not shutil.which("squeue"):
        return
    command = ["squeue", "--me", "--noheader", "--format=%A|%j|%Z"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    jobs = (line.split("|", 2) for line in listing.splitlines() if line.count("|") >= 2)
    ours = [job for job, name, at in jobs if name.startswith(JOB_PREFIX) and Path(at) == Path.cwd()]
    if ours:
        print(f"Cancelling Slurm jobs {', '.join(ours)}. Their samples are kept.", file=sys.stderr)
        subprocess.run(["scancel", *ours], check=False)
