"""Deciding what this machine lacks, and fetching it."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import yaml

from offloadlab.errors import InputError
from offloadlab.locations import DATA, FETCHED
from offloadlab.node.gpu import driver_present
from offloadlab.setup import commands, conda, debian, installed, intel

PACKAGES = yaml.safe_load((DATA / "envs/packages.yaml").read_bytes())


def set_up(with_cuda: bool = False, with_slurm: bool = False, with_intel: bool = False) -> None:
    """Fetch what is missing. What can't be had is reported, and the rest goes on."""
    if (FETCHED / "gcc").exists() or not installed.has_gcc():
        _unpack("gcc", "GCC 12 and gfortran, with NVIDIA offloading", commands.gcc_commands)
    if not (FETCHED / "clang").exists() and (clang := installed.find_clang()):
        commands.write_clang_commands(*clang)
    else:
        _unpack("clang", "Clang 19, with its offloading runtime", commands.clang_commands)
    if not (FETCHED / "flang-22").exists() and (flang := installed.find_flang()):
        commands.write_flang_commands(*flang)
    else:
        _unpack("flang-22", "Flang 22, for Fortran on the CPU device", commands.flang_commands)
    if with_intel:
        intel.install(PACKAGES["intel"])
    if with_cuda or driver_present("nvidia"):
        install_cuda()
    if with_slurm:
        _unpack("slurm", "Slurm, for a private test cluster", commands.slurm_commands)
        _unpack("modules", "Environment Modules, for the tests", commands.modules_commands)
        if not shutil.which("make"):
            _unpack("make", "GNU Make, for the tests", commands.make_commands)


def _unpack(name: str, title: str, write_commands: Callable[[Path], None]) -> None:
    root, packages = FETCHED / name, PACKAGES["debian"][name]
    try:
        if not root.exists():
            print(f"Downloading {title}, from Debian into {os.path.relpath(root)}", flush=True)
            debian.unpack(packages, root)
        write_commands(root)
    except InputError as error:
        print(
            f"  Going on without it: {error}\n"
            f"  To get it, load a module that has it, or install the likes of: {' '.join(packages)}"
        )


def install_cuda() -> None:
    try:
        root = _from_conda_forge("cuda", "the CUDA 12 tools")
        if not shutil.which("nvcc"):
            commands.write_command(FETCHED / "bin/nvcc", [root / "bin/nvcc"])
    except InputError as error:
        print(
            f"  Going on without them: {error}\n"
            "  To build for NVIDIA GPUs with Clang 19, put a CUDA 12 toolkit's bin/ first on PATH."
        )
    try:
        _from_conda_forge("cupti", "CUPTI, for the tracer")
    except InputError as error:
        print(f"  Going on without it: {error}\n  To trace with CUPTI, load CUDA 12 or 13.")


def _from_conda_forge(name: str, title: str) -> Path:
    root = FETCHED / name
    if not root.exists():
        print(f"Downloading {title}, from conda-forge into {os.path.relpath(root)}", flush=True)
        with conda.installing(PACKAGES["conda-forge"][name], root) as prefix:
            # Clang takes a folder for a CUDA installation only if it has include/.
            target = next(prefix.glob("targets/*")).relative_to(prefix)
            (prefix / "include").symlink_to(target / "include")
    return root
