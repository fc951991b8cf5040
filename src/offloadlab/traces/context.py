"""What several formats leave to be worked out: regions, geometry, and what names mean."""

import re

import numpy as np

from offloadlab.traces.model import MapType
from offloadlab.traces.rows import NULL, Column, Rows, following, latest

_OUTLINED = re.compile(r"__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l(\d{1,9})(?!\d)")
GRID = r"(?P<teams>\d+)(?:[x,] ?(?P<teams_y>\d+)(?:[x,] ?(?P<teams_z>\d+))?)?"
BLOCK = GRID.replace("teams", "threads")


def multiply_dimensions(rows: Rows) -> None:
    for name in ("teams_y", "teams_z", "threads_y", "threads_z"):
        if (factor := rows.columns.pop(name, None)) is not None:
            rows[name[:-2]][:] *= np.abs(factor)


def locate_kernels(rows: Rows) -> None:
    """Clang and its kin name a kernel for its function and line."""

    def function(kernel: str) -> int:
        parts = _OUTLINED.match(kernel)
        return rows.vocabulary[parts[1]] if parts else NULL

    def line(kernel: str) -> int:
        parts = _OUTLINED.match(kernel)
        return int(parts[2]) if parts else NULL

    for name, meaning in (("function", function), ("line", line)):
        np.copyto(rows[name], rows.translate("kernel", meaning), where=~rows.has(name))


def number_regions(rows: Rows, inside: Column, *keys: Column) -> Column:
    """Give rows `inside` the number, place and construct of their region. Returns its position."""
    regions = rows.are("region")
    owners = latest(regions, *keys)
    if regions.any():
        rows["region"][regions] = np.arange(regions.sum())
        rows.inherit("region construct file line device", inside, owners)
    return owners


def place_by_kernels(rows: Rows) -> None:
    """Gives a target region's events the function and line of its kernel, where they have none."""
    launches, region, inside = rows.are("launch"), rows["region"], rows.has("region")
    rows.inherit("function line", inside, latest(launches, region))
    rows.inherit("function line", inside, following(launches, region))


def attach_items(rows: Rows) -> Column:
    """These have an array's address and its pointer's size, and map neither."""
    # Before 2026, Intel had this bit for some private items.
    bits = rows["map_type"] & (MapType.ATTACH | MapType.PRIVATE)
    return np.asarray(rows.are("map") & (bits == MapType.ATTACH))


def mark_scratch(rows: Rows) -> None:
    """Intel lists a kernel's loop bounds as an item, and a reduction's buffers at no address."""
    maps, map_type = rows.are("map") & rows.has("map_type"), rows["map_type"]
    nowhere = (rows["host_address"] == 0) | ~rows.has("host_address")
    buffers = maps & nowhere & (map_type & MapType.PRIVATE != 0) & (rows["bytes"] > 0)
    allocs = rows.are("alloc") & nowhere & np.isin(rows["region"], rows["region"][buffers])
    rows.mark(buffers | allocs | (maps & (map_type & MapType.LOOP_BOUNDS != 0)), role="runtime")


def forget(rows: Rows, name: str, *placeholders: str) -> None:
    for text in placeholders:
        if text in rows.vocabulary:
            rows[name][rows[name] == rows.vocabulary[text]] = NULL


def mark_payload(rows: Rows) -> None:
    """Whatever has bytes and no other role."""
    rows.mark(rows.has("bytes") & ~rows.has("role"), role="payload")


def attach_to_launches(rows: Rows, *names: str) -> None:
    """For what is printed on lines of its own, after the launch."""
    owners = latest(rows.are("launch"))
    for name in names:
        details = np.flatnonzero(rows.has(name) & ~rows.has("kind") & (owners != NULL))
        rows[name][owners[details]] = rows[name][details]
