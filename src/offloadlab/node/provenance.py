"""What a job ran on."""

from __future__ import annotations

import os
import platform
import re
import time
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any

from offloadlab.node.binding import read_fact

HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")


def new_job_name() -> str:
    """Unique even for a requeued job, which keeps its Slurm id."""
    return f"{os.environ.get('SLURM_JOB_ID', 'local')}-{uuid.uuid4().hex[:8]}"


def machine_name(site: str, gpu: dict[str, Any]) -> str:
    return f"{site} ({gpu.get('model') or cpu_model()})"


def describe_job(gpu: dict[str, Any]) -> dict[str, Any]:
    huge_pages = re.search(r"\[(\w+)\]", read_fact(HUGE_PAGES))
    return {
        "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "node": os.environ.get("SLURMD_NODENAME") or platform.node(),
        "job_id": os.environ.get("SLURM_JOB_ID", ""),
        # So that these can be struck from all that is made from the records.
        "folder": str(Path.cwd()),
        "user": os.environ.get("LOGNAME") or os.environ.get("USER", ""),
        "home": os.environ.get("HOME", ""),
        "cpu": cpu_model(),
        "cpu_cache_bytes": _largest_cache(),
        "architecture": platform.machine(),
        "kernel": platform.release(),
        "page_bytes": os.sysconf("SC_PAGESIZE"),
        "huge_pages": huge_pages[1] if huge_pages else "",
        "gpu": gpu.get("model", ""),
        "gpu_arch": gpu.get("arch", ""),
        "gpu_driver": _driver_version() if gpu else "",
        "gpu_driver_api": gpu.get("driver_api"),
        "gpu_clock_mhz": gpu.get("clock_mhz"),
        "gpu_memory_clock_mhz": gpu.get("memory_clock_mhz"),
        "gpu_cache_bytes": gpu.get("cache_bytes"),
        "gpu_paging": gpu.get("paging", ""),
    }


def cpu_model() -> str:
    # Arm kernels print no name, only a part number.
    found = re.search(
        r"^(?:model name|cpu|CPU part)\s*: (.+)", read_fact(Path("/proc/cpuinfo")), re.M
    )
    name = " ".join(found[1].split()) if found else ""
    return f"{platform.machine()} {name}".strip() if name[:2] in ("", "0x") else name


def other_jobs_on_node() -> bool:
    """Read from the process table, since sites limit how often the scheduler may be asked."""
    ours = os.environ.get("SLURM_JOB_ID")
    if ours is None:
        return False
    titles = (read_fact(path) for path in Path("/proc").glob("[0-9]*/cmdline"))
    steps = (re.match(r"slurmstepd: \[(\d+)\.", title) for title in titles)
    return any(step and step[1] != ours for step in steps)


def _largest_cache() -> int | None:
    """Summed over its copies, such as one a socket, that this job's cores use."""
    caches: dict[str, dict[str, int]] = defaultdict(dict)
    for cpu in os.sched_getaffinity(0):
        for cache in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*"):
            if size := read_fact(cache / "size").removesuffix("K"):
                caches[cache.name][read_fact(cache / "shared_cpu_list")] = int(size) * 1024
    return max((sum(copies.values()) for copies in caches.values()), default=None)


def _driver_version() -> str:
    versions = (read_fact(Path("/sys/module", name, "version")) for name in ("nvidia", "amdgpu"))
    return next(filter(None, versions), "")
