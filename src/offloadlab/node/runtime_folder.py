"""Asking a compiler where its OpenMP runtime is, and having its programs load that one."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from offloadlab.node import process

# The loader looks there anyway, and naming one would hide the libraries that a user has chosen.
SYSTEM_FOLDER = re.compile(r"(/usr)?/lib(64|/\w+-linux-gnu)?")
TIMEOUT_SECONDS = 120


def find_runtime(compiler: str, libraries: Sequence[str], environment: Mapping[str, str]) -> str:
    """The folder of the first of these libraries that it has. Empty if that needs no naming."""

    def ask(question: str) -> Path | None:
        done = process.run([compiler, question], environment, TIMEOUT_SECONDS)
        answers = [line for line in done.output.splitlines() if line.startswith("/")]
        return Path(answers[-1]) if answers and done.exit_code == 0 else None

    for library in libraries:
        found = ask(f"-print-file-name={library}")
        # Flang doesn't take that question. Its resources are in lib/clang/VERSION.
        if not found and (resources := ask("-print-resource-dir")):
            lib = resources.parent.parent
            found = next(iter([*lib.glob(library), *lib.glob(f"*-linux-gnu/{library}")]), None)
        if found and found.exists():
            folder = str(found.resolve().parent)
            return "" if SYSTEM_FOLDER.fullmatch(folder) else folder
    return ""


def with_runtime(
    environment: Mapping[str, str], folder: str, libraries: Sequence[str], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The environment, with the runtime's folder on the linker's and the loader's search paths.

    It goes just ahead of any other OpenMP runtime, since two in one process abort it, and otherwise
    last. On a path that is `chosen` by the site it is always last.
    """
    changed = dict(environment)
    for variable in ("LIBRARY_PATH", "LD_LIBRARY_PATH") if folder else ():
        search = [each for each in environment.get(variable, "").split(os.pathsep) if each]
        rivals = [index for index, each in enumerate(search) if _holds_any(each, libraries)]
        search.insert(rivals[0] if rivals and variable not in chosen else len(search), folder)
        changed[variable] = os.pathsep.join(dict.fromkeys(search))
    return changed


def _holds_any(folder: str, libraries: Sequence[str]) -> bool:
    try:
        return any(path.name.startswith(tuple(libraries)) for path in Path(folder).iterdir())
    except OSError:
        return False
