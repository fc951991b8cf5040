"""Events while a reader works on them: columns of whole numbers, with text as codes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from offloadlab.traces.model import SCHEMA, WORDS, event_table

Column = NDArray[Any]
NULL = -1
TEXTS = ("variable", "file", "function", "kernel", "text")
# `base`, `up` and `down` are readers' own.
WIDE = {"base", "up", "down", *(f.name for f in SCHEMA if f.type in (pa.int64(), pa.uint64()))}


class Vocabulary(dict[str, int]):
    """Gives each text a code."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def nulls(name: str, length: int) -> Column:
    dtype = np.int8 if name in WORDS else np.int64 if name in WIDE else np.int32
    return np.full(length, NULL, dtype)


class Rows:
    """A column that nobody has filled is null. Readers may add columns of their own."""

    def __init__(self, columns: dict[str, Column], vocabulary: Vocabulary) -> None:
        self.columns, self.vocabulary = columns, vocabulary

    def __len__(self) -> int:
        return len(self.columns["kind"])

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            self.columns[name] = nulls(name, len(self))
        return self.columns[name]

    def has(self, name: str) -> Column:
        return self.columns[name] != NULL if name in self.columns else np.zeros(len(self), bool)

    def are(self, word: str, name: str = "kind") -> Column:
        return np.equal(self[name], WORDS[name].index(word))

    def mark(self, where: Column, **words: str) -> None:
        for name, word in words.items():
            self[name][where] = WORDS[name].index(word)

    def keep(self, which: Column) -> None:
        positions = np.flatnonzero(which) if which.dtype == bool else which
        for name, column in self.columns.items():
            self.columns[name] = column.take(positions)

    def inherit(self, names: str, where: Column, sources: Column) -> None:
        """Fill the nulls of rows `where` from rows `sources`, which has a position for each row."""
        where, positions = where & (sources != NULL), sources.astype(np.intp)
        for name in names.split():
            if name in self.columns:
                column = self.columns[name]
                np.copyto(column, column.take(positions), where=where & (column == NULL))

    def words_of(self, name: str) -> dict[int, str]:
        """The texts that a column holds, by code."""
        if name not in self.columns:
            return {}
        texts = list(self.vocabulary)
        used = np.zeros(len(texts) + 1, bool)
        used[self[name]] = True
        return {code: texts[code] for code in np.flatnonzero(used[:-1]).tolist()}

    def translate(self, name: str, meaning: Callable[[str], int]) -> Column:
        """A number for each row's text, worked out once for each different text."""
        numbers = np.full(len(self.vocabulary) + 1, NULL, np.int32)
        for code, text in self.words_of(name).items():
            numbers[code] = meaning(text)
        return numbers[self[name]]

    def narrow(self) -> None:
        """Take less memory while waiting to be `joined`."""
        for name, column in self.columns.items():
            largest = max(int(column.max(initial=0)), -int(column.min(initial=0)))
            self.columns[name] = column.astype(np.min_scalar_type(max(-largest - 1, -(2**63))))

    def tidied(self) -> "Rows":
        """Without a reader's own columns, and those that stayed null."""
        names = [name for name in SCHEMA.names if name in self.columns]
        names = [name for name in names if name == "kind" or self.has(name).any()]
        self.columns = {name: self[name] for name in names}
        return self

    def table(self) -> pa.Table:
        """Gives up its columns."""
        arrays = {name: self._array(SCHEMA.field(name)) for name in self.tidied().columns}
        self.columns = {}
        return event_table(arrays)

    def _array(self, field: pa.Field) -> pa.Array:
        values = self[field.name]
        valid = pa.py_buffer(np.packbits(values != NULL, bitorder="little"))
        if field.name in TEXTS:
            words = self.words_of(field.name)
            codes = np.zeros(len(self.vocabulary) + 1, np.int32)
            codes[list(words)] = np.arange(len(words))
            buffers = [valid, pa.py_buffer(codes[values])]
            dictionary = pa.array(list(words.values()), pa.string())
            return pa.DictionaryArray.from_buffers(field.type, len(values), buffers, dictionary)
        plain = pa.int8() if field.name in WORDS else field.type
        return pa.Array.from_buffers(plain, len(values), [valid, pa.py_buffer(values)])


def joined(parts: Sequence[Rows]) -> Rows:
    """One after another. The parts give up their columns, so that none is held twice."""
    if len(parts) == 1:
        return parts[0]
    names = dict.fromkeys(name for part in parts for name in part.columns)
    lengths = [len(part) for part in parts]
    columns = {
        name: np.concatenate(
            [
                part.columns.pop(name) if name in part.columns else nulls(name, length)
                for part, length in zip(parts, lengths, strict=True)
            ],
            dtype=nulls(name, 0).dtype,
        )
        for name in names
    }
    return Rows(columns, parts[0].vocabulary)


def listed(events: Sequence[dict[str, Any]], vocabulary: Vocabulary) -> Rows:
    """For the few rows of a summary."""
    columns = {"kind": nulls("kind", len(events))}
    rows = Rows(columns, vocabulary)
    for index, event in enumerate(events):
        for name, value in event.items():
            if isinstance(value, str):
                value = WORDS[name].index(value) if name in WORDS else vocabulary[value]
            if value is not None:
                rows[name][index] = value
    return rows


def rows_of(events: pa.Table, **own: pa.Array) -> Rows:
    """The reverse of `Rows.table`, with further columns of text."""
    rows = Rows({}, Vocabulary())
    columns = {name: events[name].combine_chunks() for name in SCHEMA.names} | own
    for name, column in columns.items():
        if name != "kind" and column.null_count == len(column):
            continue
        values = column.indices if pa.types.is_dictionary(column.type) else column
        numbers = np.asarray(values.fill_null(0)).astype(nulls(name, 0).dtype)
        if name in TEXTS:
            codes = [rows.vocabulary[text] for text in column.dictionary.to_pylist()]
            numbers = np.array(codes, np.int32)[numbers]
        numbers[np.asarray(column.is_null())] = NULL
        rows.columns[name] = numbers
    return rows


def latest(among: Column, *keys: Column) -> Column:
    """For each row, the position of the last of `among` up to it, with the same keys, or NULL."""
    if not keys or not among.any():
        positions = np.arange(len(among), dtype=np.int32)
        return np.maximum.accumulate(np.where(among, positions, NULL))
    order = np.lexsort(keys).astype(np.int32)
    found = np.empty_like(order)
    sorted_sources = latest(among[order])
    found[order] = np.where(sorted_sources == NULL, NULL, order[sorted_sources])
    for key in keys:
        found[key[found] != key] = NULL
    return found


def following(among: Column, *keys: Column) -> Column:
    """As `latest`, looking forward."""
    found = latest(among[::-1], *(key[::-1] for key in keys))[::-1]
    return np.where(found == NULL, NULL, len(among) - 1 - found)
