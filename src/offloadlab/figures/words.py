"""The headings and notes that all figures share."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

LANGUAGES = {"c": "C", "cpp": "C++", "fortran": "Fortran", "cuda": "CUDA"}
DEVICES = {
    "gpu": "GPU",
    "cpu-device": "CPU as a device, not a GPU result",
    "host": "host CPU, not a GPU result",
}
INTERVALS = (
    "Bars are medians of n launches. Black lines are 95% intervals of the median, which assume no"
    " distribution and need n of 6 or more."
)


def heading(machine: str, device: str) -> str:
    return f"Measured on {machine}: {device}"


def detail(group: pd.DataFrame, size_counts: str) -> str:
    first = group.iloc[0]
    return f"{LANGUAGES[first.language]}, {first['size']:,} {size_counts}{' †' * spans_jobs(group)}"


def why_missing(case: Any) -> str:
    return f"{case.status.replace('_', ' ')}: {case.reason}"


def row_label(name: str, case: Any) -> str:
    return (
        f"{name} (n={case.samples}{'*' * bool(case.shared_node)})" if case.status == "ok" else name
    )


def cautions(groups: list[pd.DataFrame]) -> Iterator[str]:
    if any(group["shared_node"].any() for group in groups):
        yield "* Another job was running on the node."
    if any(map(spans_jobs, groups)):
        yield "† These samples come from more than one job, so their ratios are less sure."


def spans_jobs(group: pd.DataFrame) -> bool:
    return len({job for jobs in group["jobs"] for job in jobs.split()}) > 1


def not_drawn(cases: pd.DataFrame) -> Iterator[str]:
    """Why whole groups of cases have no panel."""
    for machine, own in cases.groupby("machine", sort=False):
        toolchains: dict[str, list[str]] = {}
        for toolchain, group in own.groupby("toolchain", sort=False):
            by_language = (each for _, each in group.groupby("language", sort=False))
            reasons = [
                pd.Series(map(why_missing, each.itertuples())).mode()[0] for each in by_language
            ]
            joined = ", ".join(dict.fromkeys(reasons)).replace("unsupported: ", "")
            toolchains.setdefault(joined, []).append(str(toolchain))
        parts = (f"{', '.join(names)} ({reason})" for reason, names in toolchains.items())
        yield f"No bars on {machine} for {'; '.join(parts)}."
