"""NVCOMPILER_ACC_NOTIFY, from nvfortran, nvc and nvc++."""

import re

import numpy as np

from offloadlab.traces import context
from offloadlab.traces.model import WORDS
from offloadlab.traces.rows import NULL, Rows, latest
from offloadlab.traces.scan import Facts, LineFormat, Rule

# Threads can put two events on one line, and neither may take the other's fields.
_GAP = r"(?:(?! CUDA (?:data|kernel)).)*?"
_PLACE = "".join(
    f"(?=(?:{_GAP} {field})?)"
    for field in (
        r"file=(?P<file>.*?)(?= [\w-]+=|$)",
        r"function=(?P<function>.*?)(?= [\w-]+=|$)",
        r"line=(?P<line>\d+)",
        r"device=(?P<device>\d+)",
        r"threadid=(?P<thread>\d+)",
    )
)
_SIZED = (
    rf"{_PLACE}(?=(?:{_GAP} variable=(?P<variable>.*?)(?= [\w-]+=|$))?)"
    rf"(?=(?:{_GAP} devaddr=0x(?P<device_address>\d+))?)"
    rf"(?={_GAP} bytes=(?P<bytes>\d+)(?![.,\x80-\xff]*\d))"
)
_LAUNCH = (
    rf"(?={_GAP}=){_PLACE}(?=(?:{_GAP} kernelname=(?P<kernel>\S+))?)"
    rf"(?=(?:{_GAP} num_gangs=(?P<gangs>\d+))?)"
    rf"(?=(?:{_GAP} grid=<*{context.GRID})?)(?=(?:{_GAP} block=<*{context.BLOCK})?)"
)
RULES = [
    Rule("upload CUDA data", _SIZED, kind="copy", direction="h2d"),
    Rule("download CUDA data", _SIZED, kind="copy", direction="d2h"),
    Rule("launch CUDA kernel", _LAUNCH, kind="launch", construct="target"),
    # `create` and `delete` take from and give to a pool, which `alloc` and `free` grow and shrink.
    Rule("create CUDA data", _SIZED, kind="alloc"),
    Rule("alloc +CUDA data", _SIZED, pool=1),
    Rule("delete CUDA data", _SIZED, kind="free"),
    Rule("Enter update construct(?= +file=)", _PLACE, kind="region", construct="update"),
    # A target region's own maps are announced as `enter data` and `exit data` too.
    Rule("Enter (?!update)[a-z ]+ (?:construct|region)(?= +file=)", _PLACE, kind="region"),
    Rule(r"Leave [a-z]+ .*:\d+ device=\d+ threadid=(?P<thread>\d+)", leaves=1),
    Rule("(?:Implicit w|W)ait(?= +file=)", _PLACE, kind="wait"),
]
_DESCRIPTOR = re.compile(r"^descriptor$|\$sd\d*(\(.*\))?$")
# A large copy goes through pinned buffers of this size, with a line for each.
_CHUNK = 16 << 20


def _role(variable: str) -> int:
    if variable in (".attach.", ".detach.", ".pointer."):
        return WORDS["role"].index("attachment")
    return WORDS["role"].index("descriptor") if _DESCRIPTOR.search(variable) else NULL


def _finish(rows: Rows, facts: Facts) -> Rows:
    context.multiply_dimensions(rows)
    if rows.are("launch").any():
        facts.model = "openacc" if rows.has("gangs").any() else "openmp"
    rows["role"][:] = rows.translate("variable", _role)
    if rows.are("region").any():
        _find_regions(rows, facts)
    if rows.are("alloc").any():
        _name_allocations(rows)
    context.mark_payload(rows)
    _join_chunks(rows)
    return rows


def _find_regions(rows: Rows, facts: Facts) -> None:
    entered, left = rows.are("region"), rows.has("leaves")
    edges = latest(entered | left, rows["thread"])
    context.number_regions(rows, entered[edges], rows["thread"])
    facts.cut_off |= bool(entered.sum() > left.sum())


def _name_allocations(rows: Rows) -> None:
    """An allocation has no name, but is followed by its upload and freed after its download."""
    allocs, frees, copies = rows.are("alloc"), rows.are("free"), rows.are("copy")
    grown = np.flatnonzero(rows.has("pool")[1:] & allocs[:-1])
    rows["device_address"][grown] = rows["device_address"][grown + 1]
    uploads = copies & rows.are("h2d", "direction")
    keys = rows["bytes"], rows["line"], rows["thread"]
    last = latest(allocs | copies | frees, *keys)
    before = np.append(np.int32(NULL), last[:-1])
    owners = latest(allocs, *keys)
    named = np.flatnonzero(uploads & (owners != NULL))[::-1]
    for name in ("variable", "role"):
        rows[name][owners[named]] = rows[name][named]
    downloaded = (copies & ~uploads)[before] & (rows["bytes"][before] == rows["bytes"])
    rows.inherit("variable role", frees & downloaded, before)
    addressed = allocs & rows.has("device_address")
    rows.inherit("variable role", frees, latest(addressed, rows["device_address"]))


def _join_chunks(rows: Rows) -> None:
    """The chunks of one array are one row, whose count keeps the number of copies."""
    full = rows.are("copy") & (rows["bytes"] == _CHUNK)
    if not full.any():
        return
    continues = full[:-1]
    for name in ("direction", "variable", "file", "line", "device", "thread"):
        continues &= rows[name][1:] == rows[name][:-1]
    continues &= rows["bytes"][1:] <= _CHUNK
    firsts = np.flatnonzero(np.append(True, ~continues))
    sizes, counts = np.add.reduceat(rows["bytes"], firsts), np.diff(firsts, append=len(rows))
    rows.keep(firsts)
    rows["bytes"][:], rows["count"][:] = sizes, np.where(counts > 1, counts, NULL)


FORMAT = LineFormat(
    (b" CUDA ", b" threadid="),
    RULES,
    _finish,
    partial=r"\b(?:upl|downl|lau)[a-z]*(?: C[A-Z]*(?: [a-z]*)?)? ?$|launch CUDA(?!.* block=)",
)
