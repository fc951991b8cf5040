"""Collects what measure.py wrote, draws each study, and keeps its bundle as a reference."""

import argparse
import contextlib
import shutil
import subprocess
from pathlib import Path

from parts import HERE, SITE, TARGETS, read_visit

from offloadlab.errors import InputError, exit_on_input_error
from offloadlab.kit.collect import store_result
from offloadlab.locations import Results
from offloadlab.records.imports import read_result
from offloadlab.tables.files import read_table
from offloadlab.workflow.command import snakemake_command

MOST_MEGABYTES = 10


def collect(path: Path) -> str:
    """Gives its study."""
    visit, study = read_visit(), read_result(path)[0]["study"]
    if study not in visit.studies:
        raise InputError(f"{path} is of the study {study}, which is no part of a visit")
    with contextlib.chdir(visit.folder(study)):
        return store_result(path)


def keep_bundle(study: str, kept: Path) -> None:
    results = Results(study, SITE)
    with contextlib.chdir(read_visit().folder(study)):
        settings = [f"study={study}", f"site={SITE}", "imports_only=true"]
        if subprocess.run(snakemake_command(["--config", *settings]), check=False).returncode:
            raise InputError(f"the study {study} could not be drawn, as the lines above say")
        if not any(case["status"] == "ok" for case in read_table(results.tables, "cases")):
            raise InputError(f"no case of the study {study} is ok, so it makes no reference")
        if study == TARGETS:
            for row in read_table(results.tables, "claims"):
                print(f"  {row['claim']} on {row['machine']}: {row['verdict']}")
        bundle = (results.folder / "bundle.zip").resolve()
    megabytes = bundle.stat().st_size / 1e6
    if megabytes >= MOST_MEGABYTES:
        raise InputError(f"{bundle} takes {megabytes:.1f} MB, and must stay under {MOST_MEGABYTES}")
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(bundle, kept)
    print(f"Wrote {kept} ({megabytes:.1f} MB)")


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="result files, or folders of them")
    reference = HERE.parent.parent / "results/reference"
    parser.add_argument("-o", "--output", type=Path, default=reference, metavar="FOLDER")
    given = parser.parse_args(words)
    files = [
        file.resolve()
        for path in given.results
        for file in (sorted(path.rglob("*.json.gz")) if path.is_dir() else [path])
    ]
    if not files:
        raise InputError(f"there is no result file in {given.results[0]}")
    # A damaged file, or a study that cannot be drawn, costs no other.
    studies, problems = set(), []
    for file in files:
        try:
            studies.add(collect(file))
        except (InputError, OSError) as error:
            problems.append(str(error))
    for study in sorted(studies):
        try:
            keep_bundle(study, given.output.resolve() / f"gpu-{study}.zip")
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))


if __name__ == "__main__":
    with exit_on_input_error():
        main()
