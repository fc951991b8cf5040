"""From the text of a log to its trace. Every format is tried in one pass."""

import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from io import BufferedIOBase, BytesIO
from typing import Protocol

from offloadlab.traces import (
    amd_kernel_trace,
    cray_acc_debug,
    gomp_debug,
    intel_debug,
    llvm_info,
    nsys,
    nvhpc_minfo,
    nvhpc_notify,
    nvhpc_time,
)
from offloadlab.traces.blocks import Block, blocks
from offloadlab.traces.languages import has_c, language_of
from offloadlab.traces.model import Remark, Trace, event_table
from offloadlab.traces.rows import Rows, Vocabulary
from offloadlab.traces.scan import Facts, Scanner


class Reader(Protocol):
    facts: Facts

    def feed(self, block: Block) -> None: ...

    def finish(self) -> Rows | None: ...


# Where a log holds several formats, they show the same events. The earlier says more of them.
READERS: dict[str, Callable[[Vocabulary], Reader]] = {
    "nvhpc-notify": partial(Scanner, nvhpc_notify.FORMAT),
    "cray-acc-debug": partial(Scanner, cray_acc_debug.FORMAT),
    "llvm-info": partial(Scanner, llvm_info.FORMAT),
    "intel-debug": partial(Scanner, intel_debug.FORMAT),
    "amd-kernel-trace": partial(Scanner, amd_kernel_trace.FORMAT),
    "nsys": nsys.Reader,
    "nvhpc-time": nvhpc_time.Reader,
    "gomp-debug": partial(Scanner, gomp_debug.FORMAT),
}
REMARKS = "nvhpc-minfo"
# GNU time, plain and verbose, and the shell's.
_ELAPSED = re.compile(
    rb"system ([\d:.]{1,20})elapsed|Elapsed \(wall clock\).*: ([\d:.]{1,20})"
    rb"|^\s*real\s+(\d{1,9}m[\d.,]{1,9})s\s*$"
)


def read_text(log: str, formats: Iterable[str] = READERS) -> Trace | None:
    return read_log(BytesIO(log.encode(errors="replace")), formats)


def read_log(stream: BufferedIOBase, formats: Iterable[str] = READERS) -> Trace | None:
    """None if it has no trace in it."""
    vocabulary = Vocabulary()
    readers = {name: READERS[name](vocabulary) for name in formats}
    remarks: list[Remark] = []
    elapsed: list[float] = []
    is_listing = broke_off = False
    try:
        for block in blocks(stream):
            for reader in readers.values():
                reader.feed(block)
            remarks += nvhpc_minfo.remarks(block)
            is_listing |= nvhpc_minfo.is_listing(block)
            elapsed += _elapsed(block)
    except EOFError:
        broke_off = True
    trace = _best_trace(readers)
    if trace is None and (remarks or is_listing):
        trace = Trace(REMARKS, event_table({"kind": []}), knows=frozenset())
    if trace is None:
        return None
    # Several times are several runs.
    seconds = elapsed[0] if len(elapsed) == 1 else None
    cut_off = trace.cut_off or broke_off
    return replace(trace, remarks=tuple(remarks), seconds=seconds, cut_off=cut_off)


def _best_trace(readers: dict[str, Reader]) -> Trace | None:
    found = {name: rows for name, each in readers.items() if (rows := each.finish()) is not None}

    def worth(name: str) -> tuple[bool, ...]:
        rows, facts = found[name], readers[name].facts
        moves = rows.has("direction").any()
        # Cray has no level that shows regions and hides copies, so its zeros are real.
        shown = rows.are("launch").any() or (name == "cray-acc-debug" and len(rows) > 0)
        return bool(moves), bool(shown), facts.unreadable > 0

    shown = [name for name in found if any(worth(name))]
    if not shown:
        return None
    best = max(shown, key=lambda name: worth(name)[:2])
    rows, facts = found[best], readers[best].facts
    if not any(worth(best)[:2]):
        facts.knows = frozenset()
    facts.notes += [
        f"Its {name} lines were passed over, so that no event counts twice."
        for name in shown
        if name != best and any(worth(name)[:2])
    ]
    files, kernels = (rows.words_of(name).values() for name in ("file", "kernel"))
    facts.language = facts.language or language_of(files, kernels)
    if facts.language == "fortran" and has_c(files, kernels, rows.words_of("variable").values()):
        facts.language = None
    known = asdict(facts)
    known["notes"] = tuple(dict.fromkeys(facts.notes))
    return Trace(best, events=rows.table(), **known)


def _elapsed(block: Block) -> list[float]:
    if not block.mentions((b"elapsed ", b"Elapsed (wall", b"real")):
        return []
    times = []
    for shape, example in enumerate(block.examples):
        if found := _ELAPSED.search(example):
            text = found[found.lastindex or 0].replace(b",", b".")
            parts = re.findall(rb"\d+(?:\.\d+)?", text)
            seconds = sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
            times += [seconds] * int((block.shape_of_line == shape).sum())
    return times
