"""An append-only log of launches, from which a batch goes on after any interruption."""

from __future__ import annotations

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from offloadlab.node.locks import lock

Entry = dict[str, Any]


class Journal:
    """Holds the file's lock while it is open, so there is never a second writer."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.jobs: dict[str, Entry] = {}
        self._entries: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._file = path.open("a+b", buffering=0)
        if not lock(self._file, wait=False):
            print(f"Waiting for an earlier job that still writes {path}", file=sys.stderr)
            lock(self._file, wait=True)
        self._file.seek(0)
        content = self._file.read()
        # A crash or a full disk can leave half a line.
        whole = content[: content.rfind(b"\n") + 1]
        if whole != content:
            self._file.truncate(len(whole))
        for line in whole.splitlines():
            try:
                self._take(json.loads(line))
            except ValueError:  # zeros where a dying node's last write should be
                continue

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def entries(self, kind: str, key: str) -> list[Entry]:
        return self._entries[kind, key]

    def append(self, kind: str, **fields: object) -> None:
        entry = {"kind": kind, **fields}
        line = json.dumps(entry).encode() + b"\n"
        while line:
            line = line[self._file.write(line) :]
        os.fsync(self._file.fileno())
        self._take(entry)

    def forget(self, cases: Iterable[str], kinds: Iterable[str] = ("launch", "trace")) -> None:
        """Have these cases measured afresh. Their earlier lines stay in the file."""
        self.append("forget", cases=sorted(cases), kinds=list(kinds))

    def _take(self, entry: Entry) -> None:
        if entry["kind"] == "job":
            self.jobs[entry["job"]] = entry["provenance"]
        elif entry["kind"] == "forget":
            cases = set(entry["cases"])
            for (kind, _), entries in self._entries.items():
                if entries and kind in entry["kinds"] and entries[0]["case_id"] in cases:
                    entries.clear()
        else:
            self._entries[entry["kind"], entry["key"]].append(entry)
