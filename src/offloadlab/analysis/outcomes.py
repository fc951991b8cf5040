"""The measured tables, read back as one object a case."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from offloadlab.analysis.estimates import Estimate
from offloadlab.node.best import BEST_MARK
from offloadlab.tables.files import read_table

DEVICE_ORDER = {"gpu": 0, "cpu-device": 1, "host": 2}
YES_OR_NO = ("tuned", "serial")

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    case_id: str
    machine: str
    program: str
    variant: str
    language: str
    toolchain: str
    family: str
    device: str
    size: int
    parameters: str
    status: str
    reason: str
    trace_reason: str
    memory: str
    tuned: bool
    serial: bool
    compiler_version: str
    jobs: str
    metrics: dict[str, Estimate] = field(default_factory=dict)
    # Only the totals that are known.
    transfers: dict[str, int] = field(default_factory=dict)
    gpu_peak: float | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def swept(self) -> dict[str, str]:
        pairs = (word.partition("=") for word in self.parameters.split())
        return {name: value for name, _, value in pairs}

    @property
    def best_of_sweep(self) -> str:
        """The sweep whose best this is, if any."""
        return self.case_id.rpartition(".best-")[2] if self.parameters.endswith(BEST_MARK) else ""

    def compares_with(self, other: Outcome) -> bool:
        """A serial case's times are our doing, so it is compared within its own toolchain only."""
        return self.toolchain == other.toolchain or not (self.serial or other.serial)

    def key(self, *names: str) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in names)


def read_outcomes(tables: Path) -> list[Outcome]:
    """The GPU's cases first, and otherwise in the study's order."""
    peaks = {
        _name(row): float(row["gpu_peak_gb_per_second"])
        for row in read_table(tables, "provenance")
        if row["gpu_peak_gb_per_second"]
    }
    outcomes = {}
    for row in read_table(tables, "cases"):
        given: dict[str, Any] = {each.name: row[each.name] for each in fields(Outcome)[:-3]}
        given |= {"size": int(row["size"]), **{name: row[name] == "True" for name in YES_OR_NO}}
        outcomes[_name(row)] = Outcome(**given, gpu_peak=peaks.get(_name(row)))
    for row in read_table(tables, "summary"):
        outcomes[_name(row)].metrics[row["metric"]] = Estimate(
            value=float(row["median"]),
            interval=(float(row["ci_low"]), float(row["ci_high"])) if row["ci_low"] else None,
            unit=row["unit"],
            n=int(row["n"]),
            better=row["better"],
            flags=frozenset(row["flags"].split()),
        )
    for row in read_table(tables, "transfers"):
        totals = (name for name in row if name.endswith(("_count", "_bytes", "_launches")))
        outcomes[_name(row)].transfers.update(
            {name: int(row[name]) for name in totals if row[name]}
        )
    return sorted(outcomes.values(), key=lambda each: DEVICE_ORDER[each.device])


def _name(row: dict[str, str]) -> tuple[str, str]:
    return row["machine"], row["case_id"]


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def grouped_by(outcomes: Iterable[Outcome], *names: str) -> dict[Any, list[Outcome]]:
    return grouped(outcomes, lambda each: each.key(*names))


def across(estimate: Estimate, *sides: Outcome) -> Estimate:
    """Flags a ratio whose sides were not measured in one job."""
    several = len({job for side in sides for job in side.jobs.split()}) > 1
    return replace(estimate, flags=estimate.flags | {"several_jobs"}) if several else estimate
