"""A sweep: lines along its one axis, or a grid of its two or more."""

import itertools
from functools import partial

import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from offloadlab.analysis.crossovers import SIZE, axes_of, crossovers, in_sweep, position
from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome, grouped_by
from offloadlab.analysis.ratios import all_ratios
from offloadlab.config.study import Sweep
from offloadlab.figures import words
from offloadlab.figures.rows import plain_log_ticks
from offloadlab.figures.selection import Subject, readable
from offloadlab.figures.sheet import Block, Sheet
from offloadlab.figures.style import SMALL, toolchain_colours
from offloadlab.node.best import BEST_MARK

LOOKS = [("o", "-"), ("s", "--"), ("^", ":"), ("D", "-."), ("v", "-"), ("P", "--"), ("X", ":")]
LEFT, PLOT_HEIGHT, CELL = 0.42, 1.6, 0.17
Points = dict[Outcome, Estimate]


def draw(subject: Subject) -> Sheet:
    figure = subject.figure
    sweep = subject.definitions.programs[figure.program[0]].sweeps[figure.sweep or ""]
    cases = [case for case in subject.outcomes if in_sweep(case, sweep)]
    drawn = [case for case in cases if sweep.metric in case.metrics]
    axes = axes_of(sweep)
    apart = ["machine", "language", "serial", *([] if axes == [SIZE] else [SIZE])]
    if len(axes) == 1:
        groups = grouped_by(drawn, *apart).values()
        blocks = [_lines_block(subject, sweep, group) for group in groups]
        notes = ["Medians of n launches; upright lines are their 95% intervals."]
    else:
        groups = grouped_by(drawn, *apart, "variant", "toolchain").values()
        blocks = [_grid_block(subject, sweep, group) for group in groups]
        notes = ["Medians of n launches; darker is better. In brackets, the best's 95% interval."]
    notes += words.not_drawn((case for case in cases if not case.ok), drawn)
    return Sheet(figure.title, blocks, notes)


def _points(group: list[Outcome], sweep: Sweep) -> tuple[Points, str]:
    estimates, unit = readable([case.metrics[sweep.metric or ""] for case in group])
    return dict(zip(group, estimates, strict=True)), unit


def _lines_block(subject: Subject, sweep: Sweep, group: list[Outcome]) -> Block:
    (axis,), first = axes_of(sweep), group[0]
    points, unit = _points(group, sweep)
    colours = toolchain_colours(group)
    looks = dict(zip(sweep.variants or (), itertools.cycle(LOOKS), strict=False))
    lines = {
        f"{variant}, {toolchain} ({device})": (
            {case: points[case] for case in cases},
            Line2D(
                [],
                [],
                color=colours[toolchain],
                marker=looks[variant][0],
                ls=looks[variant][1],
                ms=3,
                lw=0.8,
            ),
        )
        for (variant, toolchain, device), cases in grouped_by(
            group, "variant", "toolchain", "device"
        ).items()
    }

    def draw_lines(panels: list[Axes]) -> None:
        (panel,) = panels
        for own, look in lines.values():
            _draw_line(panel, own, axis, look, words.common_flags(list(points.values())))
        label = subject.size_counts(first) if axis == SIZE else axis
        panel.set(xscale="log", yscale="log", xlabel=label, ylabel=unit)
        plain_log_ticks(panel.xaxis, 2.4)
        plain_log_ticks(panel.yaxis, PLOT_HEIGHT * 1.5)

    found = [f"{each}." for each in crossovers(all_ratios(group, subject.definitions), sweep)]
    for (variant, toolchain), (like, *_) in grouped_by(group, "variant", "toolchain").items():
        found += [f"{variant}, {toolchain}: {each}" for each in _best(subject, sweep, like)]
    where = words.detail(first, "" if axis == SIZE else subject.size_counts(first))
    detail = " ".join([where, words.sampling(list(points.values())), *found])
    legend: dict[str, Artist] = {label: look for label, (_, look) in lines.items()}
    title = [sweep.metric or ""]
    return Block(words.heading(group), detail, title, LEFT, PLOT_HEIGHT, draw_lines, legend)


def _draw_line(
    panel: Axes, points: Points, axis: str, look: Line2D, stated: frozenset[str]
) -> None:
    places = [position(case, axis) for case in points]
    sns.lineplot(
        x=places,
        y=[each.value for each in points.values()],
        color=look.get_color(),
        marker=look.get_marker(),
        linestyle=look.get_linestyle(),
        markersize=3,
        markeredgewidth=0,
        linewidth=0.8,
        errorbar=None,
        ax=panel,
    )
    for place, each in zip(places, points.values(), strict=True):
        if each.interval:
            panel.vlines(place, *each.interval, color=look.get_color(), linewidth=0.6)
        if marks := words.marks(each, stated):
            panel.annotate(marks, (place, each.value), (2, 2), textcoords="offset points")


def _grid_block(subject: Subject, sweep: Sweep, group: list[Outcome]) -> Block:
    first, (down, *across) = group[0], axes_of(sweep)
    points, unit = _points(group, sweep)
    stated = words.common_flags(list(points.values()))
    cells = pd.DataFrame(
        {
            "row": position(case, down),
            "column": tuple(position(case, name) for name in across),
            "shade": -each.cost,
            "text": words.marked(each, stated),
        }
        for case, each in points.items()
    )
    sentences = [
        f"{first.variant}, {words.compiler(first)},",
        words.detail(first, subject.size_counts(first)),
        words.sampling(list(points.values())),
        *_best(subject, sweep, first),
    ]
    draw_grid = partial(_draw_grid, cells=cells, across=", ".join(across), down=down)
    height, title = CELL * cells["row"].nunique(), [f"{sweep.metric} ({unit})"]
    return Block(words.heading(group), " ".join(sentences), title, LEFT, height, draw_grid)


def _draw_grid(panels: list[Axes], cells: pd.DataFrame, across: str, down: str) -> None:
    shades, texts = (
        cells.pivot(index="row", columns="column", values=name) for name in ("shade", "text")
    )
    sns.heatmap(
        shades,
        annot=texts,
        fmt="",
        annot_kws={"size": SMALL},
        cmap="Blues",
        cbar=False,
        xticklabels=[", ".join(map(str, column)) for column in shades.columns],
        yticklabels=True,
        ax=panels[0],
    )
    panels[0].set(xlabel=across, ylabel=down)
    panels[0].tick_params(rotation=0, length=0)


def _best(subject: Subject, sweep: Sweep, like: Outcome) -> list[str]:
    alike = ("machine", "variant", "language", "toolchain", "size")
    return [
        f"Best, measured again: {case.parameters.removesuffix(BEST_MARK).strip()},"
        f" {estimate} {estimate.unit}."
        for case in subject.outcomes
        if case.case_id.endswith(f".best-{subject.figure.sweep}")
        and case.key(*alike) == like.key(*alike)
        and (estimate := case.metrics.get(sweep.metric or ""))
    ]
