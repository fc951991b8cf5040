"""Keeping tokens and passwords out of records."""

from __future__ import annotations

import re
from collections.abc import Mapping

RECORDED = re.compile(
    r"(OMP|GOMP|KMP|LIBOMPTARGET|OMPX|NVCOMPILER|NV_ACC|CRAY_ACC|CRAY_ACCEL|HSA|MALLOC)_\w+"
    r"|(CUDA|HIP|ROCR)_VISIBLE_DEVICES|CUDA_(MODULE_LOADING|LAUNCH_BLOCKING|MANAGED_\w+)"
    r"|ZE_AFFINITY_MASK|ZE_FLAT_DEVICE_HIERARCHY|PE_ENV|LD_PRELOAD"
)
SECRET = re.compile(
    r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|JWT|(^|_)(API|ACCESS)?KEY($|_)|(^|_)(AUTH|PASS)$",
    re.IGNORECASE,
)
# A shorter value, such as a flag's "1", would also match ordinary output.
SHORTEST_SECRET = 6


def recordable(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change a measurement, by an allow-list."""
    return {
        name: value
        for name, value in sorted(environment.items())
        if RECORDED.fullmatch(name) and not SECRET.search(name)
    }


def redact(text: str, environment: Mapping[str, str]) -> str:
    """Hide secrets in a log: a program or a compiler's wrapper may print its environment."""
    for name, value in environment.items():
        if len(value) >= SHORTEST_SECRET and SECRET.search(name):
            text = text.replace(value, f"<{name}>")
    return text
