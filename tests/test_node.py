import os
import sys

import pytest
from lab import GCC_HOST

from offloadlab.config.load import load_config
from offloadlab.node import binding, process
from offloadlab.node.verdict import judge, process_metrics

RUNTIME = load_config({}).runtime.model_dump()
SOUND = "offloadlab ran_on device\noffloadlab metric a 1 s\noffloadlab check passed 1 values\n"


@pytest.mark.parametrize(
    ("output", "exit_code", "status", "reason"),
    [
        (SOUND, 0, "ok", ""),
        (SOUND.replace("offloadlab", "0: offloadlab").replace("\n", "\r\n"), 0, "ok", ""),
        (SOUND, -11, "crashed", "signal 11"),
        (SOUND.replace("device", "host"), 0, "host_fallback", "ran on the host"),
        (SOUND.replace(" 1 s", " nan s"), 0, "crashed", "impossible metric"),
        (SOUND.replace("metric a", "metric b"), 0, "crashed", "no metric a"),
        ("cuMemAlloc error: out of memory", 1, "crashed", "out of device memory (exit code 1)"),
        ("error: out of host memory for an array", 1, "crashed", "out of host memory"),
        ("\x1b[1merror: odd\x1b[0m\nbye", 1, "crashed", "error: odd"),
        ("a: error while loading shared libraries: libm.so: x", 127, "not_run", "libm.so cannot"),
        ("a: libc.so.6: version `GLIBC_2.34' not found", 1, "not_run", "older than GLIBC_2.34"),
        ("write: No space left on device", 1, "not_run", "the disk is full"),
        ("srun: error: Unable to create step for job 1", 1, "not_run", "Slurm"),
    ],
)
def test_a_launch_is_judged_by_what_it_printed(output, exit_code, status, reason):
    case = {"device": "gpu", "metrics": {"a": []}}
    verdict = judge(case, process.Finished(exit_code, output, 1.0), RUNTIME, timeout=1)
    assert verdict.status == status
    assert reason in verdict.reason
    assert verdict.reason.isprintable()


@pytest.mark.parametrize(("kills", "status"), [(2, "ok"), (3, "crashed")])
def test_a_kill_from_outside_counts_only_when_it_keeps_coming(lab, measure, kills, status):
    count = lab.folder / "count"
    script = (
        f'#!/bin/sh\necho >> {count}\n[ $(wc -l < {count}) -gt {kills} ] || kill -9 $$\nexec "$@"\n'
    )
    launcher = lab.write("launcher", script)
    launcher.chmod(0o755)
    lab.site(launcher=[str(launcher)], host_threads=1)
    lab.study({"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}})
    assert [record["status"] for record in measure().values()] == [status]


def test_a_build_on_a_full_disk_is_not_the_programs_failure(lab, measure):
    compiler = '#!/bin/sh\n[ "$1" = --version ] && exec gcc "$1"\necho x | cat > /dev/full\n'
    lab.write("cc", compiler).chmod(0o755)
    lab.site({"gcc": GCC_HOST | {"compilers": {"c": "./cc"}}})
    lab.study({"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}})
    (record,) = measure().values()
    assert (record["status"], record["reason"]) == ("not_run", "the disk is full")


def test_peak_memory_is_the_programs_own_or_unknown():
    def peak(*command):
        done = process.run(command, os.environ, 60, prepare=binding.bind_near(None).enter)
        return process_metrics(done, through_launcher=False).get("peak_memory")

    assert peak("true") is None
    assert 1e9 < peak(sys.executable, "-c", "x = b'x' * 10**9") < 1.1e9


def test_a_launch_is_bound_to_the_gpus_own_cores_and_memory(lab, monkeypatch):
    nearest = max(os.sched_getaffinity(0))
    lab.write("sys/bus/pci/devices/0000:01:00.0/local_cpulist", f"{nearest}-{nearest + 3},4000\n")
    lab.write("sys/bus/pci/devices/0000:01:00.0/numa_node", "0\n")
    monkeypatch.setattr(binding, "SYSFS", lab.folder / "sys")
    bound = binding.bind_near("0000:01:00.0")
    command = ["cat", "/proc/self/status", "/proc/self/numa_maps"]
    seen = process.run(command, os.environ, 60, prepare=bound.enter).output
    assert f"Cpus_allowed_list:\t{nearest}\n" in seen
    assert "prefer:0" in seen or "No such file" in seen  # a kernel without NUMA
    assert binding.bind_near("0000:02:00.0") == binding.Binding(sorted(os.sched_getaffinity(0)))
