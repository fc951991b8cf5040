"""The source's names, from those that Intel's Fortran compiler makes up.

    ifx                        source
    solver_$HEAT_data          heat       the array itself
    solver_$HEAT_dv            heat       its descriptor
    finish$NINE_DV$_0          nine_dv    seen from an internal procedure
    grids_mp_raw_data__data    raw_data   in a module
    G, then U_data and U_dv    g%u        since U_dv lies within G

What ifx adds at the end is in lower case, and follows upper case or an underscore of its own. So it
can be told from the end of a name such as `raw_data`.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from offloadlab.traces.languages import languages_of_files
from offloadlab.traces.rows import NULL, Column, Rows, latest

SHORT_PATHS = (
    "ifx names only a component and the variable that holds it, so `m%u` may stand for `m%fine%u` "
    "or `m(2)%u`. `offloadlab profile` reads the rest from the source, where that is at hand."
)
NO_PARENTS = (
    "At this level, ifx's log names a component without the variable that holds it: `u` for `g%u`. "
    "LIBOMPTARGET_INFO=59 shows both."
)
_UPPER, _ENDING = r"[A-Z][A-Z\d_]*", r"(?:_(?P<ending>data|dv|attach|pointee|pointer))?"
_FORMS = [
    re.compile(rf"(?P<name>{_UPPER}?){_ENDING}"),
    re.compile(rf"[\w.]+\$(?P<name>{_UPPER}?)(?:\$_\d+)?{_ENDING}"),
    re.compile(rf"[\w.]+_mp_(?P<name>[a-z]\w*)_{_ENDING}"),
    # In a common block.
    re.compile(r"[\w.]+\$\w*\.(?P<name>\w+)(?P<ending>)"),
]
_LAST_NAME = re.compile(r"(\w+)(?:\((?:[^()]|\([^()]*\))*\))?$")


@dataclass(frozen=True)
class _Name:
    name: str
    ending: str
    # Components have no scope in their names, and nor have dummy arguments.
    bare: bool


def _parse(text: str) -> _Name | None:
    for form in _FORMS:
        if found := form.fullmatch(text):
            return _Name(found["name"].lower(), found["ending"] or "", form is _FORMS[0])
    return None


def made_these(names: Collection[str]) -> bool:
    """Whether any is a name that a C program would not have."""
    return any(map(_FORMS[1].fullmatch, names))


def name_variables(rows: Rows, items: Column, spellings: Mapping[str, str]) -> list[str]:
    """Also marks the descriptors that their names show. Returns notes on what the names lack.

    `items` are the rows that list each directive's variables, in order and with addresses.
    `spellings` are the source's words for a recording's `text`.
    """
    in_c = rows.translate("file", lambda file: bool(languages_of_files([file]) - {"fortran"}))
    raw = np.where(in_c == 1, NULL, rows["variable"])
    parsed = {code: _parse(text) for code, text in rows.words_of("variable").items()}
    names = {code: name for code, name in parsed.items() if name}
    made_up = rows.translate("variable", lambda text: text.startswith("cmplr.tmp")) == 1

    def having(*endings: str) -> Column:
        return np.isin(raw, [code for code, name in names.items() if name.ending in endings])

    # In ifx 2025, a scalar's `_pointer` has no size, and the address of what it points to.
    rows.mark(having("dv", "pointer") & (rows["bytes"] > 0) & ~rows.has("role"), role="descriptor")
    paths = _find_components(rows, items & np.isin(raw, list(names)), names)
    listed = items & ~rows.are("update", "construct")
    paths = _from_latest(paths, listed, raw, rows["host_address"])
    # A section of an array has another address, and the same distance to the device's copy.
    placed = (rows.are("alloc") | rows.are("copy")) & (paths != NULL)
    paths = _from_latest(paths, placed, raw, rows["device_address"] - rows["host_address"])

    plain = np.full(len(rows.vocabulary) + 1, NULL, np.int32)
    plain[list(names)] = [rows.vocabulary[name.name] for name in names.values()]
    written = rows.translate("text", lambda text: _written(rows, text, spellings))
    for better in (plain[raw], paths, written):
        np.copyto(rows["variable"], better, where=(better != NULL) & (raw != NULL))
    rows["variable"][made_up] = NULL

    if ((paths != NULL) & (written == NULL) & rows.are("copy")).any():
        return [SHORT_PATHS]
    return [NO_PARENTS] if not items.any() and any(each.bare for each in names.values()) else []


def mark_listed_descriptors(rows: Rows, items: Column) -> None:
    """LIBOMPTARGET_INFO names their copies for the variable that holds them, or not at all."""
    descriptors, copies = rows.are("descriptor", "role"), rows.are("copy") & ~rows.has("role")
    alike = (rows["region"], rows["bytes"])
    listed = latest(items & descriptors, *alike, rows["host_address"]) != NULL
    private = (latest(rows.are("map") & descriptors, *alike) != NULL) & ~rows.has("variable")
    rows.mark(copies & rows.has("region") & (listed | private), role="descriptor")


def _from_latest(values: Column, among: Column, *keys: Column) -> Column:
    sources = latest(among, *keys)
    return np.where((values == NULL) & (sources != NULL), values[sources], values)


def _written(rows: Rows, text: str, spellings: Mapping[str, str]) -> int:
    """The clause's own words, if they end in the name that ifx gave."""
    if text not in spellings:
        return NULL
    name, last = _parse(text.split(";")[1]), _LAST_NAME.search(spellings[text])
    return rows.vocabulary[spellings[text]] if name and last and last[1] == name.name else NULL


def _find_components(rows: Rows, items: Column, names: Mapping[int, _Name]) -> Column:
    """`g%u` for each item that is a component. Those follow their variable, and lie within it."""
    paths = np.full(len(rows), NULL, np.int32)
    directive = rows["region"] if rows.has("region").any() else np.cumsum(rows.are("launch"))
    bare = np.isin(rows["variable"], [code for code, name in names.items() if name.bare])
    places = np.flatnonzero(items & np.isin(directive, directive[items & bare]))
    places = places[np.argsort(directive[places], kind="stable")]
    columns = (directive, rows["variable"], rows["host_address"], rows["bytes"])
    current, holder, extent, array = NULL, "", range(0), (NULL, "")
    for row, own, code, address, size in np.column_stack(
        (places, *(column[places] for column in columns))
    ).tolist():
        name = names[code]
        if own != current:
            current, extent, array = own, range(0), (NULL, "")
        if name.ending in ("data", "pointee"):
            array = (row, name.name)
        elif name.bare and address in extent and name.name != holder:
            paths[row] = rows.vocabulary[f"{holder}%{name.name}"]
            # The array is elsewhere in memory, and is listed just before its descriptor.
            if name.ending and array[1] == name.name:
                paths[array[0]] = paths[row]
        elif not name.ending:
            holder, extent = name.name, range(address, address + size)
    return paths
