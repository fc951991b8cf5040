"""NVCOMPILER_ACC_NOTIFY, from nvfortran, nvc and nvc++."""

import re
from collections.abc import Iterator

from offloadlab.traces.events import Event

# `create`, `alloc` and `delete` lines have a size too, but copy nothing.
LINE = re.compile(
    r"(?P<launch>launch CUDA kernel)"
    r"|(?P<direction>upload|download) CUDA data(?:.*?\bbytes=(?P<bytes>\d+))?"
)


def read(log: str) -> Iterator[Event]:
    for line in LINE.finditer(log):
        if line["launch"]:
            yield Event("launch")
        elif line["bytes"] is None:
            yield Event("unreadable")
        else:
            yield Event("h2d" if line["direction"] == "upload" else "d2h", int(line["bytes"]))
