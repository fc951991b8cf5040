"""Setting each case against the ones that a reader would compare it with."""

from collections.abc import Iterator
from dataclasses import dataclass

from offloadlab.analysis.estimates import Estimate, slowdown
from offloadlab.analysis.outcomes import Outcome, across, grouped_by
from offloadlab.config.definitions import Definitions, Described

WHOLE_PROCESS = "elapsed"


@dataclass(frozen=True)
class Ratio:
    # `memory`: shared against mapped. `compiler`: against the toolchain that leads on the same
    # source and device. `offload`: a device against the fastest host toolchain.
    comparison: str
    case: Outcome
    against: Outcome
    metric: str
    # Above 1 where the case is the slower.
    slowdown: Estimate


def all_ratios(outcomes: list[Outcome], definitions: Definitions) -> list[Ratio]:
    sound = (each for each in outcomes if each.ok and each.program in definitions.programs)
    groups = grouped_by(sound, "machine", "program", "language", "size", "parameters").values()
    return [
        each for group in groups for each in _within(group, definitions.programs[group[0].program])
    ]


def _within(group: list[Outcome], program: Described) -> Iterator[Ratio]:
    by_variant = grouped_by(group, "variant")
    for case in group:
        twins = [each for each in by_variant[case.variant,] if case.compares_with(each)]
        baselines = by_variant.get((program.baselines.get(case.variant),), [])
        rivals = {
            "memory": [each for each in baselines if each.toolchain == case.toolchain],
            "compiler": [each for each in twins if each.device == case.device],
            "offload": [each for each in twins if each.device == "host" != case.device],
        }
        for metric in dict.fromkeys([*program.metrics, WHOLE_PROCESS]):
            for comparison, others in rivals.items():
                against = best(others, metric)
                if against and against is not case and metric in case.metrics:
                    found = slowdown(case.metrics[metric], against.metrics[metric])
                    if found:
                        yield Ratio(comparison, case, against, metric, across(found, case, against))


def best(outcomes: list[Outcome], metric: str) -> Outcome | None:
    having = (each for each in outcomes if metric in each.metrics)
    return min(having, key=lambda each: each.metrics[metric].cost, default=None)
