"""Names, places and roles in the recording of a compiler that describes them unlike Clang."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from offloadlab.node.recording import Stream
from offloadlab.traces import context, flang, ifx
from offloadlab.traces.descriptors import mark_descriptors
from offloadlab.traces.languages import has_fortran
from offloadlab.traces.rows import NULL, latest, rows_of


@dataclass(frozen=True)
class Account:
    events: pa.Table
    is_fortran: bool = False
    notes: tuple[str, ...] = ()


def in_source_terms(events: pa.Table, texts: pa.Array, stream: Stream) -> Account:
    """`texts` are what the compiler said of each event's variable."""
    rows = rows_of(events, text=texts)
    context.locate_kernels(rows)
    context.place_by_kernels(rows)
    rows["kind"][context.attach_items(rows)] = NULL
    context.mark_scratch(rows)
    by_flang = flang.wrote(rows)
    words = (rows.words_of(name).values() for name in ("file", "kernel"))
    is_fortran, notes = by_flang or has_fortran(*words), []
    if is_fortran:
        rows["role"][rows.are("payload", "role")] = NULL
        if by_flang:
            flang.find_files(rows)
            flang.name_variables(rows, stream.spellings)
        else:
            notes += ifx.name_variables(rows, rows.are("map"), stream.spellings)
        mark_descriptors(rows)
        context.mark_payload(rows)
    allocated = latest(rows.are("alloc"), rows["device"], rows["device_address"])
    frees = np.flatnonzero(rows.are("free") & (allocated != NULL))
    for name in ("role", "variable"):
        rows[name][frees] = rows[name][allocated[frees]]
    mapped = rows.are("copy") & rows.are("payload", "role") & ~rows.are("api", "construct")
    if by_flang and (mapped & ~rows.has("variable")).any():
        notes.append(flang.NAMELESS_ARRAYS)
    rows.keep(rows.has("kind"))
    return Account(rows.table(), is_fortran, tuple(notes))
