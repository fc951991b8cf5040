"""Compiler against compiler on the same source, with the ceilings drawn."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from offloadlab.analysis.estimates import number
from offloadlab.analysis.outcomes import Outcome, grouped
from offloadlab.analysis.ratios import best
from offloadlab.config.figure import Figure
from offloadlab.figures import words
from offloadlab.figures.rows import Mark, Panel, Rows
from offloadlab.figures.selection import Subject, readable
from offloadlab.figures.sheet import Block, Sheet
from offloadlab.figures.style import toolchain_colours

LINE_STYLES: list[Any] = ["--", ":", "-.", (0, (6, 1, 1, 1, 1, 1))]
STATED_PEAK = "peak, as the site states it"
# By label, then metric.
Ceilings = dict[str, dict[str, float]]


def draw(subject: Subject) -> Sheet:
    figure, cases = subject.figure, subject.cases()
    notes = [words.INTERVALS]
    # Without ceilings, a serial toolchain's variants are still worth a block of their own.
    if figure.ceilings:
        notes += words.unranked(cases)
        cases = [case for case in cases if not case.serial]
    by_place = grouped(cases, _place)
    bars = [case for case in cases if case.variant not in figure.ceilings]
    rows = (case for case in bars if case.status != "unsupported")
    groups = grouped(rows, lambda case: (*_place(case), case.language, case.serial)).values()
    drawn = [group for group in groups if _measured_metrics(group, figure)]
    ceilings = [_ceilings(figure, by_place[_place(group[0])]) for group in drawn]
    if any(case.tuned for group in drawn for case in group):
        notes += ["Below the grey line, source and flags are tuned."]
    if any({case.device for case in group} == {"host", "cpu-device"} for group in drawn):
        notes += ["Maps copy nothing on the host, and do on the CPU as a device."]
    if figure.ceilings and not all(ceilings):
        notes += ["Panels with no line have no ceiling: it was not in the study, or did not run."]
    shown = {case for group in drawn for case in group}
    notes += words.not_drawn((case for case in bars if case not in shown and not case.ok), shown)
    blocks = [_block(subject, *each) for each in zip(drawn, ceilings, strict=True)]
    return Sheet(figure.title, blocks, notes + subject.notes())


def _measured_metrics(group: list[Outcome], figure: Figure) -> list[str]:
    return [metric for metric in figure.metrics if best(group, metric)]


def _place(case: Outcome) -> tuple[Any, ...]:
    return case.machine, case.device == "gpu", case.program, case.size


def _ceilings(figure: Figure, alike: list[Outcome]) -> Ceilings:
    ceilings: Ceilings = {}
    for variant, ceiling in figure.ceilings.items():
        own = [case for case in alike if case.variant == variant]
        for metric in figure.metrics:
            if top := best(own, ceiling.metric or metric):
                value = top.metrics[ceiling.metric or metric].value
                ceilings.setdefault(ceiling.label, {})[metric] = value
    if peak := next((each.gpu_peak for each in alike if each.device == "gpu" and each.gpu_peak), 0):
        rates = [metric for metric in figure.metrics if metric.endswith("_bandwidth")]
        ceilings |= {STATED_PEAK: dict.fromkeys(rates, peak)} if rates else {}
    return ceilings


def _block(subject: Subject, group: list[Outcome], ceilings: Ceilings) -> Block:
    variants = list(dict.fromkeys(case.variant for case in group))
    cases = sorted(group, key=lambda case: (case.tuned, variants.index(case.variant)))
    colours = toolchain_colours(cases)
    styles = dict(zip(ceilings, LINE_STYLES, strict=False))
    panels = []
    for metric in _measured_metrics(cases, subject.figure):
        having = {row: case for row, case in enumerate(cases) if metric in case.metrics}
        estimates, unit = readable([case.metrics[metric] for case in having.values()])
        marks = [
            Mark(row, estimate, colours[case.toolchain])
            for (row, case), estimate in zip(having.items(), estimates, strict=True)
        ]
        scale = estimates[0].value / (next(iter(having.values())).metrics[metric].value or 1)
        lines = [
            (ceilings[label][metric] * scale, style)
            for label, style in styles.items()
            if metric in ceilings[label]
        ]
        panels.append(Panel(subject.figure.metrics[metric], unit, marks, lines))
    legend: dict[str, Artist] = {
        words.compiler(case): Patch(color=colours[case.toolchain]) for case in cases
    }
    for label, style in styles.items():
        distinct = set(ceilings[label].values())
        shown = f"{label} ({number(distinct.pop())})" if len(distinct) == 1 else label
        legend[shown] = Line2D([], [], color="black", linestyle=style, linewidth=0.6)
    plain = sum(not case.tuned for case in cases)
    rows = Rows(
        [
            f"{case.variant}, {case.toolchain}" if len(colours) > 1 else case.variant
            for case in cases
        ],
        panels,
        failures={row: words.why_missing(case) for row, case in enumerate(cases) if not case.ok},
        rules=[plain] * (0 < plain < len(cases)),
    )
    first = cases[0]
    detail = f"{first.program}, {words.detail(first, subject.size_counts(first))}"
    return rows.block(words.heading(cases), detail, legend)
