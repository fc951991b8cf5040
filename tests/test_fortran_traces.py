"""`trace` and `profile` on what Flang and Intel's compilers write, built and run here."""

import os
import shutil
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from compilers import COMPILERS, FLANG_CPU, INTEL_CPU, needs_intel
from lab import TESTS

from offloadlab.advice.advise import advise
from offloadlab.node.recording import to_text
from offloadlab.profile.record import record_command
from offloadlab.traces.files import read_files
from offloadlab.traces.logs import read_text
from offloadlab.traces.recording import read_stored
from offloadlab.traces.totals import totals
from offloadlab.views.sums import Copies, Moved

FORTRAN = TESTS / "traced/fortran"
SOURCES = {
    "solver": [FORTRAN / "grids.f90", FORTRAN / "solver.f90"],
    "implicit": [FORTRAN / "implicit.f90"],
    "sums": [TESTS / "traced/sums.c"],
}
LEVELS = {
    "32": {"LIBOMPTARGET_INFO": "32"},
    "48": {"LIBOMPTARGET_INFO": "48"},
    "59": {"LIBOMPTARGET_INFO": "59"},
    "-1": {"LIBOMPTARGET_INFO": "-1"},
    "debug": {"LIBOMPTARGET_DEBUG": "1"},
}
# From solver's source: each variable's bytes, uploads and downloads.
SOLVER = {
    "g%u": (8000, 3, 3),
    "g%v": (16000, 3, 0),
    "field": (56000, 3, 3),
    "m%fine%u": (24000, 2, 2),
    "m%coarse%u": (32000, 2, 0),
    "levels(2)%u": (40000, 2, 2),
    "view": (80000, 2, 2),
    "raw_data": (72000, 1, 1),
    "rate_dv": (64000, 1, 0),
    "total": (8, 6, 6),
    "tiny": (48, 1, 1),
    "fixed_data": (48000, 1, 0),
    "nine_dv": (72, 1, 0),
}
MOVED = {name: Moved(up, up * size, down, down * size) for name, (size, up, down) in SOLVER.items()}


def place_of(clause):
    [place] = [
        (source.name, number)
        for source in SOURCES["solver"]
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if clause in line
    ]
    return place


ROUND_TRIPS = {
    name: place_of(f"map(tofrom: {name}")
    for name in ("g%u", "field", "m%fine%u", "levels(2)%u", "view")
}


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    @cache
    def built(compiler, program, debug):
        folder = tmp_path_factory.mktemp(f"{compiler}-{program}")
        flags = ["-O1", *(["-g"] if debug else []), *(["-xc++"] if compiler == "icpx" else [])]
        return COMPILERS[compiler].build(folder / program, *SOURCES[program], flags=flags)

    @cache
    def traced(compiler, program, level, debug=True):
        command, env = built(compiler, program, debug), COMPILERS[compiler].env
        if level == "profile":
            return profiled(command, env)
        done = subprocess.run([command], env=env | LEVELS[level], capture_output=True, check=True)
        return read_text(done.stderr.decode(errors="replace"))

    traced.built = built
    return traced


def profiled(command, env, fails=False):
    with mock.patch.dict(os.environ, env):
        recording, status = record_command([command])
    assert bool(status) == fails
    return read_stored(to_text(recording))


def payload(trace):
    events = trace.events.to_pylist()
    copies = [each for each in events if each["kind"] == "copy" and each["role"] == "payload"]
    return Counter((each["direction"], each["bytes"]) for each in copies)


def variables(trace):
    return Copies(trace).by_variable(100)


def round_trips(trace):
    found = [each for each in advise(trace).findings if each.kind == "round_trip"]
    return {(each.variable, Path(each.file or "").name, each.line) for each in found}


@pytest.mark.parametrize(
    ("compiler", "level", "debug"),
    [
        *(("flang", level, True) for level in ("32", "48", "59", "-1", "profile")),
        *(("ifx", level, True) for level in ("48", "59", "debug", "profile")),
        *(("ifx", level, False) for level in ("59", "profile")),
    ],
)
def test_payload_is_what_the_source_moves_and_only_it_is_advised_on(traced, compiler, level, debug):
    trace = traced(compiler, "solver", level, debug)
    expected = Counter()
    for size, uploads, downloads in SOLVER.values():
        expected += Counter({("h2d", size): uploads, ("d2h", size): downloads})
    assert payload(trace) == expected
    roles = Copies(trace).by_role()
    assert roles["descriptor"].h2d_count >= 12
    assert totals(trace)["h2d_bytes"] == sum(each.h2d_bytes for each in roles.values())
    assert trace.language == "fortran"
    findings = advise(trace).findings
    assert all(each.bytes and each.bytes % 8000 == 0 for each in findings)
    assert not any("#pragma" in each.advice for each in findings)
    assert level == "32" or any("`!$omp target enter data" in each.advice for each in findings)


@pytest.mark.parametrize("compiler", ["flang", "ifx"])
def test_a_recording_has_the_sources_names_and_places(traced, compiler):
    trace = traced(compiler, "solver", "profile")
    assert variables(trace) == MOVED
    assert round_trips(trace) == {(name, *place) for name, place in ROUND_TRIPS.items()}
    assert trace.notes == ()
    assert {each.file for each in advise(trace).findings} == set(map(str, SOURCES["solver"]))
    assert any("map(to: view(" in each.advice for each in advise(trace).findings)


@pytest.mark.parametrize("level", ["59", "debug"])
def test_ifxs_logs_name_a_component_for_its_variable(traced, level):
    trace = traced("ifx", "solver", level)
    short = {"m%fine%u": "m%u", "m%coarse%u": "m%u", "levels(2)%u": "levels%u"}
    assert variables(trace).keys() == {short.get(name, name) for name in SOLVER}
    assert all(variables(trace)[name] == MOVED[name] for name in SOLVER.keys() - short.keys())
    assert round_trips(trace) == {
        (short.get(name, name), file if level == "59" else "", line)
        for name, (file, line) in ROUND_TRIPS.items()
    }
    assert ["`m%u` may stand for" in note for note in trace.notes] == [True]


@pytest.mark.parametrize("level", ["info59", "debug1"])
def test_ifx_2026s_attach_entries_are_no_arrays(level):
    trace = read_files([FORTRAN / f"solver.ifx2026.{level}.log"])
    assert variables(trace) == {
        "field": Moved(2, 112000, 2, 112000),
        "g%u": Moved(2, 16000, 2, 16000),
        "g%v": Moved(2, 32000, 0, 0),
    }


def test_flangs_log_goes_by_address_and_has_the_kernels_lines(traced):
    trace = traced("flang", "solver", "59")
    assert all(name.startswith("unnamed at 0x") for name in variables(trace))
    assert Counter(variables(trace).values()) == Counter(MOVED.values())
    assert round_trips(trace) == {(None, *place) for place in ROUND_TRIPS.values()}
    assert "go by their addresses" in trace.notes[0]
    # Two of these kernels are at the same line of different files.
    lines = Counter(each.line for each in advise(traced("flang", "solver", "48")).findings)
    assert lines == Counter(line for _, line in ROUND_TRIPS.values())
    resident = variables(traced("flang", "solver", "-1"))
    named = {name: moved for name, moved in resident.items() if " at 0x" not in name}
    assert named == {name: MOVED[name] for name in ("raw_data", "rate_dv")}


def test_what_is_mapped_implicitly_is_named_where_that_can_be_known(traced):
    by_flang, by_ifx = (traced(each, "implicit", "profile") for each in ("flang", "ifx"))
    for trace in (by_flang, by_ifx):
        assert variables(trace)["first"] == Moved(6, 96000, 6, 96000)
        assert variables(trace)["second"] == Moved(6, 120000, 6, 120000)
    assert variables(by_ifx)["world%rho"] == Moved(6, 48000, 6, 48000)
    assert variables(by_ifx)["x_data"] == Moved(1, 28000, 1, 28000)
    # With its `id`, each time.
    assert variables(by_flang)["world"] == Moved(12, 48024, 12, 48024)
    assert len(variables(by_flang)) == 4
    assert "List them in a map clause" in by_flang.notes[0]
    assert payload(traced("flang", "implicit", "48")) == payload(by_flang)
    assert payload(traced("ifx", "implicit", "59")) == payload(by_ifx)
    # `world` begins with a descriptor, and is of a size that one could have.
    assert payload(traced("ifx", "implicit", "debug")) == payload(by_ifx)


def test_a_name_is_not_taken_from_a_source_that_has_changed(tmp_path):
    source = tmp_path / "implicit.f90"
    shutil.copy(FORTRAN / source.name, source)
    program = COMPILERS["flang"].build(tmp_path / "program", source)
    source.write_text("\n" + source.read_text())
    names = variables(profiled(program, COMPILERS["flang"].env))
    assert [name for name in names if " at 0x" not in name] == ["world"]


@pytest.mark.parametrize(
    ("compiler", "level", "language"),
    [
        ("clang", "59", "c"),
        ("icx", "profile", "c"),
        ("icx", "debug", None),
        ("icpx", "debug", "cpp"),
    ],
)
def test_c_keeps_its_names_and_a_reductions_scratch_is_no_finding(
    traced, compiler, level, language
):
    trace = traced(compiler, "sums", level)
    assert trace.language == language
    sizes = {name: moved.bytes for name, moved in variables(trace).items()}
    assert sizes == {"U_data": 192000, "U_dv": 432, "sum": 96, "s.f": 800}
    findings = advise(trace).findings
    assert {(each.kind, each.variable, each.line) for each in findings} == {
        ("round_trip", "U_data", 8)
    }
    assert all("`#pragma omp" in each.advice for each in findings)


def test_a_program_that_may_not_run_on_the_host_is_not_said_to_have(traced):
    program = traced.built("icx", "sums", True)
    no_device = COMPILERS["icx"].env | {"LIBOMPTARGET_DEVICETYPE": "gpu"}
    [note] = profiled(program, no_device, fails=True).notes
    assert "MANDATORY does not let" in note
    [note] = profiled(program, no_device | {"OMP_TARGET_OFFLOAD": "DEFAULT"}).notes
    assert "ran on the host" in note


def test_under_usm_flang_copies_descriptors_alone(tmp_path):
    flang = COMPILERS["flang"]
    flags = ["-g", "-fopenmp-force-usm"]
    trace = profiled(flang.build(tmp_path / "usm", FORTRAN / "shapes.f90", flags=flags), flang.env)
    assert payload(trace) == {}
    assert Copies(trace).by_role()["descriptor"].h2d_count > 0


@needs_intel
def test_a_study_names_a_source_that_ifx_was_given_in_full(lab):
    lab.write("code/shapes.f90", (FORTRAN / "shapes.f90").read_text())
    build = 'mkdir build && cd build && {fc} "$OLDPWD/shapes.f90" -o shapes'
    lab.write("programs/own/program.yaml", {"code": "../../code", "build": build})
    lab.site({"intel": INTEL_CPU})
    lab.study({"own": {"variants": "mapped"}})
    lab.tabulate()
    (file,) = {row["file"] for row in lab.table("advice")}
    assert (lab.folder / file).samefile(next(lab.results.rglob("builds/*/code/shapes.f90")))


def test_a_study_counts_arrays_and_descriptors_apart(lab):
    lab.site({"flang": FLANG_CPU})
    variants = ["implicit", "directed", "resident", "usm"]
    lab.study(
        {
            "setget": {"sizes": [4], "variants": variants},
            "derived-types": {"sizes": [1], "variants": ["nested"]},
        }
    )
    lab.tabulate()
    assert {row["status"] for row in lab.table("cases")} == {"ok"}
    rows = lab.by("variant", "transfers")
    counts = [[rows[name][f"payload_{way}_count"] for way in ("h2d", "d2h")] for name in variants]
    assert [int(up) + int(down) for up, down in counts] == [10, 6, 2, 0]
    nested = rows["nested"]
    assert (nested["payload_h2d_count"], nested["payload_d2h_count"]) == ("5", "1")
    assert int(nested["payload_h2d_bytes"]) == 5 * 65536
    assert int(nested["descriptor_h2d_bytes"]) == int(nested["h2d_bytes"]) - 5 * 65536 > 0
    assert lab.by("claim", "claims")["present-arrays-are-not-copied"]["verdict"] != "differs"
    assert {row["variable"] for row in lab.table("advice")} >= {"state%left%values"}
