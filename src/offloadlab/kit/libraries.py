"""The shared libraries that a toolchain's programs need on another machine."""

import re
import subprocess
from pathlib import Path

from offloadlab.errors import InputError
from offloadlab.node.environment import runtime_environment
from offloadlab.node.formats import Toolchain

# The C library and the GPU's driver must be the other machine's own.
LEFT_TO_THE_MACHINE = re.compile(
    r"(ld-linux\S*|lib(c|m|mvec|dl|rt|util|pthread|resolv|cuda|nvidia-\S+|drm\S*))\.so.*"
)


def needed_libraries(runtimes: dict[Path, str], toolchain: Toolchain) -> dict[str, Path]:
    """Of these executables, each with the folder of its OpenMP runtime."""
    libraries: dict[str, Path] = {}
    for executable, runtime in sorted(runtimes.items()):
        environment = runtime_environment(toolchain, runtime)
        listing = subprocess.run(
            ["ldd", executable], env=environment, capture_output=True, text=True, check=False
        ).stdout
        for name, place in re.findall(r"^\s*(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE):
            if LEFT_TO_THE_MACHINE.fullmatch(name):
                continue
            if place == "not found":
                raise InputError(f"{toolchain['family']}'s programs need {name}, which is not here")
            libraries[name] = Path(place)
    # A runtime's plugins lie beside it.
    for folder in sorted({path.parent for path in libraries.values()}):
        libraries |= {
            name: folder / name for name in toolchain["plugins"] if (folder / name).exists()
        }
    return libraries
