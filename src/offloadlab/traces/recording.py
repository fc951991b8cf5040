"""The trace in a recording, which may hold OMPT's, CUPTI's and a log's account of each process."""

import functools
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from offloadlab.errors import InputError
from offloadlab.node.recording import FORMAT, Recording, State, Stream, from_text
from offloadlab.traces.joining import join
from offloadlab.traces.languages import language_of, languages_of_files
from offloadlab.traces.logs import read_text
from offloadlab.traces.model import SCHEMA, TOTALS, Trace, event_table
from offloadlab.traces.recorded_events import OwnTime, read_stream, uses_cpu_device
from offloadlab.traces.recorded_source import Account
from offloadlab.traces.recording_notes import limits, was_stopped, why_empty


@dataclass
class Process:
    rank: int | None
    # The account that knows names comes first, and the one nearest the hardware last.
    accounts: list[Account]
    own_seconds: float = 0.0


def read_file(path: Path) -> Trace:
    return read_stored(path.read_bytes(), str(path))


def read_stored(text: str | bytes, name: str = "the recording") -> Trace:
    try:
        recording = from_text(text)
    except ValueError as error:
        raise InputError(f"{name} cannot be read: {error}") from None
    return read_recording(recording)


def read_recording(recording: Recording) -> Trace:
    streams = [each for each in recording.streams if each.events]
    processes, log = _processes(streams), _needed_log(recording)
    if not (processes or log):
        empty = event_table({"kind": np.zeros(0, np.int8)})
        why = (why_empty(recording),)
        return Trace(
            FORMAT, empty, cut_off=was_stopped(recording), seconds=recording.seconds, notes=why
        )
    notes = limits(recording, has_log=bool(log))
    knows = log.knows if log and not processes else frozenset(TOTALS)
    if log:
        notes += [*log.notes, *_add_log(processes, log.events)]
    own_seconds: dict[int | None, float] = defaultdict(float)
    for process in processes:
        own_seconds[process.rank] += process.own_seconds
    notes += _number(processes)
    accounts = [account for process in processes for account in process.accounts]
    notes += dict.fromkeys(note for account in accounts for note in account.notes)
    is_fortran = any(account.is_fortran for account in accounts)
    events = pa.concat_tables(map(_events, processes)).unify_dictionaries().combine_chunks()
    migrated = "migration" in pc.unique(events["kind"]).to_pylist()
    files = _distinct(events, "file")
    by_ompt = any(each.recorder == "ompt" for each in streams)
    unplaced = pc.any(pc.and_(pc.is_valid(events["region"]), pc.is_null(events["line"]))).as_py()
    if by_ompt and (unplaced or not files):
        notes.append("Compile with -g to see variables and lines.")
    language = language_of(files, _distinct(events, "kernel")) or (log.language if log else None)
    if is_fortran and not languages_of_files(files):
        language = "fortran"
    return Trace(
        FORMAT,
        events,
        # No migration may also mean that this machine can't count it.
        knows=knows | ({"migrated_bytes"} if migrated else set()),
        cut_off=any(each.lost or not each.state & State.FINISHED for each in streams)
        or bool(log and log.cut_off),
        unreadable=log.unreadable if log else 0,
        first_unreadable=log.first_unreadable if log else "",
        interleaved=bool(log and log.interleaved),
        asked_for_address=any(each.state & State.ASKED_FOR_ADDRESS for each in streams),
        cpu_device=any(map(uses_cpu_device, streams)),
        seconds=max(recording.seconds - max(own_seconds.values()), 0.0),
        language=language,
        model=log.model if log else "openmp" if files or is_fortran else None,
        notes=tuple(notes),
    )


def _distinct(events: pa.Table, column: str) -> list[str]:
    return [name for name in pc.unique(events[column]).to_pylist() if name]


def _processes(streams: list[Stream]) -> list[Process]:
    # A process that replaces its program keeps its number.
    seen: Counter[tuple[str, str]] = Counter()
    grouped: dict[tuple[str, int], list[Stream]] = defaultdict(list)
    for stream in streams:
        grouped[stream.process, seen[stream.process, stream.recorder]].append(stream)
        seen[stream.process, stream.recorder] += 1
    processes = []
    for own in grouped.values():
        own.sort(key=lambda stream: stream.recorder == "cupti")
        own_time = OwnTime(own[0])
        accounts = [read_stream(stream, own_time) for stream in own]
        processes.append(Process(own[0].rank, accounts, own_time.seconds))
    return processes


def _needed_log(recording: Recording) -> Trace | None:
    """With the compiler's own names, OMPT knows all that a log does."""
    named = any(each.recorder == "ompt" and each.names for each in recording.streams)
    return None if named or not recording.log else read_text("\n".join([*recording.log, ""]))


def _add_log(processes: list[Process], log: pa.Table) -> list[str]:
    ranks = pc.unique(log["rank"]).to_pylist()
    known = Counter(process.rank for process in processes)
    if len(processes) == 1 == len(ranks):
        processes[0].accounts.insert(0, Account(log))
    elif processes and (None in ranks or None in known or max(known.values()) > 1):
        return ["The runtime's log does not tell the processes apart, so its names are left out."]
    else:
        by_rank = {process.rank: process for process in processes}
        for rank in ranks:
            if rank not in by_rank:
                by_rank[rank] = Process(rank, [])
                processes.append(by_rank[rank])
            rows = pc.is_null(log["rank"]) if rank is None else pc.equal(log["rank"], rank)
            by_rank[rank].accounts.insert(0, Account(log.filter(rows)))
    return []


def _number(processes: list[Process]) -> list[str]:
    """Addresses mean something within a process only, so no two may share a rank."""
    if len(processes) == 1 and not processes[0].rank:
        processes[0].rank = None
        return []
    taken: set[int] = set()
    spare = first_spare = max(-1 if each.rank is None else each.rank for each in processes) + 1
    for process in processes:
        if process.rank is None or process.rank in taken:
            process.rank, spare = spare, spare + 1
        taken.add(process.rank)
    processes.sort(key=lambda process: process.rank or 0)
    if spare == first_spare:
        return []
    return [f"Processes with no rank of their own are numbered from {first_spare}, as they began."]


def _events(process: Process) -> pa.Table:
    events = functools.reduce(join, (account.events for account in process.accounts))
    ranks = pa.repeat(pa.scalar(process.rank, pa.int32()), len(events))
    return events.set_column(SCHEMA.get_field_index("rank"), SCHEMA.field("rank"), ranks)
