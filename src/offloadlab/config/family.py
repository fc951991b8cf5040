"""A family of compilers, and the options that say how to use it."""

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
    """All that are given must hold. A list means any of its items."""

    device: Many[Device] | None = None
    vendor: Many[Vendor] | None = None
    """Holds only when the device is `gpu`."""
    language: Many[Language] | None = None
    memory: Many[Memory] | None = None
    model: Many[ProgrammingModel] | None = None
    floating_point: Many[FloatingPoint] | None = None
    tuning: Many[Name] | None = None
    arch: Many[str] | None = None
    """Shell patterns, matched against the oldest architecture."""
    since: Version | None = None
    before: Version | None = None


class Option(Model):
    when: Conditions = Conditions()
    flags: Many[Argument] = []
    """For compiling and linking. One with {arch} or {arch_number} repeats for each architecture."""
    link_flags: Many[Argument] = []
    env: dict[Variable, Text] = {}
    """For every launch."""
    check_env: dict[Variable, Text] = {}
    """For the discarded launch only, to make a wrong program show."""
    trace_format: Name | None = None
    trace_env: dict[Variable, Text] = {}
    unsupported: str | None = None
    """The reason why such a case can't be built."""


class Family(Model):
    """config/families/NAME.yaml: how to recognise and drive one family of compilers."""

    title: str
    version_pattern: Pattern
    """Matches a line of `--version` of this family alone. Its first group is the version."""
    compilers: dict[Language, Text]
    devices: Many[Device]
    vendors: Many[Vendor]
    install_hint: str
    remark_files: Many[str] = []
    """Files in which the compiler leaves its remarks, which are added to the build's log."""
    plugins: Many[str] = []
    """Libraries that the runtime loads by name, which a kit needs too."""
    options: list[Option]


class Message(Model):
    pattern: Pattern
    reason: str


class Runtime(Model):
    """config/runtime.yaml: what holds for every family."""

    options: list[Option]
    unset: Many[Variable]
    failures: list[Message]
    faults: list[Message]
