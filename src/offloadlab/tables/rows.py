"""The rows that one record gives to each table."""

import shlex
import statistics
from collections.abc import Iterator
from typing import Any

from offloadlab.node.formats import Record
from offloadlab.node.intervals import median_interval
from offloadlab.traces.readers import Reading

Row = dict[str, Any]

CASE = "case_id machine program variant language toolchain device size parameters"
COLUMNS = {
    name: f"{CASE} {own}".split()
    for name, own in {
        "cases": "status reason trace_status trace_reason memory tuned compiler_version samples"
        " stopped jobs shared_node log",
        "summary": "metric unit n median ci_low ci_high stopped jobs shared_node",
        "transfers": "h2d_count h2d_bytes d2h_count d2h_bytes kernel_launches migrated_bytes",
        "samples": "number job shared_node metric unit value",
        "provenance": "job started node job_id gpu gpu_arch gpu_driver gpu_driver_api gpu_clock_mhz"
        " gpu_memory_clock_mhz gpu_paging gpu_peak_gb_per_second cpu architecture kernel page_bytes"
        " huge_pages cpus numa_node modules compiler compiler_path build_commands command"
        " environment",
    }.items()
}


def identity(record: Record) -> Row:
    known: Row = {**record["case"], "machine": record["machine"]}
    return {name: known[name] for name in CASE.split()}


def case_row(record: Record, trace: Reading, log: str) -> Row:
    return {
        "status": record["status"],
        "reason": record["reason"],
        "trace_status": trace.status,
        "trace_reason": trace.reason,
        "memory": record["case"]["memory"],
        "tuned": record["case"]["tuned"],
        "compiler_version": record["compiler"]["version"],
        "samples": len(record["samples"]) if record["status"] == "ok" else 0,
        **_how_sampled(record),
        "log": log,
    }


def summary_rows(record: Record) -> Iterator[Row]:
    how_sampled = _how_sampled(record)
    for metric, unit in record["units"].items():
        values = [
            each["metrics"][metric] for each in record["samples"] if metric in each["metrics"]
        ]
        if values:
            low, high = median_interval(values) or (None, None)
            numbers = {"median": statistics.median(values), "ci_low": low, "ci_high": high}
            yield {"metric": metric, "unit": unit, "n": len(values), **numbers, **how_sampled}


def sample_rows(record: Record) -> Iterator[Row]:
    for sample in record["samples"]:
        taken = {
            "number": sample["number"],
            "job": sample["job"],
            "shared_node": sample["shared_node"],
        }
        for metric, value in sample["metrics"].items():
            yield {**taken, "metric": metric, "unit": record["units"].get(metric), "value": value}


def provenance_rows(record: Record, jobs: dict[str, Row]) -> Iterator[Row]:
    """One for each job that launched the case."""
    launched = record["launched"]
    if launched is None:
        return
    for job in _jobs(record) or [record["job"]]:
        yield {
            "job": job,
            **jobs[job],
            "cpus": " ".join(map(str, launched["cpus"])),
            "numa_node": launched["numa_node"],
            "modules": " ".join(launched["modules"]),
            "compiler": record["compiler"]["version_line"],
            "compiler_path": record["compiler"]["path"],
            "build_commands": " && ".join(map(shlex.join, record["build"]["commands"])),
            "command": shlex.join(launched["command"]),
            "environment": shlex.join(map("=".join, launched["environment"].items())),
        }


def case_log(record: Record) -> str:
    parts = [record["build"]["log"]]
    if launched := record["launched"]:
        parts += [f"$ {shlex.join(launched['command'])}\n{launched['log']}"]
    if record["trace"]["log"]:
        parts += [f"# traced as {record['trace']['format']}\n{record['trace']['log']}"]
    return "\n".join(filter(None, parts))


def _jobs(record: Record) -> list[str]:
    return list(dict.fromkeys(sample["job"] for sample in record["samples"]))


def _how_sampled(record: Record) -> Row:
    return {
        "stopped": record["stopped"],
        "jobs": " ".join(_jobs(record)),
        "shared_node": any(sample["shared_node"] for sample in record["samples"]),
    }
