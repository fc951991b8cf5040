"""Holding a program to the copies that it says it makes."""

from offloadlab.node.formats import Record
from offloadlab.traces.model import Trace
from offloadlab.views.sums import Copies


def copies_problem(record: Record, trace: Trace | None) -> str:
    """How its trace differs from its `expect_copies`, or nothing."""
    said = record["samples"][0]["metrics"] if record["samples"] else {}
    if trace is None or "smallest_array" not in said or record["case"]["memory"] != "mapped":
        return ""
    copies = Copies(trace)
    arrays = copies.own_data & ~copies.are("migration") & (copies.sizes >= said["smallest_array"])
    for way, noun in ((~copies.down, "uploads"), (copies.down, "downloads")):
        seen, expected = (arrays & way).sum(), said[f"expected_{noun}"]
        if seen != expected:
            return f"its trace shows {seen} {noun} of arrays, where it should have {expected:g}"
    return ""
