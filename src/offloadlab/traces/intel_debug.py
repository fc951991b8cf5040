"""LIBOMPTARGET_DEBUG, from Intel's compilers."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event, matching_events

# The plugin's `Copied` lines repeat these.
LINE = re.compile(
    r"omptarget --> (?:(?P<launch>Launching target execution )"
    r"|Moving (?:(?P<bytes>\d+) bytes \((?:(?P<h2d>hst)|(?P<d2h>tgt)):)?)"
)


def read(log: str) -> Iterator[Event]:
    return matching_events(LINE, log)
