"""What moved, by role, by variable, and by the implicit map behind it."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from offloadlab.advice.columns import SECTION
from offloadlab.traces.model import WORDS, Remark, Trace
from offloadlab.traces.rows import NULL, Column
from offloadlab.traces.totals import numbers

ROLES = (*WORDS["role"], "migration", "unknown")
UNNAMED = "unnamed"


@dataclass(frozen=True)
class Moved:
    """None where the trace can't show it."""

    h2d_count: int | None
    h2d_bytes: int | None
    d2h_count: int | None
    d2h_bytes: int | None

    @property
    def bytes(self) -> int:
        return (self.h2d_bytes or 0) + (self.d2h_bytes or 0)


class Copies:
    """The copies and migrations between host and device. `rows` are their places in the trace."""

    def __init__(self, trace: Trace) -> None:
        self.trace, events = trace, trace.events
        direction = numbers(events, "direction")
        ways = [WORDS["direction"].index(way) for way in ("h2d", "d2h")]
        self.rows = np.flatnonzero((direction == ways[0]) | (direction == ways[1]))
        self.down = direction[self.rows] == ways[1]
        self.counts, self.sizes = self.numbers("count", 1), self.numbers("bytes", 0)
        self.role = self.numbers("role", ROLES.index("unknown"))
        self.role[self.numbers("kind") == WORDS["kind"].index("migration")] = ROLES.index(
            "migration"
        )
        bookkeeping = [ROLES.index(role) for role in ("descriptor", "attachment", "runtime")]
        self.own_data = ~np.isin(self.role, bookkeeping)
        self.variable, self.variables = self.texts("variable", without=SECTION)

    def numbers(self, name: str, null: int = NULL) -> Column:
        return numbers(self.trace.events, name, null)[self.rows]

    def texts(self, name: str, without: str = "") -> tuple[Column, list[str]]:
        array = self.trace.events[name].combine_chunks()
        words = array.dictionary
        words = pc.replace_substring_regex(words, without, "") if without else words
        distinct = words.dictionary_encode()
        codes = np.append(np.asarray(distinct.indices), np.int32(NULL))
        own = np.asarray(array.indices.fill_null(pa.scalar(NULL, pa.int32())))[self.rows]
        return codes[own], distinct.dictionary.to_pylist()

    def moved(self, which: Column | slice) -> Moved:
        down, sums = self.down[which], {}
        for way, own in (("h2d", ~down), ("d2h", down)):
            for name, values in ((f"{way}_count", self.counts), (f"{way}_bytes", self.sizes)):
                sums[name] = int(values[which][own].sum()) if name in self.trace.knows else None
        return Moved(**sums)

    def are(self, role: str) -> Column:
        return np.equal(self.role, ROLES.index(role))

    def by_role(self) -> dict[str, Moved]:
        own = {role: self.are(role) for role in ROLES}
        return {role: self.moved(which) for role, which in own.items() if which.any()}

    def largest_arrays(self, most: int) -> tuple[list[str], Column]:
        """Their names, the last for all others, and each copy's place among them.

        An array with no name goes by its address, and bookkeeping has no place.
        """
        keys = self.variable.astype(np.int64)
        unnamed = self.own_data & (keys == NULL)
        addresses = np.zeros(0, np.uint64)
        if unnamed.any():
            addresses, places = np.unique(self.numbers("host_address", 0)[unnamed], False, True)
            keys[unnamed] = len(self.variables) + places
        keys = np.where(self.own_data, keys + 1, 0)
        sizes = np.bincount(keys, self.sizes)
        present = np.flatnonzero(np.bincount(keys)[1:]) + 1
        ranked = present[np.argsort(-sizes[present], kind="stable")]
        shown = ranked[: most if len(ranked) <= most else most - 1]
        names = [
            self.variables[key - 1]
            if key <= len(self.variables)
            else _unnamed(int(addresses[key - 1 - len(self.variables)]))
            for key in shown.tolist()
        ]
        names += [f"{len(ranked) - len(shown):,} others"] * (len(shown) < len(ranked))
        places = np.full(len(sizes) + 1, len(shown), np.int16)
        places[0], places[shown] = NULL, np.arange(len(shown))
        return names, places[keys]

    def by_variable(self, most: int) -> dict[str, Moved]:
        if "h2d_bytes" not in self.trace.knows:
            return {}
        names, places = self.largest_arrays(most)
        order = np.argsort(places, kind="stable")
        groups = np.split(order, np.searchsorted(places[order], np.arange(len(names))))[1:]
        return {name: self.moved(rows) for name, rows in zip(names, groups, strict=True)}

    def by_implicit_map(self) -> list[tuple[Remark, Moved | None]]:
        """With None where no run shows the variables' names."""
        remarks = list(dict.fromkeys(self.trace.remarks))
        if not remarks or self.trace.format not in ("nvhpc-notify", "recording"):
            return [(remark, None) for remark in remarks if remark.implicit]
        spellings = pa.array([remark.variable for remark in remarks])
        names = pc.replace_substring_regex(spellings, SECTION, "").to_pylist()
        alike: dict[tuple[str | None, str | None, str], list[Remark]] = {}
        for remark, name in zip(remarks, names, strict=True):
            alike.setdefault((remark.file, remark.function, name), []).append(remark)
        (file, files), (function, functions) = self.texts("file"), self.texts("function")
        files = [PurePath(each).name for each in files]
        line = self.numbers("line")
        found: dict[Remark, Moved] = {}
        for (own_file, own_function, name), own in alike.items():
            rows = np.flatnonzero(_is(self.variable, self.variables, name))
            # C++ functions are mangled in one place and not in the other.
            if own_function in functions:
                rows = rows[_is(function[rows], functions, own_function)]
            elif own_function and "(" not in own_function:
                rows = rows[:0]
            if own_file and PurePath(own_file).name in files:
                rows = rows[_is(file[rows], files, PurePath(own_file).name)]
            found |= {each: self._caused(each, own, rows, line[rows]) for each in own}
        return [(remark, found[remark]) for remark in remarks if remark.implicit]

    def _caused(self, remark: Remark, alike: list[Remark], rows: Column, lines: Column) -> Moved:
        """An upload has its directive's line, and a download the region's last."""
        uploads = ~self.down[rows] & (lines == remark.line)
        later = min((each.line for each in alike if each.line > remark.line), default=np.inf)
        downloads = self.down[rows] & (lines >= remark.line) & (lines < later)
        # A map that found its variable present copies nothing back.
        returns = remark.clause in ("copyout", "map(from)") or (
            uploads.any() and remark.clause in ("copy", "map(tofrom)")
        )
        return self.moved(rows[uploads | (downloads & returns)])


def _unnamed(address: int) -> str:
    return f"{UNNAMED} at {address:#x}" if address else UNNAMED


def _is(codes: Column, texts: list[str], wanted: str | None) -> Column:
    return np.array([*(text == wanted for text in texts), False])[codes]
