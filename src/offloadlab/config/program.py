"""A program's description of itself."""

from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import BeforeValidator, model_validator

from offloadlab.config.check import Check, NumberPattern, Take
from offloadlab.config.family import Option
from offloadlab.config.values import (
    Argument,
    Count,
    Device,
    Language,
    Many,
    Memory,
    Model,
    Name,
    ProgrammingModel,
    SourcePath,
    Template,
    Text,
    Variable,
    Words,
)


def _by_name(given: object) -> object:
    """An input keeps its path, unless that would lead out of the launch's folder."""
    paths = [given] if isinstance(given, str) else given
    if not (isinstance(paths, list) and all(isinstance(path, str) for path in paths)):
        return given
    named = {PurePath(path).name if leads_outside(path) else path: path for path in paths}
    if len(named) < len(set(paths)):
        raise ValueError("two of them have the same name. Write `NAME: PATH` lines.")
    return named


def leads_outside(path: str) -> bool:
    return path.startswith(("/", "~")) or ".." in PurePath(path).parts


class Metric(Model):
    description: str = ""
    """Which phases it counts."""
    sum: Many[Name] = []
    """The phases to add up, if the program doesn't print this metric itself."""
    better: Literal["lower", "higher"] | None = None
    """By default, higher where its unit ends in `/s`."""
    pattern: NumberPattern | None = None
    """For an application: a regular expression, with `{number}` where the number stands."""
    unit: Text = ""
    """Of the number that the pattern finds."""
    file: Text = ""
    """A file that the launch writes, to search in place of what it prints."""
    take: Take | None = None
    """What to make of several matches. Without it, they must be equal."""


class Parameter(Model):
    description: str
    """What it counts."""
    default: Count
    """Its value where no sweep sets it."""
    largest: Count | None = None
    """A larger value is refused. A variant's `candidate` takes every value from 1 to this."""

    @model_validator(mode="after")
    def _default_is_in_range(self) -> "Parameter":
        if self.largest and self.default > self.largest:
            raise ValueError(f"its default, {self.default}, is more than its largest value")
        return self


class Variant(Model):
    description: str = ""
    """One line."""
    sources: dict[Language, SourcePath] = {}
    """With the harness: one file a language. Its functions start with the file's name."""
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
    model: ProgrammingModel = "openmp"
    """Selects a family's flags."""
    defines: Many[Argument] = []
    """Macros, as NAME or NAME=VALUE."""
    flags: Many[Argument] = []
    """More flags, for every toolchain."""
    env: dict[Variable, Template] = {}
    """More variables, for running."""
    runs_on_host: bool = False
    """Its regions stay on the host on purpose, whatever the toolchain's device."""
    parameters: dict[Variable, Parameter] = {}
    """Beside the program's."""
    build: Many[Text] | None = None
    """In place of the application's."""
    executable: Text | None = None
    """In place of the application's."""
    arguments: Words | None = None
    """In place of the application's."""
    baseline: Name | None = None
    """What its shared memory is set against. By default, the first mapped variant of its source."""


class Program(Model):
    """programs/NAME/program.yaml. With `sources` or `build`, an application with no harness."""

    description: str = ""
    """One line."""
    size: Count | None = None
    """Its size in a study that gives none."""
    size_counts: str = "(size)"
    """The words that follow a size in a figure."""
    largest_size: Count = 2**58
    """A larger size is refused."""
    drivers: dict[Language, SourcePath] = {}
    """With the harness: the main program in each language."""
    metrics: dict[Name, Metric] = {}
    """The headline metrics: each launch must give them, and their intervals end the sampling."""
    variants: dict[Name, Annotated[Variant, BeforeValidator(lambda given: given or {})]] = {}
    """The ways of writing or building it."""
    parameters: dict[Variable, Parameter] = {}
    """Whole numbers that a study may sweep."""
    code: Text = "."
    """An application's folder, from that of program.yaml. It is only read."""
    exclude: Many[Text] = []
    """Shell patterns of files and folders in it that the build does not need."""
    keep: Many[Text] = []
    """Shell patterns of compiled files to link although the toolchain didn't make them."""
    sources: Many[Text] = []
    """Files or shell patterns to compile and link, in any order."""
    build: Many[Text] = []
    """Or shell commands, run in a copy of the code. They may use {cc}, {cxx}, {fc} and {jobs}."""
    executable: Text = ""
    """What `build` makes, if it links more than one program."""
    language: Literal["c", "cpp", "fortran"] | None = None
    """Of its target regions. By default, the only one that its files have."""
    mpi: bool = False
    """Build it with MPI's compiler wrappers."""
    defines: Many[Argument] = []
    """Macros for every variant of an application."""
    flags: Many[Argument] = []
    """More flags for every variant of an application."""
    link_flags: Many[Argument] = []
    """For linking only, such as libraries."""
    arguments: Words = []
    """Its command line, in which {size} and each {PARAMETER} are filled in."""
    env: dict[Variable, Template] = {}
    """Variables for running, filled in likewise."""
    inputs: Annotated[dict[Text, Text] | list[Text], BeforeValidator(_by_name)] = {}
    """Files and folders to copy to where each launch starts: paths, or `NAME: PATH` lines."""
    templates: dict[Text, Template] = {}
    """More input files, as `NAME: TEXT`, filled in likewise."""
    stdin: Text = ""
    """A file, or the name of a template, to give it as standard input."""
    check: Check = Check()
    """By default, only its exit status is checked."""

    @property
    def is_application(self) -> bool:
        return bool(self.sources or self.build)

    def parameters_of(self, variant: str) -> dict[str, Parameter]:
        return self.parameters | self.variants[variant].parameters


class Harness(Model):
    sources: dict[Language, list[SourcePath]]
    include: list[SourcePath]
    probe: dict[Language, list[SourcePath]]
    options: list[Option]
