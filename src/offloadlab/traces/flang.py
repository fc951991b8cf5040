"""What Flang tells the runtime of variables and places.

It describes a variable as `;FILE;NAME;LINE;COLUMN;;`, with the first two the other way round from
Clang's, so the runtime logs the file as every variable's name. It puts kernels at `unknown:0:0`,
and data directives in the file `FIRModule`.
"""

import re
from collections.abc import Mapping

import numpy as np

from offloadlab.traces import context
from offloadlab.traces.model import MapType
from offloadlab.traces.rows import NULL, Column, Rows, following, latest

NO_FILE = "FIRModule"
NAMELESS_LOG = (
    "Flang logs a file in place of most variables' names, so those arrays go by their addresses. "
    "`offloadlab profile` gives the names."
)
NAMELESS_ARRAYS = (
    "Flang gives no name for some variables that it maps implicitly, so they go by their "
    "addresses. List them in a map clause to see their names."
)
# No expression of C looks like this, though `s.f` and `s.mod` may.
_PATH = re.compile(r"\.{0,2}/.*|[^\[\]>]*\.[fF]\d\d")
_KIND = re.compile(r"\b(\d+)_\d+\b")
_CONVERSION = re.compile(r"\b(?:__builtin_)?int\(((?:[^()]|\([^()]*\))*),kind=\d+\)")
_TABLE_ENTRY = re.compile(r"(?P<file>.*) at (?P<name>.*):(?P<position>\d+:\d+)")
_SOURCE_OF_KERNEL = re.compile(r"__omp_offloading_[0-9a-f]+_[0-9a-f]+")


def is_path(name: str) -> bool:
    return bool(_PATH.fullmatch(name))


def wrote(rows: Rows) -> bool:
    return bool(named_for_files(rows).any()) or NO_FILE in rows.vocabulary


def named_for_files(rows: Rows) -> Column:
    return np.equal(rows.translate("variable", is_path), True)


def find_files(rows: Rows) -> None:
    """Moves files out of the column of variables, and gives each directive its own."""
    named = named_for_files(rows)
    # A variable from another file's module is placed in that module's `.mod` file.
    in_source = named & (rows.translate("variable", lambda path: path.endswith(".mod")) == 0)
    files = rows["variable"].copy()
    rows["variable"][named] = NULL
    context.forget(rows, "file", NO_FILE)
    # A kernel's name begins with a number for its source file.
    source = rows.translate("kernel", lambda name: _source_number(rows, name))
    launches, region = rows.are("launch"), rows["region"]
    if rows.has("region").any():
        # Copies are named for whichever directive made their mapping.
        own = in_source & (rows.are("map") | ~np.isin(region, region[rows.are("map")]))
        _give_sole_file(rows, region, own, files)
        _give_sole_file(rows, source, launches & rows.has("file"), rows["file"].copy())
        rows.inherit("file", rows.has("region"), latest(launches, region))
        rows.inherit("file", rows.has("region"), following(launches, region))
        _give_sole_file(rows, rows["function"], rows.has("file"), rows["file"].copy())
        return
    # A log of copies and launches alone shows the file only for a program that has just one.
    has_main = any("_QQmain" in name for name in rows.words_of("kernel").values())
    one_file = len(np.unique(files[named])) == 1 == len(np.unique(source[launches]))
    if has_main and one_file and in_source.any():
        rows["file"][launches] = files[named][0]


def name_from_tables(rows: Rows) -> None:
    """The few names that a log has: in its tables of mappings, and for `declare target`."""
    module_variable = rows.translate("variable", lambda name: _in_module(rows, name))
    np.copyto(rows["variable"], module_variable, where=module_variable != NULL)
    listed = rows.has("in_table")
    if not listed.any():
        return
    entries = {text: _TABLE_ENTRY.fullmatch(text) for text in rows.words_of("text").values()}
    names = {
        (entry["file"], entry["position"]): _as_written(entry["name"])
        for entry in entries.values()
        if entry and entry["name"] != "unknown"
    }

    def name(text: str) -> int:
        # An array has no name of its own, and is declared where its descriptor is.
        place = (entry["file"], entry["position"]) if (entry := entries[text]) else None
        return rows.vocabulary[names[place]] if place in names else NULL

    mapping = latest(rows.are("alloc"), rows["device_address"] - rows["host_address"])
    listed &= mapping != NULL
    rows["variable"][mapping[listed]] = rows.translate("text", name)[listed]
    rows.inherit("variable", rows.are("copy") | rows.are("free"), mapping)


def _in_module(rows: Rows, name: str) -> int:
    mangled = re.fullmatch(r"_QM[a-z\d_]+E([a-z\d_]+)", name)
    return rows.vocabulary[mangled[1]] if mangled else NULL


def _source_number(rows: Rows, kernel: str) -> int:
    source = _SOURCE_OF_KERNEL.match(kernel)
    return rows.vocabulary[source[0]] if source else NULL


def _give_sole_file(rows: Rows, group: Column, evidence: Column, files: Column) -> None:
    """To the rows of each group whose evidence all names one file."""
    first = following(evidence, group)
    first = np.where(first == NULL, latest(evidence, group), first)
    pairs = np.unique(group[evidence].astype(np.int64) << 32 | files[evidence])
    groups, counts = np.unique(pairs >> 32, return_counts=True)
    sole = np.isin(group, groups[counts == 1]) & (group != NULL) & ~rows.has("file")
    rows["file"][sole] = files[first[sole]]


def name_variables(rows: Rows, spellings: Mapping[str, str]) -> None:
    """From a recording's `text`. An array's name is on its descriptor, listed before it."""

    def place(text: str) -> int:
        _, file, _, *position = text.split(";")
        return rows.vocabulary[";".join([file, *position])]

    def given(text: str) -> int:
        _, file, name, *_ = text.split(";")
        is_named = is_path(file) and name not in ("", "unknown")
        return rows.vocabulary[_as_written(name)] if is_named else NULL

    def declared(text: str) -> int:
        return rows.vocabulary[spellings[text]] if text in spellings else NULL

    region, variable, maps = rows["region"], rows["variable"], rows.are("map")
    np.copyto(variable, rows.translate("text", given), where=variable == NULL)
    arrays = rows.has("map_type") & (rows["map_type"] & MapType.POINTER_AND_OBJECT != 0)
    items = maps | rows.are("update", "construct")
    descriptors = latest(items & rows.has("variable"), region, rows.translate("text", place))
    rows.inherit("variable", items & arrays, descriptors)
    # Only for such an array is the place sure to be its own declaration.
    implicit = maps & arrays & (rows["map_type"] & MapType.IMPLICIT != 0)
    np.copyto(variable, rows.translate("text", declared), where=implicit & (variable == NULL))
    rows.inherit("variable", ~items, latest(maps & arrays, region, rows["host_address"]))
    # A variable's allocatable components are in no item. Each follows its descriptor, which is.
    in_item, allocs = rows.has("map_type"), rows.are("alloc")
    components = rows.has("region") & ~in_item
    rows.inherit("variable", components & allocs, latest(rows.are("copy") & in_item, region))
    # A descriptor that is on the device already is not copied, but the directive has run before.
    same = (rows["line"], rows["host_address"], rows["bytes"])
    earlier = latest(components & allocs & rows.has("variable"), *same)
    rows.inherit("variable", components & allocs, earlier)
    # An array of a derived type may be copied a component at a time, from within its mapping.
    mapping = latest(allocs, rows["device_address"] - rows["host_address"])
    rows.inherit("variable", (components | arrays) & rows.are("copy"), mapping)


def _as_written(name: str) -> str:
    """Flang writes `levels(k)%u(2)` as `levels(int(k,kind=8))%u(2_8)`."""
    return _CONVERSION.sub(r"\1", _KIND.sub(r"\1", name))
