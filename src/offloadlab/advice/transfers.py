"""Findings about wasted copies."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from offloadlab.advice.columns import word
from offloadlab.advice.findings import Finding, Kind
from offloadlab.advice.grouping import NONE, Numbers, labels, repeats, where
from offloadlab.advice.history import History
from offloadlab.advice.ranking import costliest
from offloadlab.advice.waste import FIXED_BY_ARRAY, Fault, Waste
from offloadlab.advice.wording import Wording

KINDS: dict[Fault, Kind] = {
    Fault.ROUND_TRIP: "round_trip",
    Fault.REPEATED_UPLOAD: "duplicate_upload",
    Fault.DEVICE_ONLY: "device_resident",
    Fault.UNREAD_UPLOAD: "unused_transfer",
    Fault.UNPASSED_UPLOAD: "unused_transfer",
    Fault.UNCHANGED_DOWNLOAD: "unused_transfer",
    Fault.REPEATED_DOWNLOAD: "duplicate_download",
}


def transfer_findings(waste: Waste) -> Iterator[Finding]:
    h = waste.history
    for fault in KINDS:
        for proven in (True, False):
            copies = where((waste.fault == fault) & ((waste.doubt == 0) == proven))
            if not len(copies):
                continue
            leader = copies
            if fault in FIXED_BY_ARRAY:
                starts = ~repeats(h.array[copies])
                leader = copies[starts][np.cumsum(starts) - 1]
            group = labels(h.events.array_key(h.row[leader]), h.file[leader], h.line[leader])
            yield from costliest(h.events, h.row[copies], group, partial(_finding, waste, copies))


def _finding(waste: Waste, copies: Numbers, members: Numbers) -> Finding:
    h, events = waste.history, waste.history.events
    copies = copies[members]
    wording = Wording(waste, copies)
    line = int(h.line[copies[0]])
    saved = saved_rows(h, copies, copies[waste.remaps[copies]])
    return Finding(
        kind=KINDS[wording.fault],
        variable=word(events.names, events.name[wording.row]),
        file=wording.source.path,
        line=None if line == NONE else line,
        bytes=int(events.bytes[h.row[copies]].sum()),
        condition=wording.condition(),
        advice=wording.advice(),
        count=len(copies),
        seconds=events.seconds(saved),
    )


def saved_rows(h: History, copies: Numbers, remaps: Numbers) -> Numbers:
    """The copies' events, and the timed release and allocation before each of the remaps."""
    rows = np.concatenate([h.alloc[remaps], h.free[remaps - 1]])
    rows = rows[(rows != NONE) & (h.events.duration[rows] != NONE)]
    return np.concatenate([h.row[copies], rows])
