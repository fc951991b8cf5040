"""Each test has a real Slurm to itself."""

import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cluster import ON_SLURM, QUICK_POLLS, all_jobs, intercept, queued, slurm
from lab import CLANG_CPU, GCC_HOST, ROOT, SUMMARY, finish, wait_until

pytestmark = pytest.mark.slurm
SAMPLES = 12
COPY = "int a[99];\nint main() {\n#pragma omp target\n  a[0] = 1;\n}\n"


def test_a_large_study_takes_few_jobs_and_agrees_with_a_local_run(lab):
    # As from a clone: Snakemake itself, the profile by its link, and an empty home.
    for name in ("Snakefile", "slurm"):
        (lab.folder / name).symlink_to(ROOT / name)
    lab.write("config/config.yaml", {"study": "test"})
    variants = ["implicit", "directed", "resident"]
    programs = {"setget": {"sizes": list(range(10, 30)), "variants": variants, "languages": "c"}}
    for number in range(8):
        lab.write(f"programs/copy{number}/program.yaml", {"sources": "copy.c"})
        lab.write(f"programs/copy{number}/copy.c", COPY)
        programs[f"copy{number}"] = {"variants": "mapped"}
    study = {
        "programs": programs,
        "toolchains": ["clang-cpu", "nvhpc", "cray"],
        "sampling": {"max_samples": 1, "budget_seconds": 1},
    }
    lab.write("config/studies/test.yaml", study)
    env = {**lab.env, "HOME": str(lab.folder / "home"), "XDG_CACHE_HOME": ""}
    (lab.folder / "home").mkdir()
    done = subprocess.run(
        ["snakemake", SUMMARY, "--profile", "slurm"], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr

    announced = re.search(
        r"Study test on site generic: 204 cases in 5 Slurm jobs.* = (\d+) minutes", done.stderr
    )
    assert announced.start() < done.stderr.index("Building DAG")
    jobs = all_jobs()
    assert len(jobs) == 5
    assert sum(int(job["TimeLimit"].split(":")[1]) for job in jobs) == int(announced[1])
    assert {job["TresPerJob"] for job in jobs} == {"gres:gpu:1"}
    assert {(job["NumNodes"], job["CPUs/Task"], job["MinMemoryNode"]) for job in jobs} == {
        ("1", "4", "8000M")
    }
    assert sorted(job["StartTime"] for job in jobs)[1] < min(job["EndTime"] for job in jobs)
    assert {row["job_id"] for row in lab.table("provenance")} == {job["JobId"] for job in jobs}
    assert {row["node"] for row in lab.table("provenance")} <= {"node1", "node2"}
    assert any(row["shared_node"] == "True" for row in lab.table("cases"))
    assert "Progress: " in done.stderr

    def outcome():
        cases = {row["case_id"]: (row["status"], row["reason"]) for row in lab.table("cases")}
        return cases, {row["case_id"]: list(row.values())[9:] for row in lab.table("transfers")}

    on_slurm = outcome()
    assert len(on_slurm[1]) == 68
    lab.tabulate()
    assert lab.table("cases")[0]["machine"].startswith("local")
    assert outcome() == on_slurm


def test_a_sites_settings_and_limits_reach_slurm(lab):
    slurm("scontrol", "create", "PartitionName=08", "Nodes=ALL")
    for name in ("one", "two"):
        lab.copy_program("pacer", name)
    settings = {"partition": "gpu", "constraint": "gpu", "gpu_request": "gres", "gpu_type": "h100"}
    limits = {
        "exclusive": True,
        "request_memory": False,
        "max_minutes": 3,
        "max_jobs": 1,
        "poll_seconds": 4,
    }
    toolchains = {"gcc": GCC_HOST, "absent": {"family": "nvhpc"}}
    launcher = ["srun", "--overlap", "-n1", "-c1"]
    lab.site(
        toolchains,
        launcher=launcher,
        slurm={**settings, **limits, "needs_account": True, "cpus": 2},
    )
    lab.study({name: {"sizes": 1, "variants": "first"} for name in ("one", "two")})
    assert "site test needs a Slurm account" in lab.offloadlab(*ON_SLURM, succeeds=False)
    assert not all_jobs()

    intercept(lab, "squeue", 'case "$*" in *--states=all*) date +%s.%N >> polls;; esac')
    assert "2 ok" in lab.offloadlab(*ON_SLURM, "--config", "account=00417", "partition=08")
    first, second = all_jobs()
    asked = (
        "Account",
        "Partition",
        "Features",
        "TresPerNode",
        "OverSubscribe",
        "TimeLimit",
        "CPUs/Task",
        "MinMemoryCPU",
    )
    assert [first[key] for key in asked] == [
        "00417",
        "08",
        "gpu",
        "gres:gpu:h100:1",
        "NO",
        "00:03:00",
        "2",
        "100M",
    ]
    assert lab.launches("one")[0]["launched"]["environment"]["OMP_NUM_THREADS"] == "1"
    assert first["EndTime"] <= second["SubmitTime"]
    polls = list(map(float, (lab.folder / "polls").read_text().split()))
    assert min(later - poll for poll, later in itertools.pairwise(polls)) >= 4
    assert not any(row["shared_node"] == "True" for row in lab.table("cases"))
    assert "Nothing to be done" in lab.offloadlab(*ON_SLURM, "--config", "account=another")


def cancel(lab, run, job):
    slurm("scancel", job)


def reach_time_limit(lab, run, job):
    slurm("scontrol", "update", f"JobId={job}", "EndTime=now+2")


def kill_job(lab, run, job):
    for environ in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"SLURM_JOB_ID={job}".encode() in environ.read_bytes().split(b"\0"):
                os.kill(int(environ.parent.name), signal.SIGKILL)
        except OSError:
            continue


def lose_node(lab, run, job):
    node = slurm("squeue", "--noheader", "--format=%N", f"--jobs={job}").strip()
    slurm("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=test")


def kill_snakemake(lab, run, job):
    run.kill()
    run.wait()
    assert queued() == [job]


def press_ctrl_c(lab, run, job):
    assert "another run is using this folder" in lab.offloadlab(*ON_SLURM, succeeds=False)
    assert queued() == [job]
    os.killpg(run.pid, signal.SIGINT)
    finish(run, succeeds=False)
    wait_until(lambda: not queued(), seconds=30)
    assert [each["JobState"] for each in all_jobs()] == ["CANCELLED"]


def fill_disk(lab, run, job):
    filler = lab.folder / "results/filler"
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(64 * 2**20))
    (lab.folder / "hold").unlink()
    finish(run, succeeds=False)
    assert not (lab.results / "records/test/pacer.json").exists()
    filler.unlink()


@pytest.mark.parametrize(
    "fault",
    [reach_time_limit, fill_disk, cancel, kill_job, lose_node, kill_snakemake, press_ctrl_c],
)
def test_a_fault_loses_no_sample_and_repeats_none(lab, fault):
    lab.copy_program("pacer")
    lab.env["PACER_HOLD"] = str(lab.folder / "hold")
    lab.site(slurm=QUICK_POLLS)
    lab.study({"pacer": {"sizes": 100}}, max_samples=SAMPLES, precision=1e-9)
    (lab.folder / "results").mkdir()
    # Small enough to fill. The mount is this cluster's own, and ends with it.
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", "results"], check=True)
    run = lab.start(*ON_SLURM, *(["--retries", "0"] if fault is fill_disk else []))
    wait_until(lambda: len(lab.launches("pacer")) > 5)
    hold = lab.write("hold", "")
    (job,) = queued()
    before = lab.launches("pacer")

    fault(lab, run, job)
    if run.poll() is not None:
        run = lab.start(*ON_SLURM)
    # A job can stay COMPLETING for a minute, which a held launch would take from its case's budget.
    wait_until(lambda: job not in queued("--states=RUNNING"))
    hold.unlink(missing_ok=True)
    wait_until(lambda: job not in queued())
    finish(run)

    after = lab.launches("pacer")
    assert after[: len(before)] == before
    assert {launch["status"] for launch in after} == {"ok"}
    taken = sorted(
        (each["case_id"], each["number"], each["metrics"]["process"])
        for each in after
        if each["number"]
    )
    shown = [
        (row["case_id"], int(row["number"]), float(row["value"]))
        for row in lab.table("samples")
        if row["metric"] == "process"
    ]
    assert shown == taken
    assert [number for _, number, _ in shown] == [*range(1, SAMPLES + 1)] * 2
    assert len({row["job_id"] for row in lab.table("provenance")}) == 2


def test_a_compiler_that_only_the_node_sees_is_never_filed_under_its_old_version(
    lab, stand_in, modules
):
    lab.copy_program("pacer")
    lab.write("python", f'#!/bin/sh\necho >> used\nexec {sys.executable} "$@"\n').chmod(0o755)
    toolchain = stand_in("nvhpc", {"nvc": "nvc 24.11-0 64-bit"})
    modules(
        "nvhpc/1",
        "if {[info exists env(SLURM_JOB_ID)]} {",
        f"prepend-path PATH {lab.folder}/vendor",
        "}",
    )
    lab.site(
        {"nvhpc": toolchain | {"path": [], "modules": ["nvhpc"]}},
        slurm={**QUICK_POLLS, "build_on": "node", "node_python": "./python"},
    )
    lab.study({"pacer": {"sizes": 1, "variants": "first"}})
    for version, launches in (("24.11", 2), ("24.11", 2), ("25.1", 4)):
        stand_in("nvhpc", {"nvc": f"nvc {version}-0 64-bit"})
        lab.offloadlab(*ON_SLURM)
        (case,) = lab.table("cases")
        assert (case["status"], case["compiler_version"]) == ("ok", version)
        assert len(lab.launches("pacer")) == launches
    assert lab.table("provenance")[0]["modules"] == "nvhpc/1"
    assert (lab.folder / "used").read_text() == "\n" * len(all_jobs())


def test_a_node_whose_gpu_is_missing_gives_no_result(lab):
    lab.copy_program("pacer")
    lab.site(
        {"gpu": GCC_HOST | {"device": "gpu"}, "cpu": CLANG_CPU},
        gpu={"arch": "sm_90"},
        slurm=QUICK_POLLS,
    )
    lab.study({"pacer": {"sizes": 1, "variants": "first"}})
    # A run that forgot the profile must not stand in for the cluster's.
    assert "1 unsupported: no NVIDIA GPU here" in lab.tabulate("-j2")
    assert not all_jobs()
    assert "--profile slurm" in lab.tabulate("--executor", "slurm", "-j2", "-F", succeeds=False)
    assert "1 not run: no NVIDIA GPU here" in lab.offloadlab(*ON_SLURM)
    assert "rule measure" in lab.offloadlab(*ON_SLURM, "-n")


def test_a_job_that_slurm_refuses_ends_the_run_with_its_reason(lab):
    lab.copy_program("pacer")
    lab.site(slurm=QUICK_POLLS)
    lab.study({"pacer": {"sizes": 1, "variants": "first"}})
    refused = lab.offloadlab(*ON_SLURM, "--config", "partition=typo", succeeds=False)
    assert "invalid partition specified: typo" in refused
    # This cluster keeps no accounts, so it can't list ours itself.
    lab.write("bin/sshare", "#!/bin/sh\necho project_1\n").chmod(0o755)
    lab.env["PATH"] = f"{lab.folder / 'bin'}:{lab.env['PATH']}"
    refused = lab.offloadlab(*ON_SLURM, "--config", "account=typo", succeeds=False)
    assert "account typo appears to be invalid" in refused
    lab.env["PATH"] = "/usr/bin:/bin"
    if not shutil.which("sbatch", path=lab.env["PATH"]):
        assert "there is no sbatch here" in lab.offloadlab(*ON_SLURM, succeeds=False)
