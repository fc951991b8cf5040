"""Building a plan's cases. Whatever the compilers do, the result is a manifest."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from offloadlab.node.compile import Compiler, Steps
from offloadlab.node.environment import toolchain_environment
from offloadlab.node.files import write_json
from offloadlab.node.formats import Build, Case, Identity, Manifest, Plan
from offloadlab.node.gpu import FoundGpu, find_gpu
from offloadlab.node.identify import identify_toolchain
from offloadlab.node.options import settle

MANIFEST = "manifest.json"


def build_plan(plan: Plan, folder: Path, workers: int) -> Manifest:
    for name, text in plan["files"].items():
        path = folder / "src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
    builds = {
        case["case_id"]: _unbuilt(case["ruled_out"]) for case in plan["cases"] if case["ruled_out"]
    }
    with ThreadPoolExecutor(workers) as pool:
        found = pool.map(lambda name: _inspect(plan, name), plan["toolchains"])
        toolchains = dict(zip(plan["toolchains"], found))
        for built in pool.map(
            lambda name: _build_binary(plan, name, folder, toolchains), plan["binaries"]
        ):
            builds.update(built)
    compilers = {name: each.identities for name, each in toolchains.items()}
    manifest = Manifest(compilers=compilers, builds=builds)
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


def _build_binary(
    plan: Plan, name: str, folder: Path, toolchains: dict[str, Inspected]
) -> dict[str, Build]:
    binary = plan["binaries"][name]
    toolchain, found = plan["toolchains"][binary["toolchain"]], toolchains[binary["toolchain"]]
    identities, archs = found.identities, found.archs
    cases = [case for case in plan["cases"] if case["binary"] == name and not case["ruled_out"]]
    settled = {
        language: settle(options, identities[language]["version"], archs)
        for language, options in binary["options"].items()
    }
    obstacles = [
        (identities[each]["problem"], "unsupported") for each in (binary["language"], *settled)
    ]
    obstacles += [
        (found.gpu.problem, found.gpu.status),
        (settled[binary["language"]].unsupported, "unsupported"),
    ]
    for problem, status in obstacles:
        if problem:
            return {case["case_id"]: _unbuilt(problem, status) for case in cases}
    compiler = Compiler(
        binary,
        folder / name,
        {language: identities[language]["path"] for language in settled},
        settled,
        toolchain_environment(toolchain),
        toolchain["remark_files"],
        plan["runtime"]["faults"],
    )
    results = compiler.build(
        list({case["source"]["path"]: case["source"] for case in cases}.values())
    )
    if all(steps.status == "build_failed" for steps in results.values()):
        results = _blame_toolchain(compiler.probe(), results)
    return {case["case_id"]: _built(case, results, archs) for case in cases}


def _blame_toolchain(probe: Steps, results: dict[str, Steps]) -> dict[str, Steps]:
    if probe.status != "build_failed":
        return results
    reason = f"the toolchain cannot build a minimal program: {probe.reason}"
    return dict.fromkeys(results, Steps(probe.commands, probe.log, "unsupported", reason))


def _built(case: Case, results: dict[str, Steps], archs: list[str]) -> Build:
    steps = results[case["source"]["path"]]
    return Build(
        status=steps.status,
        reason=steps.reason,
        executable=f"{case['binary']}/{steps.outputs[-1]}" if steps.ok else "",
        commands=steps.commands,
        log=steps.log,
        arch=archs,
    )


def _unbuilt(reason: str, status: str = "unsupported") -> Build:
    return Build(status=status, reason=reason, executable="", commands=[], log="", arch=[])
