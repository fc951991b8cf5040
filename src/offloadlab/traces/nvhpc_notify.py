"""NVCOMPILER_ACC_NOTIFY, from nvfortran, nvc and nvc++."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event, matching_events

# `create`, `alloc` and `delete` lines have a size too, but copy nothing.
LINE = re.compile(
    r"(?P<launch>launch CUDA kernel)"
    r"|(?:(?P<h2d>upload)|(?P<d2h>download)) CUDA data(?:.*?\bbytes=(?P<bytes>\d+))?"
)


def read(log: str) -> Iterator[Event]:
    return matching_events(LINE, log)
