"""Writing a kit: a zip that Python runs, with each distinct file in it once, under xz."""

import hashlib
import io
import json
import lzma
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from offloadlab.locations import FETCHED, PACKAGE
from offloadlab.node.files import digest, write_whole
from offloadlab.node.kit import INDEX

MAIN = """\
import sys

if sys.version_info < (3, 9):
    sys.exit("error: this kit needs Python 3.9 or later")

from offloadlab.kit.main import main

try:
    main()
except OSError as error:
    sys.exit("error: %s" % error)
"""
# With node/, the code that a kit carries. It may use only the standard library of Python 3.9.
CARRIED = [
    "__init__.py",
    *("kit/__init__.py", "kit/main.py", "kit/show.py"),
    *("analysis/__init__.py", "analysis/claims.py", "analysis/estimates.py"),
    *("analysis/outcomes.py", "tables/__init__.py", "tables/files.py"),
]
# Compressing LLVM's library takes most of a kit's time, and it seldom changes.
CACHE = FETCHED / "compressed"
WORTH_CACHING = 2**20
PIECE = 16 * 2**20
# A tenth smaller than with 3, which keeps a kit with LLVM in it under 50 MiB.
XZ_PRESET = 6


def write_archive(path: Path, files: dict[str, Path], index: dict[str, Any]) -> None:
    blobs: dict[str, Path] = {}
    names = {}
    for name, source in files.items():
        with source.open("rb") as file:
            names[name] = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        blobs[names[name]] = source
    content = io.BytesIO(b"#!/usr/bin/env python3\n")
    content.seek(0, io.SEEK_END)
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__main__.py", MAIN)
        archive.writestr(
            INDEX, json.dumps(index | {"files": names, "id": digest([index, names])[:8]})
        )
        for source in (*(PACKAGE / name for name in CARRIED), *sorted(PACKAGE.glob("node/*.py"))):
            archive.writestr(str(source.relative_to(PACKAGE.parent)), source.read_bytes())
        for blob, source in blobs.items():
            archive.writestr(f"blobs/{blob}.xz", _compressed(blob, source), zipfile.ZIP_STORED)
    write_whole(path, content.getvalue())
    path.chmod(0o755)


def _compressed(blob: str, source: Path) -> bytes:
    cached = CACHE / f"{blob}.{XZ_PRESET}.xz"
    if cached.exists():
        return cached.read_bytes()
    content = source.read_bytes()
    # Joined xz streams are one valid stream, so the pieces can be compressed side by side.
    pieces = (content[start : start + PIECE] for start in range(0, len(content), PIECE))
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": XZ_PRESET}]
    with ThreadPoolExecutor() as pool:
        compressed = b"".join(pool.map(lambda piece: lzma.compress(piece, filters=filters), pieces))
    if len(content) > WORTH_CACHING:
        write_whole(cached, compressed)
    return compressed
