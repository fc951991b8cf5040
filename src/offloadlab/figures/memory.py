"""Ways of moving data, side by side: time, and bytes each way."""

import math
from dataclasses import dataclass, field, replace

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from offloadlab.config.figure import Figure, Published
from offloadlab.figures import words
from offloadlab.figures.bars import Bar, draw_bars, explain, finish, measured_bar
from offloadlab.figures.data import Measured
from offloadlab.figures.sheet import PALETTE, Block, Sheet

MAPPED, SHARED, TO_DEVICE, TO_HOST = PALETTE[:4]
KEYS = {
    "explicit maps": MAPPED,
    "shared memory": SHARED,
    "host to device": TO_DEVICE,
    "device to host": TO_HOST,
}
NOT_OBSERVED = "not observed"
TRAFFIC_NOTE = (
    "Bytes are the copies in the runtime's log of a separate launch. Such a log shows neither page"
    " migration nor reads in place, so the traffic of shared memory is not observed:"
    " it is unknown, not zero."
)


@dataclass
class Comparison:
    heading: str
    detail: str
    hatch: str = ""
    labels: list[str] = field(default_factory=list)
    times: dict[str, list[Bar]] = field(default_factory=dict)
    traffic: list[Bar] = field(default_factory=list)
    no_time: dict[int, str] = field(default_factory=dict)
    no_traffic: dict[int, str] = field(default_factory=dict)

    def add_traffic(self, row: int, to_device: float, to_host: float) -> None:
        self.traffic += [Bar(row - 0.22, to_device, TO_DEVICE), Bar(row + 0.22, to_host, TO_HOST)]


def draw(figure: Figure, measured: Measured, size_counts: str) -> Sheet:
    cases, notes = measured.cases, [words.INTERVALS, TRAFFIC_NOTE]
    offloaded = cases[cases["device"] != "host"]
    if (offloaded["status"] == "ok").any() and len(offloaded) < len(cases):
        cases = offloaded
        notes += ["Host toolchains are in the tables only: with one memory, their maps do nothing."]
    by_block = cases.groupby(["machine", "toolchain", "language", "size"], sort=False)
    groups = [group for _, group in by_block if (group["status"] == "ok").any()]
    comparisons = [_measured(group, figure, measured, size_counts) for group in groups]
    notes += words.cautions(groups)
    notes += words.not_drawn(cases.drop([index for group in groups for index in group.index]))
    if figure.published:
        comparisons.append(_published(figure.published, size_counts))
        notes += [f"Published figures: {figure.published.citation}"]
    blocks = [
        Block(each.heading, each.detail, each.labels, len(figure.metrics) + 1)
        for each in comparisons
    ]
    sheet = Sheet(figure.title, blocks, notes + measured.notes)
    for index, comparison in enumerate(comparisons):
        _draw_comparison(sheet.panels[index], comparison, figure)
        sheet.legend(index, {label: Patch(color=colour) for label, colour in KEYS.items()})
    return sheet


def _measured(
    group: pd.DataFrame, figure: Figure, measured: Measured, size_counts: str
) -> Comparison:
    first = group.iloc[0]
    comparison = Comparison(
        words.heading(first.machine, words.DEVICES[first.device]),
        f"{first.toolchain} {first.compiler_version}, {words.detail(group, size_counts)}",
    )
    for row, case in enumerate(case for _, case in group.iterrows()):
        comparison.labels.append(words.row_label(case.variant, case))
        if case.status != "ok":
            comparison.no_time[row] = words.why_missing(case)
            continue
        for metric in figure.metrics:
            if summary := measured.summary(case, metric):
                bar = measured_bar(row, summary, MAPPED if case.memory == "mapped" else SHARED)
                comparison.times.setdefault(metric, []).append(bar)
        if case.memory != "mapped":
            comparison.no_traffic[row] = NOT_OBSERVED
        elif math.isnan(case.h2d_bytes):
            comparison.no_traffic[row] = f"{NOT_OBSERVED}: {case.trace_reason or 'not traced'}"
        else:
            comparison.add_traffic(row, case.h2d_bytes, case.d2h_bytes)
    return comparison


def _published(published: Published, size_counts: str) -> Comparison:
    heading = f"Published, not measured here: {published.machine}"
    detail = f"{published.size:,} {size_counts}. {published.note}"
    comparison = Comparison(heading, detail, hatch="////", labels=list(published.variants))
    for row, variant in enumerate(published.variants.values()):
        if variant.h2d_bytes is not None and variant.d2h_bytes is not None:
            comparison.add_traffic(row, variant.h2d_bytes, variant.d2h_bytes)
        else:
            comparison.no_traffic[row] = NOT_OBSERVED
        for metric, value in variant.metrics.items():
            colour = SHARED if row in comparison.no_traffic else MAPPED
            comparison.times.setdefault(metric, []).append(Bar(row, value, colour))
    return comparison


def _draw_comparison(panels: list[Axes], comparison: Comparison, figure: Figure) -> None:
    for panel, (metric, title) in zip(panels, figure.metrics.items(), strict=False):
        bars = comparison.times.get(metric, [])
        draw_bars(panel, bars, hatch=comparison.hatch)
        finish(panel, title, "seconds", comparison.labels, _widest(bars), panel is panels[0])
    unit, scale = ("GB", 1e9) if _widest(comparison.traffic) >= 1e9 else ("MB", 1e6)
    traffic = [replace(bar, value=bar.value / scale) for bar in comparison.traffic]
    draw_bars(panels[-1], traffic, thickness=0.4, hatch=comparison.hatch)
    finish(panels[-1], "Bytes copied", unit, comparison.labels, _widest(traffic), first=False)
    for row, text in comparison.no_time.items():
        explain(panels[0], row, text)
    for row, text in comparison.no_traffic.items():
        explain(panels[-1], row, text, characters=50)


def _widest(bars: list[Bar]) -> float:
    return 1.2 * max((bar.end for bar in bars), default=0)
