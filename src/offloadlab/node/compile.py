"""Compiling and linking one binary, so that a variant that fails costs no other."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from offloadlab.node import process
from offloadlab.node.formats import Binary, Message, Source
from offloadlab.node.messages import known_reason, telling_line
from offloadlab.node.options import Settled

TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Steps:
    """Some compiler commands, and how the first that failed did so."""

    commands: list[list[str]] = field(default_factory=list)
    log: str = ""
    status: str = "ok"
    reason: str = ""
    outputs: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def __add__(self, later: Steps) -> Steps:
        verdict = later if self.ok else self
        return Steps(
            self.commands + later.commands,
            self.log + later.log,
            verdict.status,
            verdict.reason,
            self.outputs + later.outputs,
        )


def failed_steps(done: process.Finished, faults: list[Message], too_slow: str) -> Steps:
    fault = known_reason(done.output, faults)
    if fault or done.interrupted:
        return Steps(status="not_run", reason=fault or f"the compiler got {done.ending}")
    said = telling_line(done.output).replace("../src/", "") or done.ending
    return Steps(status="build_failed", reason=too_slow if done.timed_out else said)


def blame_toolchain(probe: Steps, failed: Steps) -> Steps:
    if probe.status != "build_failed":
        return failed
    reason = f"the toolchain cannot build a minimal program: {probe.reason}"
    return Steps(probe.commands, probe.log, "unsupported", reason)


def serial_runtime_object(folder: Path) -> Path:
    """Beside a binary's folder, since all objects inside it must be the application's own."""
    return folder.resolve().with_name(f"{folder.name}-serial-runtime.o")


@dataclass(frozen=True)
class Compiler:
    """One binary's compilers and flags, at work in a folder that lies beside src/."""

    binary: Binary
    folder: Path
    paths: dict[str, str]
    settled: dict[str, Settled]
    environment: dict[str, str]
    remark_files: list[str]
    faults: list[Message]

    def build(self, variants: list[Source]) -> dict[str, Steps]:
        """Each variant's steps, by its source. If they are `ok`, the last output is its program."""
        shared = self._compile_all(self.binary["sources"])
        if not shared.ok:
            return {variant["path"]: shared for variant in variants}
        own = {variant["path"]: self._compile(variant) for variant in variants}
        compiled = [steps for steps in own.values() if steps.ok]
        together = self._link(sum(compiled, shared), "program") if compiled else Steps()
        results = {}
        for path, steps in own.items():
            results[path] = shared + steps
            if steps.ok:
                # Device code is made when linking, so one variant may have broken the link.
                alone = not together.ok and len(compiled) > 1
                link = self._link(shared + steps, Path(path).stem) if alone else together
                results[path] += link
        return results

    def build_serial_runtime(self) -> Steps:
        """Plain C, with none of the offloading flags: it goes straight into the device's image."""
        source = self.settled[self.binary["language"]].serial_runtime
        if not source:
            return Steps()
        command = [self.paths["c"], "-O2", "-fPIC", "-c", f"../src/harness/{source}"]
        return self._run(command, str(serial_runtime_object(self.folder)))

    def probe(self) -> Steps:
        """Build the smallest program: if that fails too, the fault is the toolchain's."""
        steps = self._compile_all(self.binary["probe"])
        # An application's flags lack the libraries that the harness needs.
        needed = Steps(outputs=["-ldl", "-lm"])
        return steps + self._link(steps + needed, "probe") if steps.ok else steps

    def _compile_all(self, sources: list[Source]) -> Steps:
        steps = Steps()
        for source in sources:
            if steps.ok:
                steps += self._compile(source)
        return steps

    def _compile(self, source: Source) -> Steps:
        language, output = source["language"], source["path"].replace("/", "-") + ".o"
        include = [f"-I../src/{folder}" for folder in self.binary["include"]]
        flags = [*self.settled[language].flags, *include]
        return self._run([self.paths[language], *flags, "-c", f"../src/{source['path']}"], output)

    def _link(self, compiled: Steps, name: str) -> Steps:
        language = self.binary["language"]
        settled = self.settled[language]
        # Offload flags are needed here too: without them NVHPC's regions silently run on the host.
        command = [self.paths[language], *settled.flags, *compiled.outputs, *settled.link_flags]
        return self._run(command, name)

    def _run(self, command: list[str], output: str) -> Steps:
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [*command, "-o", output]
        # Plain English messages, which the search for an error's line and for faults relies on.
        environment = {**self.environment, "LC_ALL": "C"}
        done = process.run(command, environment, TIMEOUT_SECONDS, self.folder)
        shown = [Path(command[0]).name, *command[1:]]
        log = f"$ {shlex.join(shown)}\n{process.shorten(done.output + self._take_remarks())}"
        if done.exit_code == 0:
            return Steps([command], log, outputs=[output])
        too_slow = f"the compiler took over {TIMEOUT_SECONDS} s"
        return Steps([command], log) + failed_steps(done, self.faults, too_slow)

    def _take_remarks(self) -> str:
        remarks = ""
        for pattern in self.remark_files:
            for path in sorted(self.folder.glob(pattern)):
                remarks += path.read_text(errors="replace")
                path.unlink()
        return remarks
