"""The cases that one figure is about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome, grouped_by
from offloadlab.config.definitions import Definitions
from offloadlab.config.figure import Figure

MOST_SIZES = 4
TIME_UNITS = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))


@dataclass(frozen=True)
class Subject:
    figure: Figure
    definitions: Definitions
    # Every case of the figure's programs.
    outcomes: list[Outcome]

    def size_counts(self, case: Outcome) -> str:
        return self.definitions.programs[case.program].size_counts

    def cases(self, most_sizes: int = MOST_SIZES) -> list[Outcome]:
        """Those of the study's main cross that the figure names, its variants in its order."""
        figure, programs = self.figure, self.definitions.programs
        order = [*figure.variants, *figure.ceilings] if figure.variants else None
        chosen = [
            case
            for case in [*self.outcomes, *self._winners_of_searches()]
            if case.size in sorted(programs[case.program].sizes_on(case.device))[-most_sizes:]
            and not case.parameters
            and case.variant in (order or [case.variant])
            and (not figure.devices or case.device in figure.devices)
        ]
        return sorted(
            chosen,
            key=lambda case: (case.device != "gpu", order.index(case.variant) if order else 0),
        )

    def _winners_of_searches(self) -> Iterator[Outcome]:
        """For a variant that is only searched: one case, with each metric from its own winner."""
        place = ("machine", "program", "variant", "language", "toolchain", "size")
        for cases in grouped_by(self.outcomes, *place).values():
            sweeps = self.definitions.programs[cases[0].program].sweeps
            winners = {
                sweep.metric or "": case
                for case in cases
                if (sweep := sweeps.get(case.best_of_sweep)) and sweep.search_samples
            }
            if winners and all(case.parameters for case in cases):
                first = next(iter(winners.values()))
                won = {name: it.metrics[name] for name, it in winners.items() if name in it.metrics}
                yield replace(first, parameters="", metrics=first.metrics | won)

    def notes(self) -> list[str]:
        sizes = (self.definitions.programs[name].sizes for name in self.figure.program)
        left_out = any(len(each) > MOST_SIZES for each in sizes)
        return [f"Only the {MOST_SIZES} largest sizes are drawn. The tables have all."] * left_out


def readable(estimates: list[Estimate]) -> tuple[list[Estimate], str]:
    """In a unit that keeps short times from being mostly zeros."""
    unit = estimates[0].unit if estimates else ""
    if unit != "s":
        return estimates, unit
    largest = max(each.value for each in estimates)
    unit, scale = next((each for each in TIME_UNITS if largest >= each[1]), TIME_UNITS[-1])
    return [scaled(each, scale) for each in estimates], unit


def scaled(estimate: Estimate, scale: float) -> Estimate:
    interval = estimate.interval and (estimate.interval[0] / scale, estimate.interval[1] / scale)
    return replace(estimate, value=estimate.value / scale, interval=interval)
