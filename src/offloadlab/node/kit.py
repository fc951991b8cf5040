"""What a kit holds, and unpacking it on the machine that it was taken to."""

from __future__ import annotations

import copy
import lzma
import os
import zipfile
from pathlib import Path
from typing import Any, TypedDict

from offloadlab.node.files import write_whole
from offloadlab.node.formats import Plan

INDEX = "index.json"


class Step(TypedDict):
    """Bring some cases to a number of samples, trace some of them, and write the result."""

    # With a title, what became of its cases is printed.
    title: str
    cases: list[str]
    samples: int
    traced: list[str]


class Index(TypedDict):
    id: str
    # The blob of each file, by its path once it is unpacked.
    files: dict[str, str]
    architecture: str
    budget: float
    # In seconds. By default, a share of the budget.
    longest_launch: float | None
    plans: list[Plan]
    steps: list[Step]
    # Variables that give the programs the paths of files that were packed for them.
    file_variables: dict[str, str]
    # To judge there.
    claims: dict[str, Any]


def unpack(kit: zipfile.ZipFile, index: Index, work: Path) -> Path:
    folder = (work / f"offloadlab-kit-{index['id']}").resolve()
    for name, blob in index["files"].items():
        stored, path = folder / "blobs" / blob, folder / name
        if not stored.exists():
            write_whole(stored, lzma.decompress(kit.read(f"blobs/{blob}.xz")))
        stored.chmod(0o755)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(os.path.relpath(stored, path.parent))
    return folder


def for_this_machine(packed: Plan, index: Index, folder: Path) -> Plan:
    """The kit's own libraries stand in for the site's modules, and it needs no launcher."""
    plan = copy.deepcopy(packed)
    plan["launcher"] = []
    files = {variable: str(folder / path) for variable, path in index["file_variables"].items()}
    for name, toolchain in plan["toolchains"].items():
        libraries = [str(folder / "libraries" / name), os.environ.get("LD_LIBRARY_PATH", "")]
        toolchain["env"].update(files, LD_LIBRARY_PATH=os.pathsep.join(filter(None, libraries)))
        toolchain["modules"], toolchain["path"] = [], []
    return plan
