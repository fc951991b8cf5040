"""`offloadlab kit`: building a study for another machine."""

import os
import platform
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from offloadlab.config.claim import Claim
from offloadlab.config.load import load_config
from offloadlab.config.values import suggest
from offloadlab.errors import InputError
from offloadlab.kit.archive import write_archive
from offloadlab.kit.libraries import needed_libraries
from offloadlab.kit.steps import breadth_first
from offloadlab.locations import FETCHED
from offloadlab.node.build import MANIFEST, build_plan
from offloadlab.node.environment import toolchain_environment
from offloadlab.node.formats import Build, Manifest, Plan
from offloadlab.node.kit import Step
from offloadlab.node.originals import needed_to_launch
from offloadlab.node.recorders import Unavailable
from offloadlab.node.traced_launch import place_recorder
from offloadlab.plan.plans import make_plans
from offloadlab.setup.tools import install_cuda


@dataclass(frozen=True)
class Companion:
    """A program that was built elsewhere, and that one toolchain's cases start."""

    toolchain: str
    # Set to its path on the other machine.
    variable: str
    path: Path

    @property
    def path_in_kit(self) -> str:
        return f"companions/{self.variable}"


@dataclass(frozen=True)
class Contents:
    plans: list[Plan]
    steps: list[Step]
    budget: float
    longest_launch: float | None = None
    claims: dict[str, Claim] = field(default_factory=dict)
    companions: list[Companion] = field(default_factory=list)


def pack_kit(
    output: Path, study: str | None, site: str, programs: list[str], budget: float
) -> None:
    plans = make_plans(load_config({"site": site} | ({"study": study} if study else {})))
    for name in set(programs) - plans.keys():
        raise InputError(f"the study has no program `{name}`. {suggest(name, plans)}")
    chosen = [plan for name, plan in plans.items() if name in (programs or plans)]
    write_kit(output, Contents(chosen, breadth_first(chosen), budget))
    mebibytes = output.stat().st_size / 2**20
    print(f"Wrote {output} ({mebibytes:.1f} MiB). Run it with: python3 {output.name}")


def write_kit(output: Path, contents: Contents) -> dict[str, Build]:
    """Builds and packs the plans, and gives each case's build."""
    plans = contents.plans
    folders = {
        folder for plan in plans for each in plan["toolchains"].values() for folder in each["path"]
    }
    if plans[0]["gpu"]["arch"] and str(FETCHED / "cuda/bin") in folders:
        install_cuda()
    with tempfile.TemporaryDirectory() as scratch:
        files: dict[str, Path] = {}
        built: dict[str, Build] = {}
        for plan in plans:
            print(f"Building {plan['program']}", flush=True)
            builds = Path(scratch, plan["program"])
            manifest = build_plan(plan, builds, len(os.sched_getaffinity(0)))
            # A toolchain's own libraries take the place of a companion's.
            files = _companion_files(contents.companions, plan, manifest) | files
            files |= _files(plan, manifest, builds)
            built |= manifest["builds"]
        _show_builds(plans, built)
        index = {
            "architecture": platform.machine(),
            "budget": contents.budget,
            "longest_launch": contents.longest_launch,
            # The node needs no sources.
            "plans": [plan | {"files": {}} for plan in plans],
            "steps": contents.steps,
            "file_variables": {each.variable: each.path_in_kit for each in contents.companions},
            "claims": {name: _as_json(claim) for name, claim in contents.claims.items()},
        }
        write_archive(output, files, index)
    return built


def _show_builds(plans: list[Plan], built: dict[str, Build]) -> None:
    outcomes = Counter(
        (case["toolchain"], built[case["case_id"]]["status"], built[case["case_id"]]["reason"])
        for plan in plans
        for case in plan["cases"]
    )
    for (toolchain, status, reason), count in sorted(outcomes.items()):
        print(f"  {toolchain}: {count} {'packed' if status == 'ok' else f'{status}: {reason}'}")
    if not any(status == "ok" for _, status, _ in outcomes):
        raise InputError("no case could be built, so there is nothing to pack")


def _as_json(claim: Claim) -> dict[str, object]:
    tests = [test.model_dump() | {"bounds": test.bounds} for test in claim.tests]
    return {"statement": claim.statement, "tests": tests}


def _companion_files(
    companions: list[Companion], plan: Plan, manifest: Manifest
) -> dict[str, Path]:
    runtimes = {
        plan["binaries"][name]["toolchain"]: it for name, it in manifest["runtimes"].items()
    }
    files = {}
    for each in (each for each in companions if each.toolchain in runtimes):
        toolchain = plan["toolchains"][each.toolchain]
        libraries = needed_libraries({each.path: runtimes[each.toolchain]}, toolchain)
        files[each.path_in_kit] = each.path
        files |= {f"libraries/{each.toolchain}/{name}": path for name, path in libraries.items()}
    return files


def _files(plan: Plan, manifest: Manifest, builds: Path) -> dict[str, Path]:
    """What goes into the kit, by its path there."""
    needed = [MANIFEST, *needed_to_launch(plan, manifest)]
    files = {f"{plan['program']}/{path}": builds / path for path in needed}
    for name, toolchain in plan["toolchains"].items():
        executables = {
            build["executable"]: manifest["runtimes"][case["binary"]]
            for case in plan["cases"]
            if case["toolchain"] == name
            if (build := manifest["builds"][case["case_id"]])["status"] == "ok"
        }
        files |= {f"{plan['program']}/{path}": builds / path for path in sorted(executables)}
        if executables:
            recorders = _recorders(plan, name, builds)
            files |= {f"{plan['program']}/{path.relative_to(builds)}": path for path in recorders}
            runtimes = {builds / path: runtime for path, runtime in executables.items()}
            libraries = needed_libraries(runtimes | dict.fromkeys(recorders, ""), toolchain)
            files |= {f"libraries/{name}/{library}": path for library, path in libraries.items()}
    return files


def _recorders(plan: Plan, toolchain: str, builds: Path) -> list[Path]:
    """The tracer's libraries, ready built, since the other machine may have no compiler."""
    wanted = {
        name
        for binary in plan["binaries"].values()
        if binary["toolchain"] == toolchain
        for option in binary["options"][binary["language"]]
        for name in option.get("recorders", [])
    }
    # CUDA 12's CUPTI works with more drivers than CUDA 13's.
    environment = toolchain_environment(plan["toolchains"][toolchain]) | {
        "CUDA_HOME": str(FETCHED / "cupti")
    }
    libraries: list[Path] = []
    for name in sorted(wanted):
        try:
            libraries += sorted(place_recorder(name, builds, environment).iterdir())
        except Unavailable as error:
            print(f"  {toolchain} goes without {name}: {error}")
    return libraries
