"""Running one command, with limits on its time and its output."""

from __future__ import annotations

import contextlib
import os
import resource
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from offloadlab.node import watchdog
from offloadlab.node.privacy import redact

OUTPUT_CAP = 16 * 2**20
LOG_CAP = 32 * 2**10
OUTSIDE_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)


@dataclass(frozen=True)
class Finished:
    # Negative for a signal.
    exit_code: int
    output: str
    seconds: float
    usage: resource.struct_rusage | None = None
    timed_out: bool = False
    overflowed: bool = False

    @property
    def interrupted(self) -> bool:
        """Ended by someone else: a scheduler, a user, or the kernel when memory ran out."""
        number = -self.exit_code if self.exit_code < 0 else self.exit_code - 128
        return number in OUTSIDE_SIGNALS and not (self.timed_out or self.overflowed)

    @property
    def ending(self) -> str:
        if self.exit_code >= 0:
            return f"exit code {self.exit_code}"
        return f"signal {-self.exit_code} ({signal.strsignal(-self.exit_code)})"


def run(
    command: Sequence[str],
    environment: Mapping[str, str],
    timeout: float,
    folder: Path | None = None,
    prepare: Callable[[], None] | None = None,
    stdin: IO[bytes] | None = None,
    errors_last: bool = False,
) -> Finished:
    """Run a command in a process group of its own, of which nothing is left afterwards.

    `prepare` marks a measured launch. It runs in a new thread, whose settings the command inherits:
    running it in the child would take a full fork, and add milliseconds to the time.
    `errors_last` reads the two streams apart, so that neither can cut a line of the other.
    """

    def start() -> tuple[float, subprocess.Popen[bytes]]:
        if prepare:
            # Started before the clock is, and before this thread is bound.
            watchdog.watch(None)
            prepare()
        now = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=stdin or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if errors_last else subprocess.STDOUT,
            start_new_session=True,
            bufsize=0,
        )
        if prepare:
            watchdog.watch(child.pid)
        return now, child

    try:
        with ThreadPoolExecutor(1) as own_thread:
            started, process = own_thread.submit(start).result()
    except OSError as error:
        return Finished(127, f"error: could not start {command[0]}: {error.strerror}", 0.0)
    streams = {pipe: bytearray() for pipe in (process.stdout, process.stderr) if pipe}
    must_end, exited, expired = threading.Event(), threading.Event(), threading.Event()
    readers = [
        threading.Thread(target=_read, args=(*stream, must_end.set), daemon=True)
        for stream in streams.items()
    ]

    def end_group() -> None:
        if not must_end.wait(timeout):
            expired.set()
        if not exited.is_set():
            _ask_to_end(process.pid, readers)
        _signal_group(process.pid, signal.SIGKILL)

    ender = threading.Thread(target=end_group, daemon=True)
    try:
        for thread in (ender, *readers):
            thread.start()
        # Not reaped yet, so that the group's number can't pass to another process.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - started
        exited.set()
    finally:
        must_end.set()
        if ender.is_alive():
            ender.join()
        # Again, in case a signal came before that thread had started.
        _signal_group(process.pid, signal.SIGKILL)
        if prepare:
            watchdog.watch(None)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    # A child that left the group may hold the pipe open for ever.
    for reader in readers:
        reader.join(timeout=2)
    output = b"\n".join(filter(None, streams.values()))
    text = redact(output.decode(errors="replace"), environment)
    overflowed = any(len(each) > OUTPUT_CAP for each in streams.values())
    return Finished(process.returncode, text, seconds, usage, expired.is_set(), overflowed)


def _ask_to_end(group: int, readers: Sequence[threading.Thread]) -> None:
    """A launcher such as srun must live to end the program, which is outside our group.

    The output closes when the launcher has gone, even if a script that started it went first.
    """
    _signal_group(group, signal.SIGTERM)
    deadline = time.monotonic() + watchdog.GRACE_SECONDS
    for reader in filter(threading.Thread.is_alive, readers):
        reader.join(timeout=deadline - time.monotonic())


def _signal_group(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, number)


def _read(pipe: IO[bytes], output: bytearray, on_overflow: Callable[[], None]) -> None:
    with pipe:
        while chunk := pipe.read(2**16):
            if len(output) <= OUTPUT_CAP:
                output += chunk
            if len(output) > OUTPUT_CAP:
                on_overflow()


def shorten(log: str) -> str:
    """A log's beginning and end."""
    if len(log) <= LOG_CAP:
        return log
    half = LOG_CAP // 2
    return f"{log[:half]}\n[{len(log) - LOG_CAP} characters left out]\n{log[-half:]}"
