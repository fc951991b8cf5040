"""The sizes and parameter values at which a study runs a variant."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from offloadlab.config.study import Sweep
from offloadlab.node.best import BEST_MARK


@dataclass(frozen=True)
class Point:
    size: int
    swept: dict[str, int] = field(default_factory=dict)
    # For a sweep's best: the sweep's name, its points and its metric.
    sweep: str = ""
    best_of: list["Point"] = field(default_factory=list)
    best_by: str = ""
    # For a point that only a short search wants: how many samples it gets.
    search_samples: int | None = None

    @property
    def words(self) -> list[str]:
        return [BEST_MARK] if self.best_of else [f"{k}={v}" for k, v in self.swept.items()]

    @property
    def suffix(self) -> str:
        """The end of its cases' ids."""
        return ".".join([str(self.size), *([f"best-{self.sweep}"] if self.sweep else self.words)])


def count_points(sizes: list[int], sweeps: dict[str, Sweep]) -> int:
    """At most this many, found without making them."""
    return len(sizes) + sum(
        len(sweep.sizes or ()) * (math.prod(map(len, sweep.parameters.values())) + sweep.best)
        for sweep in sweeps.values()
    )


def points(sizes: list[int], sweeps: dict[str, Sweep]) -> list[Point]:
    swept = (point for name, sweep in sweeps.items() for point in _sweep_points(name, sweep))
    distinct: dict[str, Point] = {}
    for point in (*map(Point, sizes), *swept):
        # Where sweeps share a point, it gets the most samples that any of them wants.
        twins = (distinct.get(point.suffix, point), point)
        distinct[point.suffix] = max(twins, key=lambda each: each.search_samples or math.inf)
    return list(distinct.values())


def _sweep_points(name: str, sweep: Sweep) -> Iterator[Point]:
    for size in sweep.sizes or ():
        grid = [
            Point(
                size,
                dict(zip(sweep.parameters, values, strict=True)),
                search_samples=sweep.search_samples,
            )
            for values in itertools.product(*sweep.parameters.values())
        ]
        yield from grid
        if sweep.best:
            yield Point(size, sweep=name, best_of=grid, best_by=sweep.metric or "")
