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
from offloadlab.workflow.polling import Poller, squeue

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
    poller = Poller(executor)
    executor.check_active_jobs = poller.check_active_jobs
    _report_failures(executor, poller)
    # The plugin would name sinfo's default partition, which overrules a site's own routing.
    executor._fallback_partition = ""
    if slurm.node_python:
        executor.get_python_executable = lambda: slurm.node_python


def _report_failures(executor: Any, poller: Poller) -> None:
    """Mend two faults with group jobs: Snakemake drops Slurm's reason for a failure, and the
    plugin's handler for a failed submission itself fails, which leaves the run waiting for ever."""
    submit, report = executor.run_job, executor.report_job_error

    def report_job_error(job_info: Any, msg: str = "", **details: Any) -> None:
        print(f"error: {msg}", file=sys.stderr)
        report(job_info, msg=msg, **details)

    def run_job(job: Any) -> None:
        poller.before_submitting(job)
        try:
            submit(job)
        except AttributeError as error:
            report_job_error(SubmittedJobInfo(job), f"not submitted: {error.__context__ or error}")

    executor.run_job, executor.report_job_error = run_job, report_job_error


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
    listing = squeue("--format=%A|%j|%Z") or []
    jobs = (line.split("|", 2) for line in listing if line.count("|") >= 2)
    ours = [job for job, name, at in jobs if name.startswith(JOB_PREFIX) and Path(at) == Path.cwd()]
    if ours:
        print(f"Cancelling Slurm jobs {', '.join(ours)}. Their samples are kept.", file=sys.stderr)
        subprocess.run(["scancel", *ours], check=False)
