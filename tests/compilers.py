"""Real compilers for the CPU as a device, for tests that build a program by hand."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field

import pytest

from offloadlab.locations import FETCHED

INTEL = FETCHED / "intel"
LLVM_FLAGS = ["-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"]
INTEL_FLAGS = ["-fiopenmp", "-fopenmp-targets=spir64"]
INTEL_ENV = {
    "LD_LIBRARY_PATH": str(INTEL / "lib"),
    "LIBOMPTARGET_PLUGIN": "opencl",
    "LIBOMPTARGET_DEVICETYPE": "cpu",
}

FLANG_CPU = {
    "family": "llvm",
    "device": "cpu-device",
    "languages": ["fortran"],
    "path": ["{fetched}/flang/bin"],
}
INTEL_CPU = {"family": "intel", "device": "cpu-device", "path": ["{fetched}/intel/bin"]}

NO_INTEL = "`offloadlab setup --intel` has not been run"
needs_intel = pytest.mark.skipif(not INTEL.exists(), reason=NO_INTEL)


def tool(name):
    """The fetched one if there is one, since a bare machine's own gcc has no C++."""
    return shutil.which(name, path=FETCHED / "bin") or name


@dataclass(frozen=True)
class Compiler:
    command: list
    variables: dict = field(default_factory=dict)

    @property
    def env(self):
        """What its programs run in."""
        return {**os.environ, "OMP_TARGET_OFFLOAD": "MANDATORY", **self.variables}

    def build(self, program, *sources, flags=("-O2", "-g")):
        """Builds in the program's folder, where Fortran's module files go too."""
        if not self.command[0].exists() and self.command[0].is_relative_to(INTEL):
            pytest.skip(NO_INTEL)
        command = [*self.command, *flags, *sources, "-o", program]
        done = subprocess.run(
            command, cwd=program.parent, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return program


COMPILERS = {
    "clang": Compiler([FETCHED / "bin/clang", *LLVM_FLAGS]),
    "flang": Compiler([FETCHED / "bin/flang", *LLVM_FLAGS]),
    "icx": Compiler([INTEL / "bin/icx", *INTEL_FLAGS], INTEL_ENV),
    "icpx": Compiler([INTEL / "bin/icpx", *INTEL_FLAGS], INTEL_ENV),
    "ifx": Compiler([INTEL / "bin/ifx", *INTEL_FLAGS], INTEL_ENV),
}
