"""A program's description of itself."""

from typing import Annotated

from pydantic import Field

from offloadlab.config.family import Option
from offloadlab.config.values import (
    Count,
    Device,
    Language,
    Many,
    Memory,
    Model,
    Name,
    SourcePath,
)


class Metric(Model):
    description: str
    """Which phases it counts."""
    sum: Many[Name] = []
    """The phases to add up, if the program doesn't print this metric itself."""


class Variant(Model):
    description: str = ""
    """One line."""
    sources: Annotated[dict[Language, SourcePath], Field(min_length=1)]
    """One file a language. Its functions start with the file's name."""
    memory: Memory = "mapped"
    """How its arrays are allocated."""
    tuning: Name | None = None
    """Selects a family's tuning flags, and has figures show the variant apart."""
    standalone: bool = False
    """Its source has a main program, so no driver is linked."""
    devices: Many[Device] | None = None
    """By default, all."""
    metrics: dict[Name, Metric] | None = None
    """In place of the program's."""


class Program(Model):
    """programs/NAME/program.yaml."""

    description: str
    """One line."""
    size_counts: str
    """The words that follow a size in a figure."""
    largest_size: Count = 2**58
    """A larger size is refused."""
    drivers: dict[Language, SourcePath] = {}
    """The main program in each language."""
    metrics: Annotated[dict[Name, Metric], Field(min_length=1)]
    """The headline metrics: each launch must give them, and their intervals end the sampling."""
    variants: Annotated[dict[Name, Variant], Field(min_length=1)]
    """The ways of writing or building it."""


class Harness(Model):
    sources: dict[Language, list[SourcePath]]
    include: list[SourcePath]
    probe: dict[Language, list[SourcePath]]
    options: list[Option]
