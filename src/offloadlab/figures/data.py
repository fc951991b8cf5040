"""One program's rows of the tables, joined for drawing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

KEY = ["case_id", "machine"]
TEXT = [
    *KEY,
    "program",
    "variant",
    "toolchain",
    "compiler_version",
    "reason",
    "trace_reason",
    "jobs",
]
DEVICE_ORDER = {"gpu": 0, "cpu-device": 1, "host": 2}
MOST_SIZES = 4


@dataclass(frozen=True)
class Measured:
    # With the transfer totals and the GPU's stated peak, each empty where unknown.
    cases: pd.DataFrame
    summaries: dict[tuple[str, str, str], dict[str, Any]]
    notes: list[str]

    def summary(self, case: Any, metric: str) -> dict[str, Any] | None:
        return self.summaries.get((case.case_id, case.machine, metric))


def load(tables: Path, program: str) -> Measured:
    def read(name: str) -> pd.DataFrame:
        table = pd.read_csv(
            tables / f"{name}.csv",
            dtype=dict.fromkeys(TEXT, str),
            keep_default_na=False,
            na_values=[""],
        )
        table = table.fillna({column: "" for column in TEXT if column in table})
        return table[table["program"] == program]

    peaks = read("provenance")[[*KEY, "gpu_peak_gb_per_second"]].drop_duplicates(KEY)
    cases = (
        read("cases")
        .merge(read("transfers")[[*KEY, "h2d_bytes", "d2h_bytes"]], on=KEY, how="left")
        .merge(peaks, on=KEY, how="left")
        .sort_values("device", key=lambda devices: devices.map(DEVICE_ORDER), kind="stable")
    )
    sizes = sorted(set(cases["size"]))
    left_out = [
        f"Only the {MOST_SIZES} largest of {len(sizes)} sizes are drawn. The tables have all."
    ]
    rows: list[Any] = read("summary").to_dict("records")
    return Measured(
        cases[cases["size"].isin(sizes[-MOST_SIZES:])],
        {(row["case_id"], row["machine"], row["metric"]): row for row in rows},
        left_out if len(sizes) > MOST_SIZES else [],
    )
