"""Findings about many small copies where one large one would do."""

from collections.abc import Iterator

import numpy as np

from offloadlab.advice.findings import Finding
from offloadlab.advice.grouping import NONE, Numbers, count_in, labels, where
from offloadlab.advice.ranking import costliest, finding_without_bytes
from offloadlab.advice.source import Source
from offloadlab.advice.waste import Fault, Waste

# A link of tens of GB/s carries this much in less time than it takes to start a copy.
SMALL_BYTES = 32 * 1024
# From one place, with no kernel between them. The halos and scalars of a time step are fewer.
STORM = 64


def storm_findings(waste: Waste) -> Iterator[Finding]:
    events = waste.history.events
    small = (events.upload | events.download) & events.in_order & events.shows_launches
    small &= (events.bytes != NONE) & (events.bytes <= SMALL_BYTES)
    small[waste.history.row[waste.fault != Fault.NEEDED]] = False
    rows = where(small)
    site = labels(events.upload[rows], events.name[rows], events.file[rows], events.line[rows])
    burst = labels(site, events.rank[rows], events.device[rows], events.launches_so_far[rows])
    in_storm = count_in(burst, np.ones(len(rows), bool)) >= STORM
    rows, site = rows[in_storm], labels(site[in_storm])

    def describe(members: Numbers) -> Finding:
        own, row = rows[members], rows[members[0]]
        source = Source(events, events.file[row], row)
        action = "upload" if events.upload[row] else "download"
        advice = (
            f"{len(own):,} {action}s average {events.bytes[own].mean():,.0f} bytes, with no kernel "
            "between them, so their time goes on starting them. Where the pieces lie side by side, "
            f"copy them with one {source.directive_for(action, 'SECTION')}. Otherwise pack them "
            "into a buffer, copy that, and unpack it on the other side."
        )
        return finding_without_bytes("small_copies", events, own, advice)

    return costliest(events, rows, site, describe)
