"""What the tracer's libraries left in a folder, and the text in which that is kept."""

from __future__ import annotations

import json
import struct
import zlib
from dataclasses import dataclass, field
from enum import IntFlag
from pathlib import Path

from offloadlab.node.spellings import read_spellings

FORMAT = "recording"
# How a kept recording begins.
SIGNATURE = '{"offloadlab_recording": '
VERSION = 1
# The layouts of src/tracer/events.c.
HEADER = struct.Struct("=QQIIiiIIQQQQQ48x")
EVENT_BYTES = 64
BLOCK_EVENTS = 2048
BLOCK_BYTES = BLOCK_EVENTS * EVENT_BYTES
RING_BYTES = 16 * BLOCK_BYTES
LAUNCH = 3
# An event's kind and its bytes, and the kinds that are copies or migrations each way.
KIND_AND_BYTES = struct.Struct("=B47xq8x")
WAYS = {"h2d": (0, 7), "d2h": (1, 8)}


class State(IntFlag):
    FINISHED = 1
    WATCHING = 2
    NO_CALLBACKS = 4
    NO_DEVICES = 8
    LIBGOMP = 16
    ASKED_FOR_ADDRESS = 32
    MANDATORY = 64
    UNSAVED_EVENTS = 256


@dataclass(frozen=True)
class Stream:
    """What one recorder saw in one process."""

    recorder: str
    process: str
    rank: int | None
    ranks: int | None
    state: int
    problem: str
    lost: int
    # The tick at which it began, and when that was, from the command's start.
    first_tick: int
    start_ns: int
    tick_ns: float
    names: list[str]
    events: bytes | bytearray
    # The source's own words for some of `names`.
    spellings: dict[str, str] = field(default_factory=dict)

    @property
    def saw_a_launch(self) -> bool:
        return LAUNCH in self.events[::EVENT_BYTES]

    @property
    def copied_bytes(self) -> dict[str, int]:
        events = list(KIND_AND_BYTES.iter_unpack(self.events))
        return {
            way: sum(size for kind, size in events if kind in kinds) for way, kinds in WAYS.items()
        }


@dataclass(frozen=True)
class Recording:
    seconds: float
    streams: list[Stream]
    # The lines of the runtime's own log.
    log: list[str] = field(default_factory=list)
    # Why a recorder could not be tried, by its name.
    unavailable: dict[str, str] = field(default_factory=dict)


def gather_streams(folder: Path, started_ns: int) -> list[Stream]:
    streams = []
    for path in folder.rglob("*-??????"):
        # A process may have been killed as it made the file.
        if path.is_file() and path.stat().st_size >= HEADER.size + RING_BYTES:
            streams.append(_read_stream(path, started_ns))
    return sorted(streams, key=lambda stream: stream.start_ns)


def _read_stream(path: Path, started_ns: int) -> Stream:
    with path.open("rb") as file:
        header, ring = HEADER.unpack(file.read(HEADER.size)), file.read(RING_BYTES)
        count, lost, host, pid, rank, ranks, state, problem = header[:8]
        epoch_ns, first_tick, first_ns, last_tick, last_ns = header[8:]
        saved = min(path.stat().st_size - file.tell(), count * EVENT_BYTES)
        saved -= saved % BLOCK_BYTES
        events = bytearray(saved)
        file.readinto(events)
    events += (2 * ring)[saved % RING_BYTES :][: count * EVENT_BYTES - saved]
    names_file = path.with_suffix(".names")
    names = names_file.read_bytes() if names_file.exists() else b""
    texts = names.decode(errors="replace").split("\0")[:-1]
    return Stream(
        recorder=path.name.partition("-")[0],
        process=f"{host:x}.{pid}",
        rank=rank if rank >= 0 else None,
        ranks=ranks if ranks >= 0 else None,
        state=state,
        problem=texts[problem - 1] if problem else "",
        lost=lost,
        first_tick=first_tick,
        start_ns=epoch_ns - started_ns,
        tick_ns=(last_ns - first_ns) / max(last_tick - first_tick, 1),
        names=texts,
        events=events,
        spellings=read_spellings(texts),
    )


def to_text(recording: Recording) -> str:
    """JSON. Names stay plain and numbers are in hexadecimal, so a search and replace is safe."""
    streams = [{**vars(each), "events": _packed(each.events)} for each in recording.streams]
    content = {"offloadlab_recording": VERSION, **vars(recording), "streams": streams}
    return json.dumps(content, ensure_ascii=False)


def from_text(text: str | bytes) -> Recording:
    """Raises ValueError for anything but a whole recording."""
    try:
        content = json.loads(text)
        if content.pop("offloadlab_recording") != VERSION:
            raise ValueError("a newer offloadlab wrote it")
        streams = [
            Stream(**{**each, "events": _unpacked(each["events"])}) for each in content["streams"]
        ]
        return Recording(**{**content, "streams": streams})
    except (AttributeError, KeyError, TypeError, json.JSONDecodeError, zlib.error) as error:
        raise ValueError("it is damaged or cut short, or is no recording") from error


def _packed(events: bytes | bytearray) -> str:
    """Every event's first byte, then every second byte and so on, since those seldom change."""
    columns = [bytearray() for _ in range(EVENT_BYTES)]
    # A block at a time, which stays in the cache.
    for start in range(0, len(events), BLOCK_BYTES):
        for offset, column in enumerate(columns):
            column += events[start + offset : start + BLOCK_BYTES : EVENT_BYTES]
    return zlib.compress(b"".join(columns), 3).hex()


def _unpacked(text: str) -> bytearray:
    columns = zlib.decompress(bytes.fromhex(text))
    events, count = bytearray(len(columns)), len(columns) // EVENT_BYTES
    for first in range(0, count, BLOCK_EVENTS):
        last = min(first + BLOCK_EVENTS, count)
        for offset in range(EVENT_BYTES):
            own = slice(first * EVENT_BYTES + offset, last * EVENT_BYTES, EVENT_BYTES)
            events[own] = columns[offset * count + first : offset * count + last]
    return events
