"""CUPTI through a stand-in, the joining of accounts, and a study's traces."""

import os
import subprocess
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab import CLANG_CPU

from offloadlab.errors import InputError
from offloadlab.locations import FETCHED, TRACER
from offloadlab.node.cupti import find_cupti
from offloadlab.node.recorders import build_recorder
from offloadlab.profile.record import record_command
from offloadlab.traces.joining import join
from offloadlab.traces.model import event_table
from offloadlab.traces.readers import read_trace
from offloadlab.traces.recording import read_recording
from offloadlab.traces.totals import totals

NVC = {"nvc": "\nnvc 25.1-0 64-bit target on x86-64 Linux"}
PROBE = {"probe": {"sizes": 100, "variants": "mapped", "languages": "c"}}
TWO_RANKS = """#!/bin/sh
case "$*" in *OFFLOADLAB_RECORDING*) PMI_RANK=1 "$@" >/dev/null || exit;; esac
PMI_RANK=0 exec "$@"
"""


def rows(trace, *columns):
    return [tuple(row[name] for name in columns) for row in trace.events.to_pylist()]


def under_cupti(cupti, monkeypatch, **changes):
    monkeypatch.setenv("CUDA_HOME", cupti["CUDA_HOME"])
    settings = map("=".join, (cupti | changes).items())
    return read_recording(record_command(["env", *settings, "true"])[0])


def test_cupti_shows_copies_kernels_and_pages_in_order(cupti, monkeypatch):
    trace = under_cupti(cupti, monkeypatch)
    assert rows(trace, "kind", "direction", "bytes", "kernel", "teams", "threads") == [
        ("copy", "h2d", 800, None, None, None),
        ("migration", "h2d", 4096, None, None, None),
        ("launch", None, None, "twice", 30, 128),
        ("copy", "d2h", 400, None, None, None),
    ]
    assert [took for (took,) in rows(trace, "duration_ns")] == [1_000_000] * 4
    assert (totals(trace)["migrated_bytes"], trace.cut_off) == (4096, False)
    assert under_cupti(cupti, monkeypatch, CUPTI_FAILS="drop").cut_off
    with pytest.raises(InputError, match="CUPTI could not attach: refused"):
        under_cupti(cupti, monkeypatch, CUPTI_FAILS="refuse")


def test_the_recorder_builds_with_the_machines_own_toolkit(tmp_path):
    environment = {"PATH": f"{os.environ['PATH']}:{FETCHED}/bin"}
    (library,) = build_recorder("cupti", TRACER, environment, tmp_path).iterdir()
    listing = subprocess.check_output(["ldd", "-r", library], text=True)
    assert str(find_cupti(environment).library.parent) in listing
    assert "undefined" not in listing


def test_a_log_names_what_cupti_times_rank_by_rank(lab, measure, stand_in, cupti):
    lab.write("vendor/launcher", TWO_RANKS).chmod(0o755)
    lab.site({"nvhpc": stand_in("nvhpc", NVC, **cupti)}, launcher="launcher")
    lab.study(PROBE)
    (record,) = measure().values()
    assert rows(read_trace(record["trace"]).trace, "rank", "bytes", "variable", "duration_ns") == [
        (rank, size, name, 1_000_000)
        for rank in (0, 1)
        for size, name in ((800, "a[:n]"), (4096, None), (None, None), (400, "a[:n]"))
    ]


@pytest.mark.parametrize("fault", ["refuse", "drop", "crash"])
def test_a_failure_of_cupti_spoils_no_case(lab, measure, stand_in, cupti, fault):
    lab.site({"nvhpc": stand_in("nvhpc", NVC, **cupti, CUPTI_FAILS=fault)})
    lab.study(PROBE)
    (record,) = measure().values()
    assert (record["status"], record["trace"]["format"]) == ("ok", "nvhpc-notify")
    assert read_trace(record["trace"]).totals["h2d_bytes"] == 800


def test_a_study_records_with_ompt_by_rank(lab, measure):
    launcher = lab.write("launcher", TWO_RANKS)
    launcher.chmod(0o755)
    lab.site({"clang": CLANG_CPU}, launcher=[str(launcher)])
    lab.study(PROBE)
    (record,) = measure().values()
    events = rows(read_trace(record["trace"]).trace, "kind", "rank", "content_hash")
    hashed = Counter(rank for kind, rank, contents in events if kind == "copy" and contents)
    assert hashed == {0: 2, 1: 2}
    assert str(lab.folder) not in record["trace"]["log"]


def table(events, **more):
    kinds = ["launch" if way is None else "copy" for way, _ in events]
    ways, sizes = [way for way, _ in events], [size for _, size in events]
    return event_table({"kind": kinds, "direction": ways, "bytes": sizes, **more})


COPIES = st.tuples(st.sampled_from(["h2d", "d2h"]), st.sampled_from([8, 16, 800]))
EVENTS = st.lists(COPIES | st.just((None, None)), min_size=1, max_size=8)


@given(EVENTS, EVENTS)
def test_joining_counts_nothing_twice(first, second):
    joined = join(table(first), table(second)).to_pylist()
    for way in ("h2d", "d2h", None):
        own, other = (Counter(size for w, size in each if w == way) for each in (first, second))
        counted = Counter(row["bytes"] for row in joined if row["direction"] == way)
        # Launches have no size by which to tell which of them is the extra one.
        assert counted == (other if own <= other and (way or not own) else own)


def test_a_librarys_kernel_takes_its_place_between_target_regions():
    launches = [(None, None)]
    names = ["__omp_offloading_a", "gemm", "__omp_offloading_b"]
    joined = join(table(launches * 2, line=[5, 9]), table(launches * 3, kernel=names))
    assert (joined["line"].to_pylist(), joined["kernel"].to_pylist()) == ([5, None, 9], names)
