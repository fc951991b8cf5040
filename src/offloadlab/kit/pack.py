"""`offloadlab kit`: building a study for another machine."""

import os
import platform
import tempfile
from collections import Counter
from pathlib import Path

from offloadlab.config.load import load_config
from offloadlab.config.values import suggest
from offloadlab.errors import InputError
from offloadlab.kit.archive import write_archive
from offloadlab.kit.libraries import needed_libraries
from offloadlab.locations import FETCHED
from offloadlab.node.build import MANIFEST, build_plan
from offloadlab.node.environment import toolchain_environment
from offloadlab.node.formats import Manifest, Plan
from offloadlab.node.originals import needed_to_launch
from offloadlab.node.recorders import Unavailable
from offloadlab.node.traced_launch import place_recorder
from offloadlab.plan.plans import make_plans
from offloadlab.setup.tools import install_cuda


def pack_kit(
    output: Path, study: str | None, site: str, programs: list[str], budget: float
) -> None:
    config = load_config({"site": site} | ({"study": study} if study else {}))
    plans = make_plans(config)
    for name in set(programs) - plans.keys():
        raise InputError(f"the study has no program `{name}`. {suggest(name, plans)}")
    chosen = [plan for name, plan in plans.items() if name in (programs or plans)]
    folders = {
        folder for plan in chosen for each in plan["toolchains"].values() for folder in each["path"]
    }
    if config.site.gpu.arch and str(FETCHED / "cuda/bin") in folders:
        install_cuda()
    with tempfile.TemporaryDirectory() as scratch:
        files: dict[str, Path] = {}
        outcomes: Counter[tuple[str, str, str]] = Counter()
        for plan in chosen:
            print(f"Building {plan['program']}", flush=True)
            builds = Path(scratch, plan["program"])
            manifest = build_plan(plan, builds, len(os.sched_getaffinity(0)))
            files |= _files(plan, manifest, builds)
            for case in plan["cases"]:
                build = manifest["builds"][case["case_id"]]
                outcomes[case["toolchain"], build["status"], build["reason"]] += 1
        for (toolchain, status, reason), count in sorted(outcomes.items()):
            print(f"  {toolchain}: {count} {'packed' if status == 'ok' else f'{status}: {reason}'}")
        if not any(status == "ok" for _, status, _ in outcomes):
            raise InputError("no case could be built, so there is nothing to pack")
        # The node needs no sources.
        packed = [plan | {"files": {}} for plan in chosen]
        write_archive(
            output, files, {"architecture": platform.machine(), "budget": budget, "plans": packed}
        )
    mebibytes = output.stat().st_size / 2**20
    print(f"Wrote {output} ({mebibytes:.1f} MiB). Run it with: python3 {output.name}")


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
