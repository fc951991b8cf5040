"""What a trace holds, whichever runtime or tracer it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

# Columns of a few fixed words. Every chunk of every trace has these dictionaries, so a word's
# position here is its code.
WORDS = {
    # `region` is a directive being reached, and `map` one item of its clauses: neither moves data.
    "kind": ("copy", "launch", "alloc", "free", "migration", "map", "region", "wait"),
    "direction": ("h2d", "d2h", "d2d"),
    "role": ("payload", "descriptor", "attachment", "runtime"),
    "construct": ("target", "enter data", "exit data", "update", "api"),
}
_WORD = pa.dictionary(pa.int8(), pa.string())
_TEXT = pa.dictionary(pa.int32(), pa.string())

# One row an event, each rank's in the order they happened. Null means that the source doesn't say.
SCHEMA = pa.schema(
    {
        "kind": _WORD,  # never null
        "direction": _WORD,  # of a copy or migration
        "role": _WORD,  # what the bytes are: the program's own data, or bookkeeping
        "bytes": pa.int64(),  # moved, allocated, freed or mapped; of all `count` events together
        "count": pa.int64(),  # the events in a summary's row, or chunks in a copy; null is one
        "variable": _TEXT,  # as the source spells it, section included: `a(:)`, `x[0:n]`
        "file": _TEXT,  # source file of the directive
        "line": pa.int32(),  # its line; NVHPC and Cray Fortran give a region's last for downloads
        "function": _TEXT,  # the host function that holds it
        "kernel": _TEXT,  # the name of what was launched
        "device": pa.int32(),  # the runtime's number for it
        "rank": pa.int32(),  # the process, where there are several
        "thread": pa.int64(),  # the host thread
        "teams": pa.int64(),  # of a launch: blocks, gangs or work-groups, all dimensions together
        "threads": pa.int32(),  # of a launch: in each team
        "start_ns": pa.int64(),  # from any origin that is the same for the whole rank
        "duration_ns": pa.int64(),  # of all `count` events together; may be known without a start
        "host_address": pa.uint64(),  # the first byte on the host
        "device_address": pa.uint64(),  # the first byte on the device
        "content_hash": pa.uint64(),  # of the bytes copied
        "map_type": pa.int64(),  # MapType bits of the clause behind it
        "construct": _WORD,  # what caused it; `target data` is an enter and an exit
        "region": pa.int64(),  # shared by the events of one execution of one directive, in a rank
    }
)

TOTALS = ("h2d_count", "h2d_bytes", "d2h_count", "d2h_bytes", "kernel_launches")
# What the runtime writes to a device when it starts: the device's number, debug level and so on.
DEVICE_ENVIRONMENT_BYTES = 48


class MapType(IntFlag):
    """The values are LLVM's, which Cray's and Intel's C compilers share."""

    TO = 0x1
    FROM = 0x2
    ALWAYS = 0x4
    DELETE = 0x8
    POINTER_AND_OBJECT = 0x10
    KERNEL_ARGUMENT = 0x20
    PRIVATE = 0x80
    LITERAL = 0x100
    IMPLICIT = 0x200
    LOOP_BOUNDS = 0x800  # Intel's own
    ATTACH = 0x4000


@dataclass(frozen=True)
class Remark:
    """One variable of a data clause, as NVHPC's -Minfo reports it when compiling."""

    file: str | None
    function: str | None
    line: int
    clause: str  # such as `map(tofrom)`, `copyin` or `update from`
    variable: str
    implicit: bool


@dataclass(frozen=True)
class Trace:
    format: str
    events: pa.Table  # with SCHEMA: see `event_table`
    # Which of TOTALS, and `migrated_bytes`, the source can show. The others are unknown, not zero.
    knows: frozenset[str] = frozenset(TOTALS)
    cut_off: bool = False  # it visibly stops before the program's end
    unreadable: int = 0  # lines that look like events and could not be read
    first_unreadable: str = ""
    summary: bool = False  # rows are sums, so their order means nothing
    interleaved: bool = False  # host threads' events are mixed, with no `thread` to part them
    asked_for_address: bool = False  # it called `omp_get_mapped_ptr`
    cpu_device: bool = False  # its buffers are host memory, whose pages come at their first use
    seconds: float | None = None  # the whole run's elapsed time
    language: str | None = None  # `c`, `cpp` or `fortran`
    model: str | None = None  # `openmp` or `openacc`
    remarks: tuple[Remark, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on what else limits this trace


def event_table(columns: Mapping[str, Any]) -> pa.Table:
    """From Arrow arrays, NumPy arrays or lists of one length. Absent columns are null.

    A column of WORDS takes words, or their codes.
    """
    if unknown := columns.keys() - set(SCHEMA.names):
        raise KeyError(f"no such columns: {sorted(unknown)}")
    length = len(columns["kind"])
    # Pages that nobody writes take no memory, so neither do absent columns.
    zeros = pa.py_buffer(np.zeros(length, np.int64))
    arrays = [
        _column(field, columns[field.name])
        if field.name in columns
        else _nulls(field, length, zeros)
        for field in SCHEMA
    ]
    return pa.Table.from_arrays(arrays, schema=SCHEMA)


def _column(field: pa.Field, values: Any) -> pa.Array:
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    if not isinstance(values, pa.Array):
        values = pa.array(values, None if pa.types.is_dictionary(field.type) else field.type)
    if field.name in WORDS:
        if not pa.types.is_integer(values.type):
            values = values.cast(pa.string()).dictionary_encode()
            codes = [WORDS[field.name].index(word) for word in values.dictionary.to_pylist()]
            values = pa.array(codes, pa.int8()).take(values.indices)
        return pa.DictionaryArray.from_arrays(values.cast(pa.int8()), _words(field.name))
    if field.type == _TEXT and not pa.types.is_dictionary(values.type):
        return values.cast(pa.string()).dictionary_encode()
    return values if values.type == field.type else values.cast(field.type)


@cache
def _words(name: str) -> pa.Array:
    return pa.array(WORDS.get(name, ()), pa.string())


def _nulls(field: pa.Field, length: int, zeros: pa.Buffer) -> pa.Array:
    if pa.types.is_dictionary(field.type):
        words = _words(field.name)
        return pa.DictionaryArray.from_buffers(field.type, length, [zeros, zeros], words, length)
    return pa.Array.from_buffers(field.type, length, [zeros, zeros], length)
