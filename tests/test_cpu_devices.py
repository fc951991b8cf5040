"""Fortran under Flang, Intel's compilers, and compilers that the user already has."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest
from compilers import FLANG_CPU, INTEL_CPU, needs_intel
from lab import CLANG_CPU, GCC_HOST, ROOT, TESTS, edit, words_of

from offloadlab.config.load import load_config
from offloadlab.errors import InputError
from offloadlab.locations import FETCHED
from offloadlab.node.build import build_plan
from offloadlab.node.runtime_folder import find_runtime, with_runtime
from offloadlab.plan.plans import make_plans
from offloadlab.setup import conda, intel
from offloadlab.setup.commands import MULTIARCH
from offloadlab.setup.tools import PACKAGES

ARRAYS_MOVED = {"implicit": 10, "directed": 6, "resident": 2, "usm": 0}
FORUM_CLAIMS = [
    "present-arrays-are-not-copied",
    "reduction-adds-to-earlier-value",
    "pointer-component-works-in-shared-memory",
]


def arrays_moved(lab, toolchain, language, size):
    return {
        row["variant"]: (int(row["h2d_bytes"]) + int(row["d2h_bytes"])) // (4 * size)
        for row in lab.table("transfers")
        if (row["program"], row["toolchain"], row["language"]) == ("setget", toolchain, language)
    }


def test_flang_offloads_fortran_and_is_never_ranked(lab):
    lab.site({"gcc": GCC_HOST | {"languages": ["fortran"]}, "flang": FLANG_CPU})
    programs = {
        "setget": {"sizes": 100_003, "variants": [*ARRAYS_MOVED, "device-alloc"]},
        "derived-types": {"sizes": 2, "variants": ["nested", "reduction", "reduction-usm"]},
        "stream": {"sizes": 1001, "variants": "simd"},
    }
    lab.study(programs, max_samples=6)
    lab.run()

    cases = [row for row in lab.table("cases") if row["toolchain"] == "flang"]
    assert {(row["status"], row["serial"]) for row in cases} == {("ok", "True")}
    assert arrays_moved(lab, "flang", "fortran", 100_003) == ARRAYS_MOVED | {"device-alloc": 2}
    claims = lab.by("claim", "claims")
    for name in FORUM_CLAIMS:
        assert (claims[name]["verdict"], "flang" in claims[name]["measured"]) == ("holds", True)

    ratios = [row for row in lab.table("ratios") if "flang" in row["case_id"] + row["against"]]
    assert {(row["comparison"], "serial" in row["flags"]) for row in ratios} == {("memory", True)}
    ranking = words_of(lab.results / "figures/stream-compilers.svg")
    assert (ranking.count("flang"), "Not ranked: flang" in ranking) == (1, True)
    assert "flang 22" in words_of(lab.results / "figures/usm-vs-maps.svg")

    # Flang writes whole paths into what it tells the runtime.
    with zipfile.ZipFile(lab.results / "bundle.zip") as bundle:
        texts = {name: bundle.read(name) for name in bundle.namelist()}
    assert b"{fetched}/flang/bin/flang" in texts["data/tables/provenance.csv"]
    for place in (lab.folder, FETCHED, ROOT):
        assert [name for name, text in texts.items() if os.fsencode(f"{place}/") in text] == []


def test_flang_shows_a_dropped_copy_and_the_line_that_explains_an_error(lab, measure):
    folder = lab.copy_program("setget") / "fortran"
    edit(folder / "resident.F90", "map(from: a)", "map(alloc: a)")
    edit(folder / "device_alloc.F90", "has_device_addr", "is_device_ptr")
    lab.site({"flang": FLANG_CPU})
    lab.study({"setget": {"sizes": 1000, "variants": ["resident", "device-alloc"]}})
    dropped, refused = measure().values()
    assert (dropped["status"], refused["status"]) == ("wrong_answer", "build_failed")
    assert "'b' in IS_DEVICE_PTR clause must be of type C_PTR" in refused["reason"]


def test_a_makefile_builds_with_flang_and_its_kernels_keep_apart_from_host_threads(lab, measure):
    lab.write("code/main.f90", (TESTS / "programs/host_threads.f90").read_text())
    lab.write("code/Makefile", "program: main.f90\n\tgfortran -O2 -fopenmp $< -o $@\n")
    check = {"success": "100 200 300 1 1 1"}
    lab.write("programs/own/program.yaml", {"code": "../../code", "build": "make", "check": check})
    lab.site({"flang": FLANG_CPU}, exclude_memory="usm")
    lab.study({"own": {"variants": "mapped"}})
    (record,) = measure().values()
    assert (record["status"], record["reason"], record["trace"]["status"]) == ("ok", "", "ok")


@needs_intel
def test_intel_offloads_and_refuses_usm_in_its_own_words(lab):
    lab.site({"intel": INTEL_CPU})
    lab.study({"setget": {"sizes": 100_003, "variants": list(ARRAYS_MOVED)}})
    lab.tabulate()
    for language in ("c", "fortran"):
        assert arrays_moved(lab, "intel", language, 100_003) == {
            variant: count for variant, count in ARRAYS_MOVED.items() if count
        }
    usm = {(row["status"], row["reason"]) for row in lab.table("cases") if row["variant"] == "usm"}
    refusal = 'its runtime says: Required "unified_shared_memory" is not supported'
    assert usm == {("unsupported", refusal)}

    lab.site({"intel": INTEL_CPU | {"languages": ["cpp"]}})
    gaps = lab.offloadlab("doctor").splitlines()
    assert f"  intel, usm: {refusal}." in gaps


def test_intel_is_not_fetched_before_its_licence_is_named(tmp_path, monkeypatch, capsys):
    def refuse(*_):
        raise InputError(capsys.readouterr().out)

    monkeypatch.setattr(intel, "ROOT", tmp_path / "intel")
    monkeypatch.setattr(conda, "installing", refuse)
    with pytest.raises(InputError, match=r"proprietary.*Intel End User License"):
        intel.install(PACKAGES["intel"])


@pytest.fixture
def llvm(monkeypatch):
    """Clang's own folder, as Debian installs it, without the script that set-up puts around it."""
    folder = Path(find_runtime(str(FETCHED / "bin/clang"), ["libomptarget.so"], os.environ)).parent
    # Where its packages put the other libraries that it needs, if the machine lacked them.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(folder.parent / MULTIARCH))
    return folder


@pytest.mark.parametrize("named_by_site", [True, False])
def test_clang_finds_its_own_runtime_beside_another(lab, measure, monkeypatch, llvm, named_by_site):
    (lab.folder / "rival").mkdir()
    shutil.copy(llvm / "lib/libomp.so", lab.folder / "rival")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(lab.folder / "rival"), prepend=":")
    named = {"path": [], "compilers": {"c": str(llvm / "bin/clang")}} if named_by_site else {}
    lab.site({"clang": CLANG_CPU | named})
    lab.study({"probe": {"sizes": 10, "variants": "mapped"}})
    (record,) = measure().values()
    assert (record["status"], record["reason"], record["trace"]["status"]) == ("ok", "", "ok")


def test_a_clang_that_the_site_names_builds_for_a_gpu(lab, llvm):
    named = {"device": "gpu", "path": ["{fetched}/cuda/bin", str(llvm / "bin")]}
    lab.site({"clang": CLANG_CPU | named}, gpu={"arch": "sm_90"})
    lab.study({"probe": {"sizes": 10, "variants": "mapped"}})
    (build,) = build_plan(make_plans(load_config({}))["probe"], lab.folder, 1)["builds"].values()
    assert build["status"] == "ok", build["log"]


def test_a_runtime_overtakes_no_folder_but_a_rival_that_the_site_did_not_choose(tmp_path):
    for name in ("hdf5/libhdf5.so", "rival/libomp.so.5"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()

    def order(*folders, chosen=False):
        given = {"LD_LIBRARY_PATH": ":".join(str(tmp_path / each) for each in folders)}
        changed = with_runtime(given, "/own", ["libomp.so"], given if chosen else {})
        return [Path(each).name for each in changed["LD_LIBRARY_PATH"].split(":")]

    assert order() == ["own"]
    assert order("hdf5", "absent") == ["hdf5", "absent", "own"]
    assert order("hdf5", "rival") == ["hdf5", "own", "rival"]
    assert order("hdf5", "rival", chosen=True) == ["hdf5", "rival", "own"]
