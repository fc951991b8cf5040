"""The interval of a median, shared by the stopping rule and the tables."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

CONFIDENCE = 0.95


def median_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """The order statistics that cover the median with at least 95% chance, whatever the
    distribution. Fewer than six values have none."""
    count, outside, rank = len(values), 0, 0
    while 2 * (outside + math.comb(count, rank)) / 2**count <= 1 - CONFIDENCE:
        outside += math.comb(count, rank)
        rank += 1
    ordered = sorted(values)
    return (ordered[rank - 1], ordered[count - rank]) if rank else None


def is_precise(values: Sequence[float], precision: float) -> bool:
    """Whether half the interval's width is within this fraction of the median."""
    interval = median_interval(values)
    if interval is None:
        return False
    return (interval[1] - interval[0]) / 2 <= precision * abs(statistics.median(values))
