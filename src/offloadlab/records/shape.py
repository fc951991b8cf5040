"""Checking that records from outside have the shape that node/formats.py describes."""

import functools
import math
import types
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from offloadlab.node.formats import STATUSES, Batch


def check_batches(batches: Any) -> None:
    """Raises ValueError, naming the first place that is wrong."""
    _check(batches, list[Batch], "batches")
    if len({(batch["study"], batch["site"]) for batch in batches}) != 1:
        raise ValueError("it must hold batches of one study and site")
    for batch in batches:
        for record in batch["records"]:
            jobs = {each["job"] for each in (record, *record["samples"])}
            dated = all(isinstance(batch["jobs"].get(job, {}).get("started"), str) for job in jobs)
            if record["status"] not in STATUSES or not dated:
                raise ValueError(f"the record of {record['case']['case_id']!r} is inconsistent")


# Pydantic takes the standard library's TypedDict only from Python 3.12.
def _check(value: Any, shape: Any, where: str) -> None:
    kind, parts = get_origin(shape) or shape, get_args(shape)
    if shape is Any or (kind is types.UnionType and value is None):
        return
    if kind is types.UnionType:
        _check(value, parts[0], where)
    elif is_typeddict(shape) and isinstance(value, dict):
        for name, inner in _fields(shape).items():
            _check(value.get(name), inner, f"{where}.{name}")
    elif kind is list and isinstance(value, list):
        for item in value:
            _check(item, parts[0], where)
    elif kind is dict and isinstance(value, dict):
        for item in value.values():
            _check(item, parts[1], where)
    elif not (
        type(value) in (int, float) and math.isfinite(value)
        if kind is float
        else type(value) is kind
    ):
        raise ValueError(f"{where} is missing or of the wrong type")


_fields = functools.cache(get_type_hints)
