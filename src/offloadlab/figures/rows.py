"""Panels with a row a case: bars on a linear axis, or dots on a logarithmic one."""

import itertools
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from offloadlab.analysis.estimates import Estimate, number
from offloadlab.figures import words
from offloadlab.figures.sheet import CHARACTER, GAP, MARGIN, WIDTH, Block, characters_in
from offloadlab.figures.style import MUTED, SMALL, Colour

ROW, WIDEST_LABELS, TICK_CLEARANCE = 0.115, 1.6, 0.06
BEHIND_TEXT = {"facecolor": "white", "edgecolor": "none", "pad": 0.2}


@dataclass(frozen=True)
class Mark:
    row: float
    estimate: Estimate
    colour: Colour

    @property
    def span(self) -> tuple[float, float]:
        return self.estimate.interval or (self.estimate.value, self.estimate.value)


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    marks: list[Mark]
    # Upright lines: where, and in which style.
    lines: list[tuple[float, Any]] = field(default_factory=list)
    # Words in a mark's place, by row.
    remarks: dict[int, str] = field(default_factory=dict)
    dots: bool = False
    thickness: float = 0.74


@dataclass(frozen=True)
class Rows:
    labels: list[str]
    panels: list[Panel]
    # Why a row has no mark in any panel.
    failures: dict[int, str] = field(default_factory=dict)
    # The rows that have a grey rule above them.
    rules: list[int] = field(default_factory=list)
    hatch: str = ""
    row_height: float = ROW

    def block(self, heading: str, detail: str, legend: dict[str, Artist]) -> Block:
        timed = [mark.estimate for panel in self.panels for mark in panel.marks if mark.estimate.n]
        return Block(
            heading,
            " ".join(filter(None, [detail, words.sampling(timed)])),
            [panel.title for panel in self.panels],
            self._left,
            self.row_height * len(self.labels),
            lambda axes: self._draw(axes, words.common_flags(timed)),
            legend,
        )

    @property
    def _left(self) -> float:
        return min(WIDEST_LABELS, 0.08 + CHARACTER * SMALL * max(map(len, self.labels)))

    def _draw(self, axes: list[Axes], stated: frozenset[str]) -> None:
        width = (WIDTH - self._left - MARGIN) / len(axes) - GAP
        for panel, drawn in zip(self.panels, axes, strict=True):
            (_draw_dots if panel.dots else self._draw_bars)(drawn, panel)
            texts = [words.marked(mark.estimate, stated) for mark in panel.marks]
            _finish(drawn, panel, texts, width)
            drawn.set(ylim=(len(self.labels) - 0.5, -0.5), ylabel="", yticks=[])
            for row in self.rules:
                drawn.axhline(row - 0.5, color=MUTED, linewidth=0.4)
            for row, text in panel.remarks.items():
                _remark(drawn, row, text, width + GAP)
        for row, label in enumerate(self.labels):
            text = _shortened(label, characters_in(WIDEST_LABELS - 0.08))
            place = axes[0].get_yaxis_transform()
            axes[0].text(
                -0.04 / width, row, text, transform=place, ha="right", va="center_baseline"
            )
        for row, text in self.failures.items():
            _remark(axes[0], row, text, WIDTH - self._left - 2 * MARGIN)

    def _draw_bars(self, axes: Axes, panel: Panel) -> None:
        if not panel.marks:
            return
        # seaborn measures a bar's thickness against the smallest gap between bars.
        rows = sorted(mark.row for mark in panel.marks)
        closest = min((later - row for row, later in itertools.pairwise(rows)), default=1)
        sns.barplot(
            **_data(panel.marks),
            orient="h",
            native_scale=True,
            width=panel.thickness / closest,
            dodge=False,
            errorbar=None,
            saturation=1,
            hatch=self.hatch,
            linewidth=0,
            ax=axes,
        )


def _draw_dots(axes: Axes, panel: Panel) -> None:
    if panel.marks:
        sns.scatterplot(**_data(panel.marks), s=16, linewidth=0, zorder=3, ax=axes)


def _data(marks: Sequence[Mark]) -> dict[str, Any]:
    return {
        "x": [mark.estimate.value for mark in marks],
        "y": [mark.row for mark in marks],
        "hue": [str(mark.colour) for mark in marks],
        "palette": {str(mark.colour): mark.colour for mark in marks},
        "legend": False,
    }


def _finish(axes: Axes, panel: Panel, texts: list[str], width: float) -> None:
    """Intervals, numbers and lines, and an axis that has room for them."""
    bounded = [mark for mark in panel.marks if mark.estimate.interval]
    lows, highs = ([mark.span[end] for mark in bounded] for end in (0, 1))
    axes.hlines([mark.row for mark in bounded], lows, highs, color="black", linewidth=0.7)
    for mark, text in zip(panel.marks, texts, strict=True):
        axes.annotate(
            text,
            (mark.span[1], mark.row),
            xytext=(3.5 if panel.dots else 1.5, 0),
            textcoords="offset points",
            va="center_baseline",
            bbox=BEHIND_TEXT if panel.lines else None,
        )
    for place, style in panel.lines:
        axes.axvline(place, color="black", linestyle=style, linewidth=0.6, zorder=2)
    axes.set_xlabel(panel.unit)
    ends = [end for mark in panel.marks for end in mark.span] + [line[0] for line in panel.lines]
    longest = 0.06 + CHARACTER * SMALL * max(map(len, texts), default=0)
    stretch = 1 / max(0.35, 1 - longest / (width + GAP / 2))
    if not panel.marks:
        axes.set_xticks([])
    elif panel.dots:
        low = min(ends) / 1.25
        axes.set(xscale="log", xlim=(low, low * (max(2 * low, *ends) / low) ** stretch))
        plain_log_ticks(axes.xaxis, width)
    else:
        axes.set_xlim(min(0, *ends), max(ends) * stretch or 1)
        _plain_linear_ticks(axes.xaxis, width)


def _plain_linear_ticks(axis: Axis, inches: float) -> None:
    low, high = axis.get_view_interval()
    # A number at the very end would run into the next panel's first.
    high -= (high - low) * TICK_CLEARANCE / inches
    ticks = MaxNLocator(max(2, int(inches / 0.4)), steps=[1, 2, 5, 10]).tick_values(low, high)
    axis.set_ticks([tick for tick in ticks if low <= tick <= high])
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def plain_log_ticks(axis: Axis, inches: float) -> None:
    low, high = axis.get_view_interval()
    decades, most = math.log10(high / low), max(2, int(inches / 0.3))
    steps = (1, 2, 5) if 3 * decades <= most else (1, 3) if 2 * decades <= most else (1,)
    narrow = MaxNLocator(most - 1, steps=[1, 2, 5, 10])
    axis.set_major_locator(narrow if decades < 0.7 else LogLocator(subs=steps, numticks=most + 2))
    axis.set_major_formatter(FuncFormatter(lambda value, _: words.short_number(value)))
    axis.set_minor_locator(NullLocator())


def _remark(axes: Axes, row: int, text: str, room: float) -> None:
    """The figure's own text, since it may run on over the next panels."""
    axes.figure.text(
        0.02,
        row,
        textwrap.shorten(text, max(12, characters_in(room)), placeholder=" …"),
        transform=axes.get_yaxis_transform(),
        va="center_baseline",
        color=MUTED,
        bbox=BEHIND_TEXT,
    )


def _shortened(label: str, most: int) -> str:
    """Its middle goes, since labels differ at either end."""
    return label if len(label) <= most else f"{label[: most // 2 - 1]}…{label[-(most // 2) :]}"
