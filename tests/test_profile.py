"""`offloadlab profile`, and the tracer under it, on real programs."""

import json
import os
import platform
import re
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from lab import TESTS

from offloadlab.errors import InputError
from offloadlab.locations import FETCHED, TRACER
from offloadlab.node.recorders import Unavailable, build_recorder
from offloadlab.node.recording import to_text
from offloadlab.profile.record import record_command
from offloadlab.profile.report import profile_command
from offloadlab.traces.recording import read_file, read_recording, read_stored
from offloadlab.traces.totals import totals
from offloadlab.views.outputs import Outputs

SOURCE = TESTS / "traced/traced.c"
LINES = {
    found[1]: number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"#pragma.* // (\w+)", line))
}
ARRAY = 8 * 300_000
CONSTRUCTS = {
    "h2d_count": 5,
    "h2d_bytes": 2 * ARRAY + 32 + 8 + 80,
    "d2h_count": 3,
    "d2h_bytes": 2 * ARRAY + 80,
    "kernel_launches": 4,
    "migrated_bytes": None,
}


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    clang = [FETCHED / "bin/clang", "-fopenmp"]
    clang += [f"-fopenmp-targets={platform.machine()}-pc-linux-gnu"]
    subprocess.run([*clang, "-O1", "-g", "-fPIC", "-c", SOURCE], cwd=folder, check=True)
    # LD_LIBRARY_PATH comes before the newer kind of run path.
    kinds = {"traced": [], "traced.so": ["-shared"], "overridable": ["-Wl,--enable-new-dtags"]}
    for name, flags in kinds.items():
        subprocess.run([*clang, *flags, "traced.o", "-o", name], cwd=folder, check=True)
    return folder / "traced"


def trace_of(*command, status=0):
    recording, ended = record_command(list(map(str, command)))
    assert ended == status
    return read_stored(to_text(recording))


def rows(trace, kind, *columns):
    chosen = (row for row in trace.events.to_pylist() if row["kind"] == kind)
    return [tuple(row[name] for name in columns) for row in chosen]


def test_each_copy_has_its_variable_line_and_contents(traced):
    trace = trace_of(traced, "constructs")
    assert totals(trace) == CONSTRUCTS
    assert (trace.language, trace.cut_off, trace.notes) == ("c", False, ())
    assert rows(trace, "copy", "direction", "variable", "line", "construct", "role") == [
        ("h2d", "a[0:N]", LINES["copy"], "target", "payload"),
        ("d2h", "b[0:N]", LINES["copy"], "target", "payload"),
        ("h2d", "b[0:N]", LINES["enter"], "enter data", "payload"),
        ("d2h", "b[0:10]", LINES["update"], "update", "payload"),
        ("d2h", "b[0:N]", LINES["exit"], "exit data", "payload"),
        ("h2d", "s.p[0:4]", LINES["member"], "target", "payload"),
        ("h2d", None, LINES["member"], "target", "attachment"),
        ("h2d", None, None, "api", "payload"),
    ]
    hashes = [each for (each,) in rows(trace, "copy", "content_hash")]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[4]
    assert hashes[3] == hashes[7]
    taken = rows(trace, "map", "line", "variable")
    assert (LINES["present"], "b") in taken
    assert [name for line, name in taken if line == LINES["pointer"]] == ["d"]
    buffers = ("variable", "bytes", "device_address")
    assert Counter(rows(trace, "free", *buffers)) == Counter(rows(trace, "alloc", *buffers))
    times = rows(trace, "copy", "start_ns", "duration_ns")
    assert times == sorted(times)
    assert all(start > 0 and 0 < took < trace.seconds * 1e9 - start for start, took in times)


def test_one_bit_changes_a_hash_and_the_number_of_cores_does_not(traced):
    hashes = rows(trace_of(traced, "bits"), "copy", "content_hash")
    assert len(set(hashes)) == len(hashes) > 400
    one_core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    assert rows(trace_of(*one_core, traced, "bits"), "copy", "content_hash") == hashes


def test_hashing_is_taken_out_of_the_times(traced):
    recording, _ = record_command(
        ["taskset", "-c", str(min(os.sched_getaffinity(0))), traced, "large", "20"]
    )
    trace = read_recording(recording)
    times = rows(trace, "copy", "start_ns", "duration_ns")
    # No core reads a terabyte a second.
    assert recording.seconds - trace.seconds > 20 * ARRAY / 1e12
    assert times[-1][0] + times[-1][1] < trace.seconds * 1e9


def test_threads_lose_no_event(traced):
    trace = trace_of(traced, "threads", 10_000)
    copies = rows(trace, "copy", "thread", "bytes", "content_hash", "region")
    assert sorted(Counter(copy[:2] for copy in copies).values()) == [10_000] * 4
    assert len({copy[2] for copy in copies}) == len({copy[3] for copy in copies}) == 40_000


def test_a_child_has_events_of_its_own(traced):
    trace = trace_of(traced, "fork")
    assert Counter(rows(trace, "copy", "rank", "variable")) == {
        (0, "array[0:length]"): 4,
        (1, "array[0:length]"): 3,
    }


@pytest.mark.parametrize("count", [3, 2046, 2047, 70_000])
def test_a_killed_program_leaves_all_that_it_did(traced, count):
    trace = trace_of(traced, "killed", count, status=128 + signal.SIGKILL)
    assert trace.cut_off
    assert len(set(trace.events["content_hash"].drop_null().to_pylist())) == count


def test_a_recording_that_outgrows_its_disk_says_so(traced):
    limited = f"trap '' XFSZ; ulimit -f 5000; exec {traced} small 90000"
    trace = trace_of("sh", "-c", limited)
    lost = int(re.match(r"([\d,]+) events were lost", trace.notes[0])[1].replace(",", ""))
    assert trace.cut_off
    assert len(set(rows(trace, "copy", "content_hash"))) == 90_000 - lost < 90_000


def test_ranks_are_kept_apart_and_a_missing_one_is_noticed(traced):
    ranks = f"for r in 2 0; do PMI_SIZE=3 PMI_RANK=$r {traced} small $((r + 1)) & done; wait"
    trace = trace_of("sh", "-c", ranks)
    assert rows(trace, "copy", "rank") == [(0,), (2,), (2,), (2,)]
    assert trace.notes == ("Only 2 of 3 ranks were recorded.",)


def test_a_library_that_python_opens_is_traced(traced):
    code = f"import ctypes; ctypes.CDLL('{traced}.so').run(b'constructs', 0)"
    assert totals(trace_of(sys.executable, "-S", "-c", code)) == CONSTRUCTS


@pytest.mark.parametrize("setting", ["OMP_TOOL=disabled", "LIBOMPTARGET_INFO=48"])
def test_the_log_stands_in_for_ompt_and_never_adds_to_it(traced, setting, capfd):
    trace = trace_of("env", setting, traced, "constructs")
    assert totals(trace) == CONSTRUCTS
    assert rows(trace, "copy", "variable")[0] == ("a[0:N]",)
    assert capfd.readouterr().err == ""


def test_a_vendors_log_is_read_and_kept_out_of_the_output(capfd):
    own = ["ACC: 0.93", "ACC: libcrayacc/acc_present.c:1 CRAY_ACC_ERROR - not found"]
    log = [
        "ACC: Execute kernel k blocks:1 threads:256 from a.c:4",
        "ACC:       copy to host, free 'a' (400 bytes)",
    ]
    lines = [own[0], *(f"{rank}: {line}" for line in log for rank in (0, 1)), own[1]]
    script = 'test "$CRAY_ACC_DEBUG" = 2 && printf "%s\\n" "$@" >&2'
    trace = trace_of("sh", "-c", script, "sh", *lines)
    assert rows(trace, "copy", "rank", "variable", "bytes") == [(0, "a", 400), (1, "a", 400)]
    assert capfd.readouterr().err.splitlines() == own


def test_no_device_is_told_from_no_tracer(traced, tmp_path):
    assert "used no device" in trace_of(traced, "host").notes[0]
    on_host = trace_of("env", "OMP_TARGET_OFFLOAD=disabled", traced, "small")
    assert "ran on the host" in on_host.notes[0]
    gcc = [FETCHED / "bin/gcc", "-fopenmp", "-foffload=disable", SOURCE, "-o", tmp_path / "gcc"]
    subprocess.run(gcc, check=True)
    for command, said in {
        ("env", "-i", traced, "small"): "nothing was recorded",
        ("sh", "-c", f"OMP_TOOL=disabled {traced} small 2>&-"): "its log was not seen",
        (tmp_path / "gcc", "host"): "only CUPTI can see the copies of GCC",
    }.items():
        with pytest.raises(InputError, match=said):
            trace_of(*command)


def test_ompt_is_reached_where_the_runtime_alone_cannot_find_libomp(traced, tmp_path):
    listing = subprocess.check_output(["ldd", traced], text=True)
    for name, path in re.findall(r"(lib\S*) => (\S+)", listing):
        (tmp_path / name).symlink_to(path)
    command = [f"LD_LIBRARY_PATH={tmp_path}", traced.with_name("overridable"), "small"]
    with pytest.raises(InputError, match="LD_PRELOAD did not reach"):
        trace_of("env", "-u", "LD_PRELOAD", *command)
    assert trace_of("env", *command).events["content_hash"].drop_null()


def test_a_download_from_an_accelerator_is_hashed_only_once_it_has_arrived(tmp_path):
    source, program = TESTS / "stand_ins/accelerator.c", tmp_path / "accelerator"
    subprocess.run([FETCHED / "bin/gcc", "-D_GNU_SOURCE", source, "-o", program], check=True)
    copies = rows(trace_of(program), "copy", "direction", "content_hash", "duration_ns")
    contents = copies[0][1]
    assert contents
    assert copies == [
        *[("h2d", contents, None), ("d2h", contents, None)],
        *[("h2d", contents, None), ("d2h", None, None)],
        ("d2d", None, None),
    ]


def test_the_command_keeps_output_and_status_and_reports(traced, tmp_path):
    script = f'read said; echo "$said"; printf "half a line" >&2; {traced} constructs; exit 7'
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "offloadlab",
            "profile",
            "--json",
            "a.json",
            "--keep",
            "a.rec",
            "--",
            "sh",
            "-c",
            script,
        ],
        cwd=tmp_path,
        input="hello\n",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (7, "hello\n")
    assert done.stderr.startswith("half a line\n")
    assert "b[0:N]" in done.stderr
    assert json.loads((tmp_path / "a.json").read_text()).items() >= CONSTRUCTS.items()
    assert totals(read_file(tmp_path / "a.rec")) == CONSTRUCTS
    with pytest.raises(InputError, match="cut short"):
        read_stored((tmp_path / "a.rec").read_text()[:-40])


def test_a_signal_ends_the_program_and_not_the_report(traced):
    command = [sys.executable, "-m", "offloadlab", "profile", "--", traced, "waiting", "5"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as profile:
        assert profile.stdout.readline() == "waiting\n"
        profile.terminate()
        assert re.search(r"array +80 B +5 ", profile.stderr.read())
    assert profile.returncode == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("json_file", "command", "said"),
    [
        ("missing/a.json", ["touch", "ran"], "cannot be written"),
        ("ran", ["touch", "ran"], "named twice"),
        ("script", ["touch", "ran"], "is a program"),
        ("a.json", ["./nothing"], "could not start ./nothing"),
    ],
)
def test_a_mistake_is_found_before_the_run(lab, json_file, command, said):
    lab.write("script", "#!/bin/sh\n").chmod(0o755)
    with pytest.raises(InputError, match=said):
        profile_command(command, Path(json_file), None, Outputs())
    assert not Path("ran").exists()


def test_the_libraries_build_once_though_several_start_together(traced, tmp_path, monkeypatch):
    cache = tmp_path / "a b/offloadlab"
    with pytest.raises(Unavailable, match="needs a C compiler"):
        build_recorder("ompt", TRACER, {"PATH": str(tmp_path)}, cache)
    environment = {"PATH": f"{FETCHED}/bin:{os.environ['PATH']}"}
    with ThreadPoolExecutor() as pool:
        built = set(pool.map(lambda _: build_recorder("ompt", TRACER, environment, cache), "ab"))
    assert built == set(cache.iterdir()) == {build_recorder("ompt", TRACER, {"PATH": ""}, cache)}
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.parent))
    assert rows(trace_of(traced, "small"), "copy", "variable") == [("array[0:length]",)]
