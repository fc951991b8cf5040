"""Names, places and directives, as the program's author would write them."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from offloadlab.advice.columns import Columns, word
from offloadlab.advice.grouping import NONE
from offloadlab.traces.languages import has_fortran

# What to do, in OpenMP and in OpenACC.
DIRECTIVES = {
    "enter with contents": ("target enter data map(to: {})", "enter data copyin({})"),
    "enter": ("target enter data map(alloc: {})", "enter data create({})"),
    "exit with contents": ("target exit data map(from: {})", "exit data copyout({})"),
    "exit": ("target exit data map(release: {})", "exit data delete({})"),
    "upload": ("target update to({})", "update device({})"),
    "download": ("target update from({})", "update self({})"),
}
CLAUSES = {
    "to": ("map(to: {})", "copyin({})"),
    "from": ("map(from: {})", "copyout({})"),
    "alloc": ("map(alloc: {})", "create({})"),
}


@dataclass(frozen=True)
class Source:
    """Seen from one finding's file, and the first of its events."""

    events: Columns
    file: int
    row: int

    @property
    def path(self) -> str | None:
        return word(self.events.files, self.file)

    def name(self, row: int) -> str:
        if name := word(self.events.names, self.events.name[row]):
            return name
        address = self.events.trace.events["host_address"][int(row)].as_py()
        return f"the {self.events.bytes[row]:,}-byte array" + (
            f" at {address:#x}" if address else ""
        )

    def directive(self, action: str, row: int) -> str:
        return self.directive_for(action, self._item(row))

    def directive_for(self, action: str, item: str) -> str:
        return f"`{self._sentinel} {DIRECTIVES[action][self._openacc].format(item)}`"

    def clause(self, direction: str, row: int) -> str:
        return f"`{CLAUSES[direction][self._openacc].format(self._item(row))}`"

    def parallel_loop(self) -> str:
        loop = "do" if self._fortran else "for"
        combined = f"target teams distribute parallel {loop} simd"
        return f"`{self._sentinel} {'parallel loop gang vector' if self._openacc else combined}`"

    def place(self, file: int, line: int) -> str | None:
        if line == NONE:
            return None
        elsewhere = word(self.events.files, file) if file != self.file else None
        return f"line {line} of {PurePath(elsewhere).name}" if elsewhere else f"line {line}"

    def _item(self, row: int) -> str:
        return word(self.events.spellings, self.events.spelling[row]) or "ARRAY"

    @property
    def _openacc(self) -> bool:
        return self.events.trace.model == "openacc"

    @property
    def _fortran(self) -> bool:
        if suffix := PurePath(self.path or "").suffix.lower():
            return suffix.startswith(".f") or suffix == ".cuf"
        if self.events.trace.language:
            return self.events.trace.language == "fortran"
        # The program may be in two languages, so go by the kernel that the event is for.
        row = np.array([self.row])
        [launch] = self.events.nearest_launch(row, ahead=self.events.upload[row]).tolist()
        kernel = self.events.trace.events["kernel"][launch].as_py() if launch != NONE else None
        return has_fortran((), [kernel or ""])

    @property
    def _sentinel(self) -> str:
        return ("!$" if self._fortran else "#pragma ") + ("acc" if self._openacc else "omp")


def listed(items: list[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
