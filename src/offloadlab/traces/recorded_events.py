"""From the tracer's fixed-size records to the event table."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from offloadlab.node.recording import BLOCK_EVENTS, Stream
from offloadlab.node.spellings import true_path
from offloadlab.traces import flang
from offloadlab.traces.languages import has_fortran
from offloadlab.traces.model import DEVICE_ENVIRONMENT_BYTES, WORDS, MapType, event_table
from offloadlab.traces.recorded_source import Account, in_source_terms

# The layout and the numbers of src/tracer/events.h.
EVENT = np.dtype(
    [
        *[("kind", "u1"), ("construct", "u1"), ("flags", "u1"), ("device", "i1")],
        *[("map_type", "u2"), ("thread", "u2"), ("place", "u2"), ("name", "u2"), ("region", "u4")],
        *[("start", "i8"), ("took", "f4"), ("own", "f4")],
        *[("host_address", "u8"), ("device_address", "u8"), ("bytes", "i8"), ("hash", "u8")],
    ]
)
UPLOAD, DOWNLOAD, DEVICE_COPY, LAUNCH, ALLOC, FREE, MAP, PAGES_IN, PAGES_OUT, CONTENTS = range(10)
QUEUED, MAP_TYPE_KNOWN = 1, 2
KINDS = ("copy", "copy", "copy", "launch", "alloc", "free", "map", "migration", "migration")
DIRECTIONS = {UPLOAD: "h2d", DOWNLOAD: "d2h", DEVICE_COPY: "d2d", PAGES_IN: "h2d", PAGES_OUT: "d2h"}
POINTER_BYTES = 8

Array = NDArray[Any]
Fields = dict[str, Array]


class OwnTime:
    """When the tracer kept a process waiting. Where its threads' waits overlap, they count once."""

    def __init__(self, stream: Stream) -> None:
        records = np.frombuffer(stream.events, EVENT)
        slow = records[records["own"] > 0]
        begins = _nanoseconds(slow["start"] + slow["took"].astype(np.int64), stream)
        order = np.argsort(begins, kind="stable")
        lengths = (slow["own"][order].astype(np.float64) * stream.tick_ns).astype(np.int64)
        self._begins = begins[order]
        self._ends = np.maximum.accumulate(self._begins + lengths)
        self._begins[1:] = np.maximum(self._begins[1:], self._ends[:-1])
        self._so_far = np.cumsum(self._ends - self._begins)
        self.seconds = int(self._so_far[-1]) / 1e9 if len(slow) else 0.0

    def taken_from(self, times: Array) -> Array:
        if not self.seconds:
            return times
        latest = np.searchsorted(self._begins, times, side="right") - 1
        still_to_come = np.maximum(self._ends[latest] - times, 0)
        return np.asarray(times - np.where(latest >= 0, self._so_far[latest] - still_to_come, 0))


def _nanoseconds(ticks: Array, stream: Stream) -> Array:
    return np.asarray((ticks - stream.first_tick) * stream.tick_ns + stream.start_ns, np.int64)


def uses_cpu_device(stream: Stream) -> bool:
    """To any other device, OMPT's copies are queued."""
    records = np.frombuffer(stream.events, EVENT)
    flags = records["flags"][records["kind"] == UPLOAD]
    return stream.recorder == "ompt" and len(flags) > 0 and not (flags & QUEUED).any()


def read_stream(stream: Stream, own_time: OwnTime) -> Account:
    """Its events, on a clock that stops while the tracer works."""
    records = np.frombuffer(stream.events, EVENT)
    fields = _fields(records)
    late = fields["kind"] == CONTENTS
    hashed = late & (fields["bytes"] >= 0)
    fields["hash"][fields["bytes"][hashed]] = fields["hash"][hashed]
    _describe_frees(fields)
    kept = np.flatnonzero(~late & ~_mere_numbers(fields))
    if stream.recorder == "cupti":
        kept = kept[np.argsort(fields["start"][kept], kind="stable")]
    if len(kept) < len(records) or stream.recorder == "cupti":
        fields = {name: values[kept] for name, values in fields.items()}
    events = event_table(
        _what(fields, stream) | _where(fields, stream) | _when(fields, stream, own_time)
    )
    if stream.recorder == "cupti" or _as_clang_has_it(fields, events):
        return Account(events)
    names = [name if name.count(";") > 2 else None for name in stream.names]
    return in_source_terms(events, _texts(names, fields["name"]), stream)


def _as_clang_has_it(fields: Fields, events: pa.Table) -> bool:
    """Then nothing is left to work out, which saves most of the time."""
    files = [name for name in events["file"].unique().to_pylist() if name]
    unusual = MapType.ATTACH | MapType.LOOP_BOUNDS
    return not (
        events["kernel"].null_count < len(events)
        or (fields["map_type"] & np.uint16(unusual)).any()
        or flang.NO_FILE in files
        or has_fortran(files, ())
    )


def _fields(records: Array) -> Fields:
    fields = {name: np.empty(len(records), EVENT[name]) for name in EVENT.names or ()}
    # A few blocks at a time, which stay in the cache.
    for start in range(0, len(records), 4 * BLOCK_EVENTS):
        own = slice(start, start + 4 * BLOCK_EVENTS)
        for name, values in fields.items():
            values[own] = records[name][own]
    return fields


def _describe_frees(fields: Fields) -> None:
    """OMPT gives only the address of what is freed. The rest is as when it was allocated."""
    rows = np.flatnonzero((fields["kind"] == ALLOC) | (fields["kind"] == FREE))
    rows = rows[np.lexsort((fields["device_address"][rows], fields["device"][rows]))]
    before, after = rows[:-1], rows[1:]
    paired = (fields["kind"][before] == ALLOC) & (fields["kind"][after] == FREE)
    paired &= fields["device_address"][before] == fields["device_address"][after]
    for name in ("bytes", "host_address", "name"):
        fields[name][after[paired]] = fields[name][before[paired]]


def _mere_numbers(fields: Fields) -> Array:
    """A kernel's argument that is passed by value is an array only if it points into a buffer."""
    by_value = (fields["kind"] == MAP) & (fields["host_address"] == 0) & (fields["bytes"] == 0)
    buffers = np.flatnonzero(fields["kind"] == ALLOC)
    if by_value.any() and len(buffers):
        buffers = buffers[np.argsort(fields["device_address"][buffers])]
        begins = fields["device_address"][buffers]
        ends = np.maximum.accumulate(begins + fields["bytes"][buffers].astype(np.uint64))
        addresses = fields["device_address"][by_value]
        latest = np.searchsorted(begins, addresses, side="right") - 1
        by_value[by_value.copy()] = (latest < 0) | (addresses >= ends[latest])
    return np.asarray(by_value)


def _what(fields: Fields, stream: Stream) -> dict[str, Any]:
    kind, size, launches = fields["kind"], fields["bytes"], fields["kind"] == LAUNCH
    kinds = np.array([WORDS["kind"].index(word) for word in KINDS], np.int8)
    directions = np.full(len(KINDS), -1, np.int8)
    directions[list(DIRECTIONS)] = [WORDS["direction"].index(word) for word in DIRECTIONS.values()]
    in_a_clause = fields["flags"] & MAP_TYPE_KNOWN > 0
    # The runtime sets a pointer on the device from a buffer of its own, which no clause names.
    pointers = (kind == UPLOAD) & (size == POINTER_BYTES) & ~in_a_clause & (fields["place"] > 0)
    roles = np.where(pointers, *map(WORDS["role"].index, ("attachment", "payload")))
    if stream.recorder == "ompt":
        roles[_device_environments(fields)] = WORDS["role"].index("runtime")
    return {
        "kind": kinds[kind],
        "direction": _known(directions[kind], directions[kind] >= 0),
        "role": _known(roles, ~launches & (stream.recorder == "ompt" or kind >= PAGES_IN)),
        "bytes": _known(size, ~launches & ((size > 0) | (kind != FREE))),
        "teams": _known(size, launches & (size > 0)),
        "threads": _known(fields["hash"].astype(np.int32), launches & (fields["hash"] > 0)),
        "content_hash": _known(fields["hash"], ~launches & (fields["hash"] > 0)),
        "map_type": _known(fields["map_type"], in_a_clause),
        "construct": _known(fields["construct"], fields["construct"] < len(WORDS["construct"])),
        "device": fields["device"],
        **{
            name: _known(fields[name], fields[name] > 0)
            for name in ("host_address", "device_address", "thread", "region")
        },
    }


def _device_environments(fields: Fields) -> Array:
    """Uploads of the runtime's settings: outside any directive, and a device's first event."""
    sized = (fields["bytes"] == DEVICE_ENVIRONMENT_BYTES) & (fields["kind"] == UPLOAD)
    rows = np.flatnonzero(sized & (fields["region"] == 0))
    if not len(rows):
        return rows
    return np.intersect1d(rows, np.unique(fields["device"], return_index=True)[1])


def _where(fields: Fields, stream: Stream) -> dict[str, Any]:
    if stream.recorder == "cupti":
        return {"kernel": _texts(list(stream.names), fields["name"])}
    # A place is ";file;function;line;column;;" and a name ";name;file;line;column;;".
    parts = [[*text.split(";"), "", "", ""] for text in stream.names]
    first, second = (
        [None if each[index] in ("", "unknown") else each[index] for each in parts]
        for index in (1, 2)
    )
    lines = np.array([0, *(int(each[3]) if each[3].isdecimal() else 0 for each in parts)])
    line = lines[fields["place"]]
    launches = fields["kind"] == LAUNCH
    files = [name and true_path(name, stream.names) for name in first]
    # Intel adds the directive and its own passes to a function's name.
    functions = [name and name.partition(".DIR.OMP.")[0] for name in second]
    return {
        "variable": _texts(first, fields["name"]),
        "kernel": _texts(list(stream.names), np.where(launches, fields["name"], 0)),
        "file": _texts(files, fields["place"]),
        "function": _texts(functions, fields["place"]),
        "line": _known(line, line > 0),
    }


def _when(fields: Fields, stream: Stream, own_time: OwnTime) -> dict[str, Any]:
    took = (np.maximum(fields["took"], 0).astype(np.float64) * stream.tick_ns).astype(np.int64)
    timed = (fields["flags"] & QUEUED == 0) & (fields["kind"] != MAP)
    start = own_time.taken_from(_nanoseconds(fields["start"], stream))
    return {"start_ns": start, "duration_ns": _known(took, timed)}


def _known(values: Array, known: Array) -> pa.Array:
    return pa.array(values, mask=~known)


def _texts(texts: list[str | None], positions: Array) -> pa.Array:
    used = np.bincount(positions, minlength=len(texts) + 1) > 0
    wanted = [text if is_used else None for text, is_used in zip([None, *texts], used, strict=True)]
    return pa.array(wanted, pa.string()).dictionary_encode().take(positions)
