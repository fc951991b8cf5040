"""Judging one launch from how it ended and what it printed."""

from __future__ import annotations

import math
import re
import resource
from dataclasses import dataclass, field

from offloadlab.node.formats import Case, Runtime
from offloadlab.node.messages import known_reason, one_line, telling_line
from offloadlab.node.process import OUTPUT_CAP, Finished

REPORT_LINE = re.compile(r"offloadlab (ran_on|check|unsupported|metric) ([^\r\n]*)")
PROCESS_UNITS = {
    "elapsed": "s",
    "user_time": "s",
    "system_time": "s",
    "minor_page_faults": "faults",
    "major_page_faults": "faults",
    "peak_memory": "B",
}


@dataclass(frozen=True)
class Verdict:
    status: str
    reason: str = ""
    metrics: dict[str, float] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    # What an application gave for its check.
    values: dict[str, list[float]] = field(default_factory=dict)


def judge(case: Case, done: Finished, runtime: Runtime, timeout: float) -> Verdict:
    said: dict[str, list[str]] = {"ran_on": [], "check": [], "unsupported": [], "metric": []}
    for kind, text in REPORT_LINE.findall(done.output):
        said[kind].append(text.strip())
    if verdict := fault(done, runtime):
        return verdict
    if "host" in said["ran_on"] and case["device"] != "host":
        return Verdict("host_fallback", "its target regions ran on the host")
    if "device" in said["ran_on"] and case["device"] == "host":
        return Verdict("unsupported", "the toolchain is labelled host, but it offloads")
    if said["unsupported"]:
        return Verdict("unsupported", one_line(said["unsupported"][0]))
    if verdict := cut_short(done, timeout):
        return verdict
    if failed := [text for text in said["check"] if not text.startswith("passed")]:
        return Verdict("wrong_answer", one_line(failed[0].removeprefix("failed")))
    if done.exit_code:
        return crash(done, runtime)
    if not (said["check"] and said["ran_on"]):
        return Verdict("wrong_answer", "it ended without reporting its check and where it ran")
    return _measured(case, said["metric"])


def fault(done: Finished, runtime: Runtime) -> Verdict | None:
    reason = known_reason(done.output, runtime["faults"]) if done.exit_code else ""
    return Verdict("not_run", reason) if reason else None


def cut_short(done: Finished, timeout: float) -> Verdict | None:
    if done.timed_out:
        return Verdict("timeout", f"still running after {timeout:g} s")
    if done.overflowed:
        return Verdict("crashed", f"printed more than {OUTPUT_CAP // 2**20} MiB")
    return None


def crash(done: Finished, runtime: Runtime) -> Verdict:
    if refusal := known_reason(done.output, runtime["refusals"]):
        return Verdict("unsupported", refusal)
    cause = known_reason(done.output, runtime["failures"]) or telling_line(done.output)
    return Verdict("crashed", f"{cause} ({done.ending})" if cause else done.ending)


def _measured(case: Case, lines: list[str]) -> Verdict:
    metrics, units = {}, {}
    for line in lines:
        try:
            name, value, unit = line.split(maxsplit=2)
            metrics[name], units[name] = float(value), unit
        except ValueError:
            return Verdict("crashed", f"it printed an unreadable metric: {one_line(line)}")
        if not math.isfinite(metrics[name]):
            return Verdict("crashed", f"it printed an impossible metric: {one_line(line)}")
    return with_sums(case, metrics, units)


def with_sums(case: Case, metrics: dict[str, float], units: dict[str, str]) -> Verdict:
    for name, phases in case["metrics"].items():
        if missing := [part for part in phases or [name] if part not in metrics]:
            return Verdict("crashed", f"it printed no metric {missing[0]}")
        if phases:
            metrics[name], units[name] = sum(metrics[part] for part in phases), units[phases[0]]
    return Verdict("ok", "", metrics, units)


def process_metrics(done: Finished, through_launcher: bool) -> dict[str, float]:
    """What the operating system saw. Behind a launcher, its counts would be the launcher's."""
    seen = {"elapsed": done.seconds}
    if done.usage is None or through_launcher:
        return seen
    seen["user_time"], seen["system_time"] = done.usage.ru_utime, done.usage.ru_stime
    seen["minor_page_faults"] = done.usage.ru_minflt
    seen["major_page_faults"] = done.usage.ru_majflt
    # A child starts with its parent's peak, so a smaller program's own is unknown.
    if done.usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        seen["peak_memory"] = done.usage.ru_maxrss * 1024
    return seen
