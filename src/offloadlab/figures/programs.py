"""Several programs in one figure, as dots on a logarithmic axis: their times, or what shared
memory costs them."""

from collections import defaultdict

from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome, grouped
from offloadlab.analysis.ratios import WHOLE_PROCESS, all_ratios
from offloadlab.figures import words
from offloadlab.figures.rows import Mark, Panel, Rows
from offloadlab.figures.selection import Subject, readable
from offloadlab.figures.sheet import Block, Sheet
from offloadlab.figures.style import toolchain_colours

LARGEST_SIZE = "Each program is at its largest size in the study."
COST = (
    "Ratios of the medians of n launches; black lines are their 95% intervals. Right of the upright"
    " line, shared memory is slower than the maps."
)
# A panel's numbers, by case.
Column = dict[Outcome, Estimate]


def draw_times(subject: Subject) -> Sheet:
    everything = subject.cases(most_sizes=1)
    cases = [case for case in everything if not case.serial]
    drawn = [case for case in cases if case.status != "unsupported"]
    blocks = []
    for group in _groups(drawn):
        columns = {
            title: {case: case.metrics[metric] for case in group if metric in case.metrics}
            for metric, title in subject.figure.metrics.items()
        }
        blocks.append(_block(subject, group, columns, of_ratios=False))
    unsupported = (case for case in cases if case.status == "unsupported")
    notes = [words.INTERVALS, LARGEST_SIZE, *words.not_drawn(unsupported, drawn)]
    return Sheet(subject.figure.title, blocks, notes + words.unranked(everything))


def draw_cost(subject: Subject) -> Sheet:
    programs, cases = subject.definitions.programs, subject.cases(most_sizes=1)
    headline: Column = {}
    whole: Column = {}
    counted: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for ratio in all_ratios(cases, subject.definitions):
        if ratio.comparison == "memory" and ratio.metric == WHOLE_PROCESS:
            whole[ratio.case] = ratio.slowdown
        elif ratio.comparison == "memory" and ratio.case not in headline:
            headline[ratio.case] = ratio.slowdown
            counted[ratio.case.program, ratio.metric][ratio.against.variant] = None
    shared = [case for case in cases if case.variant in programs[case.program].baselines]
    drawn = [case for case in shared if case in whole or case.status not in ("ok", "unsupported")]
    columns = {"First headline metric": headline, "Whole process": whole}
    blocks = [_block(subject, group, columns, of_ratios=True) for group in _groups(drawn)]
    notes = [COST, LARGEST_SIZE]
    if counted:
        pairs = (
            f"{name}: {metric}, {' or '.join(maps)}" for (name, metric), maps in counted.items()
        )
        notes += [f"Metrics and baselines: {'; '.join(pairs)}."]
    notes += words.not_drawn((case for case in shared if case.status == "unsupported"), drawn)
    return Sheet(subject.figure.title, blocks, notes)


def _groups(cases: list[Outcome]) -> list[list[Outcome]]:
    groups = grouped(cases, lambda case: (case.machine, case.device == "gpu", case.language))
    return list(groups.values())


def _block(
    subject: Subject, group: list[Outcome], columns: dict[str, Column], of_ratios: bool
) -> Block:
    order = subject.figure.program
    cases = sorted(group, key=lambda case: (order.index(case.program), case.variant))
    colours = toolchain_colours(cases)
    panels = []
    for title, column in columns.items():
        rows = {row: case for row, case in enumerate(cases) if case in column}
        estimates, unit = readable([column[case] for case in rows.values()])
        marks = [
            Mark(row, estimate, colours[case.toolchain])
            for (row, case), estimate in zip(rows.items(), estimates, strict=True)
            if estimate.value > 0
        ]
        unit, lines = ("times the maps' time", [(1.0, "-")]) if of_ratios else (unit, [])
        panels.append(Panel(title, unit, marks, lines, dots=True))
    varying = [name for name in ("variant", "toolchain") if len({c.key(name) for c in cases}) > 1]
    legend: dict[str, Artist] = {
        words.compiler(case): Line2D([], [], marker="o", ms=4, ls="", color=colours[case.toolchain])
        for case in cases
    }
    chart = Rows(
        [", ".join(case.key("program", *varying)) for case in cases],
        panels,
        failures={row: words.why_missing(case) for row, case in enumerate(cases) if not case.ok},
    )
    only = "" if "variant" in varying else f", {cases[0].variant}"
    return chart.block(words.heading(cases), f"{words.language(cases[0])}{only}.", legend)
