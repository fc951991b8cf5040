"""A study folder for a test, driven as a user would drive it."""

import csv
import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

from offloadlab.locations import FETCHED

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "tests"
SHARED_TRACES = ROOT.parent / "shared/traces"
PAGES = [
    *(ROOT / folder / "README.md" for folder in (".", "config", "results/reference")),
    *sorted(ROOT.glob("docs/**/*.md")),
]
SUMMARY = "results/test/summary.txt"

GCC_HOST = {"family": "gcc", "device": "host", "path": ["{fetched}/bin"]}
CLANG_CPU = {
    "family": "llvm",
    "device": "cpu-device",
    "languages": ["c"],
    "path": ["{fetched}/bin"],
}
# Tests run side by side, and threads that spin would starve each other.
PATIENT = {"OMP_WAIT_POLICY": "passive"}


class Lab:
    """Its study and its site are both called `test`."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results/test"
        self.env = {**os.environ, **PATIENT}
        self.write("config/config.yaml", {"study": "test", "site": "test"})

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        )
        return path

    def site(self, toolchains=None, **settings):
        self.write(
            "config/sites/test.yaml", {"toolchains": toolchains or {"gcc": GCC_HOST}, **settings}
        )

    def study(self, programs, **sampling):
        sampling = {"max_samples": 1, **sampling}
        self.write("config/studies/test.yaml", {"programs": programs, "sampling": sampling})

    def copy_program(self, name, to=None):
        source = TESTS / "programs" / name
        source = source if source.exists() else ROOT / "src/programs" / name
        return Path(shutil.copytree(source, self.folder / "programs" / (to or name)))

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "offloadlab", *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def offloadlab(self, *arguments, succeeds=True):
        return finish(self.start(*arguments), succeeds)

    def run(self, *arguments, succeeds=True):
        return self.offloadlab("run", *arguments, succeeds=succeeds)

    def tabulate(self, *arguments, succeeds=True):
        """A run that stops short of the figures, which take most of a small study's time."""
        return self.run(SUMMARY, *arguments, succeeds=succeeds)

    def table(self, name):
        with (self.results / "tables" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def by(self, column, table="cases"):
        rows = self.table(table)
        assert len({row[column] for row in rows}) == len(rows)
        return {row[column]: row for row in rows}

    def launches(self, program, site="test"):
        path = self.results / "journal" / site / f"{program}.jsonl"
        lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        return [entry for entry in map(json.loads, lines) if entry["kind"] == "launch"]


def finish(process, succeeds=True):
    output = process.communicate(timeout=600)[0]
    assert succeeds is None or (process.returncode == 0) == succeeds, output
    assert "Traceback" not in output, output
    return output


def python_elsewhere(lab, *arguments, **env):
    """In the lab's folder `elsewhere`, with the fetched compilers and their libraries hidden."""
    python = shlex.join([sys.executable, *map(str, arguments)])
    script = f"mount -t tmpfs none {shlex.quote(str(FETCHED))} && exec {python}"
    (lab.folder / "elsewhere").mkdir(exist_ok=True)
    command = [shutil.which("unshare"), "--mount", "--map-root-user", "sh", "-c", script]
    env = {"PATH": "/usr/bin:/bin", **PATIENT, **env}
    return subprocess.check_output(command, cwd=lab.folder / "elsewhere", env=env, text=True)


def words_of(svg):
    """A figure's text, which Matplotlib keeps in comments, with its wrapped lines joined."""
    return " ".join(map(html.unescape, re.findall(r"<!-- (.*?) -->", svg.read_text())))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
