"""benchmarks/gpu/: what a visit plans, and how its scripts take failures."""

import json
import subprocess
import zipfile
from dataclasses import fields
from pathlib import Path

import measure as measure_script
import pack
import parts
import pytest
from lab import GCC_HOST, ROOT, edit

from offloadlab.analysis.claims import judge_claim
from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome
from offloadlab.config.program_file import load_program
from offloadlab.errors import InputError

OWN_PROGRAMS = parts.HERE / "programs"


@pytest.fixture(scope="module")
def planned():
    visit = parts.read_visit()
    return visit, {name: visit.contents(part) for name, part in visit.parts.items()}


def cases_of(contents):
    return [case for plan in contents.plans for case in plan["cases"]]


def test_each_part_fits_its_budget_by_the_estimate(planned):
    visit, contents = planned
    pack.check_budgets(visit)
    for name, part in visit.parts.items():
        launches = part.launches(contents[name].plans)
        assert 0 < visit.estimated_seconds(launches) <= part.budget, name
        assert {case["toolchain"] for case in cases_of(contents[name])} <= {
            *("gcc-gpu", "clang-gpu", "nvcc")
        }
        assert "managed" not in {case["memory"] for case in cases_of(contents[name])}


def test_every_target_is_judged_in_one_part_that_measures_all_its_sides(planned, monkeypatch):
    monkeypatch.chdir(parts.HERE)
    targets = parts.load_config({}).definitions.claims
    assert sorted(name for each in planned[1].values() for name in each.claims) == sorted(targets)
    for contents in planned[1].values():
        for test in (test for claim in contents.claims.values() for test in claim.tests):
            cases = [case for case in cases_of(contents) if case["program"] in test.program]
            for side in filter(None, (test.of, test.over)):
                endings = [f".best-{sweep}" for sweep in side.best] or [f".{test.least_size}"]
                own = [case["case_id"] for case in cases if case["variant"] in side.variant]
                assert all(any(name.endswith(end) for name in own) for end in endings), side


def made_up_outcome(case, rates):
    """Every metric of the case is its variant's rate, or its inverse for a time."""
    rate = rates[case["variant"]]
    kernels = ("copy", "scale", "add", "triad", "dot")
    times = ["set_through_get", *(f"{kernel}_fastest_pass" for kernel in kernels)]
    speeds = [f"{kernel}_bandwidth" for kernel in (*kernels, "memcpy", "transpose", "max")]
    values = dict.fromkeys([*speeds, "gpp_flops", "nominal_flops"], rate)
    values |= dict.fromkeys(times, 1 / rate)
    known = {**case, "status": "ok"}
    return Outcome(
        **{each.name: known.get(each.name, "") for each in fields(Outcome)[:-3]},
        metrics={name: Estimate(value, (value, value)) for name, value in values.items()},
        transfers={"h2d_bytes": 0, "d2h_bytes": 24 * case["size"]},
    )


@pytest.mark.parametrize(
    ("changed", "missed"),
    [
        ({}, ""),
        ({"device-memcpy": 106}, "cuda-stream"),
        ({"device-memcpy": 118}, "cuda-stream cuda-grids"),
        ({"tuned": 96.5}, "openmp-triad"),
        ({"tuned": 89, "tuned-tile": 91, "babelstream": 1}, "openmp-triad openmp-dot"),
        (
            {"tuned": 84, "babelstream": 1},
            "openmp-triad openmp-dot openmp-transpose openmp-laplace openmp-gpp",
        ),
        ({"babelstream": 50}, "twice-babelstream"),
        ({"babelstream": 102}, "twice-babelstream never-behind-babelstream"),
        ({"nominal-peak": 201}, "cuda-gpp"),
        ({"pipelined": 7.9}, "pipelined-setget"),
    ],
)
def test_each_target_holds_up_to_its_bound_and_no_further(planned, changed, missed):
    rates = {"cuda": 100, "device-memcpy": 105, "nominal-peak": 199, "tuned": 98, "tuned-tile": 1}
    rates |= {"babelstream": 48, "resident": 1, "pipelined": 8.1, "mapped": 1} | changed
    verdicts = {}
    for contents in filter(lambda each: each.claims, planned[1].values()):
        outcomes = [made_up_outcome(case, rates) for case in cases_of(contents)]
        verdicts |= {
            name: judge_claim(it, outcomes).verdict for name, it in contents.claims.items()
        }
    assert verdicts == dict.fromkeys(verdicts, "holds") | dict.fromkeys(missed.split(), "differs")


def test_the_searches_try_every_candidate_that_the_shipped_programs_have(planned):
    tried = {}
    for contents in planned[1].values():
        for case in cases_of(contents) if contents.claims else []:
            if "candidate" in case["arguments"]:
                place = case["program"], case["variant"]
                tried.setdefault(place, set()).add(case["arguments"]["candidate"])
    assert len(tried) >= 8
    for (program, variant), numbers in tried.items():
        shipped = load_program(ROOT / "src/programs" / program / "program.yaml")
        largest = shipped.parameters_of(variant)["candidate"].largest
        assert numbers == set(range(1, largest + 1)), (program, variant)


@pytest.mark.parametrize("program", ["stream", "gpp"])
def test_the_targets_own_programs_are_built_as_the_shipped_ones(program):
    own, shipped = (
        load_program(folder / program / "program.yaml").variants
        for folder in (OWN_PROGRAMS, ROOT / "src/programs")
    )
    for name in ("tuned", "cuda"):
        how = dict.fromkeys(("tuning", "defines", "flags", "env"), True)
        how["parameters"] = {"__all__": {"default", "largest"}}
        assert own[name].model_dump(include=how) == shipped[name].model_dump(include=how)


def test_the_nominal_peak_is_the_data_sheets(lab):
    # The A100, the H100 SXM and the H100 PCIe, and a card that is not known.
    cards = ["8, 0, 108, 1410000", "9, 0, 132, 1980000", "9, 0, 114, 1755000", "8, 9, 128, 2520000"]
    calls = "".join(f'printf("%.1f ", fp64_peak_gflops({card}) / 1000);' for card in cards)
    source = lab.write("peak.c", f"#include <stdio.h>\nint main() {{ {calls} }}")
    header = OWN_PROGRAMS / "gpp/cuda/fp64_peak.h"
    subprocess.run(["gcc", "-include", header, source], check=True)
    assert subprocess.check_output("./a.out", text=True).split() == ["9.7", "33.5", "25.6", "0.0"]


@pytest.fixture
def tiny_visit(lab, monkeypatch):
    lab.copy_program("pacer")
    lab.write("config/sites/portable.yaml", {"toolchains": {"gcc": GCC_HOST}})
    lab.study({"pacer": {"sizes": 1, "variants": "first"}}, max_samples=6)
    part = {"study": "test", "budget": 60, "steps": [{"cases": ["pacer.*"], "samples": 6}]}
    visit = {"studies": {"test": "."}, "seconds_a_launch": {"*": 2}, "parts": {"only": part}}
    monkeypatch.setattr(parts, "HERE", lab.folder)
    return lab.write("parts.yaml", visit)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("budget: 60", "budget: 13", "needs an estimated 14 s, and its budget is 13 s"),
        ("budget: 60", "budget: 480", "each budget must be under 480 s"),
        ("pacer.*", "racer.*", r"has no case like racer\.\*"),
    ],
)
def test_a_part_that_cannot_be_done_is_not_packed(tiny_visit, old, new, said):
    edit(tiny_visit, old, new)
    with pytest.raises(InputError, match=said):
        pack.main(["-o", "kits"])
    assert not list(Path().glob("kits/*"))


def test_a_part_that_is_too_large_is_not_kept(tiny_visit, monkeypatch):
    monkeypatch.setattr(pack, "MOST_MEBIBYTES", 0.01)
    with pytest.raises(InputError, match=r"only: it takes 0\.\d MiB, and must stay under 0.01"):
        pack.main(["-o", "kits"])
    assert not list(Path().glob("kits/*"))


def test_a_part_is_not_packed_without_one_of_its_compilers(lab, tiny_visit):
    absent = {"family": "gcc", "device": "host", "compilers": {"c": "no-such-gcc"}}
    lab.write("config/sites/portable.yaml", {"toolchains": {"gcc": GCC_HOST, "other": absent}})
    with pytest.raises(InputError, match=r"other built nothing: .*no-such-gcc"):
        pack.main(["-o", "kits"])


def test_a_babelstream_with_no_gpu_code_is_refused(tiny_visit):
    with pytest.raises(InputError, match="holds no code for an NVIDIA GPU"):
        pack.main(["-o", "kits", "--babelstream-gcc", "/bin/true"])


def write_broken_kit(name, code):
    with zipfile.ZipFile(f"kits/{name}.pyz", "w") as kit:
        kit.writestr("__main__.py", code)
        kit.writestr("index.json", json.dumps({"id": name, "budget": 0.5}))


def test_a_part_that_fails_costs_no_other(tiny_visit, monkeypatch, capfd):
    pack.main(["-o", "kits"])
    assert "7 launches in an estimated 14 s" in capfd.readouterr().out
    write_broken_kit("hanging", "import signal; signal.pause()")
    Path("kits/damaged.pyz").write_bytes(Path("kits/only.pyz").read_bytes()[:999])
    monkeypatch.setattr(measure_script, "GRACE_SECONDS", 0)
    with pytest.raises(SystemExit, match="1"):
        measure_script.main(["kits"])
    said = capfd.readouterr().out
    assert "damaged cannot be read" in said
    assert "hanging hung, and was killed" in said
    assert "only ran for" in said
    assert [path.name for path in Path("gpu-results").iterdir()] == ["only-result.json.gz"]

    write_broken_kit("crashing", "import os; os.abort()")
    monkeypatch.setattr(measure_script, "GRACE_SECONDS", 600)
    with pytest.raises(SystemExit, match="1"):
        measure_script.main(["kits"])
    said = capfd.readouterr().out
    assert "crashing failed with exit code -6" in said
    assert "hanging has had its turn" in said
    assert "only has had its turn" in said
    with pytest.raises(SystemExit, match="0"):
        measure_script.main(["kits/only.pyz"])
    assert "only ran for" in capfd.readouterr().out
