"""Findings about kernels that leave nearly all of the device idle."""

from collections.abc import Iterator

import numpy as np

from offloadlab.advice.findings import Finding
from offloadlab.advice.grouping import NONE, Mask, Numbers, count_in, is_first, labels, where
from offloadlab.advice.history import History
from offloadlab.advice.ranking import costliest, finding_without_bytes
from offloadlab.advice.source import Source, times

# A region that sets a scalar is over in microseconds, and has no use for a large array.
LONG_NS = 1_000_000
LARGE_BYTES = 1 << 18


def one_team_findings(history: History) -> Iterator[Finding]:
    events = history.events
    rows = where(events.launch)
    # OMPT knows only how many teams were asked for, and gives no threads.
    teams = np.where(events.known("threads")[rows], events.numbers("teams")[rows], NONE)
    if not (teams == 1).any():
        return iter(())
    kernel = labels(events.text("kernel")[0][rows], events.file[rows], events.line[rows])
    chosen = (count_in(kernel, teams != 1) == 0) & _has_work(history, rows, kernel)
    rows, kernel = rows[chosen], labels(kernel[chosen])

    def describe(members: Numbers) -> Finding:
        own = rows[members]
        loop = Source(events, events.file[own[0]], own[0]).parallel_loop()
        advice = (
            f"This kernel ran {times(len(own))} with a single team, which occupies one of the "
            f"device's many multiprocessors. Share its loop out with {loop}."
        )
        condition = "if it holds a long loop whose iterations are independent"
        return finding_without_bytes("one_team", events, own, advice, condition)

    return costliest(events, rows, kernel, describe)


def _has_work(history: History, rows: Numbers, kernel: Numbers) -> Mask:
    events = history.events
    duration = events.duration[rows]
    # The very first launch also pays for loading the program onto the device.
    starts_up = is_first(labels(events.rank[rows], events.device[rows]))
    timed = (duration != NONE) & events.in_order
    long = timed & (duration >= LONG_NS) & ~starts_up

    large = history.around_kernel & (events.bytes[history.row] >= LARGE_BYTES)
    fed = np.isin(events.launches_so_far[rows], history.kernel[large])
    on_kernel = where((events.upload | events.download) & (events.bytes >= LARGE_BYTES))
    places = events.file.astype(np.int64) << 32 | events.line
    fed |= np.isin(places[rows], places[on_kernel]) & (events.line[rows] != NONE)
    # Threads were started, and no kernel of the program ever had a second team.
    teams, threads = events.numbers("teams")[rows], events.numbers("threads")[rows]
    never_shared = (teams == 1).all() & (threads > 1) & ~events.copy.any()
    unmeasured = ~timed | (starts_up & (duration >= LONG_NS))
    return np.asarray(count_in(kernel, long | (unmeasured & (fed | never_shared))) > 0)
