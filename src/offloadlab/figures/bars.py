"""Horizontal bars with their intervals, and the reasons for those that are missing."""

import itertools
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from offloadlab.figures.sheet import MUTED

Colour = tuple[float, float, float]
BEHIND_TEXT = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}


@dataclass(frozen=True)
class Bar:
    row: float
    value: float
    colour: Colour
    low: float = math.nan
    high: float = math.nan

    @property
    def end(self) -> float:
        return self.value if math.isnan(self.high) else self.high


def measured_bar(row: int, summary: dict[str, Any], colour: Colour) -> Bar:
    return Bar(row, summary["median"], colour, summary["ci_low"], summary["ci_high"])


def draw_bars(panel: Axes, bars: Sequence[Bar], thickness: float = 0.72, hatch: str = "") -> None:
    if not bars:
        return
    # seaborn measures a bar's thickness against the smallest gap between bars.
    rows = sorted(bar.row for bar in bars)
    closest = min((later - row for row, later in itertools.pairwise(rows)), default=1)
    sns.barplot(
        x=[bar.value for bar in bars],
        y=[bar.row for bar in bars],
        hue=[str(bar.colour) for bar in bars],
        palette={str(bar.colour): bar.colour for bar in bars},
        orient="h",
        native_scale=True,
        width=thickness / closest,
        dodge=False,
        errorbar=None,
        legend=False,
        saturation=1,
        hatch=hatch,
        linewidth=0,
        ax=panel,
    )
    bounded = [bar for bar in bars if not math.isnan(bar.low)]
    lows, highs = [bar.low for bar in bounded], [bar.high for bar in bounded]
    panel.hlines([bar.row for bar in bounded], lows, highs, color="black", linewidth=1.2)
    for bar in bars:
        panel.annotate(
            number(bar.value),
            (bar.end, bar.row),
            xytext=(3, 0),
            textcoords="offset points",
            va="center_baseline",
            size=7 if thickness > 0.5 else 6,
            bbox=BEHIND_TEXT if thickness > 0.5 else None,
        )


def finish(
    panel: Axes, title: str, unit: str, labels: list[str], widest: float, first: bool
) -> None:
    panel.set_title(title, size=9, pad=3)
    panel.set(xlabel=unit, ylabel="", xlim=(0, widest or 1), ylim=(len(labels) - 0.5, -0.5))
    panel.set_yticks(range(len(labels)) if first else [], labels if first else [], size=8)
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if not widest:
        panel.set_xticks([])
    panel.tick_params(axis="y", length=0)
    sns.despine(ax=panel)


def explain(panel: Axes, row: int, text: str, characters: int = 140) -> None:
    """Write in a bar's place. The text may run on over the next panels."""
    panel.figure.text(
        0.02,
        row,
        textwrap.shorten(text, characters, placeholder=" …"),
        transform=panel.get_yaxis_transform(),
        va="center",
        size=7.5,
        style="italic",
        color=MUTED,
        bbox=BEHIND_TEXT,
    )


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
