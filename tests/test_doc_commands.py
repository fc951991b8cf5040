"""Runs the manual's commands in turn, in a folder whose studies and sites are tiny."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from lab import GCC_HOST, PAGES, ROOT, TESTS, words_of

from offloadlab.locations import FETCHED

# They install things or need a peer. test_package.py and test_slurm.py run their like.
ELSEWHERE = re.compile(
    r"\./check|python3 -m venv|pip |conda |cd |python3? benchmarks/|offloadlab setup"
    r"|.*scripts/(setup|with-slurm)|.*--software-deployment-method|offloadlab run$"
)
NEEDS_A_CLUSTER = re.compile(r"site=")
PROGRAM = "int a[999];\nint main() {\n#pragma omp target\n  a[0] = 1;\n}\n"
SCRIPTS = {
    "run": '[ "$1" = redraw ] || set -- run "$@"; exec offloadlab "$@"',
    "solver": "LIBOMPTARGET_INFO=59 exec ./program",
    "bin/srun": 'shift 2; exec "$@"',
}


def commands():
    blocks = (
        block for page in PAGES for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text())
    )
    lines = (line.partition("  #")[0].strip() for block in blocks for line in block.splitlines())
    return [line for line in dict.fromkeys(lines) if not ELSEWHERE.match(line)]


def test_every_command_that_the_manual_shows_works(lab):
    lab.copy_program("pacer")
    lab.write("config/config.yaml", {"study": "quick"})
    for study in ("quick", "paper"):
        tiny = {"programs": {"pacer": {"sizes": 1}}, "sampling": {"max_samples": 1}}
        lab.write(f"config/studies/{study}.yaml", tiny)
    for site in ("local", "portable"):
        lab.write(f"config/sites/{site}.yaml", {"toolchains": {"gcc": GCC_HOST}})
    for name, script in SCRIPTS.items():
        lab.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    for name in ("bundle", "before", "after"):
        shutil.copy(TESTS / "bundles/format-1.zip", f"{name}.zip")
    shutil.copytree(ROOT / "results/reference", "results/reference")
    flags = ["-g", "-fopenmp", f"-fopenmp-targets={os.uname().machine}-pc-linux-gnu"]
    source = lab.write("program.c", PROGRAM)
    subprocess.run([FETCHED / "bin/clang", *flags, source, "-o", "program"], check=True)
    env = lab.env | {
        "PATH": f"{lab.folder / 'bin'}:{Path(sys.executable).parent}:{lab.env['PATH']}"
    }
    subprocess.run("./solver 2> trace.log", shell=True, check=True)

    assert len(commands()) >= 20
    for command in commands():
        command += " -n" * bool(NEEDS_A_CLUSTER.search(command))
        done = subprocess.run(command, shell=True, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    made = ("results/quick/report.html", "redrawn/report.html", "workflow.html", "report.json")
    assert "flang-cpu 22" in words_of(lab.folder / "reference/figures/usm-vs-maps.svg")
    assert all((lab.folder / path).stat().st_size for path in made)
    assert list((lab.folder / "results/paper/imports").iterdir())
