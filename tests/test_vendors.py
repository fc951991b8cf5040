"""Vendor toolchains: their flags as data, and their path to the tables through stand-ins."""

import re

import pytest
from lab import GCC_HOST

from offloadlab.config.load import load_config
from offloadlab.node.identify import recognise
from offloadlab.node.messages import known_reason
from offloadlab.node.options import settle
from offloadlab.plan.options import applicable
from offloadlab.plan.plans import family_signatures

CONFIG = load_config({})
NVHPC = {name: f"\n{name} 25.1-0 64-bit target on x86-64 Linux" for name in ("nvc", "nvfortran")}
CRAY = {
    "cc": "Cray clang version 19.0.0  (abc)",
    "ftn": "Warning: no target\nCray Fortran : Version 19.0.0",
}
AMD = {"amdclang": "AMD clang version 18.0.0git (roc)", "amdflang": "AMD flang version 22.0.0git"}
INTEL = {
    "icx": "Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0 (x)",
    "ifx": "ifx (IFX) 2024.0.0 20231017",
}
PROBE = {"probe": {"sizes": 100, "languages": ["c", "fortran"]}}


@pytest.mark.parametrize(
    ("output", "family", "version"),
    [
        (NVHPC["nvfortran"], "nvhpc", "25.1"),
        ("nvc++ 24.9-0 linuxarm64 target", "nvhpc", "24.9"),
        ("pgcc (aka nvc) 21.9-0 64-bit target", "nvhpc", "21.9"),
        (CRAY["cc"], "cray", "19.0.0"),
        (CRAY["ftn"], "cray", "19.0.0"),
        (AMD["amdclang"], "amd", "18.0.0"),
        (AMD["amdflang"], "amd", "22.0.0"),
        ("AMD AFAR drop #23.2.0 04/18/26 flang version 23.0.0git", "amd", "23.0.0"),
        ("AMD AFAR drop #23.2.0 04/18/26 clang version 23.0.0git", "amd", "23.0.0"),
        (INTEL["icx"], "intel", "2024.0.0"),
        (INTEL["ifx"], "intel", "2024.0.0"),
        ("gcc (GCC) 9.3.0 20200312 (Cray Inc.)", "gcc", "9.3.0"),
        ("GNU Fortran (SUSE Linux) 13.2.1 20240206", "gcc", "13.2.1"),
        ("Debian clang version 19.1.7 (3~deb12u1)", "llvm", "19.1.7"),
        ("flang-new version 19.1.0", "llvm", "19.1.0"),
        ("flang version 20.1.0", "llvm", "20.1.0"),
        ("HIP version: 6.0.32831-204d35d16\nAMD clang version 17.0.0", "hipcc", "6.0.32831"),
        (
            "nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 12.6, V12.6.85",
            "nvcc",
            "12.6.85",
        ),
    ],
)
def test_a_compiler_is_known_by_its_version_text_whatever_the_order_of_families(
    output, family, version
):
    signatures = family_signatures(CONFIG.families)
    for families in (signatures, dict(reversed(signatures.items()))):
        assert recognise(output, families)[:2] == (family, version)


def settled(family, version, arch, **changes):
    vendor = {"s": "nvidia", "g": "amd"}[arch[0]] if family != "intel" else "intel"
    facts = {"device": "gpu", "vendor": vendor, "language": "fortran", "memory": "mapped"}
    facts |= {"model": "openmp", "tuning": None, "floating_point": "strict", **changes}
    options = applicable([*CONFIG.runtime.options, *CONFIG.families[family].options], facts)
    return settle(options, version, arch.split())


@pytest.mark.parametrize(
    ("family", "version", "arch", "changes", "flags"),
    [
        (
            "nvhpc",
            "25.1",
            "sm_90",
            {},
            "-mp=gpu -gpu=cc90 -gpu=mem:separate -Minfo=mp -Kieee",
        ),
        ("nvhpc", "25.1", "sm_80", {"memory": "usm"}, "-gpu=cc80 -gpu=mem:unified"),
        ("nvhpc", "24.11", "sm_80", {"memory": "managed"}, "-gpu=mem:managed"),
        ("nvhpc", "24.3", "sm_80", {"memory": "usm"}, "-gpu=unified"),
        ("nvhpc", "24.3", "sm_80", {"memory": "managed"}, "-gpu=managed"),
        ("nvhpc", "25.1", "sm_80", {"model": "openacc"}, "-acc=gpu -Minfo=accel"),
        ("nvhpc", "25.1", "sm_80", {"device": "host"}, "-mp=multicore -gopt"),
        ("cray", "19.0.0", "gfx90a", {"memory": "usm"}, "-fopenmp -hnoacc -hlist=m -DREQUIRE_USM"),
        ("amd", "19.0.0", "gfx90a", {"memory": "usm"}, "-DREQUIRE_USM"),
        ("amd", "19.0.0", "gfx90a", {"memory": "usm", "language": "c"}, "-fopenmp-force-usm"),
        ("cray", "19.0.0", "gfx90a", {"language": "c"}, "-fopenmp -fsave-loopmark"),
        ("cray", "19.0.0", "gfx90a", {"model": "openacc"}, "-hacc"),
        (
            "amd",
            "22.0.0",
            "gfx942",
            {"memory": "usm"},
            "-fopenmp --offload-arch=gfx942 -fopenmp-force-usm",
        ),
        (
            "llvm",
            "17.0.6",
            "sm_80 sm_90",
            {"memory": "usm"},
            "--offload-arch=sm_80 --offload-arch=sm_90 -DREQUIRE_USM",
        ),
        (
            "gcc",
            "15.1.0",
            "sm_90 sm_75",
            {},
            "-foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_75",
        ),
        ("gcc", "15.1.0", "sm_100", {}, "-foffload-options=nvptx-none=-misa=sm_80"),
        (
            "gcc",
            "15.1.0",
            "gfx90a",
            {},
            "-foffload=amdgcn-amdhsa -foffload-options=amdgcn-amdhsa=-march=gfx90a",
        ),
        ("intel", "2024.0.0", "spir64", {}, "-fiopenmp -fopenmp-targets=spir64 -fp-model=precise"),
        ("intel", "2024.0.0", "pvc", {}, "-fiopenmp -fopenmp-targets=spir64_gen"),
        ("hipcc", "6.0.0", "gfx90a", {}, "--offload-arch=gfx90a"),
    ],
)
def test_flags_follow_the_version_and_the_gpu(family, version, arch, changes, flags):
    result = settled(family, version, arch, **changes)
    assert set(flags.split()) <= set(result.flags)
    assert not result.unsupported
    for exclusive in (r"-gpu=(mem:.*|unified|managed)", r".*-misa=.*", r"-fopenmp-targets=.*"):
        assert sum(bool(re.fullmatch(exclusive, flag)) for flag in result.flags) <= 1


@pytest.mark.parametrize("family", CONFIG.families)
def test_every_family_has_both_floating_point_sets(family):
    strict, fast = (
        settled(family, "99", "sm_90", floating_point=mode) for mode in ("strict", "fast")
    )
    assert set(fast.flags) - set(strict.flags)


@pytest.mark.parametrize(
    ("family", "versions", "gpu"),
    [
        ("nvhpc", NVHPC, {}),
        ("amd", AMD, {"vendor": "amd", "arch": "gfx90a"}),
        ("cray", CRAY, {"vendor": "amd", "arch": "gfx90a"}),
        ("intel", INTEL, {"vendor": "intel", "arch": "pvc", "assume_memory": "usm"}),
    ],
)
def test_a_vendors_cases_reach_the_tables(lab, stand_in, family, versions, gpu):
    lab.site({family: stand_in(family, versions, DRIVER_USM="1")}, gpu=gpu)
    lab.study(PROBE)
    lab.env["HSA_XNACK"] = "1"
    lab.tabulate()

    modes = ["mapped", "usm"] if family == "intel" else ["mapped", "usm", "managed", "zero-copy"]
    ok = [case for case in lab.table("cases") if case["status"] == "ok"]
    assert [case["variant"] for case in ok] == [mode for mode in modes for _ in range(2)]
    assert {case["trace_status"] for case in ok} == {"ok"}
    moved = {(row["h2d_bytes"], row["d2h_bytes"]) for row in lab.table("transfers")}
    assert moved == {("800", "400")}
    log = (lab.results / ok[1]["log"]).read_text()
    assert " twice" in log.partition("# traced as")[2].replace("=twice", " twice")
    assert ("A remark in a listing file" in log) == (family == "cray")
    for row in lab.table("provenance"):
        if family == "nvhpc":
            assert all(
                "-mp=gpu -Minfo=mp -gpu=cc90" in step for step in row["build_commands"].split("&&")
            )
            assert (row["gpu"], row["gpu_clock_mhz"], row["gpu_paging"]) == (
                "Stand-in GPU",
                "1500",
                "HMM",
            )
            assert row["machine"] == "test (Stand-in GPU)"
        elif family != "intel":
            assert f"HSA_XNACK={int(row['variant'] in ('usm', 'managed'))}" in row["environment"]


def test_a_memory_mode_is_asked_for_and_never_found_out_by_crashing(lab, measure, stand_in):
    log = lab.folder / "allocations"
    lab.site({"nvhpc": stand_in("nvhpc", NVHPC, DRIVER_FREE="6000", DRIVER_LOG=str(log))})
    lab.study(
        {"setget": {"sizes": [500, 1000, 2000], "variants": ["usm", "managed"], "languages": "c"}}
    )
    records = measure()
    usm = records["setget.usm.c.nvhpc.500"]
    assert (usm["status"], usm["launched"]) == ("unsupported", None)
    assert "no HMM, ATS or XNACK" in usm["reason"]
    managed = [records[f"setget.managed.c.nvhpc.{size}"] for size in (500, 1000, 2000)]
    assert [record["status"] for record in managed] == ["ok", "unsupported", "unsupported"]
    assert (
        managed[1]["reason"]
        == "8000 bytes of managed memory are more than the 6000 free on the device"
    )
    # One array of the second size fits, and is the last to be made.
    assert log.read_text().count("managed 4000") == 1
    assert "managed 8000" not in log.read_text()


def test_a_mode_that_the_site_rules_out_is_not_even_probed(lab, stand_in):
    log = lab.folder / "allocations"
    lab.site(
        {"nvhpc": stand_in("nvhpc", NVHPC, DRIVER_LOG=str(log)) | {"languages": "c"}},
        exclude_memory="managed",
    )
    output = lab.offloadlab("doctor")
    assert re.search(r"nvhpc +c +25.1 +gpu +yes +yes +no +no +yes +yes", output)
    assert "nvhpc, managed: the site rules out managed memory" in output
    assert "open kernel modules" in output
    assert set(log.read_text().split()[::2]) == {"pinned"}


def test_doctor_writes_a_site_that_works(lab):
    output = lab.offloadlab("doctor", "--write-site", "desk")
    assert re.search(r"llvm-cpu-device +c +[\d.]+ +cpu-device +yes +yes +yes", output)
    assert re.search(r"gcc-host +fortran +[\d.]+ +host +yes +yes", output)
    assert "desk.yaml exists" in lab.offloadlab("doctor", "--write-site", "desk", succeeds=False)


def test_no_case_is_measured_under_a_wrong_label(lab, measure, stand_in, modules):
    wrapper = stand_in("cray", {"cc": NVHPC["nvc"]}, folder="wrapper")
    by_module = stand_in("nvhpc", NVHPC) | {"path": []}
    modules("nvhpc/25.1", f"prepend-path PATH {lab.folder}/vendor")
    toolchains = {
        "wrapped": wrapper | {"family": "nvhpc", "compilers": {"c": "cc"}},
        "cray": wrapper,
        "old": by_module | {"modules": "nvhpc", "version": "25.10"},
        "new": by_module | {"modules": "nvhpc", "version": "25"},
        "typo": GCC_HOST | {"modules": "gcc/99"},
    }
    lab.site(toolchains)
    lab.study({"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}})
    said = {
        each["case"]["toolchain"]: (each["status"], each["reason"]) for each in measure().values()
    }
    assert said["wrapped"] == said["new"] == ("ok", "")
    assert said["cray"] == ("unsupported", "cc is NVHPC 25.1, not Cray CCE")
    assert said["old"] == ("unsupported", "nvc is NVHPC 25.1, not NVHPC 25.10")
    assert said["typo"][0] == "unsupported"
    assert re.match("could not load gcc/99: .*Unable to locate", said["typo"][1])


def test_a_module_command_that_silently_loads_nothing_has_failed(lab, measure, modules):
    lab.write("home/init/bash", "module() { :; }")
    lab.site({"gcc": GCC_HOST | {"modules": "gcc/15"}})
    lab.study({"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}})
    (record,) = measure().values()
    assert record["reason"] == "could not load gcc/15: nothing was loaded"


REASONS = {
    "amd-copy-failed": "a copy between host and device failed",
    "amd-memory-fault": "illegal address",
    "cray-already-present": "overlaps",
    "cray-memory-fault": "illegal address",
    "cray-not-present": "not present",
    "cray-usm-unsupported": "does not support unified shared memory",
    "gcc-illegal-address": "illegal address",
    "intel-no-usable-device": "no device",
    "llvm-illegal-address": "illegal address",
    "llvm-no-compatible-image": "no device",
    "llvm-partially-present": "only partly present",
    "nvhpc-illegal-address": "illegal address",
    "nvhpc-launch-failed": "a kernel failed",
    "nvhpc-not-present": "not present",
    "nvhpc-out-of-memory": "out of device memory",
    "nvhpc-partially-present": "only partly present",
}


@pytest.mark.parametrize("name", REASONS)
def test_a_runtimes_real_failure_becomes_one_line(shared_traces, name):
    log = (shared_traces / "failures" / f"{name}.log").read_text()
    runtime = CONFIG.runtime.model_dump()
    assert REASONS[name] in known_reason(log, runtime["failures"])
    assert not known_reason(log, runtime["faults"])


def test_the_gpu_is_asked_through_a_launcher_on_the_toolchains_own_path(lab, measure, stand_in):
    lab.write("vendor/vendor-launcher", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    lab.site({"nvhpc": stand_in("nvhpc", NVHPC)}, launcher="vendor-launcher")
    lab.study({"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}})
    assert [(each["status"], each["reason"]) for each in measure().values()] == [("ok", "")]
