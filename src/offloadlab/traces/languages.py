"""A program's language, from its files or else from how its compiler names things."""

import re
from collections.abc import Collection

from offloadlab.node.spellings import FORTRAN_FILE

_FILES = {"c": r".*\.c", "cpp": r".*\.(?:C|cc|cpp|cxx|hpp|cu)", "fortran": FORTRAN_FILE}
# Flang's, Cray's, and ifx's for a main program, a module's procedure and an internal one.
_FORTRAN_KERNEL = re.compile(r"__Q[QMPF]|\$ck_L|MAIN__|_(?:mp|IP)_\w+__l\d+$")
_MANGLED = re.compile(r"__ZL?(\d*)(.*?)(?:_l\d+.*)?$")


def languages_of_files(files: Collection[str]) -> set[str]:
    return {name for name in _FILES for file in files if re.fullmatch(_FILES[name], file)}


def language_of(files: Collection[str], kernels: Collection[str]) -> str | None:
    """None if there are several, or nothing shows which."""
    languages = languages_of_files(files) or set(filter(None, map(_language_of_kernel, kernels)))
    return languages.pop() if len(languages) == 1 else None


def has_fortran(files: Collection[str], kernels: Collection[str]) -> bool:
    return "fortran" in languages_of_files(files) | set(map(_language_of_kernel, kernels))


def has_c(files: Collection[str], kernels: Collection[str], variables: Collection[str]) -> bool:
    """Or C++."""
    return (
        bool(languages_of_files(files) - {"fortran"})
        or any(map(_MANGLED.search, kernels))
        or any(name.endswith("]") for name in variables)
    )


def _language_of_kernel(kernel: str) -> str | None:
    if mangled := _MANGLED.search(kernel):
        # Intel writes `_Z4main`, or `_ZL5total` for a static function, in C too.
        # Only C++ has scopes, or parameters after the name.
        length, rest = mangled.groups()
        return None if length == str(len(rest)) else "cpp"
    return "fortran" if _FORTRAN_KERNEL.search(kernel) else None
