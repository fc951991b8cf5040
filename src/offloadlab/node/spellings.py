"""What Fortran compilers leave out of a variable's name, read from the place that they give for it.

Flang calls an implicitly mapped array `unknown`, and gives where it is declared. ifx calls
`m%fine%u` just `U`, and gives where it stands in the clause. The source is read as the recording is
made, so that the recording is whole without it.
"""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

FORTRAN_FILE = r"(?i:.*\.(?:f|for|ftn|fpp|f\d\d|cuf))"
_FLANG_UNNAMED = re.compile(r";(?P<file>[^;]*/[^;]*);unknown;(?P<line>\d+);(?P<column>\d+);;")
_IFX_ITEM = re.compile(rf";[^;/]+;(?P<file>{FORTRAN_FILE});(?P<line>\d+);(?P<column>\d+);;")
# An absolute path, or what a study's records make of one.
_SECOND_PATH = re.compile(r"/(?=/|\./results/|~/)")
_DIRECTIVE = re.compile(r"(?i)(?:\s*!|[c*])\$omp")
_PART = r"\w+\s*(?:\((?:[^()]|\([^()]*\))*\))?"
_CLAUSE_ITEM = re.compile(rf"{_PART}(?:\s*%\s*{_PART})*(?=\s*[,)])")
_BEFORE_A_DECLARED_NAME = re.compile(r"[^!=]*(?:\([^!]*\)[^!=]*)?::(?:[^!]*,)?[\s&]*")


def read_spellings(names: list[str]) -> dict[str, str]:
    """The source's words, by the compiler's text, for those of `names` where it has any."""
    # ifx gives a variable's file as the command line had it, and a directive's in full.
    paths: dict[str, set[str]] = {}
    for name in names:
        if name.startswith(";/"):
            path = true_path(name.split(";")[1], names)
            paths.setdefault(Path(path).name, set()).add(path)
    lines_of = lru_cache(maxsize=None)(_lines)
    spellings = {}
    for name in names:
        if at := _FLANG_UNNAMED.fullmatch(name):
            spellings[name] = _declared(lines_of(at["file"]), int(at["line"]), int(at["column"]))
        elif (at := _IFX_ITEM.fullmatch(name)) and len(paths.get(Path(at["file"]).name, ())) == 1:
            (path,) = paths[Path(at["file"]).name]
            spellings[name] = _in_clause(lines_of(path), int(at["line"]), int(at["column"]))
    return {name: "".join(words.lower().split()) for name, words in spellings.items() if words}


def true_path(path: str, names: list[str]) -> str:
    """Intel puts the build's folder before a directive's file, even if its path is absolute."""
    *folder, rest = _SECOND_PATH.split(path, maxsplit=1)
    return rest if folder and any(f";{rest};" in name for name in names) else path


def _lines(path: str) -> list[str]:
    try:
        return Path(path).read_text("latin-1").split("\n") if Path(path).is_file() else []
    except OSError:
        return []


def _declared(lines: list[str], line: int, column: int) -> str:
    if not 0 < line <= len(lines):
        return ""
    before = lines[line - 1][: column - 1]
    for earlier in reversed(lines[: line - 1]):
        code = earlier.partition("!")[0].rstrip()
        if not code.endswith("&"):
            break
        before = code + before
    name = re.match(r"[A-Za-z]\w*", lines[line - 1][column - 1 :])
    return name[0] if name and _BEFORE_A_DECLARED_NAME.fullmatch(before) else ""


def _in_clause(lines: list[str], line: int, column: int) -> str:
    if not (0 < line <= len(lines) and _DIRECTIVE.match(lines[line - 1])):
        return ""
    before, rest = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
    item = _CLAUSE_ITEM.match(rest)
    return item[0] if item and re.search(r"[(,:&\s]$", before) else ""
