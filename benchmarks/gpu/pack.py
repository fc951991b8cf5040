"""Packs one visit to a GPU: a kit for each part of parts.yaml, which measure.py runs there."""

import argparse
import dataclasses
import re
from pathlib import Path

from parts import HERE, Part, Visit, read_visit

from offloadlab.config.values import suggest
from offloadlab.errors import InputError, exit_on_input_error
from offloadlab.kit.pack import Companion, write_kit

MOST_MEBIBYTES = 50
PART_SECONDS, VISIT_SECONDS = 8 * 60, 25 * 60


def babelstream(compiler: str, path: Path) -> Companion:
    if not re.search(rb"sm_\d\d", path.read_bytes()):
        raise InputError(
            f"{path} holds no code for an NVIDIA GPU. Build BabelStream's OpenMP model with"
            " OMP_TARGET_GPU defined, and with offloading."
        )
    return Companion(f"{compiler}-gpu", f"BABELSTREAM_{compiler.upper()}", path.resolve())


def pack_part(visit: Visit, part: Part, kit: Path, babelstreams: list[Companion]) -> str:
    """Gives its line of the summary."""
    contents = visit.contents(part)
    cases = [case for plan in contents.plans for case in plan["cases"]]
    if any(case["variant"] == "babelstream" for case in cases):
        contents = dataclasses.replace(contents, companions=babelstreams)
    builds = write_kit(kit, contents)
    planned = part.launches(contents.plans)
    launches = {name: count for name, count in planned.items() if builds[name]["status"] == "ok"}
    seconds, mebibytes = visit.estimated_seconds(launches), kit.stat().st_size / 2**20
    working = {case["toolchain"] for case in cases if builds[case["case_id"]]["status"] == "ok"}
    problem = ""
    if broken := [name for name, build in builds.items() if build["status"] == "build_failed"]:
        problem = f"{broken[0]} did not build: {builds[broken[0]]['reason']}"
    elif unbuilt := [case for case in cases if case["toolchain"] not in working]:
        problem = (
            f"{unbuilt[0]['toolchain']} built nothing: {builds[unbuilt[0]['case_id']]['reason']}"
        )
    elif mebibytes >= MOST_MEBIBYTES:
        problem = f"it takes {mebibytes:.1f} MiB, and must stay under {MOST_MEBIBYTES}"
    elif seconds > part.budget:
        problem = f"it needs an estimated {seconds:.0f} s, and its budget is {part.budget:g} s"
    if problem:
        kit.unlink()
        raise InputError(f"{kit.stem}: {problem}")
    return (
        f"{kit.name}: {mebibytes:.1f} MiB, {sum(launches.values())} launches in an estimated"
        f" {seconds:.0f} s, and spare time up to {part.budget:g} s"
    )


def check_budgets(visit: Visit) -> None:
    budgets = [part.budget for part in visit.parts.values()]
    if max(budgets) >= PART_SECONDS or sum(budgets) >= VISIT_SECONDS:
        raise InputError(
            f"parts.yaml: each budget must be under {PART_SECONDS} s, and their sum under"
            f" {VISIT_SECONDS} s"
        )


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
    parser.add_argument("-o", "--output", type=Path, default=HERE / "kits", metavar="FOLDER")
    for compiler in ("clang", "gcc"):
        help_text = f"BabelStream's OpenMP binary, built for the GPU with {compiler}"
        parser.add_argument(f"--babelstream-{compiler}", type=Path, metavar="PATH", help=help_text)
    given, visit = parser.parse_args(words), read_visit()
    check_budgets(visit)
    for name in set(given.parts) - visit.parts.keys():
        raise InputError(f"parts.yaml has no part `{name}`. {suggest(name, visit.parts)}")
    paths = {"clang": given.babelstream_clang, "gcc": given.babelstream_gcc}
    babelstreams = [babelstream(compiler, path) for compiler, path in paths.items() if path]
    summary = [
        pack_part(visit, part, given.output / f"{name}.pyz", babelstreams)
        for name, part in visit.parts.items()
        if name in (given.parts or visit.parts)
    ]
    print("", *summary, sep="\n")
    if len(babelstreams) < len(paths):
        print("Without both BabelStream binaries, the two targets that name it cannot hold.")
    print(f"On the GPU's machine, with measure.py: python3 measure.py {given.output.name}")


if __name__ == "__main__":
    with exit_on_input_error():
        main()
