"""Building a plan's cases. Whatever the compilers do, the result is a manifest."""

from __future__ import annotations

import functools
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from offloadlab.node.compile import Compiler, Steps, blame_toolchain, serial_runtime_object
from offloadlab.node.environment import runtime_environment, toolchain_environment
from offloadlab.node.files import write_json
from offloadlab.node.formats import Build, Case, Identity, Manifest, Plan
from offloadlab.node.gpu import FoundGpu, find_gpu
from offloadlab.node.identify import identify_toolchain
from offloadlab.node.intercept import PLACEHOLDERS, Command
from offloadlab.node.options import Settled, settle
from offloadlab.node.originals import take_copies
from offloadlab.node.project import Project
from offloadlab.node.runtime_folder import find_runtime

MANIFEST = "manifest.json"


def build_plan(plan: Plan, folder: Path, workers: int) -> Manifest:
    for name, text in plan["files"].items():
        path = folder / "src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
    builds = {
        case["case_id"]: _unbuilt(case["ruled_out"]) for case in plan["cases"] if case["ruled_out"]
    }
    changed = take_copies(plan, folder)
    with ThreadPoolExecutor(workers) as pool:
        found = pool.map(lambda name: _inspect(plan, name), plan["toolchains"])
        toolchains = dict(zip(plan["toolchains"], found))
        ready = {}
        for name, binary in plan["binaries"].items():
            inspected = toolchains[binary["toolchain"]]
            obstacle = _obstacle(plan, name, inspected)
            if obstacle or changed:
                unbuilt = obstacle or _unbuilt(changed, "not_run")
                builds.update({case["case_id"]: unbuilt for case in _cases(plan, name)})
            else:
                ready[name] = inspected
        jobs = max(1, workers // max(1, len(ready)))
        runtimes = _find_runtimes(plan, ready, pool)
        for built in pool.map(
            lambda name: _build_binary(plan, name, folder, ready[name], runtimes[name], jobs), ready
        ):
            builds.update(built)
    compilers = {name: each.identities for name, each in toolchains.items()}
    manifest = Manifest(compilers=compilers, runtimes=runtimes, builds=builds)
    write_json(folder / MANIFEST, manifest)
    return manifest


@dataclass(frozen=True)
class Inspected:
    identities: dict[str, Identity]
    archs: list[str] = field(default_factory=list)
    # With a problem, if that is why there is no architecture to build for.
    gpu: FoundGpu = field(default_factory=FoundGpu)


def _inspect(plan: Plan, name: str) -> Inspected:
    toolchain = plan["toolchains"][name]
    identities = identify_toolchain(toolchain, plan["families"])
    if toolchain["device"] != "gpu" or all(each["problem"] for each in identities.values()):
        return Inspected(identities)
    if plan["gpu"]["arch"]:
        return Inspected(identities, plan["gpu"]["arch"])
    found = find_gpu(plan["gpu"], toolchain_environment(toolchain))
    if arch := found.facts.get("arch"):
        return Inspected(identities, [arch])
    unknown = FoundGpu("the GPU's architecture is unknown: set gpu.arch")
    return Inspected(identities, gpu=found if found.problem else unknown)


def _find_runtimes(plan: Plan, ready: dict[str, Inspected], pool: Executor) -> dict[str, str]:
    """By binary. It is the compiler that links which brings the runtime."""

    @functools.cache
    def ask(label: str, compiler: str) -> str:
        toolchain = plan["toolchains"][label]
        environment = toolchain_environment(toolchain)
        return find_runtime(compiler, toolchain["runtime_libraries"], environment)

    def runtime_of(name: str) -> str:
        binary = plan["binaries"][name]
        return ask(binary["toolchain"], ready[name].identities[binary["language"]]["path"])

    return dict(zip(ready, pool.map(runtime_of, ready)))


def _settled(plan: Plan, name: str, found: Inspected) -> dict[str, Settled]:
    return {
        language: settle(options, found.identities[language]["version"], found.archs)
        for language, options in plan["binaries"][name]["options"].items()
    }


def _obstacle(plan: Plan, name: str, found: Inspected) -> Build | None:
    binary, settled = plan["binaries"][name], _settled(plan, name, found)
    # Which other languages an application needs shows only when it is built.
    needed = [binary["language"], *(() if name in plan["recipes"] else settled)]
    obstacles = [(found.identities[each]["problem"], "unsupported") for each in needed]
    obstacles += [
        (found.gpu.problem, found.gpu.status),
        (settled[binary["language"]].unsupported, "unsupported"),
    ]
    return next((_unbuilt(problem, status) for problem, status in obstacles if problem), None)


def _cases(plan: Plan, name: str) -> list[Case]:
    return [case for case in plan["cases"] if case["binary"] == name and not case["ruled_out"]]


def _build_binary(
    plan: Plan, name: str, folder: Path, found: Inspected, runtime: str, jobs: int
) -> dict[str, Build]:
    binary, cases = plan["binaries"][name], _cases(plan, name)
    toolchain, settled = plan["toolchains"][binary["toolchain"]], _settled(plan, name, found)
    serial_runtime = str(serial_runtime_object(folder / name))
    for options in settled.values():
        options.link_flags = [
            flag.replace("{serial_runtime}", serial_runtime) for flag in options.link_flags
        ]
    compiler = Compiler(
        binary,
        folder / name,
        {language: found.identities[language]["path"] for language in settled},
        settled,
        runtime_environment(toolchain, runtime),
        toolchain["remark_files"],
        plan["runtime"]["faults"],
    )
    variants = {case["source"]["path"]: case["source"] for case in cases}
    supplied = compiler.build_serial_runtime()
    if not supplied.ok:
        results = dict.fromkeys(variants, blame_toolchain(supplied, supplied))
    elif name in plan["recipes"]:
        project = Project(
            plan["recipes"][name],
            binary["language"],
            compiler.folder.resolve(),
            {language: _command(language, found, settled) for language in PLACEHOLDERS},
            compiler.environment,
            toolchain["device"] != "host",
            jobs,
            compiler.faults,
        )
        results = dict.fromkeys(variants, project.build(compiler.probe))
    else:
        results = compiler.build(list(variants.values()))
        if all(steps.status == "build_failed" for steps in results.values()):
            probe = compiler.probe()
            results = {path: blame_toolchain(probe, steps) for path, steps in results.items()}
    return {case["case_id"]: _built(case, results, found.archs) for case in cases}


def _command(language: str, found: Inspected, settled: dict[str, Settled]) -> Command:
    if language not in settled:
        return Command(f"its build needs a {language} compiler, and the toolchain has none")
    identity, options = found.identities[language], settled[language]
    problem = identity["problem"] or options.unsupported
    return Command(problem, identity["path"], options.flags, options.link_flags)


def _built(case: Case, results: dict[str, Steps], archs: list[str]) -> Build:
    steps = results[case["source"]["path"]]
    outputs = [f"{case['binary']}/{path}" for path in steps.outputs] if steps.ok else [""]
    return Build(
        status=steps.status,
        reason=steps.reason,
        executable=outputs[-1],
        libraries=outputs[:-1] if case["run"] else [],
        commands=steps.commands,
        log=steps.log,
        arch=archs,
    )


def _unbuilt(reason: str, status: str = "unsupported") -> Build:
    return Build(
        status=status, reason=reason, executable="", libraries=[], commands=[], log="", arch=[]
    )
