"""One run of the workflow, as the Snakefile sees it."""

import atexit
import gc
import json
import os
import shlex
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake_interface_common.exceptions import WorkflowError

from offloadlab.config.load import load_config
from offloadlab.errors import InputError, exit_on_input_error
from offloadlab.locations import PACKAGE
from offloadlab.node.files import digest, write_json
from offloadlab.node.journal import Journal
from offloadlab.plan.plans import make_plans
from offloadlab.records.imports import plan_keys_of_imports
from offloadlab.workflow import executor, hooks, progress, slurm, stamps
from offloadlab.workflow.lock import lock_folder
from offloadlab.workflow.redo import cases_to_redo
from offloadlab.workflow.typed import as_typed

# Jobs parse the Snakefile again, and must choose the same default site.
ON_CLUSTER = "OFFLOADLAB_ON_CLUSTER"
# Set by ./run, which fetches whatever a run needs.
FETCH_CUDA = "OFFLOADLAB_FETCH_CUDA"
MOST_BUILD_THREADS = 8
# Snakemake's: jobs, and seconds.
DEFAULT_RATE_LIMIT = (100, 1)


class Run:
    """`workflow` is Snakemake's own object."""

    def __init__(self, workflow: Any, overrides: Mapping[str, Any]) -> None:
        self._workflow, self._is_main = workflow, workflow.is_main_process
        if self._is_main:
            marks = workflow.resource_settings.overwrite_resource_scopes
            os.environ[ON_CLUSTER] = "1" if "slurm_profile" in marks else ""
        # For the steps' shell commands. Not a parameter, since a node may have another Python.
        os.environ["OFFLOADLAB_PYTHON"] = sys.executable
        self.on_cluster = bool(os.environ.get(ON_CLUSTER))
        self._failed = False
        self.import_keys = ""
        with exit_on_input_error():
            self.config = load_config(as_typed(workflow, overrides), self.on_cluster)
            self.results = self.config.results
            self.plans = make_plans(self.config)
            self._redo: dict[str, list[str]] = {}
            if self._is_main:
                self._prepare()
        if not (self._is_main and self.on_cluster):
            hooks.before_graph(workflow, self._drop_default_rate_limit)

    def _prepare(self) -> None:
        self._redo = cases_to_redo(self.config, self.plans)
        if not (self.batches or self.results.imported_files()):
            raise InputError(f"imports_only: {self.results.imports} is empty. Collect a kit first.")
        self.import_keys = digest(plan_keys_of_imports(self.results))
        if self.on_cluster:
            slurm.check_submittable(self.config)
            if FETCH_CUDA in os.environ and slurm.uses_fetched_cuda(self.plans.values()):
                from offloadlab.setup.tools import install_cuda

                install_cuda()
            print(slurm.announcement(self.config, self.plans), file=sys.stderr)
            hooks.before_graph(self._workflow, self._fit_jobs_to_site)
        progress.hush()
        hooks.attach(self._workflow, self._start, self._succeed, self._fail)
        atexit.register(self._show_summary)
        # Python would spend a third of a second at exit on collecting what Snakemake has loaded.
        atexit.register(gc.freeze)

    def _drop_default_rate_limit(self) -> None:
        """Its timer wakes Snakemake beside a measurement, and holds up the exit by a second."""
        settings = self._workflow.scheduling_settings
        limit = settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == DEFAULT_RATE_LIMIT:
            settings.max_jobs_per_timespan = None

    def _fit_jobs_to_site(self) -> None:
        site, resources = self.config.site.slurm, self._workflow.global_resources
        resources["_nodes"] = min(self._workflow.nodes, site.max_jobs)
        # A step takes all of a job's cores, so Snakemake lays a job's batches end to end.
        resources["_cores"] = site.cpus
        groups = self._workflow.group_settings
        per_job = {"batch": slurm.batches_per_job(self.config)}
        groups.group_components = {**per_job, **groups.group_components}

    @property
    def batches(self) -> list[str]:
        return [] if self.config.settings.imports_only else list(self.plans)

    def write_plan(self, program: str, attempt: int, path: str) -> None:
        write_json(Path(path), self.plans[program] | {"attempt": attempt})

    def step(self, stage: Callable[..., None], log: Any, *paths: str) -> None:
        """What a user can mend goes to the log, which a failed run shows."""
        try:
            stage(self.config, *paths)
        except (InputError, OSError) as error:
            Path(log[0]).write_text(f"error: {error}\n")
            raise WorkflowError(f"see {log[0]}") from None

    @property
    def draw_command(self) -> str:
        """Not a rule's parameter, since an account or a `redo` must not count as a change."""
        settings = json.dumps({"study": self.results.study, "site": self.results.site})
        return shlex.join([sys.executable, "-m", "offloadlab.workflow.stages", settings])

    @cached_property
    def _compilers(self) -> stamps.Compilers:
        return stamps.visible_compilers(self.plans)

    def batch_key(self, wildcards: Any) -> str:
        """Changes when the batch must run again. Its journal then says what is left to measure."""
        plan = self.plans[wildcards.program]
        return digest([plan, stamps.tools_stamp(plan, self._compilers)]) if self._is_main else ""

    def attempt(self, wildcards: Any) -> int:
        """Counts the runs that looked again at an unchanged plan."""
        program = wildcards.program
        if not self._is_main:
            return 0
        again = program in self._redo or stamps.is_provisional(
            self.results, self.plans[program], self._compilers, self.on_cluster
        )
        return self._earlier_attempts[program] + again

    @cached_property
    def _earlier_attempts(self) -> dict[str, int]:
        return {name: stamps.earlier_attempt(self.results, name) for name in self.plans}

    @property
    def builds_on_login(self) -> bool:
        return self.config.site.slurm.build_on == "login"

    def whole_machine(self, _wildcards: Any) -> int:
        """Threads for a measurement. Locally it takes them all, so that nothing runs beside it."""
        in_job = self.on_cluster and self._is_main
        return self.config.site.slurm.cpus if in_job else int(self._workflow.cores)

    def build_threads(self, wildcards: Any) -> int:
        """Few on a login node, since it is shared."""
        cores = self.whole_machine(wildcards)
        return min(MOST_BUILD_THREADS, cores) if self.builds_on_login else cores

    def resources(self, step: str) -> dict[str, Any]:
        """Slurm resources by name, each a function of the batch."""
        if not self.on_cluster or (step == "build" and self.builds_on_login):
            return {}
        alone = slurm.batches_per_job(self.config) == 1
        asked = {
            name: slurm.job_resources(self.config, [plan] if alone else self.plans.values())
            # Snakemake adds up the times of a job's steps.
            | {"runtime": slurm.batch_minutes(self.config, plan) if step == "measure" else 0}
            for name, plan in self.plans.items()
        }
        return {
            key: lambda wildcards, key=key: asked[wildcards.program].get(key)
            for key in {key for each in asked.values() for key in each}
        }

    def code(self, *packages: str) -> list[Path]:
        """A stage's own source, so that editing it redoes that stage and no earlier one."""
        return sorted(path for name in packages for path in (PACKAGE / name).glob("*.py"))

    def definitions_key(self, without: str = "") -> str:
        """Changes when what a stage is told about the study does."""
        return digest(self.config.definitions.model_dump(exclude={without}))

    def _start(self) -> None:
        """Runs once the graph is known, unless this is a dry run or there is nothing to do."""
        self._failed = True
        with exit_on_input_error():
            if self._workflow.non_local_exec != self.on_cluster and not self._workflow.touch:
                raise InputError("choose Slurm with `--profile slurm`, and not with `--executor`")
            lock_folder()
            if self._workflow.non_local_exec:
                executor.adapt_executor(self._workflow.scheduler._executor, self.config.site.slurm)
                executor.cancel_leftover_jobs()
            self._forget_what_is_redone()
        progress.follow([self.results.work(name) / "measure.log" for name in self.plans])

    def _forget_what_is_redone(self) -> None:
        dag = self._workflow.dag
        # Steps are known by their logs: a parent workflow renames rules, and may run two studies.
        forced = {
            Path(log) for job in dag.needrun_jobs() if dag.reason(job).forced for log in job.log
        }
        for name, plan in self.plans.items():
            everything = [case["case_id"] for case in plan["cases"]]
            steps = {log.stem for log in forced if log.parent == self.results.work(name)}
            # Opening a journal waits for a job that outlived an earlier run.
            with Journal(self.results.journal(name)) as journal:
                if steps & {"plan", "build", "measure"}:
                    journal.forget(everything)
                elif name in self._redo:
                    journal.forget(self._redo[name])
                if "trace" in steps:
                    journal.forget(everything, kinds=["trace"])

    def _succeed(self) -> None:
        self._failed = False

    def _fail(self) -> None:
        if self._workflow.non_local_exec:
            executor.cancel_leftover_jobs()
        else:
            # A quiet Snakemake does not say which job failed.
            for job in self._workflow.scheduler.failed:
                logs = (
                    Path(log).read_text(errors="replace") for log in job.log if Path(log).exists()
                )
                print(f"Rule {job.rule.name} failed:", *logs, sep="\n", file=sys.stderr)
        print("No finished sample is lost. The same command goes on from here.", file=sys.stderr)

    def _show_summary(self) -> None:
        """At exit, since Snakemake calls no handler when there is nothing to do."""
        executed = self._workflow.scheduler is not None and not self._workflow.dryrun
        if executed and not self._failed and self.results.summary.exists():
            print(f"\n{self.results.summary.read_text()}", end="")
