"""The trace in the files that a user names: logs, gzipped or not, or a recording."""

import gzip
import sys
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import cast

import numpy as np
import pyarrow as pa

from offloadlab.errors import InputError
from offloadlab.traces.logs import REMARKS, read_log
from offloadlab.traces.model import SCHEMA, Trace
from offloadlab.traces.totals import numbers

HOW_TO_TRACE = """\
Run the program with one of these set, and keep its standard error (2> trace.log):
  NVHPC              NVCOMPILER_ACC_NOTIFY=3
  Cray               CRAY_ACC_DEBUG=2
  Clang, Flang, AMD  LIBOMPTARGET_INFO=59, compiled with -g
  Intel              LIBOMPTARGET_INFO=59 or, in older releases, LIBOMPTARGET_DEBUG=1; with -g
  GCC                GOMP_DEBUG=1, which shows launches only
Or let `offloadlab profile -- COMMAND` record it."""


def read_files(paths: Sequence[Path]) -> Trace:
    """Several logs are the ranks of one run, and -Minfo's remarks may be among them."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a log is named twice, and its copies would count twice")
    traces = [_read_file(path) for path in paths]
    runs = [trace for trace in traces if trace.format != REMARKS] or traces[:1]
    if len(formats := sorted({run.format for run in runs})) > 1:
        raise InputError(f"these logs are of different formats ({', '.join(formats)}): give one")
    remarks = tuple(remark for trace in traces for remark in trace.remarks)
    return replace(runs[0] if len(runs) == 1 else _as_ranks(runs), remarks=remarks)


def _read_file(path: Path) -> Trace:
    name = "standard input" if str(path) == "-" else str(path)
    with ExitStack() as opened:
        raw = sys.stdin.buffer if str(path) == "-" else opened.enter_context(path.open("rb"))
        stream = cast("BufferedReader", raw)
        try:
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = cast("BufferedReader", gzip.GzipFile(fileobj=stream))
            if b'"offloadlab_recording"' in stream.peek(64)[:64]:
                from offloadlab.traces.recording import read_stored

                return read_stored(stream.read(), name)
            trace = read_log(stream)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file: {error}") from None
    if trace is None:
        raise InputError(f"{name} shows no copy and no launch. {HOW_TO_TRACE}")
    if not trace.knows and trace.unreadable:
        raise InputError(f"no event of {name} can be read, such as: {trace.first_unreadable!r}")
    return trace


def _as_ranks(runs: list[Trace]) -> Trace:
    labels = [np.unique(numbers(run.events, "rank")).tolist() for run in runs]
    flat = [rank for own in labels for rank in own]
    tables, notes = [run.events for run in runs], [note for run in runs for note in run.notes]
    if min(flat, default=0) < 0 or len(set(flat)) < len(flat):
        notes.append("Ranks are numbered in the order of the logs.")
        column, first = SCHEMA.get_field_index("rank"), 0
        for index, own in enumerate(labels):
            ranks = first + np.searchsorted(own, numbers(tables[index], "rank"))
            tables[index] = tables[index].set_column(column, "rank", pa.array(ranks, pa.int32()))
            first += len(own)
    seconds = [run.seconds for run in runs if run.seconds is not None]
    languages = {run.language for run in runs} - {None}
    return replace(
        runs[0],
        events=pa.concat_tables(tables).unify_dictionaries().combine_chunks(),
        knows=frozenset.intersection(*(run.knows for run in runs)),
        cut_off=any(run.cut_off for run in runs),
        unreadable=sum(run.unreadable for run in runs),
        first_unreadable=next((run.first_unreadable for run in runs if run.unreadable), ""),
        summary=any(run.summary for run in runs),
        interleaved=any(run.interleaved for run in runs),
        seconds=max(seconds) if len(seconds) == len(runs) else None,
        language=languages.pop() if len(languages) == 1 else None,
        notes=tuple(dict.fromkeys(notes)),
    )
