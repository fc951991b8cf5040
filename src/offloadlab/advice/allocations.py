"""Findings about device memory that is allocated for nothing, or again and again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from offloadlab.advice.columns import SCALAR_BYTES
from offloadlab.advice.findings import Finding
from offloadlab.advice.grouping import (
    NONE,
    Mask,
    Numbers,
    count_in,
    labels,
    order_by,
    previous,
    repeats,
    where,
)
from offloadlab.advice.ranking import costliest, finding_without_bytes
from offloadlab.advice.source import Source, listed, times
from offloadlab.advice.waste import FIXED_BY_ARRAY, Fault, Waste
from offloadlab.advice.wording import NO_LIBRARY, NO_STORED_POINTER
from offloadlab.traces.model import MapType

# Fewer allocations of one array than this are not worth a change.
REPEATED = 5


class Allocations:
    def __init__(self, waste: Waste) -> None:
        h = waste.history
        self.waste, self.events = waste, h.events
        self.alloc, self.free = h.mappings.alloc, h.mappings.free
        events, rows = self.events, self.alloc
        self.site = labels(events.name[rows], events.file[rows], events.line[rows])
        self.copied = self._mappings_of(h.mapping != NONE)
        self.idle = ~h.used_between(self.alloc, self.free)
        private = events.has_map_type(MapType.PRIVATE)[rows]
        self.sizeable = (events.bytes[rows] > SCALAR_BYTES) & ~private

    def findings(self) -> Iterator[Finding]:
        if not len(self.alloc):
            return
        unused = self._unused()
        for chosen, describe in (
            (where(unused), self._describe_unused),
            (where(self._repeated() & ~unused), self._describe_repeated),
        ):
            rows = self.alloc[chosen]
            site = labels(self.site[chosen], self.events.array_key(rows))
            yield from costliest(self.events, rows, site, partial(describe, chosen))

    def _mappings_of(self, copies: Mask) -> Mask:
        mapping = self.waste.history.mapping[copies]
        return np.bincount(mapping[mapping != NONE], minlength=len(self.alloc)) > 0

    def _unused(self) -> Mask:
        events = self.events
        # Copies can be matched only to an allocation that says what it is for.
        matchable = events.known("host_address")[self.alloc] | events.hashed.any()
        unused = (
            (count_in(self.site, ~(self.idle | self.waste.unpassed) | self.copied) == 0)
            & matchable
            & self.sizeable
        )
        return np.asarray(unused & self.waste.complete & events.shows_launches)

    def _repeated(self) -> Mask:
        events, rows, h = self.events, self.alloc, self.waste.history
        address = events.numbers("host_address")[rows]
        array = labels(
            self.site, events.rank[rows], events.device[rows], address, events.bytes[rows]
        )
        order = order_by(array)
        freed = previous(self.free[order], NONE)
        again = np.empty(len(rows), bool)
        again[order] = repeats(array[order]) & (freed != NONE) & (freed < rows[order])
        # Advice to keep an array on the device is given once, with its wasted copies.
        advised = self._mappings_of(np.isin(self.waste.fault, FIXED_BY_ARRAY))
        unmatched = (address == NONE) & (events.name[rows] == NONE)
        advised |= unmatched & np.isin(events.line[rows], h.line[self.waste.fault != Fault.NEEDED])
        often = count_in(array, again) + 1 >= REPEATED
        # Beside two copies that must stay, the allocation isn't worth four new directives.
        often &= ~(self._mappings_of(h.upload) & self._mappings_of(h.download))
        return np.asarray(often & self.sizeable & (count_in(self.site, advised) == 0))

    def _describe_unused(self, chosen: Numbers, members: Numbers) -> Finding:
        rows = self.alloc[chosen[members]]
        name = Source(self.events, self.events.file[rows[0]], rows[0]).name(rows[0])
        advice = (
            f"No kernel or copy uses {name} on the device. Remove its allocation and release, "
            f"which gives back {self.events.bytes[rows[0]]:,} bytes."
        )
        condition = None
        if not self.waste.sees_every_use or self.events.has("construct", "api")[rows].any():
            condition = f"if {NO_LIBRARY.format(name)}"
        elif not self.idle[chosen[members]].all():
            condition = f"if {NO_STORED_POINTER.format(name)}"
        return finding_without_bytes("unused_allocation", self.events, rows, advice, condition)

    def _describe_repeated(self, chosen: Numbers, members: Numbers) -> Finding:
        mappings = chosen[members]
        rows, row = self.alloc[mappings], self.alloc[mappings[0]]
        source = Source(self.events, self.events.file[row], row)
        name = source.name(row)
        advice = f"The device allocates and frees {name} {times(len(rows))}. "
        if self.events.has("construct", "api")[row]:
            advice += "Allocate it once, before the loop, and free it afterwards."
            condition = None
        else:
            advice += (
                f"Put {source.directive('enter', row)} before the loop, and "
                f"{source.directive('exit', row)} after it.{self._updates(mappings, source)}"
            )
            condition = f"if {name} is one array, which stays allocated on the host"
        finding = finding_without_bytes("repeated_allocation", self.events, rows, advice, condition)
        free = self.free[mappings]
        both = self.events.seconds(np.concatenate([rows, free[free != NONE]]))
        return replace(finding, seconds=both)

    def _updates(self, mappings: Numbers, source: Source) -> str:
        h, row = self.waste.history, self.alloc[mappings[0]]
        # Any map of this array falls silent, not only the one that is repeated.
        own = np.isin(h.lane, h.lane[np.isin(h.mapping, mappings)])
        unmatched = self.events.name[row] == NONE and not self.events.known("host_address")[row]
        steps = [
            f"{source.directive(action, row)} wherever a map {action}s it now"
            for action, copies in (("upload", h.upload), ("download", h.download))
            if unmatched or (own & copies).any()
        ]
        return f" Its maps then copy nothing, so put {listed(steps)}." if steps else ""
