import os
import subprocess
from pathlib import Path

import pytest
from lab import CLANG_CPU, GCC_HOST, ROOT, edit

from offloadlab.config.library import PROGRAMS
from offloadlab.config.load import load_config
from offloadlab.locations import FETCHED
from offloadlab.node.build import build_plan
from offloadlab.node.gpu import driver_present
from offloadlab.plan.plans import make_plans
from offloadlab.traces.readers import read_trace

CPU = {"gcc": GCC_HOST, "clang": CLANG_CPU}
GCC_GPU = GCC_HOST | {"device": "gpu"}


@pytest.mark.parametrize(
    ("program", "sizes", "runnable"),
    [
        ("setget", [1, 2**20 + 3], 15),
        ("stream", [1, 7, 100_003], 26),
        ("transpose", [1, 32, 77], 19),
    ],
)
def test_every_variant_is_right_at_awkward_sizes(lab, measure, program, sizes, runnable):
    lab.site(CPU)
    lab.study({program: {"sizes": sizes}})
    statuses = [record["status"] for record in measure().values()]
    assert set(statuses) <= {"ok", "unsupported"}
    assert statuses.count("ok") == runnable * len(sizes)


def test_the_checks_pass_and_still_see_nan_under_fast_floating_point(lab, measure):
    folder = lab.copy_program("stream")
    edit(folder / "c/loop.c", "return sum;", "return *(volatile double *)&(int64_t){-1};")
    lab.site({"fast": GCC_HOST | {"floating_point": "fast"}})
    lab.study({"stream": {"sizes": 100_003, "variants": ["simd", "loop"], "languages": "c"}})
    assert [record["status"] for record in measure().values()] == ["ok", "wrong_answer"]


PLANTS = {
    "setget": {
        "c/implicit.c": ("b[i] = a[i]", "b[i] = a[n - 1 - i]"),
        "c/directed.c": ("map(tofrom : b[0 : n])", "map(from : b[0 : n])"),
        "c/resident.c": ("map(from : a[0 : n])", "map(alloc : a[0 : n])"),
        "c/pipelined.c": ("update from(a[0 : n])", "update from(a[0 : n - 1])"),
        "fortran/implicit.F90": ("b(i) = a(i)", "b(i) = a(n + 1 - i)"),
        "fortran/directed.F90": ("do i = 1, n", "do i = 1, n - 1"),
    },
    "stream": {
        "c/simd.c": ("sum += a[i] * b[i]", "sum += i ? a[i] * b[i] : 0"),
        "c/loop.c": ("c[i] = a[i];", "c[i] = a[i / 2];"),
        "c/tuned.c": ("if (rest)", "if (0)"),
        "fortran/simd.F90": ("total = total + a(i) * b(i)", "total = total + a(i) * b(1)"),
        "fortran/loop.F90": ("a(i) = b(i) + s * c(i)", "a(i) = a(i)"),
    },
    "transpose": {
        "c/naive.c": ("in[x * n + y]", "in[y * n + x]"),
        "c/tiled.c": ("top < n;", "top < n / TILE * TILE;"),
        "c/tuned.c": ("row < n;", "row < n - 1;"),
        "fortran/shared_tile.F90": ("= tile(y, x)", "= tile(x, y)"),
    },
}


@pytest.mark.parametrize("program", PLANTS)
def test_a_planted_fault_fails_the_check(lab, measure, program):
    folder = lab.copy_program(program)
    for file, change in PLANTS[program].items():
        edit(folder / file, *change)
    lab.site(
        {"gcc": GCC_HOST | {"languages": ["fortran"]}, "clang": CLANG_CPU}, exclude_memory="usm"
    )
    variants = {Path(file).stem.replace("_", "-") for file in PLANTS[program]}
    lab.study({program: {"sizes": 203, "variants": sorted(variants)}})
    ran = [record for record in measure().values() if record["status"] != "unsupported"]
    failed = {
        record["case"]["source"]["path"]: record["status"]
        for record in ran
        if record["status"] != "ok"
    }
    assert failed == {f"program/{file}": "wrong_answer" for file in PLANTS[program]}


DEVICE_CODE = {
    "gcc-gpu": b".target sm_80",
    # A cubin with CUDA 12's header. Clang 19's runtime can't load CUDA 13's.
    "clang-gpu": b"\x7fELF\x02\x01\x01\x33\x07",
    "nvcc": b".nv_fatbin",
}


@pytest.mark.parametrize("program", sorted(PROGRAMS.paths().keys() - {"probe"}))
def test_every_gpu_variant_compiles(lab, program):
    lab.write("config/sites/test.yaml", {"extends": "local", "gpu": {"arch": "sm_90"}})
    study = {"programs": {program: {"sizes": 1}}, "toolchains": list(DEVICE_CODE)}
    lab.write("config/studies/test.yaml", study)
    plan = make_plans(load_config({}))[program]
    plan["cases"] = [case for case in plan["cases"] if case["device"] == "gpu"]
    plan["binaries"] = {case["binary"]: plan["binaries"][case["binary"]] for case in plan["cases"]}
    builds = build_plan(plan, lab.folder, workers=1)["builds"]
    for case in plan["cases"]:
        build = builds[case["case_id"]]
        if build["reason"] not in ("GCC has USM from version 15", "LLVM has no usable OpenACC"):
            assert build["status"] == "ok", build["log"]
            assert DEVICE_CODE[case["toolchain"]] in (lab.folder / build["executable"]).read_bytes()


@pytest.mark.skipif(driver_present("nvidia"), reason="this machine has a GPU")
@pytest.mark.parametrize(
    ("claims_a_gpu", "status"), [(False, "unsupported"), (True, "host_fallback")]
)
def test_a_gcc_gpu_build_with_no_gpu_is_never_ok(lab, measure, driver_folder, claims_a_gpu, status):
    # The stand-in driver answers our questions, but is of no use to GCC's runtime.
    env = {"LD_LIBRARY_PATH": str(driver_folder)} if claims_a_gpu else {}
    lab.site({"gcc": GCC_GPU | {"env": env}}, gpu={"arch": "sm_90"})
    lab.study({"setget": {"sizes": 100, "variants": "implicit"}})
    records = measure().values()
    assert [(each["build"]["status"], each["status"], each["samples"]) for each in records] == [
        ("ok", status, [])
    ] * 2


@pytest.mark.parametrize("mode", ["managed", "zero-copy"])
def test_maps_move_nothing_once_the_allocator_has_shared_an_array(
    lab, measure, driver_folder, mode
):
    runtime = lab.write("config/runtime.yaml", (ROOT / "config/runtime.yaml").read_text())
    edit(runtime, "{device: cpu-device, memory: [managed,", "{device: host, memory: [managed,")
    lab.site({"clang": CLANG_CPU | {"env": {"LD_LIBRARY_PATH": str(driver_folder)}}})
    lab.study({"setget": {"sizes": 1000, "variants": mode}})
    (record,) = measure().values()
    totals = read_trace(record["trace"]).totals
    assert record["status"] == "ok"
    assert (totals["h2d_count"], totals["d2h_count"], totals["kernel_launches"]) == (0, 0, 4)


def test_inputs_differ_beyond_32_bit_indices_and_agree_between_languages(lab):
    indices = [0, 1, 2**20, 2**31, 2**32, 2**32 + 1, 2**33 + 12345]
    harness = load_config({"study": "quick", "site": "local"}).folders["setget"].parent / "harness"
    calls = "".join(f'printf("%.0f\\n", input_value({index}, 5) * 1048576);' for index in indices)
    lab.write("a.c", f'#include "harness.h"\n#include <stdio.h>\nint main() {{ {calls} }}')
    prints = "".join(
        f"print *, nint(input_value({index + 1}_i8, 5_i8) * 1048576)\n" for index in indices
    )
    lab.write(
        "a.F90",
        f'integer, parameter :: i8 = 8, dp = 8\n{prints}contains\n#include "values.inc"\nend',
    )
    env = {**os.environ, "PATH": f"{FETCHED / 'bin'}:{os.environ['PATH']}"}
    values = []
    for compiler, source, folder in (("gcc", "a.c", "c"), ("gfortran", "a.F90", "fortran")):
        subprocess.run([compiler, f"-I{harness / folder}", source], env=env, check=True)
        values.append(subprocess.check_output(["./a.out"]).split())
    assert values[0] == values[1]
    assert len(set(values[0])) == len(indices)
