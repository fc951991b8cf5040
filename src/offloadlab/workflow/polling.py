"""Learning from Slurm how our jobs ended, also once it has forgotten them."""

import os
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from offloadlab.workflow.module import is_ours

# From JOB STATE CODES in squeue's manual: the other ways in which a job is over.
FAILED = {
    *("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED"),
    *("NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"),
}
SQUEUE_SECONDS = 60


def squeue(*options: str) -> list[str] | None:
    """A line for each of this user's jobs, or None if Slurm does not answer."""
    # A filter in SQUEUE_PARTITION or its like would hide jobs, as a hidden partition would.
    unfiltered = {name: text for name, text in os.environ.items() if not name.startswith("SQUEUE_")}
    command = ["squeue", "--me", "--all", "--noheader", *options]
    try:
        done = subprocess.run(
            command,
            env=unfiltered,
            capture_output=True,
            text=True,
            check=True,
            timeout=SQUEUE_SECONDS,
        )
    except subprocess.SubprocessError:
        return None
    return done.stdout.splitlines()


class Poller:
    """Takes over the plugin's check of our jobs, which can leave a run waiting for ever.

    The plugin takes a job that squeue no longer lists for a running one, though Slurm forgets a
    job MinJobAge seconds after its end. It also loses track of every job when squeue fails.
    """

    def __init__(self, executor: Any) -> None:
        self._executor, self._plugins_check = executor, executor.check_active_jobs
        self._outputs_before: dict[Any, dict[str, int]] = {}

    def before_submitting(self, job: Any) -> None:
        self._outputs_before[job] = _modified(job)

    async def check_active_jobs(self, active: list[Any]) -> AsyncIterator[Any]:
        """Yields those that are not over, and reports the rest."""
        ours = [each for each in active if is_ours(each.job)]
        for each in self._still_going(ours) if ours else []:
            yield each
        # A parent workflow's jobs may be arrays, or be on other clusters.
        async for each in self._plugins_check([each for each in active if each not in ours]):
            yield each

    def _still_going(self, jobs: list[Any]) -> list[Any]:
        listing = squeue("--states=all", "--format=%A|%T")
        if listing is None:
            return jobs
        states = dict(line.split("|", 1) for line in listing if "|" in line)
        going = []
        for each in jobs:
            state, log = states.get(each.external_jobid), each.aux["slurm_logfile"]
            if state == "COMPLETED" or (state is None and self._wrote_every_output(each.job)):
                self._executor.report_job_success(each)
                if not self._executor.workflow.executor_settings.keep_successful_logs:
                    log.unlink(missing_ok=True)
            elif state is None or state in FAILED:
                ending = f"ended as {state}" if state else "left the queue with its work unfinished"
                message = f"Slurm job {each.external_jobid} {ending}."
                self._executor.report_job_error(each, msg=message, aux_logs=[str(log)])
            else:
                going.append(each)
        return going

    def _wrote_every_output(self, job: Any) -> bool:
        """That they exist is not enough: a job that never started leaves an earlier run's."""
        before, now = self._outputs_before[job], _modified(job)
        return all(path in now and now[path] != before.get(path) for path in map(str, job.output))


def _modified(job: Any) -> dict[str, int]:
    paths = map(Path, job.output)
    return {str(path): path.stat().st_mtime_ns for path in paths if path.exists()}
