"""LIBOMPTARGET_DEBUG, from Intel's compilers, and from LLVM's runtime when built for debugging."""

import numpy as np

from offloadlab.traces import context, ifx
from offloadlab.traces.descriptors import POINTER, has_size_of_descriptor, mark_holders
from offloadlab.traces.languages import has_fortran
from offloadlab.traces.llvm_info import ENTRY
from offloadlab.traces.model import MapType
from offloadlab.traces.rows import NULL, Rows, following, latest
from offloadlab.traces.scan import Facts, LineFormat, Rule

_SAYS = "omptarget --> "
_HOST, _DEVICE = r"\(hst:0x(?P<host_address>\d+)\)", r"\(tgt:0x(?P<device_address>\d+)\)"
_ON = r"(?:.*?device (?:Id )?(?P<device>\d+)\b)?"
RULES = [
    # The plugin's `Copied` lines repeat these.
    Rule(
        rf"{_SAYS}Moving (?!.*bytes \(tgt)",
        rf"(?P<bytes>\d+) bytes {_HOST} -> {_DEVICE}",
        kind="copy",
        direction="h2d",
    ),
    Rule(
        rf"{_SAYS}Moving (?=.*bytes \(tgt)",
        rf"(?P<bytes>\d+) bytes {_DEVICE} -> {_HOST}",
        kind="copy",
        direction="d2h",
    ),
    Rule(
        f"{_SAYS}Launching target execution ", r"(?P<kernel>\S+)", kind="launch", construct="target"
    ),
    Rule(r"RTL --> (?:Group counts|Number of teams) = \{", context.GRID, needed=False),
    Rule(r"RTL --> (?:Group|Team) sizes = \{", context.BLOCK, needed=False),
    Rule(f"{_SAYS}Creating new map entry with ", ENTRY, kind="alloc"),
    Rule(f"{_SAYS}Removing map entry with ", ENTRY, kind="free"),
    Rule(f"{_SAYS}Entering target region", _ON, kind="region", construct="target"),
    Rule(f"{_SAYS}Entering data begin", _ON, kind="region", construct="enter data"),
    Rule(f"{_SAYS}Entering data end", _ON, kind="region", construct="exit data"),
    Rule(f"{_SAYS}Entering data update", _ON, kind="region", construct="update"),
    Rule(
        rf"{_SAYS}Entry *\d+: Base=",
        r"0x(?P<base>\d+), Begin=0x(?P<host_address>\d+), Size=(?P<bytes>\d+), "
        r"Type=0x(?P<map_type>\d+)(?:, Name=(?P<variable>.*?) *$)?",
        needed=False,
        kind="map",
    ),
    Rule(f"{_SAYS}(?:Init target library|Loading RTLs|Done registering entries)", begins=1),
    Rule(f"{_SAYS}(?:Unloading|Deinit) (?:target|offload) library", ends=1),
]


def _finish(rows: Rows, facts: Facts) -> Rows:
    facts.model = "openmp"
    facts.cut_off |= bool(rows.has("begins").any() and not rows.has("ends").any())
    context.forget(rows, "variable", "unknown")
    context.multiply_dimensions(rows)
    context.locate_kernels(rows)
    context.attach_to_launches(rows, "teams", "threads")
    context.number_regions(rows, rows.has("kind"))
    context.place_by_kernels(rows)
    functions, names = (set(rows.words_of(name).values()) for name in ("function", "variable"))
    # Intel mangles every function of C and C++, and ends an external procedure with an underscore.
    in_c = {name for name in functions if name.startswith("_Z")}
    is_fortran = has_fortran((), rows.words_of("kernel").values()) or ifx.made_these(names)
    is_fortran |= any(name.endswith("_") for name in functions - in_c)
    if rows.are("map").any():
        if is_fortran or not in_c:
            _mark_descriptors(rows)
        _join_entries(rows)
    if is_fortran:
        facts.language = "fortran"
        facts.notes += ifx.name_variables(rows, rows.are("map"), {})
        mark_holders(rows)
    context.mark_payload(rows)
    return rows


def _join_entries(rows: Rows) -> None:
    """Gives each event the name and type of the entry that caused it."""
    # Most of a kernel's entries are loop bounds, passed by value.
    literal = rows.are("map") & (rows["map_type"] & MapType.LITERAL != 0)
    unwanted = literal | context.attach_items(rows)
    rows["kind"][unwanted] = rows["host_address"][unwanted] = NULL
    context.mark_scratch(rows)
    events = rows.are("copy") | rows.are("alloc") | rows.are("free")
    place = (rows.are("map"), rows["region"], rows["host_address"])
    # A structure and its first member have one address.
    sources = latest(*place, rows["bytes"])
    rows.inherit("variable map_type", events, np.where(sources == NULL, latest(*place), sources))


def _mark_descriptors(rows: Rows) -> None:
    """An array's entry has its descriptor as its base. ifx may copy that without its pointer."""
    maps, attaches = rows.are("map"), context.attach_items(rows)
    pointed = attaches | (maps & (rows["map_type"] & MapType.POINTER_AND_OBJECT != 0))
    # A structure may begin with a descriptor, so the size that is stated for that must match.
    stated = np.where(attaches, rows["bytes"], NULL)
    for skipped in (POINTER, 0):
        size = rows["bytes"] + skipped
        sized = has_size_of_descriptor(size) & ~pointed
        start = np.where(pointed, rows["base"], rows["host_address"] - skipped)
        if skipped:
            bounds = following(maps & sized, rows["region"], start)
            stated = np.where((stated == NULL) & (bounds != NULL), size[bounds], stated)
        entry = np.maximum(*(find(pointed, rows["region"], start) for find in (latest, following)))
        fits = (stated[entry] == NULL) | (stated[entry] == size)
        rows.mark(sized & (entry != NULL) & fits, role="descriptor")


FORMAT = LineFormat((b"omptarget --> ", b" RTL --> "), RULES, _finish)
