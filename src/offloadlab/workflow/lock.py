"""One run at a time in a folder. The lock dies with its process, so none is ever left stale."""

import functools
import os
import platform
from pathlib import Path
from typing import IO

from offloadlab.errors import InputError
from offloadlab.node.locks import lock

LOCK = Path("results/.lock")


@functools.cache
def lock_folder() -> IO[str]:
    """The cache keeps the file open, and so the lock held, until this process ends."""
    LOCK.parent.mkdir(exist_ok=True)
    file = LOCK.open("a+")
    if not lock(file, wait=False):
        file.seek(0)
        with file:
            holder = file.read()
        raise InputError(
            f"another run is using this folder ({holder}). Wait for it, or stop it with Ctrl-C."
        )
    file.truncate(0)
    print(f"process {os.getpid()} on {platform.node()}", end="", file=file, flush=True)
    return file
