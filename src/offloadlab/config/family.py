"""A family of compilers, and the options that say how to use it."""

from typing import Literal

from offloadlab.config.values import (
    Argument,
    Device,
    FloatingPoint,
    Language,
    Many,
    Memory,
    Model,
    Name,
    Pattern,
    ProgrammingModel,
    Text,
    Variable,
    Vendor,
    Version,
)


class Conditions(Model):
    device: Many[Device] | None = None
    """The toolchain's device."""
    vendor: Many[Vendor] | None = None
    """Holds only when the device is `gpu`."""
    language: Many[Language] | None = None
    """Of the file that is compiled."""
    memory: Many[Memory] | None = None
    """The variant's memory mode."""
    model: Many[ProgrammingModel] | None = None
    """The variant's programming model."""
    floating_point: Many[FloatingPoint] | None = None
    """The toolchain's choice."""
    tuning: Many[Name] | None = None
    """The variant's tuning."""
    arch: Many[str] | None = None
    """Shell patterns, matched against the oldest architecture."""
    since: Version | None = None
    """This compiler version, or a later one."""
    before: Version | None = None
    """An earlier compiler version."""


class Option(Model):
    when: Conditions = Conditions()
    """All that are given must hold. A list means any of its items."""
    flags: Many[Argument] = []
    """For compiling and linking. One with {arch} or {arch_number} repeats for each architecture."""
    link_flags: Many[Argument] = []
    """For linking only."""
    env: dict[Variable, Text] = {}
    """For every launch."""
    check_env: dict[Variable, Text] = {}
    """For the discarded launch only, to make a wrong program show."""
    trace_format: Name | None = None
    """Which reader the runtime's log needs."""
    trace_env: dict[Variable, Text] = {}
    """For the traced launch only."""
    recorders: Many[Literal["ompt", "cupti"]] = []
    """Which of our tracers can watch its runtime."""
    serial_runtime: str | None = None
    """A C file of the harness that runs `cpu-device` kernels on one thread, for a compiler that
    can't. Their times enter no ranking. {serial_runtime} in a link flag names its object."""
    unsupported: str | None = None
    """The reason why such a case can't be built."""


class Family(Model):
    """config/families/NAME.yaml: how to recognise and drive one family of compilers."""

    title: str
    """Its name in messages."""
    version_pattern: Pattern
    """Matches a line of `--version` of this family alone. Its first group is the version."""
    compilers: dict[Language, Text]
    """The usual commands."""
    devices: Many[Device]
    """What it can build for."""
    vendors: Many[Vendor]
    """Whose GPUs it can build for."""
    install_hint: str
    """How to get it, for the summary and for `doctor`."""
    remark_files: Many[str] = []
    """Files in which the compiler leaves its remarks, which are added to the build's log."""
    runtime_libraries: Many[str] = []
    """Its OpenMP runtime. The compiler is asked where that is, for building and for running."""
    plugins: Many[str] = []
    """Libraries that the runtime loads by name, which a kit needs too."""
    options: list[Option]
    """Each that applies adds to the earlier ones."""


class Message(Model):
    pattern: Pattern
    reason: str


class Runtime(Model):
    """config/runtime.yaml: what holds for every family."""

    options: list[Option]
    unset: Many[Variable]
    refusals: list[Message] = []
    failures: list[Message]
    faults: list[Message]
