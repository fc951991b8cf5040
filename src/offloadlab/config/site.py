"""A machine or cluster."""

from typing import Annotated, Literal

from pydantic import Field

from offloadlab.config.values import (
    Argument,
    Count,
    Device,
    FloatingPoint,
    Folder,
    Language,
    Many,
    Model,
    Module,
    Name,
    Positive,
    SafePath,
    SharedMemory,
    SlurmWord,
    Text,
    Unique,
    Variable,
    Vendor,
    Version,
)


class Toolchain(Model):
    family: Name
    """A file in config/families/."""
    device: Device = "gpu"
    """What its target regions run on."""
    version: Version | None = None
    """If given, a compiler of another version is refused. `25` accepts 25.1."""
    languages: Annotated[Unique[Language], Field(min_length=1)] | None = None
    """By default, all of the family's."""
    compilers: dict[Language, Text] = {}
    """Commands or paths, in place of the family's."""
    modules: Many[Module] = []
    """Loaded in this order, for building and for running."""
    path: Many[Folder] = []
    """Folders to search before PATH. `{fetched}` is the folder of `offloadlab setup`."""
    floating_point: FloatingPoint = "strict"
    """Which of the family's matched flag sets to use."""
    flags: Many[Argument] = []
    """More flags, for compiling and linking."""
    env: dict[Variable, Text] = {}
    """More variables, for building and for running."""


class Gpu(Model):
    vendor: Vendor = "nvidia"
    """Whose driver to ask, and which flags to use."""
    arch: Unique[Name] = []
    """Such as sm_90, gfx90a or pvc. By default, the GPU is asked where the programs are built."""
    peak_gb_per_second: Positive | None = None
    """The data sheet's memory bandwidth, drawn as one more ceiling."""
    assume_memory: Unique[SharedMemory] = []
    """Modes to run without asking the GPU. Intel's can't be asked."""


class Slurm(Model):
    account: SlurmWord | None = None
    """`--config account=NAME` overrides it."""
    needs_account: bool = False
    """Refuse to submit without one."""
    partition: SlurmWord | None = None
    """By default none is named, and the cluster chooses."""
    qos: SlurmWord | None = None
    """Slurm's --qos."""
    constraint: SlurmWord | None = None
    """Slurm's --constraint."""
    reservation: Name | None = None
    """Slurm's --reservation."""
    gpu_request: Literal["gpus", "gres", "none"] = "gpus"
    """Ask with --gpus, with --gres, or not at all."""
    gpu_type: Name | None = None
    """Slurm's name for the GPU, such as h100."""
    cpus: Count = 4
    """Cores for each job."""
    request_memory: bool = True
    """Ask for the study's memory_mb. Turn it off where memory comes with the GPU."""
    exclusive: bool = False
    """Ask for whole nodes."""
    build_on: Literal["login", "node"] = "login"
    """Where the compilers run."""
    node_python: SafePath | None = None
    """The Python that jobs run, where the nodes' architecture is not the login node's."""
    max_minutes: Count = 120
    """The longest job. A batch that needs more goes on in another."""
    max_jobs: Count = 8
    """The most jobs queued or running at once."""
    poll_seconds: Positive = 10
    """The shortest time between two questions to the scheduler."""


class Site(Model):
    """config/sites/NAME.yaml: toolchains, the GPU, and how to reach it."""

    description: str = ""
    """One line."""
    extends: Name | None = None
    """A site to start from. Keys under gpu and slurm are merged; others replace its own."""
    toolchains: dict[Name, Toolchain] = {}
    """By the label that results carry. List a family again for another version or other flags."""
    gpu: Gpu = Gpu()
    """The GPU of toolchains whose device is `gpu`."""
    exclude_memory: Unique[SharedMemory] = []
    """Modes that are never probed or run here."""
    launcher: Many[Argument] = []
    """Words to put before each launch."""
    host_threads: Count | None = None
    """OMP_NUM_THREADS. By default, one for each core that the launch is bound to, or that the
    launcher gives to each rank."""
    slurm: Slurm = Slurm()
    """Used with `--profile slurm`."""

    def over(self, parent: "Site") -> "Site":
        own = {name: getattr(self, name) for name in self.model_fields_set}
        for name in own.keys() & {"gpu", "slurm"}:
            changes = own[name].model_dump(exclude_unset=True)
            own[name] = getattr(parent, name).model_copy(update=changes)
        return parent.model_copy(update=own)
