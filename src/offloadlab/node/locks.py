"""Locks on files that login nodes and compute nodes share."""

from __future__ import annotations

import fcntl
from typing import IO, Any


def lock(file: IO[Any], wait: bool) -> bool:
    """False if another process holds it. It lasts until this process ends or closes the file.

    These are POSIX locks, since Cray's DVS, which brings home folders to compute nodes, has no
    flock. Closing any other handle on the same file would also release it.
    """
    try:
        fcntl.lockf(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError as error:
        raise OSError(
            f"{file.name} is on a file system that cannot lock files ({error.strerror})."
            " Work in a folder on another, such as the cluster's scratch."
        ) from None
    return True
