"""Working in a folder that compute nodes reach through Cray's DVS."""

import signal
import subprocess
import sys

import pytest
from lab import CLANG_CPU, TESTS, finish, wait_until
from test_profile import trace_of, traced  # noqa: F401

from offloadlab.node.journal import Journal

SECOND_WRITER = """
import pathlib
from offloadlab.node.journal import Journal
with Journal(pathlib.Path("journal")) as journal:
    print(len(journal.entries("launch", "key")))
"""
EVENT_COLUMNS = ["kind", "rank", "direction", "bytes", "variable", "line", "content_hash"]


@pytest.fixture(scope="module")
def dvs(tmp_path_factory):
    library = tmp_path_factory.mktemp("dvs") / "dvs.so"
    subprocess.run(
        ["gcc", "-shared", "-fPIC", TESTS / "stand_ins/dvs.c", "-o", library], check=True
    )
    return str(library)


def test_a_study_is_measured_and_recorded(lab, dvs):
    lab.env["LD_PRELOAD"] = dvs
    refused = subprocess.run(["flock", "file", "true"], env=lab.env, capture_output=True, text=True)
    assert "524" in refused.stderr
    lab.site({"clang": CLANG_CPU})
    lab.study({"probe": {"sizes": 100, "variants": "mapped", "languages": "c"}})
    lab.tabulate()
    (case,), (transfers,) = lab.table("cases"), lab.table("transfers")
    assert (case["status"], case["trace_status"], transfers["h2d_bytes"]) == ("ok", "ok", "800")
    assert '"format": "recording"' in (lab.results / "records/test/probe.json").read_text()


def start_second_writer(lab, **env):
    with (lab.folder / "said").open("w") as said:
        command = [sys.executable, "-c", SECOND_WRITER]
        return subprocess.Popen(
            command, env=lab.env | env, stdout=subprocess.PIPE, stderr=said, text=True
        )


def test_a_node_waits_for_the_lock_that_a_login_node_holds(lab, dvs):
    with Journal(lab.folder / "journal") as journal:
        second = start_second_writer(lab, LD_PRELOAD=dvs)
        wait_until(lambda: "Waiting for" in (lab.folder / "said").read_text(), seconds=30)
        journal.append("launch", key="key", case_id="case")
    assert finish(second) == "1\n"


def test_a_file_system_with_no_locks_at_all_is_named(lab, dvs):
    finish(start_second_writer(lab, LD_PRELOAD=dvs, NO_LOCKS_AT_ALL="1"), succeeds=False)
    assert "journal is on a file system that cannot lock files" in (lab.folder / "said").read_text()


@pytest.mark.parametrize(
    "arguments", [["fork"], ["small", 1], ["small", 2046], ["small", 2047], ["small", 70_000]]
)
def test_a_profile_has_the_same_events(traced, dvs, monkeypatch, arguments):  # noqa: F811
    mapped = trace_of(traced, *arguments)
    monkeypatch.setenv("LD_PRELOAD", dvs)
    written = trace_of(traced, *arguments)
    assert written.events.num_rows
    assert written.events.select(EVENT_COLUMNS).equals(mapped.events.select(EVENT_COLUMNS))
    assert (written.cut_off, written.notes) == (mapped.cut_off, mapped.notes)


def test_a_killed_program_loses_only_its_last_events_and_says_so(
    traced,  # noqa: F811
    dvs,
    monkeypatch,
):
    monkeypatch.setenv("LD_PRELOAD", dvs)
    short = trace_of(traced, "killed", 1000, status=128 + signal.SIGKILL)
    assert len(set(short.events["content_hash"].drop_null().to_pylist())) == 1000
    assert not any("may be missing" in note for note in short.notes)
    trace = trace_of(traced, "killed", 70_000, status=128 + signal.SIGKILL)
    assert trace.cut_off
    assert any("its last events may be missing" in note for note in trace.notes)
    kept = trace.events["content_hash"].drop_null().to_pylist()
    assert 70_000 - 2048 <= len(set(kept)) == len(kept) <= 70_000
