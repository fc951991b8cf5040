"""Which way a metric is better, and which case of a sweep did best."""

from __future__ import annotations

import statistics
from typing import Any

from offloadlab.node.formats import Case

BEST_MARK = "pick=best"


def better(case: Case, metric: str, unit: str) -> str:
    return case["better"].get(metric) or ("higher" if unit.endswith("/s") else "lower")


def winner(metric: str, candidates: list[tuple[Case, list[dict[str, Any]]]]) -> Case:
    """The candidate whose launches have the best median."""

    def cost(candidate: tuple[Case, list[dict[str, Any]]]) -> float:
        case, launches = candidate
        median = statistics.median(each["metrics"][metric] for each in launches if each["number"])
        higher = better(case, metric, launches[0]["units"][metric]) == "higher"
        return float(-median if higher else median)

    return min(candidates, key=cost)[0]


def as_best(case: Case, candidate: Case) -> Case:
    """A sweep's best, with the parameters of the candidate that won."""
    chosen = case.copy()
    chosen["arguments"] = candidate["arguments"]
    chosen["parameters"] = f"{candidate['parameters']} {BEST_MARK}"
    return chosen
