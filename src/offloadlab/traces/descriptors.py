"""Telling Fortran's descriptors from payload by where they go, which needs no names.

A descriptor begins with a pointer to its array, and the runtime must attach that pointer: it
uploads the array's device address from a buffer of its own. Flang maps an allocatable like this:

    bytes   from      to
       40   host + 8  device + 8   the descriptor's bounds
        8   host      device       its pointer, as the host has it
     8000   array     elsewhere    payload
        8   buffer    device       the attachment

So the last copy shows what the first two were, while an array of the same 40 bytes stays payload.
ifx copies the descriptor in one piece, or its bounds after the attachment. From 2026 on, its
attachment is the whole descriptor again. Under USM there is nothing to attach: Flang copies the
descriptor whole, and then its pointer again.
"""

import numpy as np

from offloadlab.traces.rows import NULL, Column, Rows, following, latest

POINTER = 8
# Both compilers give each dimension 24 bytes, and Fortran's largest rank is 31 in ifx.
DIMENSION, LARGEST = 24, 48 + 24 * 31
# What Flang adds for an array of a derived type.
ADDENDUM = 16
# The least that ifx has for a polymorphic variable.
POLYMORPHIC = 128


def has_size_of_descriptor(size: Column) -> Column:
    rest = size % DIMENSION
    plain = (size >= DIMENSION) & ((rest == 0) | (rest == ADDENDUM))
    polymorphic = (size >= POLYMORPHIC) & (rest == POLYMORPHIC % DIMENSION)
    return np.asarray((plain | polymorphic) & (size <= LARGEST))


def mark_descriptors(rows: Rows) -> None:
    """Gives roles to the descriptors and attachments of a Fortran program, and to their memory."""
    addressed = rows.has("host_address") & rows.has("device_address")
    distance = rows["device_address"] - rows["host_address"]
    places = np.flatnonzero(rows.are("copy") & addressed & (rows["bytes"] <= LARGEST))
    if len(places):
        names = ("direction", "role", "bytes", "variable", "host_address", "device_address")
        copies = Rows(
            {name: rows[name][places] for name in ("kind", "region", *names)}, rows.vocabulary
        )
        copies.columns["launches"] = np.cumsum(rows.are("launch"))[places]
        copies.columns["distance"] = distance[places]
        # Every copy within one mapping has the same distance between its two addresses.
        copies.columns["unmapped"] = ~np.isin(distance[places], distance[rows.are("alloc")])
        _mark_copies(copies, shows_mappings=bool(rows.are("alloc").any()))
        rows["role"][places] = copies["role"]
    mark_holders(rows)


def _mark_copies(copies: Rows, shows_mappings: bool) -> None:
    size, uploads = copies["bytes"], copies.are("h2d", "direction")
    before = _previous_at_address(copies)
    overwrites = uploads & copies["unmapped"] & (before != NULL) & (size == size[before])
    overwrites &= copies["distance"] != copies["distance"][before]
    overwrites &= has_size_of_descriptor(size) | (size == POINTER)
    # After a launch, or under another name, the device's buffer may have gone to another variable.
    in_place = overwrites & uploads[before] & _in_one_stretch(copies, before)
    in_place &= shows_mappings | (copies["variable"] == copies["variable"][before])

    attached, found = _find_by_pointers(copies)
    attached |= in_place
    found = np.append(found, _find_shared(copies))
    descriptors = _copies_of(copies, np.append(found, _identity(copies)[before[in_place]]))
    if shows_mappings:
        # A pointer is attached again when its array is mapped anew, or its structure is updated.
        attached |= overwrites & (latest(descriptors, copies["device_address"], size) != NULL)
    copies.mark(attached, role="attachment")
    copies.mark(descriptors, role="descriptor")


def _find_by_pointers(copies: Rows) -> tuple[Column, Column]:
    """The attachments of 8 bytes, and the identities of the descriptors that they go into."""
    size, uploads = copies["bytes"], copies.are("h2d", "direction")
    pointers = uploads & (size == POINTER)
    attached, found = np.zeros(len(copies), bool), []
    for skipped, search in ((POINTER, following), (POINTER, latest), (0, latest)):
        sized = uploads & has_size_of_descriptor(size + skipped)
        near = search(sized, copies["device_address"] - np.where(sized, skipped, 0))
        adjacent = np.abs(near - np.arange(len(copies))) == 1
        beside = pointers & ~attached & _in_one_stretch(copies, near)
        same_mapping = copies["distance"] == copies["distance"][near]
        shown = beside & ~same_mapping & copies["unmapped"]
        if search is following:
            shown &= adjacent
        attached |= shown
        if skipped and search is latest:
            # An unallocated array may have no attachment, but Flang's first two copies show it.
            shown |= beside & same_mapping & adjacent
        found.append(_identity(copies, skipped)[near[shown]])
    return attached, np.concatenate(found)


def _find_shared(copies: Rows) -> Column:
    """The identities of the descriptors whose pointer one directive uploads twice in a row."""
    size, uploads = copies["bytes"], copies.are("h2d", "direction")
    shown = uploads[:-1] & has_size_of_descriptor(size[:-1]) & uploads[1:] & (size[1:] == POINTER)
    for name in ("host_address", "device_address", "launches", "region"):
        shown &= copies[name][:-1] == copies[name][1:]
    return np.asarray(_identity(copies)[:-1][shown])


def _copies_of(copies: Rows, known: Column) -> Column:
    """Every copy of these descriptors, either way: whole, without the pointer, or that alone."""
    whole = np.isin(_identity(copies), known) | copies.are("descriptor", "role")
    bounds = np.isin(_identity(copies, POINTER), known)
    start = _identity(copies, sized=False)
    starts = np.append(start[whole], _identity(copies, POINTER, sized=False)[bounds])
    return np.asarray(whole | bounds | ((copies["bytes"] == POINTER) & np.isin(start, starts)))


def _previous_at_address(copies: Rows) -> Column:
    order = np.argsort(copies["device_address"], kind="stable")
    before = np.full(len(copies), NULL)
    same = np.diff(copies["device_address"][order]) == 0
    before[order[1:][same]] = order[:-1][same]
    return before


def _in_one_stretch(copies: Rows, others: Column) -> Column:
    """With no launch between each copy and its other."""
    return np.asarray((others != NULL) & (copies["launches"] == copies["launches"][others]))


def _identity(copies: Rows, skipped: int = 0, sized: bool = True) -> Column:
    """Both addresses and the size as one value, of what began `skipped` bytes earlier."""
    size = copies["bytes"] + skipped if sized else np.zeros(len(copies), np.int64)
    fields = np.column_stack((copies["host_address"] - skipped, copies["distance"], size))
    return fields.view(f"S{3 * fields.itemsize}").ravel()


def mark_holders(rows: Rows) -> None:
    """Device memory to which descriptors are copied, and no payload."""
    allocs, copies = rows.are("alloc"), rows.are("copy")
    descriptors = copies & rows.are("descriptor", "role")
    if not (allocs.any() and descriptors.any()):
        return
    holder = latest(allocs, rows["device_address"] - rows["host_address"])
    # OMPT gives the start of the buffer, before any padding.
    holder = np.where(holder == NULL, latest(allocs, rows["host_address"]), holder)
    payload = copies & (~rows.has("role") | rows.are("payload", "role"))
    holds = np.isin(np.arange(len(rows)), np.setdiff1d(holder[descriptors], holder[payload]))
    freed = latest(allocs, rows["device_address"])
    rows.mark(holds | (rows.are("free") & (freed != NULL) & holds[freed]), role="descriptor")
