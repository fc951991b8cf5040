"""A node made ready for one batch: which cases can run on it, and how each is launched."""

from __future__ import annotations

import contextlib
import os
import platform
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from offloadlab.node import process
from offloadlab.node.binding import Binding, bind_near, core_count
from offloadlab.node.build import MANIFEST
from offloadlab.node.environment import ModuleError, runtime_environment, toolchain_environment
from offloadlab.node.files import read_json
from offloadlab.node.formats import Case, Identity, Manifest, Plan
from offloadlab.node.gpu import FoundGpu, find_gpu, memory_problem
from offloadlab.node.identify import identify_toolchain, same_compiler
from offloadlab.node.launcher import Threads, ask_launcher
from offloadlab.node.options import Settled, settle
from offloadlab.node.originals import launch_folder, make_folders, needed_to_launch
from offloadlab.node.outcome import judge_application
from offloadlab.node.placeholders import filled
from offloadlab.node.provenance import cpu_model, machine_name
from offloadlab.node.verdict import Verdict, judge, process_metrics

KILLS_BEFORE_BLAME = 3


class OutOfTime(Exception):
    """The deadline came first, so the launch says nothing about the program."""


@dataclass(frozen=True)
class Launch:
    verdict: Verdict
    output: str
    seconds: float


class Bench:
    def __init__(self, plan: Plan, builds: Path, in_kit: bool = False) -> None:
        self.plan, self.builds = plan, builds.resolve()
        self.manifest: Manifest = read_json(builds / MANIFEST)
        self._in_kit = in_kit
        make_folders(plan, builds)
        needed = needed_to_launch(plan, self.manifest)
        self._absent = [name for name in needed if not (builds / name).exists()]
        # A kit lowers these two.
        self.deadline = self.longest_launch = float("inf")
        # By binary.
        self._environments: dict[str, dict[str, str]] = {}
        self._module_problems: dict[str, str] = {}
        self._compilers_here: dict[str, dict[str, Identity]] = {}
        self._gpus: dict[str, FoundGpu] = {}
        for name in plan["toolchains"]:
            self._prepare(name, in_kit)
        self.gpu = next((found.facts for found in self._gpus.values() if found.facts), {})
        self.machine = machine_name(plan["site"], self.gpu)
        self.machine_key = [self.machine, cpu_model(), platform.machine()]
        self._anywhere = bind_near(None)
        # A launcher does its own binding.
        self._near_gpu = self._anywhere if plan["launcher"] else bind_near(self.gpu.get("pci_bus"))
        self._cores = core_count(self._anywhere.cpus)

    def _prepare(self, name: str, in_kit: bool) -> None:
        toolchain = self.plan["toolchains"][name]
        try:
            environment = toolchain_environment(toolchain)
        except ModuleError as error:
            self._module_problems[name] = str(error)
            return
        for binary, runtime in self.manifest["runtimes"].items():
            if self.plan["binaries"][binary]["toolchain"] == name:
                self._environments[binary] = runtime_environment(toolchain, runtime)
        builds = self.manifest["builds"]
        cases = (case for case in self.plan["cases"] if case["toolchain"] == name)
        built = any(builds[case["case_id"]]["status"] == "ok" for case in cases)
        if built and not in_kit:
            self._compilers_here[name] = identify_toolchain(toolchain, self.plan["families"])
        if built and toolchain["device"] == "gpu":
            # A kit's libraries are for its programs, not for this machine's Python.
            asking = os.environ if in_kit else environment
            self._gpus[name] = find_gpu(self.plan["gpu"], asking, self.plan["launcher"])

    def compiler(self, case: Case) -> Identity:
        return self.manifest["compilers"][case["toolchain"]][case["language"]]

    def obstacle(self, case: Case) -> Verdict | None:
        """Why a case can't be launched here, found by asking and not by crashing."""
        build, toolchain = self.manifest["builds"][case["case_id"]], case["toolchain"]
        if build["status"] != "ok":
            return Verdict(build["status"], build["reason"])
        if toolchain in self._module_problems:
            return Verdict("not_run", self._module_problems[toolchain])
        if self._in_kit and case["run"] and case["run"]["mpi"]:
            return Verdict("unsupported", "a kit has no launcher to start MPI ranks")
        if self._absent:
            return Verdict("not_run", f"it needs {self._absent[0]}, which is not here")
        built_by = self.compiler(case)
        here = self._compilers_here.get(toolchain, {}).get(case["language"], built_by)
        if not here["problem"] and not same_compiler(here, built_by):
            versions = f"{built_by['version']} built it, but the node has {here['version']}"
            return Verdict("not_run", f"{versions}: run again, or set slurm.build_on to node")
        if problem := self._threads(case).problem:
            return Verdict("not_run", problem)
        if case["device"] != "gpu":
            return None
        found = self._gpus[toolchain]
        if found.problem:
            return Verdict(found.status, found.problem)
        lacking = memory_problem(case["memory"], self.plan["gpu"], found)
        return Verdict("unsupported", lacking) if lacking else None

    def settled(self, case: Case) -> Settled:
        options = self.plan["binaries"][case["binary"]]["options"][case["language"]]
        archs = self.manifest["builds"][case["case_id"]]["arch"]
        return settle(options, self.compiler(case)["version"], archs)

    def binding(self, case: Case) -> Binding:
        return self._near_gpu if case["device"] == "gpu" else self._anywhere

    def command(self, case: Case, seed: int, wrapper: Sequence[str] = ()) -> list[str]:
        executable = self.manifest["builds"][case["case_id"]]["executable"]
        if case["run"]:
            words = (_filled(word, case) for word in case["run"]["arguments"])
            return [*self.plan["launcher"], *wrapper, f"../{executable}", *words]
        arguments = [Path(case["source"]["path"]).stem, str(case["size"]), str(seed)]
        arguments += [f"{name}={value}" for name, value in case["arguments"].items()]
        # Chosen when running, so that these modes need no build of their own.
        arguments += [f"memory={case['memory']}"] * (case["memory"] in ("managed", "zero-copy"))
        return [*self.plan["launcher"], *wrapper, f"./{executable}", *arguments]

    def _threads(self, case: Case) -> Threads:
        if self.plan["host_threads"]:
            return Threads(self.plan["host_threads"])
        if self.plan["launcher"]:
            # With the case's own variables, which may tell the launcher how to place ranks.
            return ask_launcher(self.plan["launcher"], self._environment(case, {}), self.builds)
        return Threads(min(self._cores, len(self.binding(case).cpus)))

    def environment(self, case: Case) -> dict[str, str]:
        # Set on purpose: Snakemake would leave it at its own idea of the job's size.
        return self._environment(case, {"OMP_NUM_THREADS": str(self._threads(case).count)})

    def _environment(self, case: Case, defaults: dict[str, str]) -> dict[str, str]:
        inherited = self._environments[case["binary"]]
        unset = self.plan["runtime"]["unset"]
        environment = {
            **{name: value for name, value in inherited.items() if name not in unset},
            **defaults,
            **self.settled(case).env,
            **{name: inherited[name] for name in self.plan["toolchains"][case["toolchain"]]["env"]},
            **{name: _filled(value, case) for name, value in case["env"].items()},
        }
        if libraries := self.manifest["builds"][case["case_id"]]["libraries"]:
            folders = dict.fromkeys(str((self.builds / path).parent) for path in libraries)
            searched = [*folders, environment.get("LD_LIBRARY_PATH", "")]
            environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, searched))
        return environment

    def launch(
        self, case: Case, seed: int, extra_env: dict[str, str], wrapper: Sequence[str] = ()
    ) -> Launch:
        timeout = self.plan["sampling"]["timeout_seconds"]
        command = self.command(case, seed, wrapper)
        environment = {**self.environment(case), **extra_env}
        for _ in range(KILLS_BEFORE_BLAME):
            left = self.deadline - time.monotonic()
            if left <= 0:
                raise OutOfTime
            allowed = min(timeout, left, self.longest_launch)
            done, verdict = self._run(case, command, environment, allowed)
            if done.timed_out and allowed == left:
                raise OutOfTime
            if done.timed_out and allowed < timeout:
                reason = f"a launch takes over {allowed:g} s, too much of the kit's budget"
                return Launch(Verdict("not_run", reason), done.output, done.seconds)
            if not done.interrupted:
                break
            # If the scheduler is ending the job, our own signal comes within this pause.
            time.sleep(1)
        if done.usage is None:
            return Launch(Verdict("not_run", done.output.removeprefix("error: ")), done.output, 0)
        if done.interrupted and verdict.status == "crashed":
            killed = f"killed {KILLS_BEFORE_BLAME} times in a row by {done.ending}"
            verdict = Verdict("crashed", f"{killed}: probably out of host memory")
        if verdict.status == "ok":
            verdict.metrics.update(process_metrics(done, bool(self.plan["launcher"])))
        return Launch(verdict, done.output, done.seconds)

    def _run(
        self, case: Case, command: list[str], environment: dict[str, str], timeout: float
    ) -> tuple[process.Finished, Verdict]:
        run, runtime, enter = case["run"], self.plan["runtime"], self.binding(case).enter
        if run is None:
            done = process.run(command, environment, timeout, self.builds, enter)
            return done, judge(case, done, runtime, timeout)
        with contextlib.ExitStack() as stack:
            texts = {name: _filled(text, case) for name, text in run["templates"].items()}
            folder = stack.enter_context(launch_folder(self.builds, texts))
            stdin = (
                stack.enter_context((folder / run["stdin"]).open("rb")) if run["stdin"] else None
            )
            environment = {**environment, "PWD": str(folder)}
            done = process.run(command, environment, timeout, folder, enter, stdin, True)
            return done, judge_application(case, run, done, folder, runtime, timeout)


def _filled(text: str, case: Case) -> str:
    return filled(text, {**case["arguments"], "size": case["size"]}) if case["run"] else text
