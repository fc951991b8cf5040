"""A GPU for the real runtimes of Clang and GCC: the stand-in driver, and its log of calls."""

from dataclasses import dataclass
from pathlib import Path

GCC_GPU = {"family": "gcc", "path": ["{fetched}/bin"]}
CLANG_GPU = {
    "family": "llvm",
    "languages": ["c", "cpp"],
    "path": ["{fetched}/cuda/bin", "{fetched}/bin"],
}


@dataclass(frozen=True)
class MockGpu:
    """No kernel runs on it, so a program that gets to its end has the status `wrong_answer`."""

    folder: Path
    log: Path

    @property
    def env(self):
        return {"LD_LIBRARY_PATH": str(self.folder), "DRIVER_CALLS": str(self.log)}

    def toolchain(self, toolchain):
        """GCC_GPU or CLANG_GPU, for a lab's site."""
        return toolchain | {"env": self.env}

    def calls(self, *names):
        """Each as {"call": "h2d", "process": 123, "bytes": 4000, "stream": 2}, in order.

        The calls are context, allocate, free, h2d, d2h, d2d, launch, record, wait, synchronize
        and query.
        """
        calls = []
        for line in self.log.read_text().splitlines() if self.log.exists() else []:
            process, name, *words = line.split()
            pairs = (word.split("=") for word in words)
            details = {key: int(value) if value.isdecimal() else value for key, value in pairs}
            if name in names or not names:
                calls.append({"call": name, "process": int(process), **details})
        return calls
