"""A published claim, and how to test it against the tables."""

from typing import Annotated, Literal, Self

from pydantic import Field, RootModel, model_validator

from offloadlab.config.values import Count, Device, Language, Many, Model, Name


class Side(Model):
    variant: Annotated[Many[Name], Field(min_length=1)]
    """Any of these."""
    metric: Name | None = None
    """By default, the test's."""
    family: Many[Name] | None = None
    """By default, any."""
    language: Many[Language] | None = None
    """By default, any."""
    best: Many[Name] = []
    """Sweeps whose best, as measured again, counts as one more case of its variant."""


class Test(Model):
    program: Annotated[Many[Name], Field(min_length=1)]
    """Each is compared by itself."""
    device: Many[Device] = ["gpu"]
    """Cases on any other device say nothing about the claim."""
    least_size: Count = 1
    """The largest size that was measured is used, if it is at least this."""
    largest_size: Count | None = None
    """Larger sizes are passed over."""
    metric: Name
    """Of summary.csv, or `copies`, `copied_bytes_per_element` or `wrong_answers`."""
    of: Side
    """Each such case makes one comparison."""
    over: Side | None = None
    """What its metric is divided by: the best such case with the same toolchain and language."""
    across: Many[Literal["toolchain", "language"]] = []
    """What may differ between the two sides after all."""
    at_least: float | None = None
    """The whole interval must be at or above this."""
    at_most: float | None = None
    """The whole interval must be at or below this."""
    within: Annotated[float, Field(gt=0)] | None = None
    """The margin of an equivalence test: 0.05 means from 1/1.05 to 1.05."""
    holds_for: Literal["every", "most", "some"] | Count = "every"
    """How many of the comparisons must hold."""

    @model_validator(mode="after")
    def _has_bounds(self) -> Self:
        if (self.within is None) == (self.at_least is None and self.at_most is None):
            raise ValueError("give either `within`, or `at_least` and `at_most`")
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        if self.within:
            return 1 / (1 + self.within), 1 + self.within
        return (
            float("-inf") if self.at_least is None else self.at_least,
            float("inf") if self.at_most is None else self.at_most,
        )


class Claim(Model):
    """An entry of config/claims.yaml."""

    statement: str
    """In our words."""
    citation: str
    """Where it was published."""
    hardware: str
    """What it was measured on."""
    published: str
    """The source's figure."""
    experiment: Literal["same", "analogue"]
    """Whether ours repeats it, or only resembles it."""
    tests: Annotated[Many[Test], Field(min_length=1)]
    """All must hold."""


class Claims(RootModel[dict[Name, Claim]]):
    """config/claims.yaml."""
