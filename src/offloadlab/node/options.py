"""Settling a plan's options once the compiler's version and the GPU are known."""

from __future__ import annotations

import fnmatch
import platform
from dataclasses import dataclass, field

from offloadlab.node.formats import Option
from offloadlab.node.identify import version_numbers


@dataclass
class Settled:
    flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    check_env: dict[str, str] = field(default_factory=dict)
    trace_env: dict[str, str] = field(default_factory=dict)
    trace_format: str = ""
    recorders: list[str] = field(default_factory=list)
    serial_runtime: str = ""
    unsupported: str = ""


def settle(options: list[Option], version: str, archs: list[str]) -> Settled:
    settled = Settled()
    for option in options:
        if _applies(option, version_numbers(version), archs):
            settled.flags += _for_each_arch(option.get("flags", []), archs)
            settled.link_flags += _for_each_arch(option.get("link_flags", []), archs)
            settled.env.update(option.get("env", {}))
            settled.check_env.update(option.get("check_env", {}))
            settled.trace_env.update(option.get("trace_env", {}))
            settled.trace_format = option.get("trace_format", settled.trace_format)
            settled.recorders += option.get("recorders", [])
            settled.serial_runtime = option.get("serial_runtime", settled.serial_runtime)
            settled.unsupported = settled.unsupported or option.get("unsupported", "")
    return settled


def _applies(option: Option, version: tuple[int, ...], archs: list[str]) -> bool:
    if "since" in option and version < version_numbers(option["since"]):
        return False
    if "before" in option and version >= version_numbers(option["before"]):
        return False
    if "arch" not in option:
        return True
    # A compiler that takes one architecture builds for the oldest, which newer GPUs can run.
    oldest = min(archs, key=version_numbers, default="")
    return any(fnmatch.fnmatch(oldest, pattern) for pattern in option["arch"])


def _for_each_arch(flags: list[str], archs: list[str]) -> list[str]:
    expanded = []
    for flag in flags:
        for arch in archs if "{arch" in flag else [""]:
            number = arch.rpartition("_")[2]
            flag_here = flag.replace("{cpu}", platform.machine())
            expanded.append(flag_here.replace("{arch}", arch).replace("{arch_number}", number))
    return expanded
