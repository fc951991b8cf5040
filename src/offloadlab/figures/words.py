"""The headings, marks and notes that all figures share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from offloadlab.analysis.estimates import FLAGS, Estimate, in_order, number
from offloadlab.analysis.outcomes import Outcome, grouped, grouped_by

LANGUAGES = {"c": "C", "cpp": "C++", "fortran": "Fortran", "cuda": "CUDA"}
DEVICES = {
    "gpu": "GPU",
    "cpu-device": "CPU as a device, not a GPU result",
    "host": "host CPU, not a GPU result",
}
INTERVALS = "Medians of n launches; black lines are their 95% intervals."
LONGEST_REASON = 72


def heading(cases: Sequence[Outcome]) -> str:
    devices = {case.device for case in cases}
    mixed = "GPU, with CPU results as labelled" if "gpu" in devices else "CPU, not a GPU result"
    return (
        f"Measured on {cases[0].machine}: {mixed if len(devices) > 1 else DEVICES[devices.pop()]}"
    )


def language(case: Outcome) -> str:
    return LANGUAGES.get(case.language, case.language)


def detail(case: Outcome, size_counts: str) -> str:
    return (
        f"{language(case)}, {case.size:,} {size_counts}." if size_counts else f"{language(case)}."
    )


def compiler(case: Outcome) -> str:
    return f"{case.toolchain} {case.compiler_version}"


def short_number(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e4:
        return number(value)
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


def why_missing(case: Outcome) -> str:
    return f"{case.status.replace('_', ' ')}: {case.reason}"


def common_flags(estimates: Sequence[Estimate]) -> frozenset[str]:
    return frozenset.intersection(*(each.flags for each in estimates)) if estimates else frozenset()


def marked(estimate: Estimate, stated: frozenset[str]) -> str:
    return number(estimate.value) + marks(estimate, stated)


def marks(estimate: Estimate, stated: frozenset[str]) -> str:
    """For those of its flags that its block does not state for all."""
    return "".join(FLAGS[flag][0] for flag in in_order(estimate.flags - stated))


def sampling(estimates: Sequence[Estimate]) -> str:
    """How many samples a block's numbers have, and what to beware of in them."""
    if not estimates:
        return ""
    least, most = min(each.n for each in estimates), max(each.n for each in estimates)
    common = common_flags(estimates)
    some = frozenset().union(*(each.flags for each in estimates)) - common
    sentences = [f"n = {least}." if least == most else f"n = {least} to {most}."]
    if common:
        sentences += [f"For all: {'; '.join(FLAGS[flag][1] for flag in in_order(common))}."]
    sentences += ["{}\N{NO-BREAK SPACE}{}.".format(*FLAGS[flag]) for flag in in_order(some)]
    return " ".join(sentences)


def not_drawn(missing: Iterable[Outcome], drawn: Iterable[Outcome]) -> Iterator[str]:
    """Why cases have no mark: by toolchain where it has none at all, and otherwise by variant."""
    shown = {case.key("machine", "toolchain") for case in drawn}
    for (machine,), cases in grouped_by(missing, "machine").items():
        reasons: list[tuple[str, str]] = []
        for (toolchain,), own in grouped_by(cases, "toolchain").items():
            if (machine, toolchain) in shown:
                reasons += [(f"{_variant(case)} under {toolchain}", _reason(case)) for case in own]
            else:
                reasons += [(toolchain, Counter(map(_reason, own)).most_common(1)[0][0])]
        parts = (
            f"{', '.join(name for name, _ in pairs)} ({reason})"
            for reason, pairs in grouped(dict.fromkeys(reasons), lambda pair: pair[1]).items()
        )
        yield f"Not drawn for {machine}: {'; '.join(parts)}."


def unranked(cases: Iterable[Outcome]) -> list[str]:
    """The note for a figure that leaves serial cases out."""
    names = ", ".join(dict.fromkeys(case.toolchain for case in cases if case.serial and case.ok))
    return [f"Not ranked: {names}, whose kernels run on one thread."] if names else []


def _reason(case: Outcome) -> str:
    reason = why_missing(case).removeprefix("unsupported: ")
    return reason if len(reason) <= LONGEST_REASON else f"{reason[:LONGEST_REASON].rstrip()}…"


def _variant(case: Outcome) -> str:
    """With its place in a sweep, if it failed there."""
    return (
        case.variant
        if case.status == "unsupported"
        else f"{case.variant} {case.parameters}".strip()
    )
