"""Finding the offloading compilers that the machine already has."""

import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from offloadlab.locations import FETCHED
from offloadlab.node.runtime_folder import find_runtime

EMPTY_TARGET_REGION = "#include <omp.h>\nint main(void) {\n#pragma omp target\n;\n}\n"
CPU_DEVICE = f"-fopenmp-targets={platform.machine()}-pc-linux-gnu"
NEWEST_LLVM = 30


class Llvm(NamedTuple):
    compiler: Path
    runtime: Path


def has_gcc() -> bool:
    complete = all(map(shutil.which, ["gcc", "g++", "gfortran"]))
    offloading = ["-foffload=nvptx-none", "-foffload-options=nvptx-none=-misa=sm_80"]
    return complete and _builds("gcc", *offloading)


def find_clang() -> Llvm | None:
    """One that builds for the CPU device, and has the runtime for GPUs too."""
    for found in _with_runtimes("clang", 18):
        for_gpus = any(found.runtime.parent.glob("**/libomptarget-nvptx*.bc"))
        if for_gpus and _builds(found.compiler, CPU_DEVICE):
            return found
    return None


def find_flang() -> Llvm | None:
    """One of version 22 or later, with its Clang beside it."""
    for found in _with_runtimes("flang", 22):
        clang = found.compiler.with_name("clang")
        if clang.exists() and _major_version(clang) >= 22 and _builds(clang, CPU_DEVICE):
            return found
    return None


def _with_runtimes(command: str, oldest: int) -> Iterator[Llvm]:
    # Debian and Ubuntu put the version in the command's name.
    versioned = [f"{command}-{version}" for version in range(NEWEST_LLVM, oldest - 1, -1)]
    for path in filter(None, map(shutil.which, [command, *versioned])):
        # Our own scripts may be on PATH, and must not be made to call themselves.
        if Path(path).is_relative_to(FETCHED):
            continue
        if runtime := find_runtime(path, ["libomptarget.so"], os.environ):
            yield Llvm(Path(path).resolve(), Path(runtime))


def _major_version(clang: Path) -> int:
    version = subprocess.run([clang, "-dumpversion"], capture_output=True, text=True, check=False)
    return int(version.stdout.partition(".")[0] or 0)


def _builds(compiler: str | Path, *flags: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.c").write_text(EMPTY_TARGET_REGION)
        command = [compiler, "-fopenmp", *flags, "empty.c"]
        return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0
