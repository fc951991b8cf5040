"""parts.yaml: the kits of one visit to a GPU, and the time that each is expected to take."""

import contextlib
from collections import Counter
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from offloadlab.config.load import load_config
from offloadlab.config.reading import read_document
from offloadlab.config.values import Count, Model, Positive
from offloadlab.kit.pack import Contents
from offloadlab.kit.steps import count_launches, matching, narrowed
from offloadlab.node.formats import Plan
from offloadlab.node.kit import Step
from offloadlab.plan.plans import make_plans

HERE = Path(__file__).resolve().parent
SITE = "portable"
# Its claims are judged on the GPU's machine. The others' need traces that only home can read.
TARGETS = "targets"
LONGEST_LAUNCH_SECONDS = 60


class Patterns(Model):
    title: str = ""
    cases: list[str]
    samples: Count
    traced: list[str] = []

    def as_steps(self, plans: list[Plan]) -> list[Step]:
        """One a round, since a kit writes its result after each step and the driver may hang."""
        cases = matching(self.cases, plans)
        steps = [
            Step(title="", cases=cases, samples=samples, traced=[])
            for samples in range(1, self.samples + 1)
        ]
        steps[0]["traced"], steps[-1]["title"] = matching(self.traced, plans), self.title
        return steps


class Part(Model):
    study: str
    budget: Positive
    steps: list[Patterns]
    spare: list[Patterns] = []

    def launches(self, plans: list[Plan]) -> Counter[str]:
        """By case, before any spare time is used."""
        return count_launches(plans, [step for each in self.steps for step in each.as_steps(plans)])


class Visit(Model):
    studies: dict[str, str]
    seconds_a_launch: dict[str, Positive]
    parts: dict[str, Part]

    def folder(self, study: str) -> Path:
        return (HERE / self.studies[study]).resolve()

    def contents(self, part: Part) -> Contents:
        with contextlib.chdir(self.folder(part.study)):
            config = load_config({"study": part.study, "site": SITE})
            plans = list(make_plans(config).values())
        steps = [step for each in (*part.steps, *part.spare) for step in each.as_steps(plans)]
        plans = narrowed(plans, steps)
        programs = {plan["program"] for plan in plans}
        claims = {
            name: claim
            for name, claim in config.definitions.claims.items()
            if part.study == TARGETS and all(programs >= set(it.program) for it in claim.tests)
        }
        return Contents(plans, steps, part.budget, LONGEST_LAUNCH_SECONDS, claims)

    def estimated_seconds(self, launches: Mapping[str, int]) -> float:
        def cost(case: str) -> float:
            return next(s for like, s in self.seconds_a_launch.items() if fnmatchcase(case, like))

        return sum(count * cost(case) for case, count in launches.items())


def read_visit() -> Visit:
    return read_document(HERE / "parts.yaml").as_model(Visit)
