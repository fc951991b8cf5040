"""What a kit prints on the other machine: each case's outcome, and verdicts on claims."""

from __future__ import annotations

import json
import statistics
from collections import defaultdict
from types import SimpleNamespace
from typing import Any

from offloadlab.analysis.claims import judge_claim, judge_test
from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome
from offloadlab.node import recording
from offloadlab.node.best import better
from offloadlab.node.formats import Record
from offloadlab.node.intervals import median_interval


def show_cases(title: str, records: list[Record]) -> None:
    print(f"\n{title}")
    for record in records:
        case, metrics = record["case"], _metrics(record)
        name = f"{case['case_id']} ({case['parameters']})" if case["best_of"] else case["case_id"]
        shown = [each for each in case["metrics"] if each in metrics]
        said = [f"{each} {metrics[each]} {metrics[each].unit}" for each in shown]
        said += filter(None, [record["reason"], _trace_in_words(record)])
        print(f"  {name}: {record['status']}, {', '.join(said)}")
    print(flush=True)


def show_verdicts(claims: dict[str, Any], records: list[Record]) -> None:
    if not claims:
        return
    outcomes = [_outcome(record) for record in records]
    print(f"\nVerdicts on {outcomes[0].machine}")
    for name, stored in claims.items():
        # The same attributes as the model that it was dumped from, without pydantic.
        claim = json.loads(json.dumps(stored), object_hook=lambda each: SimpleNamespace(**each))
        print(f"  {name}: {judge_claim(claim, outcomes).verdict}. {claim.statement}")
        for test in claim.tests:
            judged = judge_test(test, outcomes)
            print(f"      {test.metric} {judged.verdict}: {judged.measured or judged.reason}")
    print()


def _trace_in_words(record: Record) -> str:
    trace = record["trace"]
    if trace["status"] == "failed" or (trace["status"] == "not_run" and trace["reason"]):
        return f"NO TRACE: {trace['reason']}"
    if trace["status"] != "ok":
        return ""
    streams = _streams(record)
    witnesses = sorted({stream.recorder.upper() for stream in streams if stream.saw_a_launch})
    words = f"traced by {' and '.join(witnesses) or 'a log alone'}"
    lacks_cupti = record["case"]["device"] == "gpu" and "CUPTI" not in witnesses
    return f"{words}, NOT BY CUPTI" if lacks_cupti else words


def _streams(record: Record) -> list[recording.Stream]:
    trace = record["trace"]
    recorded = trace["status"] == "ok" and trace["format"] == recording.FORMAT
    return recording.from_text(trace["log"]).streams if recorded else []


def _metrics(record: Record) -> dict[str, Estimate]:
    metrics = {}
    for name, unit in record["units"].items():
        values = [each["metrics"][name] for each in record["samples"] if name in each["metrics"]]
        if values and record["status"] == "ok":
            way = better(record["case"], name, unit)
            median, interval = statistics.median(values), median_interval(values)
            metrics[name] = Estimate(median, interval, unit, len(values), way)
    return metrics


def _copied_bytes(record: Record) -> dict[str, int]:
    """From recordings alone, since reading a runtime's log takes NumPy."""
    most: dict[tuple[str, str], int] = defaultdict(int)
    for stream in _streams(record):
        # Two recorders in one process see the same copies.
        for way, count in stream.copied_bytes.items():
            most[way, stream.process] = max(most[way, stream.process], count)
    totals: dict[str, int] = defaultdict(int)
    for (way, _), count in most.items():
        totals[f"{way}_bytes"] += count
    return dict(totals)


def _outcome(record: Record) -> Outcome:
    case = record["case"]
    return Outcome(
        case_id=case["case_id"],
        machine=record["machine"],
        program=case["program"],
        variant=case["variant"],
        language=case["language"],
        toolchain=case["toolchain"],
        family=case["family"],
        device=case["device"],
        size=case["size"],
        parameters=case["parameters"],
        status=record["status"],
        reason=record["reason"],
        trace_reason=record["trace"]["reason"],
        memory=case["memory"],
        tuned=case["tuned"],
        serial=case["serial"],
        compiler_version=record["compiler"]["version"],
        jobs=record["job"],
        metrics=_metrics(record),
        transfers=_copied_bytes(record),
    )
