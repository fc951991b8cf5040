"""The JSON that passes between stages: plans in, manifests and records out."""

from __future__ import annotations

from typing import Any, TypedDict

RECORD_FORMAT = 3
# What a program or compiler did wrong. `unsupported` and `not_run` are no failures.
FAILURES = ("build_failed", "crashed", "timeout", "wrong_answer", "host_fallback")
SELF_CHECKED = "its own check of the whole answer"
STATUSES = ("ok", "unsupported", "not_run", *FAILURES)


class Option(TypedDict, total=False):
    """One rule of a family or harness. The planner has already applied all but these conditions."""

    since: str
    before: str
    arch: list[str]
    flags: list[str]
    link_flags: list[str]
    env: dict[str, str]
    check_env: dict[str, str]
    trace_format: str
    trace_env: dict[str, str]
    recorders: list[str]
    serial_runtime: str
    unsupported: str


class Toolchain(TypedDict):
    family: str
    version: str | None
    device: str
    compilers: dict[str, str]
    modules: list[str]
    path: list[str]
    env: dict[str, str]
    remark_files: list[str]
    runtime_libraries: list[str]
    plugins: list[str]


class Source(TypedDict):
    path: str
    language: str


class Binary(TypedDict):
    """What the cases that share one executable have in common."""

    toolchain: str
    language: str
    sources: list[Source]
    include: list[str]
    options: dict[str, list[Option]]
    probe: list[Source]


class Recipe(TypedDict):
    """How an application's binary is made: by its own commands, or else from its sources."""

    commands: list[str]
    sources: list[Source]
    executable: str
    mpi: bool
    # Patterns of compiled files that need not be the toolchain's work.
    keep: list[str]
    memory: str
    model: str


class Original(TypedDict):
    """A user's file, as it was when the plan was made."""

    path: str
    digest: str


class Search(TypedDict):
    """Where an application writes a number. With no file, it prints it."""

    pattern: str
    file: str
    take: str | None


class Measure(Search):
    unit: str


class Value(Search):
    expected: float | None
    tolerance: float
    absolute: float


class Run(TypedDict):
    """How an application, which has no harness, is launched and judged."""

    arguments: list[str]
    # Files to write where it starts, by name.
    templates: dict[str, str]
    # From the folder where it starts.
    stdin: str
    mpi: bool
    exit_codes: list[int]
    success: list[str]
    failure: list[str]
    file: str
    values: dict[str, Value]
    metrics: dict[str, Measure]
    # The parameters that all variants share. With the size, they say which problem is solved.
    problem: list[str]
    # Of the cases that solve one problem, the lowest that is supported is the reference.
    reference_rank: int | None


class Case(TypedDict):
    case_id: str
    key: str
    program: str
    variant: str
    language: str
    toolchain: str
    family: str
    device: str
    size: int
    # The swept values, as the tables show them.
    parameters: str
    # Every parameter's value, swept or not.
    arguments: dict[str, int]
    # For a sweep's best: the cases to choose among, and the metric to go by.
    best_of: list[str]
    best_by: str
    env: dict[str, str]
    memory: str
    tuned: bool
    # Its kernels run on one thread of ours, so its times say nothing of the compiler.
    serial: bool
    binary: str
    source: Source
    # Headline metrics, each with the phases that it sums, if the program doesn't print it.
    metrics: dict[str, list[str]]
    # `lower` or `higher`, for the metrics whose unit does not tell.
    better: dict[str, str]
    ruled_out: str
    # None for a program that the harness drives.
    run: Run | None


class Sampling(TypedDict):
    max_samples: int
    precision: float
    budget_seconds: float
    timeout_seconds: float
    seed: int


class Gpu(TypedDict):
    vendor: str
    arch: list[str]
    assume_memory: list[str]
    peak_gb_per_second: float | None


class FamilySignature(TypedDict):
    title: str
    version_pattern: str


class Message(TypedDict):
    pattern: str
    reason: str


class Runtime(TypedDict):
    unset: list[str]
    refusals: list[Message]
    failures: list[Message]
    faults: list[Message]


class Plan(TypedDict):
    """All that a node needs for one program's batch."""

    study: str
    site: str
    program: str
    attempt: int
    files: dict[str, str]
    # An application's code and inputs, by their paths under the folder of builds.
    originals: dict[str, Original]
    # Their folders, which a build or a launch may expect even if they are empty.
    folders: list[str]
    gpu: Gpu
    launcher: list[str]
    host_threads: int | None
    sampling: Sampling
    runtime: Runtime
    families: dict[str, FamilySignature]
    toolchains: dict[str, Toolchain]
    binaries: dict[str, Binary]
    # By binary, for an application.
    recipes: dict[str, Recipe]
    cases: list[Case]
    # The candidates of a short search, and how many samples each gets.
    search_samples: dict[str, int]


class Identity(TypedDict):
    """A compiler as it describes itself. With a problem, no case is measured under its label."""

    problem: str
    path: str
    version: str
    version_line: str
    modules: list[str]


class Build(TypedDict):
    status: str
    reason: str
    executable: str
    # Shared libraries that an application's build made.
    libraries: list[str]
    commands: list[list[str]]
    log: str
    arch: list[str]


class Manifest(TypedDict):
    # By toolchain, then language.
    compilers: dict[str, dict[str, Identity]]
    # By binary: the folder of its OpenMP runtime, or nothing if that needs no naming.
    runtimes: dict[str, str]
    # By case.
    builds: dict[str, Build]


class Sample(TypedDict):
    job: str
    number: int
    shared_node: bool
    metrics: dict[str, float]


class Launched(TypedDict):
    """How a case was launched: the launch that failed, or else the discarded one."""

    command: list[str]
    environment: dict[str, str]
    modules: list[str]
    cpus: list[int]
    numa_node: int | None
    log: str


class Trace(TypedDict):
    status: str
    reason: str
    format: str
    log: str


class Record(TypedDict):
    case: Case
    key: str
    machine: str
    status: str
    reason: str
    # What its answer is held to, in words.
    checked: str
    compiler: Identity
    build: Build
    job: str
    launched: Launched | None
    samples: list[Sample]
    units: dict[str, str]
    stopped: str
    trace: Trace


class Batch(TypedDict):
    format: int
    study: str
    site: str
    program: str
    records: list[Record]
    # Provenance, by the job that a sample names.
    jobs: dict[str, dict[str, Any]]
