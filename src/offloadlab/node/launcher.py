"""Asking a site's launcher how many cores it gives to each process that it starts."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from offloadlab.node import process
from offloadlab.node.binding import core_count, cpu_set
from offloadlab.node.messages import telling_line

# For a shell, since a launcher may enter a container that has no Python.
QUESTION = (
    'echo "offloadlab cores: host=$(uname -n) slurm=$SLURM_CPUS_PER_TASK"'
    " $(grep Cpus_allowed_list /proc/self/status)"
)
ANSWER = re.compile(r"offloadlab cores: host=(\S*) slurm=(\d*) Cpus_allowed_list: ([\d,-]+)")
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Threads:
    count: int = 0
    # Why the count is not known.
    problem: str = ""


@dataclass(frozen=True)
class Rank:
    host: str
    cpus: set[int]
    # What srun was asked for. Not every cluster binds a task to that many.
    cpus_per_task: int | None = None


def ask_launcher(launcher: Sequence[str], environment: Mapping[str, str], folder: Path) -> Threads:
    return _ask_once(tuple(launcher), tuple(sorted(environment.items())), folder)


@functools.cache
def _ask_once(
    launcher: tuple[str, ...], variables: tuple[tuple[str, str], ...], folder: Path
) -> Threads:
    done = process.run([*launcher, "sh", "-c", QUESTION], dict(variables), TIMEOUT_SECONDS, folder)
    ranks = [
        Rank(host, cpu_set(cpus), int(cpus_per_task) if cpus_per_task else None)
        for host, cpus_per_task, cpus in ANSWER.findall(done.output)
    ]
    if not ranks:
        cause = telling_line(done.output).removeprefix("error: ") or done.ending
        return Threads(
            problem=f"the launcher did not start a shell to count its cores ({cause}):"
            " mend it, or give the site its host_threads"
        )
    return Threads(threads_for_each(ranks))


def threads_for_each(ranks: Sequence[Rank]) -> int:
    """As many as give every thread a core. Ranks that may use the same cores divide them."""
    shares = []
    for rank in ranks:
        sharing = sum(1 for other in ranks if other.host == rank.host and other.cpus & rank.cpus)
        share = core_count(sorted(rank.cpus)) // sharing
        shares.append(min(share, rank.cpus_per_task or share))
    return max(1, min(shares))
