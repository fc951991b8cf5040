"""What a trace holds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Event:
    kind: Literal["h2d", "d2h", "launch", "unreadable"]
    bytes: int = 0


def matching_events(pattern: re.Pattern[str], log: str) -> Iterator[Event]:
    """For a format with one line an event. The pattern's groups are launch, h2d, d2h and bytes."""
    for line in pattern.finditer(log):
        if line["launch"]:
            yield Event("launch")
        elif line["bytes"] is None:
            yield Event("unreadable")
        else:
            yield Event("h2d" if line["h2d"] else "d2h", int(line["bytes"]))


def totals(events: Iterable[Event]) -> dict[str, int]:
    """Every copy that the log shows, descriptors included."""
    counts = dict.fromkeys(["h2d", "d2h", "launch", "unreadable"], 0)
    moved = dict(counts)
    for event in events:
        counts[event.kind] += 1
        moved[event.kind] += event.bytes
    return {
        "h2d_count": counts["h2d"],
        "h2d_bytes": moved["h2d"],
        "d2h_count": counts["d2h"],
        "d2h_bytes": moved["d2h"],
        "kernel_launches": counts["launch"],
        "unreadable": counts["unreadable"],
    }
