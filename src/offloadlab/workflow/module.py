"""What it takes to run without our profiles, or as a module of another workflow."""

import os
from pathlib import Path
from typing import Any

from offloadlab.config.library import AS_MODULE
from offloadlab.errors import InputError, exit_on_input_error
from offloadlab.locations import WORKFLOW
from offloadlab.workflow import hooks


def fit_into(workflow: Any) -> None:
    """`workflow` is Snakemake's own object. Call this before any config is read."""
    if not workflow.modifier.is_main_snakefile():
        os.environ[AS_MODULE] = "1"
        with exit_on_input_error():
            _refuse_moved_results(workflow)
    hooks.attach(workflow, start=lambda: _keep_steps_in_process(workflow))


def is_ours(job: Any) -> bool:
    """Whether a job, or a group of jobs, runs our rules and not a parent workflow's."""
    members = job.jobs if job.is_group() else [job]
    return all(Path(each.rule.snakefile).is_relative_to(WORKFLOW) for each in members)


def _refuse_moved_results(workflow: Any) -> None:
    inside = "results/study"
    if workflow.modifier.modify_path(inside) != inside:
        raise InputError(
            "offloadlab writes to results/STUDY/, so its module takes no `prefix` or"
            " `replace_prefix`. To keep two modules apart, give each a study of its own."
        )


def _keep_steps_in_process(workflow: Any) -> None:
    """As force-use-threads does, but for our rules alone. Snakemake would give each `run:` block
    to another Snakemake, which does not know what this one decided to measure again."""
    if workflow.use_threads or workflow.touch:
        return
    executor = workflow.scheduler._executor
    run = executor.run_single_job

    def run_single_job(job: Any) -> Any:
        before = executor.use_threads
        executor.use_threads = before or is_ours(job)
        try:
            return run(job)
        finally:
            executor.use_threads = before

    executor.run_single_job = run_single_job
