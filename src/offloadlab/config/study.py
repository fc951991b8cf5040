"""A run's settings, and the study that they name."""

from typing import Annotated

from pydantic import Field, model_validator

from offloadlab.config.values import (
    Count,
    Device,
    Language,
    Many,
    Model,
    Name,
    Positive,
    SlurmWord,
    Unique,
    Variable,
)


class Settings(Model):
    """config/config.yaml, and `--config KEY=VALUE`."""

    study: Name = "quick"
    """A file in config/studies/."""
    site: Name | None = None
    """A file in config/sites/. By default `local`, or `generic` on Slurm."""
    account: SlurmWord | None = None
    """The Slurm account, in place of the site's."""
    partition: SlurmWord | None = None
    """The Slurm partition, in place of the site's."""
    redo: str | None = None
    """What to measure afresh in this run: `failed`, `all`, `PROGRAM` or `PROGRAM:SIZE`."""
    imports_only: bool = False
    """Measure nothing here, and draw only what kits brought home."""
    bundle_sources: bool = False
    """Put the sources of your own programs in bundle.zip. Those that we ship are always in it."""


class Sampling(Model):
    max_samples: Annotated[Count, Field(le=48)] = 48
    """The most samples of a case. Fewer than 6 give no interval."""
    precision: Annotated[Positive, Field(lt=1)] = 0.05
    """Stop when half the interval's width is within this fraction of the median."""
    budget_seconds: Positive = 60
    """Stop when a case has had this much time, and at least 6 samples."""
    timeout_seconds: Positive = 300
    """End a launch that takes longer."""
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 1
    """Fixes the order of launches and the programs' inputs."""


class Sweep(Model):
    sizes: Annotated[Unique[Count], Field(min_length=1)] | None = None
    """By default, the program's in this study."""
    variants: Annotated[Unique[Name], Field(min_length=1)] | None = None
    """By default, the program's in this study."""
    devices: Many[Device] | None = None
    """By default, all."""
    parameters: dict[Variable, Annotated[Unique[Count], Field(min_length=1)]] = {}
    """Values of the program's parameters. Every combination is a case."""
    metric: Name | None = None
    """What its figure shows, and `best` goes by. By default, the first headline metric."""
    best: bool = False
    """Measure the best combination again, since the winner's own samples flatter it."""
    search_samples: Annotated[Count, Field(le=48)] | None = None
    """With `best`: only so many samples of each combination, which makes a short search."""

    def takes(self, variant: str, device: str) -> bool:
        """Once its variants are filled in."""
        return variant in (self.variants or ()) and (not self.devices or device in self.devices)


class Selection(Model):
    sizes: Annotated[Unique[Count], Field(min_length=1)] | None = None
    """Each program says what its size counts. By default, its own `size`."""
    variants: Annotated[Unique[Name], Field(min_length=1)] | None = None
    """By default, all."""
    languages: Annotated[Unique[Language], Field(min_length=1)] | None = None
    """By default, all."""
    cpu_sizes: Annotated[Unique[Count], Field(min_length=1)] | None = None
    """In place of `sizes` for the cases that run on no GPU."""
    sweeps: dict[Name, Sweep] = {}
    """More cases, over sizes or parameters. Each sweep gets a figure."""

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: object) -> object:
        return {} if given is None else given


class Study(Model):
    """config/studies/NAME.yaml: what to cross, and how to sample it."""

    description: str = ""
    """One line."""
    programs: Annotated[dict[Name, Selection], Field(min_length=1)]
    """By the name of a folder in programs/ or src/programs/."""
    toolchains: Annotated[Unique[Name], Field(min_length=1)] | None = None
    """By default, all of the site's."""
    leave_out: Unique[Name] = []
    """Toolchains to pass over, where the site has them and others too."""
    sampling: Sampling = Sampling()
    """When a case has enough samples."""
    memory_mb: Count = 8000
    """The host memory that a Slurm job asks for."""
