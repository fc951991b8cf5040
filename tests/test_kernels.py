import re

import pytest
import yaml
from lab import CLANG_CPU, GCC_HOST, edit

from offloadlab.config.load import load_config
from offloadlab.node.build import build_plan
from offloadlab.plan.plans import make_plans
from offloadlab.traces.readers import read_trace

# The tuned loops take the shape that they have on a GPU, and run on the host.
GCC_AS_ON_NVIDIA = GCC_HOST | {"flags": ["-DGPU_NVIDIA"]}


def add_faulty_variants(lab, program, faults):
    """Each is an edited copy of a sound variant, so that one build holds both."""
    folder = lab.copy_program(program)
    description = yaml.safe_load((folder / "program.yaml").read_text())
    for name, (original, language, old, new) in faults.items():
        variant = description["variants"][original]
        source = folder / variant["sources"][language]
        copy = source.with_stem(name)
        copy.write_text(source.read_text().replace(f"{source.stem}_", f"{name}_"))
        edit(copy, old, new)
        sources = {language: str(copy.relative_to(folder))}
        description["variants"][name] = variant | {"sources": sources}
    (folder / "program.yaml").write_text(yaml.safe_dump(description))


def variants_with(status, records):
    return [record["case"]["variant"] for record in records.values() if record["status"] == status]


def metrics(record):
    return record["samples"][0]["metrics"]


def test_laplace_is_right_and_its_check_finds_faults(lab, measure):
    faults = {
        "neighbour": ("combined", "c", "MEAN_AROUND(in, n, y * n + x);", "in[y * n + x - 1];"),
        "half_max": ("combined", "c", "fabs(change));", "2 * y < n ? fabs(change) : 0);"),
        "short_sum": ("combined", "c", "sum += change", "sum += (x + y > 2) * change"),
        "last_strip": ("tuned", "c", "n - 2 + depth - 1", "n - 2"),
        "column": ("combined", "fortran", "in(x, y + 1)", "in(x + 1, y)"),
        "absolute": ("openacc", "fortran", "abs(mean - in(x, y))", "mean - in(x, y)"),
    }
    add_faulty_variants(lab, "laplace", faults)
    lab.site({"gcc": GCC_AS_ON_NVIDIA})
    lab.study({"laplace": {"sizes": [2, 3, 18, 77]}})
    at = {size: {} for size in (2, 3, 18, 77)}
    for name, record in measure().items():
        at[record["case"]["size"]][name] = record
    assert "needs 3 rows" in at[2]["laplace.combined.c.gcc.2"]["reason"]
    for size in (3, 18, 77):
        sound = [name for name in variants_with("ok", at[size]) if name not in faults]
        assert len(sound) == 8
    assert sorted(variants_with("wrong_answer", at[77])) == sorted(faults)
    assert "ignores metadirective" in at[77]["laplace.host-metadirective.c.gcc.77"]["reason"]
    measured = metrics(at[77]["laplace.combined.c.gcc.77"])
    assert measured["max_bandwidth"] * measured["max"] == pytest.approx(16e-9 * 75**2)


def test_host_routes_leave_the_device_alone(lab, measure):
    description = lab.copy_program("laplace") / "program.yaml"
    with description.open("a") as file:
        file.write("  not-disabled: {runs_on_host: true, sources: {c: c/combined.c}}\n")
    routes = ["host-parallel-for", "host-if-false", "host-disabled", "host-metadirective"]
    lab.site({"clang": CLANG_CPU | {"env": {"LIBOMPTARGET_INFO": "48"}}})
    lab.study({"laplace": {"sizes": 77, "variants": ["combined", "not-disabled", *routes]}})
    records = {record["case"]["variant"]: record for record in measure().values()}
    assert variants_with("ok", records) == ["combined", *routes]
    assert "it offloads" in records.pop("not-disabled")["reason"]
    for name, record in records.items():
        uses_device = re.search("Copying data|Launching kernel", record["launched"]["log"])
        assert bool(uses_device) == (name == "combined")


def test_gpp_is_right_and_its_check_finds_faults(lab, measure):
    faults = {
        "first_wave": ("simd", "cpp", "ADD_TO_SUMS(part);", "if (p || j) ADD_TO_SUMS(part);"),
        "direct": ("tuned", "cpp", "r[q[i / bands]]", "q[i / bands] % waves"),
        "swapped": ("tuned", "cpp", "m##k, n##k)", "n##k, m##k)"),
    }
    add_faulty_variants(lab, "gpp", faults)
    lab.site({"gcc": GCC_HOST})
    lab.study({"gpp": {"sizes": [1, 333]}})
    records = measure()
    sound = [name for name in variants_with("ok", records) if name not in faults]
    assert len(sound) == 2 * 5
    assert {records[f"gpp.{name}.cpp.gcc.333"]["status"] for name in faults} == {"wrong_answer"}
    measured = metrics(records["gpp.simd.cpp.gcc.333"])
    assert measured["gpp_flops"] * measured["gpp"] == pytest.approx(30e-9 * 5 * 16 * 333)


def test_gccs_tuned_gpu_code_uses_lanes_that_share_no_stack(lab):
    lab.site({"gcc": GCC_HOST | {"device": "gpu"}}, gpu={"arch": "sm_90"})
    lab.study({"laplace": {"sizes": 3, "variants": "tuned"}})
    (build,) = build_plan(make_plans(load_config({}))["laplace"], lab.folder, 1)["builds"].values()
    program = (lab.folder / build["executable"]).read_bytes()
    kernels = re.findall(rb"\.func tuned_\S+ \([^)]*\)\s*\{.*?\bret;", program, re.DOTALL)
    assert len(kernels) == 3 * 3
    for code in kernels:
        assert b"%laneid" in code
        assert b"GOMP_parallel" not in code
        assert re.search(rb"%frame, ?%sspprev, ?0;", code)


def test_reuse_repeats_the_middle_region_and_every_round_counts(lab, measure):
    faults = {"skipping": ("resident", "c", "round < reuse", "round < reuse - (reuse > 1)")}
    add_faulty_variants(lab, "setget", faults)
    lab.site({"clang": CLANG_CPU, "gcc": GCC_HOST | {"languages": ["fortran"]}})
    sweep = {"parameters": {"reuse": [1024, 16385]}}
    variants = ["directed", "resident", "skipping"]
    lab.study({"setget": {"sizes": 5, "variants": variants, "sweeps": {"reuse": sweep}}})
    records = measure()
    assert len(variants_with("ok", records)) == 2 * 4 + 1
    assert variants_with("wrong_answer", records) == ["skipping"]
    assert "at most 16384" in records["setget.resident.fortran.gcc.5.reuse=16385"]["reason"]
    for variant, uploads in {"directed": 2 + 1024, "resident": 1}.items():
        totals = read_trace(records[f"setget.{variant}.c.clang.5.reuse=1024"]["trace"]).totals
        assert (totals["h2d_count"], totals["kernel_launches"]) == (uploads, 3 + 1024)


def test_the_pipeline_pins_one_array_and_moves_it_once_each_way(lab, measure, driver_folder):
    env = {"LD_LIBRARY_PATH": str(driver_folder), "DRIVER_LOG": str(lab.folder / "driver.log")}
    lab.site({"clang": CLANG_CPU | {"flags": ["-DGPU_NVIDIA"], "env": env}})
    lab.study({"setget": {"sizes": 1001, "variants": "pipelined"}})
    (record,) = measure().values()
    assert metrics(record)["pinned"] == 4004
    # One for each launch: the discarded, the timed and the traced.
    assert (lab.folder / "driver.log").read_text() == "pinned 4004\n" * 3
    totals = read_trace(record["trace"]).totals
    assert (totals["h2d_count"], totals["h2d_bytes"], totals["d2h_bytes"]) == (16, 4004, 4004)
