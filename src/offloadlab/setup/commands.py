"""Small scripts that make unpacked programs work from where they lie."""

import contextlib
import os
import shlex
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from offloadlab.locations import FETCHED

MULTIARCH = sysconfig.get_config_var("MULTIARCH") or ""


def write_command(script: Path, command: Sequence[str | Path], **search: list[Path]) -> None:
    """Write a script that runs `command` with more folders on some search paths."""
    lines = ["#!/bin/sh"]
    for variable, folders in search.items():
        joined = shlex.quote(":".join(map(str, folders)))
        lines.append(f'export {variable}={joined}"${{{variable}:+:${variable}}}"')
    lines.append(f'exec {shlex.join(map(str, command))} "$@"\n')
    text = "\n".join(lines)
    # An untouched script keeps its time, which is how the workflow knows that nothing changed.
    if not script.exists() or script.read_text() != text:
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(text)
        script.chmod(0o755)


def gcc_commands(root: Path) -> None:
    libraries = root / "usr/lib" / MULTIARCH
    # The old kind of run path also serves libgomp, when it looks for its GPU plugin.
    run_path = ["-Xlinker", "--disable-new-dtags", "-Xlinker", f"-rpath={libraries}"]
    for name in ("gcc", "g++", "gfortran"):
        command = [f"{root}/usr/bin/{name}-12", *run_path]
        write_command(
            FETCHED / "bin" / name, command, LD_LIBRARY_PATH=[libraries], PATH=[root / "usr/bin"]
        )


def clang_commands(root: Path) -> None:
    llvm = root / "usr/lib/llvm-19"
    # LLVM's libraries look for each other in their own folder only.
    for library in (root / "usr/lib" / MULTIARCH).glob("*.so*"):
        with contextlib.suppress(FileExistsError):
            (llvm / "lib" / library.name).symlink_to(os.path.relpath(library, llvm / "lib"))
    old_run_path = [
        "--start-no-unused-arguments",
        "-Wl,--disable-new-dtags",
        "--end-no-unused-arguments",
    ]
    # LD_RUN_PATH and not -rpath, which Clang 19 garbles when it links for the CPU as a device.
    search = {name: [llvm / "lib"] for name in ("LD_LIBRARY_PATH", "LD_RUN_PATH", "LIBRARY_PATH")}
    write_command(FETCHED / "bin/clang", [llvm / "bin/clang", *old_run_path], **search)
    # The machine may have no C++ library of its own.
    cpp = [f"--gcc-install-dir={gcc}" for gcc in FETCHED.glob(f"gcc/usr/lib/gcc/{MULTIARCH}/12")]
    write_command(FETCHED / "bin/clang++", [llvm / "bin/clang++", *cpp, *old_run_path], **search)


def installed_clang_commands(clang: Path) -> None:
    # Debian keeps the offloading runtime where the loader does not look.
    libraries = [clang.resolve().parent.parent / "lib"]
    write_command(FETCHED / "bin/clang", [clang], LD_RUN_PATH=libraries)
    write_command(FETCHED / "bin/clang++", [clang, "--driver-mode=g++"], LD_RUN_PATH=libraries)


def slurm_commands(root: Path) -> None:
    libraries = root / "usr/lib" / MULTIARCH
    # Slurm's daemons go by their own names, which Debian only restores when it installs them.
    for daemon in root.glob("usr/sbin/*-wlm"):
        daemon.rename(daemon.with_name(daemon.name.removesuffix("-wlm")))
    for program in (*(root / "usr/bin").iterdir(), *(root / "usr/sbin").iterdir()):
        write_command(
            root / "bin" / program.name,
            [program],
            LD_LIBRARY_PATH=[libraries, libraries / "slurm-wlm"],
        )


def modules_commands(root: Path) -> None:
    write_command(
        root / "bin/modulecmd",
        [
            "env",
            f"TCL_LIBRARY={root}/usr/share/tcltk/tcl8.6",
            "tclsh8.6",
            next(root.rglob("modulecmd.tcl")),
        ],
        PATH=[root / "usr/bin"],
        LD_LIBRARY_PATH=[root / "usr/lib" / MULTIARCH],
    )
