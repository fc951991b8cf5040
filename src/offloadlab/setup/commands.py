"""Small scripts that make unpacked programs work from where they lie."""

import contextlib
import os
import shlex
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from offloadlab.locations import FETCHED, SHIPPED_PROGRAMS

MULTIARCH = sysconfig.get_config_var("MULTIARCH") or ""
SERIAL_RUNTIME = SHIPPED_PROGRAMS / "harness/flang/serial_runtime.c"
OLD_RUN_PATH = "-Wl,--disable-new-dtags"
CLANG_RUN_PATH = ["--start-no-unused-arguments", OLD_RUN_PATH, "--end-no-unused-arguments"]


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
    llvm = _gather_libraries(root, "llvm-19")
    # The machine may have no C++ library of its own.
    cpp = [f"--gcc-install-dir={gcc}" for gcc in FETCHED.glob(f"gcc/usr/lib/gcc/{MULTIARCH}/12")]
    write_clang_commands(llvm / "bin/clang", llvm / "lib", cpp)


def write_clang_commands(clang: Path, runtime: Path, cpp_flags: Sequence[str] = ()) -> None:
    search = _llvm_search_paths(runtime)
    command: list[str | Path] = [clang, *CLANG_RUN_PATH]
    write_command(FETCHED / "bin/clang", command, **search)
    write_command(FETCHED / "bin/clang++", [*command, "--driver-mode=g++", *cpp_flags], **search)


def flang_commands(root: Path) -> None:
    llvm = _gather_libraries(root, "llvm-22")
    write_flang_commands(llvm / "bin/flang", llvm / "lib")


def write_flang_commands(flang: Path, runtime: Path) -> None:
    search, clang = _llvm_search_paths(runtime), FETCHED / "flang/bin/clang"
    # A folder of their own, since C that is linked with Fortran needs the Clang of Flang's version.
    write_command(clang, [flang.with_name("clang"), *CLANG_RUN_PATH], **search)
    command: list[str | Path] = [flang, "-Qunused-arguments", OLD_RUN_PATH]
    write_command(FETCHED / "flang/bin/flang", command, **search)
    # For use by hand. A study's build links the serial runtime itself.
    built = FETCHED / "flang/serial_runtime.o"
    if not built.exists() or built.stat().st_mtime < SERIAL_RUNTIME.stat().st_mtime:
        subprocess.run([clang, "-O2", "-fPIC", "-c", SERIAL_RUNTIME, "-o", built], check=True)
    write_command(FETCHED / "bin/flang", [*command, "-Xoffload-linker", built], **search)


def _gather_libraries(root: Path, name: str) -> Path:
    """LLVM's libraries look for each other in their own folder only."""
    llvm = root / "usr/lib" / name
    for library in (root / "usr/lib" / MULTIARCH).glob("*.so*"):
        with contextlib.suppress(FileExistsError):
            (llvm / "lib" / library.name).symlink_to(os.path.relpath(library, llvm / "lib"))
    return llvm


def _llvm_search_paths(runtime: Path) -> dict[str, list[Path]]:
    # LD_RUN_PATH and not -rpath, which Clang 19 garbles when it links for the CPU as a device.
    return {name: [runtime] for name in ("LD_LIBRARY_PATH", "LD_RUN_PATH", "LIBRARY_PATH")}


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


def make_commands(root: Path) -> None:
    write_command(root / "bin/make", [root / "usr/bin/make"])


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
