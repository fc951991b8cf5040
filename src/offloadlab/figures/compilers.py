"""Compiler against compiler on the same source, with the ceilings drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from offloadlab.config.figure import Figure
from offloadlab.figures import words
from offloadlab.figures.bars import Colour, draw_bars, explain, finish, measured_bar, number
from offloadlab.figures.data import Measured
from offloadlab.figures.sheet import MUTED, PALETTE, Block, Sheet

LINE_STYLES: list[Any] = ["--", ":", "-.", (0, (6, 1, 1, 1, 1, 1))]
STATED_PEAK = "peak, as the site states it"


@dataclass(frozen=True)
class Comparison:
    cases: pd.DataFrame
    # By label, then metric.
    ceilings: dict[str, dict[str, float]]

    @cached_property
    def rows(self) -> list[Any]:
        return [case for _, case in self.cases.iterrows()]

    @cached_property
    def labels(self) -> list[str]:
        return [words.row_label(f"{case.variant}, {case.toolchain}", case) for case in self.rows]


def draw(figure: Figure, measured: Measured, size_counts: str) -> Sheet:
    cases = measured.cases.assign(on_gpu=measured.cases["device"] == "gpu")
    # A toolchain that gave nothing at all gets one note, not a row for each variant.
    scope = ["machine", "toolchain", "language", "size"]
    ran = cases.assign(ok=cases["status"] == "ok").groupby(scope)["ok"].transform("any")
    bars = cases[ran & ~cases["variant"].isin(figure.ceilings)]
    order = {variant: place for place, variant in enumerate(dict.fromkeys(bars["variant"]))}
    comparisons = [
        Comparison(
            group.assign(place=group["variant"].map(order)).sort_values(
                ["tuned", "place"], kind="stable"
            ),
            _ceilings(figure, measured, cases, group.iloc[0]),
        )
        for _, group in bars.groupby(["machine", "on_gpu", "language", "size"], sort=False)
    ]
    notes = [
        words.INTERVALS
        + " A launch gives the median of its passes after the first; no transfer is counted."
    ]
    if bars["tuned"].any():
        notes += [
            "Below the grey line, source and flags are tuned."
            " Above it, all toolchains build the same source."
        ]
    if not all(each.ceilings for each in comparisons):
        notes += [
            "Panels with no line have no ceiling: its cases were not in the study, or did not run."
        ]
    notes += [*words.cautions([each.cases for each in comparisons]), *words.not_drawn(cases[~ran])]
    blocks = [_block(each, figure, size_counts) for each in comparisons]
    sheet = Sheet(figure.title, blocks, notes + measured.notes)
    toolchains = sorted(set(bars["toolchain"]))
    colours = {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(toolchains)}
    for index, comparison in enumerate(comparisons):
        _draw_comparison(sheet.panels[index], comparison, figure, measured, colours)
        sheet.legend(index, _legend(comparison, colours))
    return sheet


def _ceilings(
    figure: Figure, measured: Measured, cases: pd.DataFrame, like: Any
) -> dict[str, dict[str, float]]:
    alike = cases[
        (cases[["machine", "on_gpu", "size"]] == like[["machine", "on_gpu", "size"]]).all(axis=1)
    ]
    ceilings: dict[str, dict[str, float]] = {}
    for case in alike[alike["variant"].isin(figure.ceilings)].itertuples():
        ceiling = figure.ceilings[str(case.variant)]
        for metric in figure.metrics:
            if summary := measured.summary(case, ceiling.metric or metric):
                best = ceilings.setdefault(ceiling.label, {})
                best[metric] = max(best.get(metric, 0), summary["median"])
    peaks = alike["gpu_peak_gb_per_second"].dropna()
    if like.on_gpu and len(peaks):
        ceilings[STATED_PEAK] = dict.fromkeys(figure.metrics, peaks.iloc[0])
    return ceilings


def _block(comparison: Comparison, figure: Figure, size_counts: str) -> Block:
    first = comparison.cases.iloc[0]
    heading = words.heading(first.machine, "GPU" if first.on_gpu else "CPU, not a GPU result")
    return Block(
        heading, words.detail(comparison.cases, size_counts), comparison.labels, len(figure.metrics)
    )


def _draw_comparison(
    panels: list[Axes],
    comparison: Comparison,
    figure: Figure,
    measured: Measured,
    colours: dict[str, Colour],
) -> None:
    rows, unit, widest = comparison.rows, "", 0.0
    for panel, metric in zip(panels, figure.metrics, strict=True):
        bars = []
        for row, case in enumerate(rows):
            if summary := measured.summary(case, metric):
                bars.append(measured_bar(row, summary, colours[case.toolchain]))
                unit = summary["unit"]
        draw_bars(panel, bars)
        widest = max([widest, *(bar.end for bar in bars)])
        for style, values in zip(LINE_STYLES, comparison.ceilings.values(), strict=False):
            if metric in values:
                panel.axvline(values[metric], color="black", linestyle=style, linewidth=0.9)
                widest = max(widest, values[metric])
        plain = sum(not case.tuned for case in rows)
        if 0 < plain < len(rows):
            panel.axhline(plain - 0.5, color=MUTED, linewidth=0.6)
    room_for_numbers = 1 + 0.06 * len(panels)
    for panel, title in zip(panels, figure.metrics.values(), strict=True):
        finish(panel, title, unit, comparison.labels, widest * room_for_numbers, panel is panels[0])
    for row, case in enumerate(rows):
        if case.status != "ok":
            explain(panels[0], row, words.why_missing(case))


def _legend(comparison: Comparison, colours: dict[str, Colour]) -> dict[str, Artist]:
    entries: dict[str, Artist] = {
        f"{case.toolchain} {case.compiler_version}": Patch(color=colours[case.toolchain])
        for case in comparison.rows
    }
    for style, (label, values) in zip(LINE_STYLES, comparison.ceilings.items(), strict=False):
        distinct = set(values.values())
        shown = f"{label} ({number(distinct.pop())})" if len(distinct) == 1 else label
        entries[shown] = Line2D([], [], color="black", linestyle=style, linewidth=0.9)
    return entries
