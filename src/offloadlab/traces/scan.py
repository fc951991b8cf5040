"""Reading a format that prints an event a line, from rules that say what its lines look like."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from offloadlab.traces.blocks import Block
from offloadlab.traces.model import TOTALS
from offloadlab.traces.rows import NULL, TEXTS, Column, Rows, Vocabulary, joined, listed, nulls

HEXADECIMAL = ("host_address", "device_address", "base", "map_type")
# The labels of `srun -l`, `mpirun --tag-output`, and MPICH's and Cray's `mpiexec -l`.
RANK = r"^\W*?(?:\[\d+,|\[|(?:x|nid)\d{4}\S* )?(?P<rank>\d+)(?:: |\] |\]<std(?:out|err)>:)"


def pattern(text: str) -> re.Pattern[bytes]:
    r"""`\d` takes any digit of a shape, so that a pattern treats all lines of one shape alike."""
    return re.compile(text.replace(r"\d", "[0-9a-f]").encode())


class Rule:
    """A line with `cue` in it is an event, which is unreadable unless `rest` follows.

    Named groups fill the columns of those names, and `constants` fill others. A row with no kind
    is for its reader alone. With `needed` false, a line without `rest` is no event.
    """

    def __init__(self, cue: str, rest: str = "", needed: bool = True, **constants: str | int):
        self.text, self.needed, self.constants = f"(?:{cue})(?P<read>{rest})?", needed, constants

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        return pattern(self.text)


@dataclass
class Facts:
    """What a reader learns beside the events. See `Trace`."""

    knows: frozenset[str] = frozenset(TOTALS)
    cut_off: bool = False
    unreadable: int = 0
    first_unreadable: str = ""
    summary: bool = False
    interleaved: bool = False
    language: str | None = None  # where more than files and kernels shows it
    model: str | None = None
    notes: list[str] = field(default_factory=list)

    def cannot_read(self, line: str, count: int = 1) -> None:
        self.unreadable += count
        self.first_unreadable = self.first_unreadable or line.strip()[:200]


@dataclass(frozen=True)
class LineFormat:
    marks: tuple[bytes, ...]  # a block with none of these has none of its events
    rules: Sequence[Rule]
    finish: Callable[[Rows, Facts], Rows]  # from one rank's lines to its events
    prefix: str = ""  # fields that stand before a cue
    partial: str = "(?!)"  # found only in a line that was cut short

    @cached_property
    def prefixes(self) -> list[re.Pattern[bytes]]:
        return [pattern(text) for text in (RANK, self.prefix) if text]

    @cached_property
    def constants(self) -> dict[str, Column]:
        """For each column, what each rule puts in it, and last the null of an unreadable line."""
        return listed([*(rule.constants for rule in self.rules), {}], Vocabulary()).columns

    @cached_property
    def fields(self) -> list[str]:
        patterns = [*self.prefixes, *(rule.pattern for rule in self.rules)]
        return sorted({name for each in patterns for name in each.groupindex} - {"read"})


UNREADABLE = -1


class Scanner:
    def __init__(self, format: LineFormat, vocabulary: Vocabulary) -> None:
        self.format, self.vocabulary = format, vocabulary
        self.facts = Facts()
        self._parts: list[Rows] = []
        self._layouts: dict[bytes, list[list[int]]] = {}
        self._open_field = ""

    def feed(self, block: Block) -> None:
        if not (self._layouts or block.mentions(self.format.marks)):
            return
        layouts = [self._layout(*each) for each in zip(block.shapes, block.examples, strict=True)]
        if block.unterminated:
            self._look_at_end(block, layouts[block.shape_of_line[-1]])
        if not any(layouts):
            return
        table = np.array([event for layout in layouts for event in layout], np.int32)
        counts = np.array([len(layout) for layout in layouts])
        per_line = counts[block.shape_of_line]
        lines = np.repeat(np.arange(len(per_line)), per_line)
        # Each row's place in `table`: where its shape's events start, and which of them it is.
        shift = (np.cumsum(counts) - counts)[block.shape_of_line] - (np.cumsum(per_line) - per_line)
        if self._parts:
            self._parts[-1].narrow()
        self._parts.append(self._cut(block, lines, table.T, shift[lines] + np.arange(len(lines))))

    def finish(self) -> Rows | None:
        if not self._parts:
            return None
        rows = joined(self._parts)
        if self._open_field and len(rows):
            # With no line end after it, a value is whole only if it has been seen before.
            values = rows[self._open_field]
            self.facts.cut_off |= values[-1] not in values[:-1]
        ranks = [self.format.finish(each, self.facts) for each in _by_rank(rows)]
        rows = joined([each.tidied() for each in ranks])
        if not (events := rows.has("kind")).all():
            rows.keep(events)
        return rows

    def _layout(self, shape: bytes, line: bytes) -> list[list[int]]:
        """For each event on the line: its rule, then where each field starts and ends."""
        if shape in self._layouts:
            return self._layouts[shape]
        if not any(mark in line for mark in self.format.marks):
            return []
        found = [
            (match.start(), index if match["read"] is not None else UNREADABLE, match)
            for index, rule in enumerate(self.format.rules)
            for match in rule.pattern.finditer(line)
            if rule.needed or match["read"] is not None
        ]
        layout = []
        for start, index, match in sorted(found, key=lambda each: each[0]):
            prefixes = [prefix.search(line, 0, start + 1) for prefix in self.format.prefixes]
            spans = {
                name: each.span(name)
                for each in filter(None, [*prefixes, match])
                for name in each.re.groupindex
            }
            places = [at for name in self.format.fields for at in spans.get(name, (NULL, NULL))]
            layout.append([index, *places])
        self._layouts[shape] = layout
        return layout

    def _cut(self, block: Block, lines: Column, table: Column, events: Column) -> Rows:
        rules, line_starts = table[0][events], block.starts[lines]
        readable = rules != UNREADABLE
        rows = Rows({"kind": nulls("kind", len(lines))}, self.vocabulary)
        for name, values in self.format.constants.items():
            if values[table[0]].max() != NULL:
                rows.columns[name] = values.take(rules)
        for name, starts, ends in zip(self.format.fields, table[1::2], table[2::2], strict=True):
            if starts.max() == NULL:
                continue
            own = np.flatnonzero((starts != NULL).take(events)) if NULL in starts else slice(None)
            origins, kinds = line_starts[own], events[own]
            span = origins + starts.take(kinds), origins + ends.take(kinds)
            if name in TEXTS:
                rows[name][own] = block.texts(*span, self.vocabulary)
                continue
            values, sound = block.numbers(*span, 16 if name in HEXADECIMAL else 10)
            sound &= values <= np.iinfo(rows[name].dtype).max
            if not sound.all():
                values[~sound] = NULL
                readable[own] &= sound | (name == "rank")
            rows[name][own] = values
        if not readable.all():
            bad = np.unique(lines[~readable])
            self.facts.cannot_read(block.line(bad[0]).decode(errors="replace"), len(bad))
            rows.keep(readable)
        return rows

    def _look_at_end(self, block: Block, layout: list[list[int]]) -> None:
        """A last line with no line end may be whole, as when a log is pasted."""
        shape = block.shapes[block.shape_of_line[-1]]
        line = block.examples[block.shape_of_line[-1]]
        if layout and len(shape) in (ends := layout[-1][2::2]):
            self._open_field = self.format.fields[ends.index(len(shape))]
        begins_an_event = any(
            events and len(known.rstrip()) > len(shape) and known.startswith(shape)
            for known, events in self._layouts.items()
        )
        is_new = bool(shape.strip(b" \0:")) and shape + b"\n" not in self._layouts
        self.facts.cut_off |= (
            any(event[0] == UNREADABLE for event in layout)
            or bool(pattern(self.format.partial).search(line))
            or (is_new and begins_an_event)
        )


def _by_rank(rows: Rows) -> list[Rows]:
    if not rows.has("rank").any():
        return [rows]
    rows.keep(np.argsort(rows["rank"], kind="stable"))
    edges = [0, *(np.flatnonzero(np.diff(rows["rank"])) + 1).tolist(), len(rows)]
    columns, rows.columns = rows.columns, {}
    return [
        Rows({name: column[start:end] for name, column in columns.items()}, rows.vocabulary)
        for start, end in pairwise(edges)
    ]
