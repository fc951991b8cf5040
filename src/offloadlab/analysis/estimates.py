"""Numbers with their 95% intervals, and the cautions that go with them."""

from __future__ import annotations

import bisect
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

NOISY_HALF_WIDTH = 0.10
DRIFT_CHANGE = 0.03
# Two-sided, for a 1% chance of a false alarm.
DRIFT_Z = 2.576

# Each flag's mark in a figure, and its meaning.
FLAGS = {
    "few_samples": ("?", "fewer than 6 samples, so no interval"),
    "noisy": ("~", "the interval is wider than 10% either way"),
    "drift": ("↕", "the samples rose or fell as the run went on"),
    "in_cache": ("°", "the arrays are small enough to sit in cache"),
    "shared_node": ("*", "another job was running on the node"),
    "several_jobs": ("†", "the samples come from more than one job"),
    "serial": ("§", "kernels ran on one thread, so the times rank no compiler"),
    "unverified": ("‡", "unverified: nothing shows that it ran on the device"),
}


@dataclass(frozen=True)
class Estimate:
    value: float
    # None where there are too few samples. An exact count is its own interval.
    interval: tuple[float, float] | None = None
    unit: str = ""
    n: int = 0
    better: str = "lower"
    flags: frozenset[str] = frozenset()

    @property
    def cost(self) -> float:
        """Orders estimates of one metric, the best first."""
        return -self.value if self.better == "higher" else self.value

    def __str__(self) -> str:
        exact = self.interval is None or self.interval[0] == self.interval[1]
        bounds = "" if exact else f" ({' to '.join(map(number, self.interval or ()))})"
        return f"{number(self.value)}{bounds}"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def in_order(flags: frozenset[str]) -> list[str]:
    return [flag for flag in FLAGS if flag in flags]


def ratio(top: Estimate, bottom: Estimate) -> Estimate | None:
    """The ratio of two medians. Its interval adds their own, in logarithms and in quadrature
    (Zou and Donner's MOVER), so it needs no samples and no equal spreads."""
    if min(top.value, bottom.value) <= 0:
        return None
    value, interval = top.value / bottom.value, None
    if top.interval and bottom.interval and min(top.interval[0], bottom.interval[0]) > 0:
        (top_below, top_above), (bottom_below, bottom_above) = (
            [abs(math.log(bound / side.value)) for bound in side.interval or ()]
            for side in (top, bottom)
        )
        interval = (
            value / math.exp(math.hypot(top_below, bottom_above)),
            value * math.exp(math.hypot(top_above, bottom_below)),
        )
    return Estimate(value, interval, n=min(top.n, bottom.n), flags=top.flags | bottom.flags)


def slowdown(own: Estimate, other: Estimate) -> Estimate | None:
    """Above 1 where `own` is worse, whether the metric is a time or a rate."""
    return ratio(other, own) if own.better == "higher" else ratio(own, other)


def sample_flags(values: Sequence[float], interval: tuple[float, float] | None) -> set[str]:
    if interval is None:
        return {"few_samples"}
    scale = abs(statistics.median(values))
    found = {
        "noisy": (interval[1] - interval[0]) / 2 > NOISY_HALF_WIDTH * scale,
        "drift": _drifts(values, scale),
    }
    return {flag for flag, holds in found.items() if holds}


def _drifts(values: Sequence[float], scale: float) -> bool:
    """A change between the halves that is large enough to matter, and a trend by Mann-Kendall."""
    count, half = len(values), len(values) // 2
    change = statistics.median(values[half:]) - statistics.median(values[:half])
    if abs(change) <= DRIFT_CHANGE * scale:
        return False
    earlier: list[float] = []
    score = 0
    for value in values:
        score += bisect.bisect_left(earlier, value) - len(earlier) + bisect.bisect(earlier, value)
        bisect.insort(earlier, value)
    return abs(score) - 1 > DRIFT_Z * math.sqrt(count * (count - 1) * (2 * count + 5) / 18)
