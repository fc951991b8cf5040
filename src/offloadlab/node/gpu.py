"""What GPU this node has, and which memory modes it offers."""

from __future__ import annotations

import functools
import inspect
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offloadlab.node import driver, process
from offloadlab.node.formats import Gpu
from offloadlab.node.messages import telling_line

NO_GPU = "GPU here"
VENDORS = {"nvidia": "NVIDIA", "amd": "AMD", "intel": "Intel"}
DEVICE_FILES = {"nvidia": ["/dev/nvidiactl", "/dev/dxg"], "amd": ["/dev/kfd"]}
LACKING = {
    "usm": "the GPU cannot reach system allocations (no HMM, ATS or XNACK)",
    "managed": "the GPU has no managed memory",
    "zero-copy": "the GPU cannot map host memory",
}


@dataclass(frozen=True)
class FoundGpu:
    problem: str = ""
    # What the problem makes of a case.
    status: str = "unsupported"
    facts: dict[str, Any] = field(default_factory=dict)


def driver_present(vendor: str) -> bool:
    return any(Path(path).exists() for path in DEVICE_FILES.get(vendor, []))


def find_gpu(gpu: Gpu, environment: Mapping[str, str], launcher: Sequence[str] = ()) -> FoundGpu:
    vendor = gpu["vendor"]
    if vendor not in driver.LIBRARIES:
        return FoundGpu()
    output = _ask_driver(vendor, tuple(launcher), tuple(sorted(environment.items())))
    if answer := re.search(r"offloadlab gpu (.*)", output):
        return FoundGpu(facts=json.loads(answer[1]))
    problem = f"no {VENDORS[vendor]} {NO_GPU}"
    if driver_present(vendor) or "cannot open shared object" not in output:
        problem += f" ({telling_line(output).removeprefix('error: ')})"
    # A job that had reason to expect a GPU has met a broken node, which is no result.
    expected = "SLURM_JOB_ID" in os.environ and (gpu["arch"] or driver_present(vendor))
    return FoundGpu(problem, "not_run" if expected else "unsupported")


# A driver takes seconds to start, and a kit asks for each of its programs and toolchains.
@functools.cache
def _ask_driver(
    vendor: str, launcher: tuple[str, ...], settings: tuple[tuple[str, str], ...]
) -> str:
    # Passed as text, since in a kit the script lies inside a zip.
    command = [*launcher, sys.executable, "-I", "-S", "-c", inspect.getsource(driver), vendor]
    # An AMD GPU admits to USM only with XNACK on.
    return process.run(command, {**dict(settings), "HSA_XNACK": "1"}, timeout=120).output


def memory_problem(memory: str, gpu: Gpu, found: FoundGpu) -> str:
    if memory in ("mapped", *gpu["assume_memory"], *found.facts.get("memory_modes", [])):
        return ""
    if not found.facts:
        return f"this GPU can't be asked about {memory}: the site may list it in gpu.assume_memory"
    return LACKING[memory]
