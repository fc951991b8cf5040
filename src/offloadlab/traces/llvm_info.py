"""LIBOMPTARGET_INFO, from Clang, Flang, and AMD's and Intel's compilers."""

import numpy as np

from offloadlab.traces import context, flang, ifx
from offloadlab.traces.descriptors import mark_descriptors
from offloadlab.traces.languages import has_fortran
from offloadlab.traces.model import DEVICE_ENVIRONMENT_BYTES, MapType
from offloadlab.traces.rows import NULL, Column, Rows, following, latest
from offloadlab.traces.scan import Facts, LineFormat, Rule


def _cue(words: str, proof: str) -> str:
    """A prefix is written apart from its message, so another thread's line can come between."""
    return rf"{words}(?:(?<=\d info: {words})|(?<!--> {words})(?={proof}))"


_HOST = r"(?=(?:.*?HstPtr(?:Begin)?=0x(?P<host_address>\d+))?)"
_DEVICE = r"(?=(?:.*?TgtPtr(?:Begin)?=0x(?P<device_address>\d+))?)"
ENTRY = rf"{_HOST}{_DEVICE}.*?\bSize=(?P<bytes>\d+)(?=,(?!\d))(?:.*?\bName=(?P<variable>.*?) *$)?"
_AT = r".*? at (?P<file>.*):(?P<line>\d+):\d+ with "
_MAP = r"\((?P<variable>.*)\)\[(?P<bytes>\d+)\] ?"
_MAP_TYPES = {
    "to": MapType.TO,
    "from": MapType.FROM,
    "tofrom": MapType.TO | MapType.FROM,
    "alloc": MapType(0),
    "private": MapType.PRIVATE,
    "firstprivate": MapType.LITERAL,
    "use_address": MapType.KERNEL_ARGUMENT,
}
RULES = [
    Rule(_cue("Copying data from host to device", ", Hst"), ENTRY, kind="copy", direction="h2d"),
    Rule(_cue("Copying data from device to host", ", Tgt"), ENTRY, kind="copy", direction="d2h"),
    Rule(r"info: Copying data from(?! (?:host to device|device to host))", "(?!)"),
    Rule(
        _cue("Launching kernel ", r"__omp_offloading|\S+ with \S+ blocks and \S+ threads in "),
        rf"(?P<kernel>\S+)(?: with \[?{context.GRID}\]? blocks(?: and \[?{context.BLOCK})?)?",
        kind="launch",
        construct="target",
    ),
    Rule("Creating new map entry with ", ENTRY, kind="alloc"),
    Rule("Removing map entry with ", ENTRY, kind="free"),
    Rule(r"Mapping exists (?=.*Name=)", ENTRY, needed=False, exists=1),
    Rule("Entering OpenMP kernel", _AT, kind="region", construct="target"),
    Rule("Entering OpenMP data region", _AT, kind="region", construct="enter data"),
    Rule("Exiting OpenMP data region", _AT, kind="region", construct="exit data"),
    Rule("Updating (?:data within the )?OpenMP data", _AT, kind="region", construct="update"),
    Rule(r"info: [^ ]+ device \d+ info: ", mixed=1),
    Rule("info: NDRange info: ", intel=1),
    # A row of the table of mappings, which has Flang's names, though after its files.
    Rule(
        r"info: 0x(?=\d+ 0x)",
        r"(?P<host_address>\d+) 0x(?P<device_address>\d+) [^/]*? (?P<text>\.*/.* at .*:\d+:\d+) *$",
        needed=False,
        in_table=1,
    ),
    *(
        Rule(
            rf"(?<![^ ]){word}(?=\()",
            rf"{_MAP}(?:\((?P<text>implicit)\))? *$",
            needed=False,
            kind="map",
            map_type=int(bits),
        )
        for word, bits in _MAP_TYPES.items()
    ),
]


def _finish(rows: Rows, facts: Facts) -> Rows:
    facts.model = "openmp"
    context.forget(rows, "variable", "unknown")
    context.forget(rows, "file", "unknown")
    rows["line"][rows["line"] == 0] = NULL
    context.multiply_dimensions(rows)
    context.locate_kernels(rows)
    for name in ("teams", "threads"):
        # Intel logs 0 where it leaves the choice to the device.
        rows[name][rows[name] == 0] = NULL
    launches = rows.are("launch")
    if launches.any() and (rows["threads"][launches] == 1).all():
        # The CPU plugin runs teams of its own, and logs one team of one thread.
        rows["teams"][:], rows["threads"][:] = NULL, NULL
    _find_device_environments(rows)
    by_flang = flang.wrote(rows)
    files, kernels, names = (rows.words_of(n).values() for n in ("file", "kernel", "variable"))
    is_fortran = by_flang or has_fortran(files, kernels) or ifx.made_these(names)
    unmapped = _find_unmapped_copies(rows, is_fortran)
    facts.interleaved |= _threads_overlap(rows)
    if rows.are("region").any() and not facts.interleaved:
        _find_regions(rows, facts, unmapped, by_flang)
    if is_fortran:
        facts.language = "fortran"
        _read_fortran(rows, facts, by_flang)
    context.mark_payload(rows)
    return rows


def _find_device_environments(rows: Rows) -> None:
    """From 2026 on, Intel's runtime logs the settings that it first sends to each device."""
    if rows.has("intel").any():
        copies = np.flatnonzero(rows.are("copy"))
        first = copies[np.unique(rows["device"][copies], return_index=True)[1]]
        settings = (rows["bytes"] == DEVICE_ENVIRONMENT_BYTES) & ~rows.has("variable")
        rows.mark(first[(settings & rows.are("h2d", "direction"))[first]], role="runtime")


def _read_fortran(rows: Rows, facts: Facts, by_flang: bool) -> None:
    if by_flang:
        flang.find_files(rows)
        flang.name_from_tables(rows)
        facts.notes.append(flang.NAMELESS_LOG)
    mark_descriptors(rows)
    # A copy is logged under the name of its mapping, or for a private descriptor, of another.
    rows["variable"][rows.are("copy") & rows.has("role")] = NULL
    if not by_flang:
        items = rows.are("alloc") | rows.has("exists")
        facts.notes += ifx.name_variables(rows, items, {})
        ifx.mark_listed_descriptors(rows, items)


def _find_unmapped_copies(rows: Rows, is_fortran: bool) -> Column:
    """A copy from outside the mapping table is logged under some other entry's name.

    Such are attached pointers, firstprivate arrays and omp_target_memcpy. Every copy within one
    mapping has the same distance between its two addresses, and theirs is another.
    """
    copies, allocs = rows.are("copy"), rows.are("alloc")
    own = rows["variable"] == rows.vocabulary.get("KernelLaunchEnv", NULL - 1)
    rows.mark(own, role="runtime")
    pointers = copies & rows.are("h2d", "direction") & (rows["bytes"] == 8)
    mappings = allocs if allocs.any() else copies & (rows["bytes"] > 8)
    suspects = np.flatnonzero((copies if allocs.any() else pointers) & rows.has("variable"))
    suspects = suspects[np.isin(rows["variable"][suspects], rows["variable"][mappings])]
    unmapped = np.zeros(len(rows), bool)
    # In Fortran, a scalar may be logged under the same name as an array or a descriptor.
    if len(suspects) and (allocs.any() or not is_fortran):
        distances = rows["device_address"] - rows["host_address"]
        unmapped[suspects] = ~np.isin(distances[suspects], np.unique(distances[mappings]))
    rows["variable"][unmapped] = NULL
    rows.mark(unmapped & pointers, role="attachment")
    return np.where(pointers, False, unmapped)


def _threads_overlap(rows: Rows) -> bool:
    """Two prefixes on a line, or two launches in one target region."""
    regions = rows.are("region")
    launched_in = latest(regions)[rows.are("launch")]
    launched_in = launched_in[launched_in != NULL]
    return bool(rows.has("mixed").any() or (np.diff(launched_in) == 0).any())


def _find_regions(rows: Rows, facts: Facts, unmapped: Column, by_flang: bool) -> None:
    maps, launches = rows.are("map"), rows.are("launch")
    rows["map_type"][maps & rows.has("text")] |= MapType.IMPLICIT
    # What is unmapped belongs to a region only if its kernel is still to come.
    ahead = following(launches | rows.are("region"))
    owners = context.number_regions(rows, ~unmapped | (launches[ahead] & (ahead != NULL)))
    context.place_by_kernels(rows)
    region = rows["region"]
    named = (region != NULL) & rows.has("variable") & (not by_flang)
    rows.inherit("map_type", named, latest(maps, region, rows["variable"]))
    placed = following(named & rows.has("host_address"), region, rows["variable"])
    rows.inherit("host_address device_address", maps, placed)
    last = owners == owners[-1]
    if rows.are("target", "construct")[owners[-1]]:
        unlaunched = launches.any() and not launches[last].any()
        unfreed = rows.are("alloc")[last].sum() > rows.are("free")[last].sum()
        facts.cut_off |= bool(unlaunched or unfreed)


FORMAT = LineFormat(
    (b" info: ", b"Ptr", b"Launching kernel ", b" OpenMP ", b")["),
    RULES,
    _finish,
    partial=r"info: ?$|info: (?:C$|Co|L)(?!.*(?:Name=.| mode))",
    prefix=r"device (?P<device>\d+) info: ",
)
