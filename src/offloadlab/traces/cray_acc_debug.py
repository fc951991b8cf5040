"""CRAY_ACC_DEBUG at levels 1 to 3, from Cray's compilers."""

import numpy as np

from offloadlab.traces import context
from offloadlab.traces.model import MapType
from offloadlab.traces.rows import NULL, Column, Rows, following, joined, latest, listed
from offloadlab.traces.scan import Facts, LineFormat, Rule

_FROM = r"(?:.*? from (?P<file>.+):(?P<line>\d+))?"
_SIZE = r" \((?P<bytes>\d+) bytes\)"
_NAME = r"(?:'(?P<variable>.*)'|(?P<text><[\w ]+>))"
_SUMS = r"\(to acc (?P<up>\d+) bytes, to host (?P<down>\d+) bytes"
_KERNEL = rf"(?P<kernel>\S+)(?: blocks:{context.GRID} threads:{context.BLOCK})?{_FROM}"
_HOST, _DEVICE = r"(?:0x)?(?P<host_address>\d+)", r"(?:0x)?(?P<device_address>\d+)"


def _action(words: str, **constants: str) -> Rule:
    """At level 2 a variable's line lists all that was done to it."""
    is_copy = constants["kind"] == "copy"
    # Level 3 has an `allocate` with a size and no name, which is read another way.
    name = f"(?: {_NAME})?" if is_copy else f" {_NAME}"
    cue = rf"(?:(?<=  )|(?<=, )|(?<=ACC: )){words}\b"
    return Rule(cue, f"(?=[a-z, ]*?{name}{_SIZE})", is_copy, **constants)


RULES = [
    Rule(r"ACC: +(?:Execute|Start) kernel ", _KERNEL, kind="launch", construct="target"),
    Rule(r"ACC: +Start transfer ", _FROM, kind="region"),
    Rule(r"ACC: +End transfer", f" {_SUMS}", ends=1),
    Rule(r"ACC: +(?:Wait|Start wait)\b", _FROM, kind="wait"),
    # Level 1.
    Rule(r"ACC: +Transfer \d+ item", f"s? {_SUMS}{_FROM}", group=1),
    # Level 2.
    _action("allocate", kind="alloc"),
    _action("copy to acc", kind="copy", direction="h2d"),
    _action("copy to host", kind="copy", direction="d2h"),
    _action("free", kind="free"),
    _action("(?:release |already )?present", kind="map"),
    # Level 3, where the `internal copy` under each copy repeats it.
    Rule(r"ACC: +[A-Z][a-z ]+ transfer of ", _NAME + _SIZE, needed=False, item=1),
    Rule(r"ACC: +flags: .*IMPLICIT_MAP", map_type=int(MapType.IMPLICIT)),
    Rule(r"ACC: +add to present table", rf".*host {_HOST} to \d+, acc {_DEVICE}", kind="alloc"),
    Rule(r"ACC: +remove acc ", _DEVICE, kind="free"),
    Rule(r"ACC: +copy host to acc", rf" \({_HOST} to {_DEVICE}\)", kind="copy", direction="h2d"),
    Rule(r"ACC: +copy acc to host", rf" \({_DEVICE} to {_HOST}\)", kind="copy", direction="d2h"),
    Rule(r"ACC: +intern?al copy .* size = ", r"(?P<bytes>\d+)", needed=False, inner=1),
    Rule(r"ACC: +blocks: +", context.GRID, needed=False),
    Rule(r"ACC: +threads: +", context.BLOCK, needed=False),
]


def _finish(rows: Rows, facts: Facts) -> Rows:
    context.multiply_dimensions(rows)
    context.attach_to_launches(rows, "teams", "threads")
    context.locate_kernels(rows)
    facts.cut_off |= bool(rows.are("region").sum() > rows.has("ends").sum())
    rows.mark(rows.has("text"), role="runtime")
    if rows.has("item").any():
        _spread_items(rows)
    context.number_regions(rows, ~rows.are("launch") & ~rows.are("wait") & ~rows.has("group"))
    itemised = (rows.has("bytes") & rows.has("kind")).any()
    sums = rows.has("group") | (rows.has("ends") & (not itemised))
    if sums.any():
        _split_sums(rows, sums, facts)
    context.mark_payload(rows)
    return joined([rows, unlisted]) if itemised and (unlisted := _unlisted(rows)) else rows


def _spread_items(rows: Rows) -> None:
    """What is done to a variable stands on the lines after its name."""
    items, inner = rows.has("item"), rows.has("inner")
    owners = latest(items)
    flags = np.flatnonzero(rows.has("map_type") & (owners != NULL))
    rows["map_type"][owners[flags]] = rows["map_type"][flags]
    copies = rows.are("copy")
    # A strided section is copied in pieces, so their sizes are the surer ones.
    pieces = np.flatnonzero(inner & (latest(copies) > owners))
    sizes = np.bincount(latest(copies)[pieces], rows["bytes"][pieces], len(rows))
    np.copyto(rows["bytes"], sizes.astype(np.int64), where=sizes > 0)
    acts = copies | rows.are("alloc") | rows.are("free")
    rows.inherit("variable bytes role map_type", acts, owners)
    # A variable that was already present is only named.
    ahead = np.append(following(acts | items | rows.has("ends"))[1:], np.int32(NULL))
    rows.mark(items & ~(acts[ahead] & (ahead != NULL)), kind="map")


def _split_sums(rows: Rows, sums: Column, facts: Facts) -> None:
    """A group of transfers becomes a row each way. Its number of items is no count of copies."""
    if (rows["up"][sums] > 0).any() or (rows["down"][sums] > 0).any():
        facts.knows -= {"h2d_count", "d2h_count"}
        facts.notes.append("CRAY_ACC_DEBUG=2 would name and count the copies.")
    sources = np.repeat(np.arange(len(rows)), 1 + sums)
    second = np.append(False, np.diff(sources) == 0)
    rows.keep(sources)
    for direction, name, own in (("h2d", "up", sums[sources] & ~second), ("d2h", "down", second)):
        moved = own & (rows[name] > 0)
        rows.mark(moved, kind="copy", direction=direction)
        rows["bytes"][moved] = rows[name][moved]


def _unlisted(rows: Rows) -> Rows:
    """`End transfer` also counts bytes that no item shows, such as dope vectors."""
    ends, rank = rows.has("ends"), int(rows["rank"][0]) if "rank" in rows.columns else None
    listed_in = (rows["region"] != NULL) & rows.are("copy")
    extra = {
        direction: int(rows[name][ends & (rows["region"] != NULL)].sum())
        - int(rows["bytes"][listed_in & rows.are(direction, "direction")].sum())
        for direction, name in (("h2d", "up"), ("d2h", "down"))
    }
    events = [
        {"kind": "copy", "direction": way, "role": "runtime", "bytes": size, "count": 0}
        for way, size in extra.items()
        if size > 0
    ]
    return listed([event | {"rank": rank} for event in events], rows.vocabulary)


FORMAT = LineFormat((b"ACC: ",), RULES, _finish, partial=r"ACC: (?:T|Ex|Start t)(?!.* from .*:.)")
