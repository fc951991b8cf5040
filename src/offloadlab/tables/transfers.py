"""A traced case's totals, and beside them how much of that was its own data."""

from dataclasses import asdict

from offloadlab.tables.rows import Row
from offloadlab.traces.readers import Reading
from offloadlab.views.sums import Copies


def transfers_row(reading: Reading) -> Row:
    row: Row = dict(reading.totals)
    copies = reading.trace and Copies(reading.trace)
    # CUPTI alone, for one, doesn't tell payload from descriptors.
    if not copies or copies.are("unknown").any():
        return row
    descriptors = copies.are("descriptor") | copies.are("attachment")
    for part, which in (("payload", copies.are("payload")), ("descriptor", descriptors)):
        row |= {f"{part}_{total}": n for total, n in asdict(copies.moved(which)).items()}
    return row
