"""LIBOMPTARGET_INFO, from Clang, Flang and AMD's compilers."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event

# The prefix before `device N info:` differs between versions and plugins.
LINE = re.compile(
    r"device \d+ info: (?:(?P<launch>Launching kernel )"
    r"|Copying data from (?P<origin>host to device|device to host)(?:.*?\bSize=(?P<bytes>\d+),)?)"
)


def read(log: str) -> Iterator[Event]:
    for line in LINE.finditer(log):
        if line["launch"]:
            yield Event("launch")
        elif line["bytes"] is None:
            yield Event("unreadable")
        else:
            yield Event("h2d" if line["origin"] == "host to device" else "d2h", int(line["bytes"]))
