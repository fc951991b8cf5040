"""The first screen's sentences on what shared memory costs and which compiler leads.

A cost, a gain or a lead is stated only where its whole interval is on one side of 1.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from offloadlab.analysis.estimates import Estimate, slowdown
from offloadlab.analysis.outcomes import Outcome, across, grouped
from offloadlab.analysis.ratios import WHOLE_PROCESS, Ratio, best
from offloadlab.figures.words import language
from offloadlab.report.evidence import Evidence
from offloadlab.report.fragments import case_link, html, joined, marks, times
from offloadlab.report.words import counted, listed

SLOWER, FASTER, TIED, UNKNOWN = "slower", "faster", "too close to call", "short of samples"
NOUNS = {False: "headline metric", True: "whole-process time"}
MOST_PROGRAMS = 6


@dataclass(frozen=True)
class Paragraph:
    text: Markup
    # Where its results were measured, which the page puts before it.
    device: str = ""


def memory_cost(evidence: Evidence, machine: str) -> Iterator[Paragraph]:
    ratios = _main_ratios(evidence, machine, "memory")
    if not ratios:
        yield Paragraph(_why_no_cost(evidence, machine))
    modes = grouped(ratios, lambda each: (each.case.device, each.case.memory))
    for (device, mode), own in sorted(modes.items(), key=lambda pair: pair[0][1] != "usm"):
        kinds = grouped(own, lambda each: each.metric == WHOLE_PROCESS)
        sentences = [
            html("<b>{}</b> {}.", mode, _cost_and_gain(evidence, own, with_gain=mode == "usm")),
            *(f"Of {_tally(kinds[whole], NOUNS[whole])}." for whole in sorted(kinds)),
            _unverified(own),
        ]
        yield Paragraph(joined(sentences), device)
        if mode == "usm" and (text := _against_best_maps(evidence, own)):
            yield Paragraph(text, device)


def compiler_leads(evidence: Evidence, machine: str) -> Iterator[Paragraph]:
    ratios = _headline(evidence, _main_ratios(evidence, machine, "compiler"))
    # Tuned variants have flags of each compiler's own, and so are no fair race.
    fair = [each for each in ratios if not each.case.tuned]
    if not fair:
        yield Paragraph(
            html("None is ranked: no two toolchains ran the same source on one kind of device.")
        )
    for device, own in grouped(fair, lambda each: each.case.device).items():
        yield Paragraph(joined([*_leaders(evidence, own), _unverified(own)]), device)
    offloaded = _headline(evidence, _main_ratios(evidence, machine, "offload"))
    for device, own in grouped(offloaded, lambda each: each.case.device).items():
        text = f"Offloading, against the fastest host toolchain: of {_tally(own, 'comparison')}."
        yield Paragraph(joined([text, _unverified(own)]), device)


def side(ratio: Estimate) -> str:
    if ratio.interval is None:
        return UNKNOWN
    return SLOWER if ratio.interval[0] > 1 else FASTER if ratio.interval[1] < 1 else TIED


def _main_ratios(evidence: Evidence, machine: str, comparison: str) -> list[Ratio]:
    """At the largest main size that gave each, and the GPU's alone where it has any."""
    programs = evidence.definitions.programs
    ratios = [
        each
        for each in evidence.ratios
        if (each.case.machine, each.comparison, each.case.parameters) == (machine, comparison, "")
        and each.case.size in programs[each.case.program].sizes
    ]
    ratios = [each for each in ratios if each.case.device == "gpu"] or ratios
    chosen = []
    for own in grouped(ratios, _source_and_metric).values():
        largest = max(each.case.size for each in own)
        chosen += [each for each in own if each.case.size == largest]
    return chosen


def _source_and_metric(ratio: Ratio) -> tuple[str, ...]:
    names = ["device", "program", "variant", "language"]
    # Compilers race at one size. In the other comparisons each toolchain stands alone.
    return *ratio.case.key(*names, *["toolchain"] * (ratio.comparison != "compiler")), ratio.metric


def _headline(evidence: Evidence, ratios: list[Ratio]) -> list[Ratio]:
    programs = evidence.definitions.programs
    return [
        each
        for each in ratios
        if each.metric in (programs[each.case.program].metrics or [WHOLE_PROCESS])
    ]


def _tally(ratios: list[Ratio], noun: str) -> str:
    counts = Counter(side(each.slowdown) for each in ratios)
    parts = [
        f"{each} in {counts[each]}" for each in (SLOWER, FASTER, TIED, UNKNOWN) if counts[each]
    ]
    return f"{counted(len(ratios), noun)}, it is {listed(parts)}"


def _unverified(ratios: list[Ratio]) -> Markup:
    count = sum("unverified" in each.slowdown.flags for each in ratios)
    text = "<b>Unverified</b>{} in {} of these: nothing shows that the case ran on the device."
    return html(text, marks(["unverified"]), count) if count else Markup()


def _where(evidence: Evidence, case: Outcome, metric: str) -> Markup:
    what = "whole process" if metric == WHOLE_PROCESS else metric
    link = case_link(evidence.place(case), f"{case.program}'s {what}")
    return html("{} ({}, {})", link, case.toolchain, language(case))


def _cost_and_gain(evidence: Evidence, ratios: list[Ratio], with_gain: bool) -> str:
    sides = grouped(ratios, lambda each: side(each.slowdown))
    if sides.keys() == {UNKNOWN}:
        return "has too few samples to be told from its maps"
    extremes = [max(sides[SLOWER], key=_value)] if SLOWER in sides else []
    extremes += [min(sides[FASTER], key=_value)] if with_gain and FASTER in sides else []
    parts = [
        html(
            "is up to {} than the variant <i>{}</i>, in {}",
            _difference(each.slowdown),
            each.against.variant,
            _where(evidence, each.case, each.metric),
        )
        for each in extremes
    ]
    return joined([*["has no clear cost"] * (SLOWER not in sides), *parts], ", and ")


def _value(ratio: Ratio) -> float:
    return ratio.slowdown.value


def _difference(ratio: Estimate) -> Markup:
    """Of a ratio whose interval excludes 1."""
    if side(ratio) == FASTER and ratio.interval:
        low, high = ratio.interval
        inverse = Estimate(1 / ratio.value, (1 / high, 1 / low), flags=ratio.flags)
        return html("{} {}", times(inverse), FASTER)
    return html("{} {}", times(ratio), SLOWER)


def _against_best_maps(evidence: Evidence, ratios: list[Ratio]) -> Markup:
    """Where a program's variants are ways of moving data, the baseline may be the worst of them."""
    figures = evidence.definitions.figures.values()
    programs = {name for each in figures if each.kind == "memory" for name in each.program}
    alike = ("program", "toolchain", "language", "device", "size", "parameters")
    found = []
    for each in ratios:
        case = each.case
        if case.program in programs and each.metric == WHOLE_PROCESS:
            mapped = [
                other
                for other in evidence.machines[case.machine]
                if other.memory == "mapped" and other.key(*alike) == case.key(*alike)
            ]
            rival = best(mapped, WHOLE_PROCESS)
            if rival and rival is not each.against:
                ratio = slowdown(case.metrics[WHOLE_PROCESS], rival.metrics[WHOLE_PROCESS])
                found += [(across(ratio, case, rival), case, rival)] if ratio else []
    if not found:
        return Markup()
    ratio, case, rival = max(found, key=lambda each: each[0].value)
    sure = side(ratio) in (SLOWER, FASTER)
    return html(
        "Beside the best maps, <i>{}</i>, usm is {} in {}{}.",
        rival.variant,
        _difference(ratio) if sure else html("{}, at {} the time,", side(ratio), times(ratio)),
        _where(evidence, case, WHOLE_PROCESS),
        f", the worst of {len(found)} such ratios" if len(found) > 1 else "",
    )


def _why_no_cost(evidence: Evidence, machine: str) -> Markup:
    shared = [case for case in evidence.machines[machine] if case.memory != "mapped"]
    if not shared:
        return html("Not measured: no case here uses shared memory.")
    reasons = Counter(case.reason for case in shared if case.reason).most_common(1)
    why = html("The commonest reason: {}.", reasons[0][0]) if reasons else ""
    return joined(["Not measured: no shared-memory case ran beside its mapped baseline.", why])


def _leaders(evidence: Evidence, ratios: list[Ratio]) -> Iterator[Markup]:
    races: list[list[Ratio]] = list(grouped(ratios, _source_and_metric).values())
    runs = Counter(race[0].case.program for race in races)
    # A lead is over every rival, and is as large as that over the nearest.
    leads = [
        min(race, key=_value)
        for race in races
        if all(side(each.slowdown) == SLOWER for each in race)
    ]
    by_leader = grouped(leads, lambda each: each.against.toolchain)
    for leader, own in sorted(by_leader.items(), key=lambda pair: -len(pair[1])):
        wins = Counter(each.case.program for each in own).most_common()
        parts = [f"{name} ({count} of {runs[name]})" for name, count in wins[:MOST_PROGRAMS]]
        parts += [f"{len(wins) - MOST_PROGRAMS} more"] * (len(wins) > MOST_PROGRAMS)
        widest = max(own, key=_value)
        yield html(
            "<b>{}</b> leads on {}, by up to {} over {}, in {} of <i>{}</i>.",
            leader,
            listed(parts),
            times(widest.slowdown),
            widest.case.toolchain,
            case_link(evidence.place(widest.against), f"{widest.case.program}'s {widest.metric}"),
            f"{widest.case.variant}, {language(widest.case)}",
        )
    if undecided := len(races) - len(leads):
        short = sum(any(side(each.slowdown) == UNKNOWN for each in race) for race in races)
        yield html(
            "In {} of {} of identical source, no toolchain has a clear lead{}.",
            undecided,
            counted(len(races), "comparison"),
            f" ({short} {UNKNOWN})" if short else "",
        )
