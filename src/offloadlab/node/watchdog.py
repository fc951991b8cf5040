"""Ending the program that is being measured if its runner is killed outright."""

from __future__ import annotations

import functools
import subprocess
from typing import IO

# Between SIGTERM and SIGKILL, in which a launcher can end what it started elsewhere.
GRACE_SECONDS = 5
# Its input ends when the runner does, however that happens. A scheduler signals every process of
# a job at once, and this one must outlive that.
SCRIPT = f"""
trap '' HUP INT TERM
while read group; do last=$group; done
[ -n "$last" ] && kill -s TERM -- "-$last" || exit
for _ in $(seq {GRACE_SECONDS}); do sleep 1; kill -s 0 -- "-$last" || exit; done
kill -s KILL -- "-$last"
"""


@functools.cache
def _pipe() -> IO[bytes]:
    watchdog = subprocess.Popen(
        ["/bin/sh", "-c", SCRIPT],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        cwd="/",
        bufsize=0,
    )
    assert watchdog.stdin is not None
    return watchdog.stdin


def watch(group: int | None) -> None:
    """One process group at a time, or none."""
    _pipe().write(f"{group or ''}\n".encode())
