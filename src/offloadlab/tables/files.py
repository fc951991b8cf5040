"""Tables as CSV files that a spreadsheet can open safely."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)


def read_table(tables: Path, name: str) -> list[dict[str, str]]:
    """With each cell's text as it was before it was made safe."""
    csv.field_size_limit(2**30)
    with (tables / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        reader = csv.reader(file)
        columns = next(reader)
        return [dict(zip(columns, map(_original, row), strict=True)) for row in reader]


def _inert(value: object) -> object:
    """Keep a spreadsheet from taking text for a formula."""
    is_formula = isinstance(value, str) and value.startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _original(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell.startswith(FORMULA_STARTS, 1) else cell
