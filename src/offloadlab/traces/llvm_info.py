"""LIBOMPTARGET_INFO, from Clang, Flang and AMD's compilers."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event, matching_events

# The prefix before `device N info:` differs between versions and plugins.
LINE = re.compile(
    r"device \d+ info: (?:(?P<launch>Launching kernel )"
    r"|Copying data from (?:(?P<h2d>host to device)|(?P<d2h>device to host))"
    r"(?:.*?\bSize=(?P<bytes>\d+),)?)"
)


def read(log: str) -> Iterator[Event]:
    return matching_events(LINE, log)
