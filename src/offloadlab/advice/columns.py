"""A trace's events as NumPy columns."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from offloadlab.advice.grouping import NONE, Mask, Numbers, labels, order_by, pick, where
from offloadlab.traces.model import WORDS, Trace

# Up to this size a copy is a scalar, a reduction's result or an unnamed descriptor.
SCALAR_BYTES = 256

SECTION = r"(\[[^\[\]]*:([^\[\]]|\[[^\[\]]*\])*\])+$|\([^()]*:([^()]|\([^()]*\))*\)$"
WHOLE_FORTRAN_ARRAY = r"\(:(,:)*\)$"


class Columns:
    """An unknown value is NONE. Text is given as codes."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.length = trace.events.num_rows
        self._words = {name: self._read(name) for name in WORDS}
        self.bytes = self.numbers("bytes")
        self.line = self.numbers("line")
        self.rank = self.numbers("rank")
        self.device = self.numbers("device")
        self.file, self.files = self.text("file")
        self.spelling, self.spellings = self.text("variable", without=WHOLE_FORTRAN_ARRAY)
        self.name, self.names = self.text("variable", without=SECTION)

        self.in_order = not trace.summary
        self.launch = self.has("kind", "launch")
        self.copy = self.has("kind", "copy")
        self.own_data = self.has("role", "payload") | (self.numbers("role") == NONE)
        self.upload = self.copy & self.own_data & self.has("direction", "h2d")
        self.download = self.copy & self.own_data & self.has("direction", "d2h")
        self.hashed = self.known("content_hash")
        # A log can be asked for copies alone, and then its lack of launches means nothing.
        self.shows_launches = bool(self.launch.any() or self.hashed.any())

    def numbers(self, name: str) -> Numbers:
        return self._words[name] if name in WORDS else self._read(name)

    def _read(self, name: str) -> Numbers:
        column = self.trace.events[name]
        if column.null_count == self.length:
            return np.broadcast_to(np.int32(NONE), self.length)
        chunks = [chunk.indices if name in WORDS else chunk for chunk in column.chunks]
        return _joined([_numbers(chunk) for chunk in chunks if len(chunk)])

    def known(self, name: str) -> Mask:
        return _joined([_known(chunk) for chunk in self.trace.events[name].chunks])

    def has(self, name: str, word: str) -> Mask:
        return np.asarray(self.numbers(name) == WORDS[name].index(word))

    def has_map_type(self, bits: int) -> Mask:
        map_type = self.numbers("map_type")
        return np.asarray((map_type != NONE) & (map_type & bits != 0))

    def text(self, name: str, without: str | None = None) -> tuple[Numbers, pa.Array]:
        """Codes, and the texts that they stand for."""
        column = self.trace.events[name]
        if column.null_count == self.length:
            return self.numbers(name), pa.nulls(0, pa.string())
        array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        texts = array.dictionary
        if without:
            texts = pc.replace_substring_regex(texts, without, "")
        distinct = texts.dictionary_encode()
        return pick(_numbers(distinct.indices), _numbers(array.indices)), distinct.dictionary

    def array_key(self, rows: Numbers) -> Numbers:
        """Tells arrays apart by name, or else by address. Across processes, only sizes compare."""
        one_process = not self.process.any()
        unnamed = (self.numbers("host_address") if one_process else self.bytes)[rows]
        return labels(self.name[rows], np.where(self.name[rows] == NONE, unnamed, NONE))

    def running_count(self, mask: Mask) -> Numbers:
        """Rises by one at each set row. Comparable between rows of one rank."""
        count = np.empty(self.length, np.int32)
        count[self.by_rank] = np.cumsum(mask[self.by_rank], dtype=np.int32)
        return count

    def nearest_launch(self, rows: Numbers, ahead: Mask | bool) -> Numbers:
        """The row of the rank's next launch where `ahead`, and else of its latest, or NONE."""
        launches = np.append(self.by_rank[where(self.launch[self.by_rank])], np.int32(NONE))
        found = launches[self.launches_so_far[rows] - 1 + ahead]
        return np.where(self.rank[found] == self.rank[rows], found, NONE)

    @cached_property
    def process(self) -> Numbers:
        return labels(self.rank)

    @cached_property
    def by_rank(self) -> Numbers:
        return order_by(self.process)

    @cached_property
    def launches_so_far(self) -> Numbers:
        return self.running_count(self.launch)

    def seconds(self, rows: Numbers) -> float | None:
        durations = self.duration[rows]
        return int(durations.sum()) / 1e9 if (durations != NONE).all() else None

    @cached_property
    def duration(self) -> Numbers:
        return self.numbers("duration_ns")


def word(texts: pa.Array, code: int) -> str | None:
    return None if code == NONE else str(texts[int(code)].as_py())


def _joined(parts: list[Numbers]) -> Numbers:
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.zeros(0, bool)])


def _known(array: pa.Array) -> Mask:
    if array.null_count in (0, len(array)):
        return np.full(len(array), not array.null_count)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset :][: len(array)].view(bool)


def _numbers(array: pa.Array) -> Numbers:
    """Unsigned values are read as signed, so that all arithmetic is of one kind."""
    values = np.frombuffer(array.buffers()[1], f"i{array.type.byte_width}")
    values = values[array.offset :][: len(array)]
    return np.where(_known(array), values, NONE) if array.null_count else values
