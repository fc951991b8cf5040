"""Holding Snakemake's Slurm executor to a site's limits, and clearing up after it."""

import asyncio
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from offloadlab.config.site import Slurm
from offloadlab.errors import InputError

# As in the profile's slurm-jobname-prefix.
JOB_PREFIX = "offloadlab_"
LONGEST_POLL_SECONDS = 180


def adapt_executor(executor: Any, slurm: Slurm) -> None:
    """Apply what the profile can't, since it does not know the site."""
    for command in ("sbatch", "squeue", "sacct"):
        if not shutil.which(command):
            raise InputError(
                f"there is no {command} here. Run this on a cluster's login node, or try it on a"
                " private Slurm with scripts/with-slurm."
            )
    _pace_polling(executor, slurm.poll_seconds)
    _report_failed_submissions(executor)
    if slurm.node_python:
        executor.get_python_executable = lambda: slurm.node_python


def _report_failed_submissions(executor: Any) -> None:
    """For a group job the plugin's error handler itself fails, and the run would wait for ever."""
    submit = executor.run_job

    def run_job(job: Any) -> None:
        try:
            submit(job)
        except AttributeError as error:
            message = f"Slurm job not submitted: {error.__context__ or error}"
            executor.report_job_error(SubmittedJobInfo(job), msg=message)

    executor.run_job = run_job


def _pace_polling(executor: Any, shortest: float) -> None:
    """Ask the scheduler no more often than the site allows, and less often as the run ages.

    The plugin's own sleep grows by 10 s at each question, and lasts through Ctrl-C.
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
