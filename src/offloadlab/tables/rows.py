"""The rows that one record gives to each table."""

import shlex
import statistics
from collections.abc import Iterator
from typing import Any

from offloadlab.analysis.estimates import in_order, sample_flags
from offloadlab.node import recording
from offloadlab.node.best import better
from offloadlab.node.formats import Record
from offloadlab.node.intervals import median_interval
from offloadlab.tables.columns import CASE
from offloadlab.traces.readers import Reading

Row = dict[str, Any]


def identity(record: Record) -> Row:
    known: Row = {**record["case"], "machine": record["machine"]}
    return {name: known[name] for name in CASE}


def case_row(record: Record, trace: Reading, proof: str, log: str) -> Row:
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
        "family": record["case"]["family"],
        "offload_proof": proof if record["status"] == "ok" else "",
        "checked": record["checked"],
        "serial": record["case"]["serial"],
    }


def summary_rows(record: Record, jobs: dict[str, Row], proof: str) -> Iterator[Row]:
    how_sampled = _how_sampled(record)
    cautions = {
        "in_cache": _fits_cache(record, jobs[record["job"]]),
        "shared_node": how_sampled["shared_node"],
        "several_jobs": len(_jobs(record)) > 1,
        "serial": record["case"]["serial"],
        "unverified": proof == "unverified",
    }
    of_case = frozenset(flag for flag, holds in cautions.items() if holds)
    for metric, unit in record["units"].items():
        values = [
            each["metrics"][metric] for each in record["samples"] if metric in each["metrics"]
        ]
        if values:
            interval = median_interval(values)
            low, high = interval or (None, None)
            yield {
                "metric": metric,
                "unit": unit,
                "n": len(values),
                "median": statistics.median(values),
                "ci_low": low,
                "ci_high": high,
                **how_sampled,
                "better": better(record["case"], metric, unit),
                "flags": " ".join(in_order(of_case | sample_flags(values, interval))),
            }


def _fits_cache(record: Record, job: Row) -> bool:
    cache = job.get("gpu_cache_bytes" if record["case"]["device"] == "gpu" else "cpu_cache_bytes")
    footprint = record["samples"][0]["metrics"].get("footprint") if record["samples"] else None
    return bool(cache and footprint and footprint <= cache)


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
    if log := trace_log(record):
        parts += [f"# traced as {record['trace']['format']}\n{log}"]
    return "\n".join(filter(None, parts))


def trace_log(record: Record) -> str:
    """A recording is no text for people to read."""
    return "" if record["trace"]["format"] == recording.FORMAT else record["trace"]["log"]


def _jobs(record: Record) -> list[str]:
    return list(dict.fromkeys(sample["job"] for sample in record["samples"]))


def _how_sampled(record: Record) -> Row:
    return {
        "stopped": record["stopped"],
        "jobs": " ".join(_jobs(record)),
        "shared_node": any(sample["shared_node"] for sample in record["samples"]),
    }
