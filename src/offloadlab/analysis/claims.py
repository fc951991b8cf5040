"""Judging published claims by the intervals of one machine's results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from offloadlab.analysis.estimates import Estimate, number, ratio
from offloadlab.analysis.outcomes import Outcome, across, grouped_by

# A kit carries this file to machines that have no pydantic.
if TYPE_CHECKING:
    from offloadlab.config.claim import Claim, Side, Test

HOLDS, DIFFERS, INCONCLUSIVE, NOT_TESTED = "holds", "differs", "inconclusive", "not_tested"
WRONG_ANSWERS = "wrong_answers"


@dataclass(frozen=True)
class Judgement:
    verdict: str
    measured: str = ""
    # What is missing, for a claim that was not tested or only in part.
    reason: str = ""
    flags: frozenset[str] = field(default_factory=frozenset)


@dataclass(frozen=True)
class Comparison:
    case: Outcome
    estimate: Estimate


def judge_claim(claim: Claim, outcomes: list[Outcome]) -> Judgement:
    parts = [judge_test(test, outcomes) for test in claim.tests]
    verdicts = {part.verdict for part in parts}
    agreed = verdicts.pop() if len(verdicts) == 1 else None
    return Judgement(
        verdict=agreed or (DIFFERS if DIFFERS in verdicts else INCONCLUSIVE),
        measured="; ".join(part.measured for part in parts if part.measured),
        reason="; ".join(dict.fromkeys(part.reason for part in parts if part.reason)),
        flags=frozenset().union(*(part.flags for part in parts)),
    )


def describe_test(test: Test) -> str:
    def side(each: Side) -> str:
        only = ", ".join(
            [
                *(each.family or ()),
                *(each.language or ()),
                *(f"with the best of {name}" for name in each.best),
            ]
        )
        metric = each.metric or test.metric
        return f"{metric} of {' or '.join(each.variant)}{f' ({only})' if only else ''}"

    low, high = test.bounds
    bounds = [f"at least {number(low)}"] * (low > float("-inf"))
    bounds += [f"at most {number(high)}"] * (high < float("inf"))
    quantity = " over ".join(side(each) for each in (test.of, test.over) if each)
    return (
        f"{', '.join(test.program)} on {' or '.join(test.device)}: {quantity} is"
        f" {' and '.join(bounds)}, in {test.holds_for} of the comparisons"
    ).replace("in every of", "in all of")


def judge_test(test: Test, outcomes: list[Outcome]) -> Judgement:
    found = {name: list(_comparisons(test, name, outcomes)) for name in test.program}
    comparisons = [each for own in found.values() for each in own]
    gaps = [_why_untested(test, name, outcomes) for name, own in found.items() if not own]
    reason = "; ".join(dict.fromkeys(gaps))
    if not comparisons:
        return Judgement(NOT_TESTED, reason=reason)
    tally = Counter(_verdict(each.estimate, test.bounds) for each in comparisons)
    # A program that gave no comparison could have gone either way.
    total = len(comparisons) + len(gaps)
    needed = {"every": total, "most": total // 2 + 1, "some": 1}.get(str(test.holds_for))
    if needed is None:
        # So many of the programs, however many toolchains and languages each was built with.
        needed = -(-int(test.holds_for) * total // len(test.program))
    possible = total - tally[DIFFERS]
    verdict = HOLDS if tally[HOLDS] >= needed else DIFFERS if possible < needed else INCONCLUSIVE
    measured = "; ".join(_in_words(each, test) for each in comparisons)
    flags = frozenset().union(*(each.estimate.flags for each in comparisons))
    return Judgement(verdict, measured, reason, flags)


def _verdict(estimate: Estimate, bounds: tuple[float, float]) -> str:
    if estimate.interval is None:
        return INCONCLUSIVE
    (low, high), (least, most) = estimate.interval, bounds
    if least <= low and high <= most:
        return HOLDS
    return DIFFERS if high < least or low > most else INCONCLUSIVE


def _in_words(comparison: Comparison, test: Test) -> str:
    label = ", ".join(comparison.case.key("program", "variant", "toolchain", "language"))
    if comparison.case.parameters:
        label += f", {comparison.case.parameters}"
    if test.metric == WRONG_ANSWERS:
        return f"{label}: {'wrong' if comparison.estimate.value else 'right'}"
    return f"{label}: {comparison.estimate}{' times' if test.over else ''}"


def _comparisons(test: Test, program: str, outcomes: list[Outcome]) -> Iterator[Comparison]:
    """One for each case of the `of` side, at the largest size at which it can be made."""
    cases = _narrowed(test, program, outcomes)[-1][1]
    chosen = (case for case in cases if _on_side(case, test.of))
    for sizes in grouped_by(chosen, "variant", "toolchain", "language", "best_of_sweep").values():
        for case in sorted(sizes, key=lambda each: -each.size):
            if estimate := _quantity(test, case, cases):
                yield Comparison(case, estimate)
                break


def _quantity(test: Test, case: Outcome, cases: list[Outcome]) -> Estimate | None:
    top = _estimate(case, test.of.metric or test.metric)
    if top is None or test.over is None:
        return top
    alike = [
        name for name in ("size", "device", "toolchain", "language") if name not in test.across
    ]
    bottoms = [
        (other, estimate)
        for other in cases
        if other is not case or test.over.metric != test.of.metric
        if _on_side(other, test.over) and other.key(*alike) == case.key(*alike)
        if case.compares_with(other)
        if (estimate := _estimate(other, test.over.metric or test.metric))
    ]
    if not bottoms:
        return None
    other, bottom = min(bottoms, key=lambda pair: pair[1].cost)
    found = ratio(top, bottom)
    return found and across(found, case, other)


def _estimate(case: Outcome, metric: str) -> Estimate | None:
    def exact(value: float) -> Estimate:
        return Estimate(value, (value, value))

    def both_ways(total: str, scale: int) -> Estimate | None:
        parts = [case.transfers.get(f"{way}_{total}") for way in ("h2d", "d2h")]
        return None if None in parts else exact(sum(filter(None, parts)) / scale)

    if metric == WRONG_ANSWERS:
        return exact(not case.ok) if case.status in ("ok", "wrong_answer") else None
    if metric == "copies":
        return both_ways("count", 1)
    if metric == "copied_bytes_per_element":
        return both_ways("bytes", case.size)
    return case.metrics.get(metric)


def _on_side(case: Outcome, side: Side) -> bool:
    return (
        case.variant in side.variant
        and (not case.parameters or case.best_of_sweep in side.best)
        and (not side.family or case.family in side.family)
        and (not side.language or case.language in side.language)
    )


def _narrowed(test: Test, program: str, cases: list[Outcome]) -> list[tuple[str, list[Outcome]]]:
    """The cases that are left after each of a test's conditions, and what it asks for."""
    most = f" to {test.largest_size:,}" if test.largest_size else " or more"
    conditions: dict[str, Callable[[Outcome], bool]] = {
        f"the study has no {program}": lambda case: case.program == program,
        f"no result of {program} on {' or '.join(test.device)}": lambda case: (
            case.device in test.device and case.status in ("ok", "wrong_answer")
        ),
        f"{program} was not run at a size of {test.least_size:,}{most}": lambda case: (
            test.least_size <= case.size <= (test.largest_size or case.size)
            and (not case.parameters or bool(case.best_of_sweep))
        ),
    }
    steps = []
    for lack, condition in conditions.items():
        cases = list(filter(condition, cases))
        steps.append((lack, cases))
    return steps


def _why_untested(test: Test, program: str, outcomes: list[Outcome]) -> str:
    steps = _narrowed(test, program, outcomes)
    for lack, cases in steps:
        if not cases:
            return lack
    for side in filter(None, (test.of, test.over)):
        metric = side.metric or test.metric
        if not any(_on_side(case, side) and _estimate(case, metric) for case in steps[-1][1]):
            only = " in ".join(" or ".join(each) for each in (side.family, side.language) if each)
            return (
                f"no {metric} for {program}'s {' or '.join(side.variant)}{only and ' under '}{only}"
            )
    return f"no toolchain gave both sides of {program} at one size"
