"""The environment in which a toolchain builds and runs."""

from __future__ import annotations

import functools
import os
import subprocess

from offloadlab.node.formats import Toolchain
from offloadlab.node.messages import telling_line
from offloadlab.node.privacy import redact
from offloadlab.node.runtime_folder import with_runtime

# Module names arrive as arguments, never as code.
LOAD_MODULES = """
if ! type module >/dev/null 2>&1; then
  for init in "$MODULESHOME/init/bash" /etc/profile.d/{z00_lmod,lmod,modules}.sh; do
    [ -r "$init" ] && . "$init" >&2 && break
  done
fi
type module >/dev/null 2>&1 || { echo "error: there is no module command" >&2; exit 1; }
for name; do module load "$name" >&2 || exit 1; done
env -0
"""


class ModuleError(Exception):
    pass


def toolchain_environment(toolchain: Toolchain) -> dict[str, str]:
    modules = tuple(toolchain["modules"])
    environment = dict(_with_modules(modules) if modules else os.environ)
    environment["PATH"] = os.pathsep.join([*toolchain["path"], environment.get("PATH", os.defpath)])
    return {**environment, **toolchain["env"]}


def runtime_environment(toolchain: Toolchain, runtime: str) -> dict[str, str]:
    """For a program whose OpenMP runtime is in this folder."""
    environment = toolchain_environment(toolchain)
    return with_runtime(environment, runtime, toolchain["runtime_libraries"], toolchain["env"])


def loaded_modules(environment: dict[str, str]) -> list[str]:
    return [name for name in environment.get("LOADEDMODULES", "").split(":") if name]


def loaded_as(names: list[str], environment: dict[str, str]) -> list[str]:
    """The loaded modules, with their versions, that these names asked for."""
    return [
        module
        for module in loaded_modules(environment)
        if any(f"{module}/".startswith(f"{name}/") for name in names)
    ]


@functools.cache
def _with_modules(modules: tuple[str, ...]) -> dict[str, str]:
    failed = f"could not load {' '.join(modules)}"
    command = ["bash", "-c", LOAD_MODULES, "bash", *modules]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=False
        )
    except subprocess.TimeoutExpired:
        raise ModuleError(f"{failed} in two minutes") from None
    pairs = (os.fsdecode(entry).partition("=") for entry in done.stdout.split(b"\0") if entry)
    environment = {name: value for name, _, value in pairs}
    complaints = redact(done.stderr.decode(errors="replace"), os.environ)
    # Some module commands fail and still return success. But an alias loads under another name.
    missing = any(not loaded_as([name], environment) for name in modules)
    unchanged = loaded_modules(environment) == loaded_modules(dict(os.environ))
    if done.returncode or (missing and (unchanged or "error" in complaints.lower())):
        raise ModuleError(f"{failed}: {telling_line(complaints) or 'nothing was loaded'}")
    return environment
