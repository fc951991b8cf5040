"""CRAY_ACC_DEBUG=2, from Cray's compilers."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event, matching_events

LINE = re.compile(
    # `End transfer` repeats the bytes of its items, and is passed over.
    r"ACC: (?:(?P<launch>Execute kernel )"
    r"|.*?\bcopy to (?:(?P<h2d>acc)|(?P<d2h>host))\b(?:.*\((?P<bytes>\d+) bytes\))?"
    # Levels 1 and 3 show copies in other ways, which must not pass for none.
    r"|Transfer \d+ items|Start kernel )"
)


def read(log: str) -> Iterator[Event]:
    return matching_events(LINE, log)
