"""What a site's launcher means for a launch's threads, and for how it is ended."""

import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab import wait_until

from offloadlab.node import binding, process, watchdog
from offloadlab.node.launcher import Rank, threads_for_each

PROBE = {"probe": {"sizes": 1, "variants": "mapped", "languages": "c"}}
# Like srun, it needs a moment to end a program that is elsewhere. A script has started it.
SLOW_TO_END = """
sh -c 'trap "sleep 0.3; touch ended; exit" TERM; touch started; $0; sleep 60 & wait' "$0"
true
"""


def threads(record):
    return int(record["launched"]["environment"]["OMP_NUM_THREADS"])


@pytest.mark.parametrize(
    "launcher",
    [["taskset", "-c", str(min(os.sched_getaffinity(0)))], ["env", "SLURM_CPUS_PER_TASK=1"]],
)
def test_threads_follow_the_cores_that_a_launcher_gives(lab, measure, launcher):
    lab.site(launcher=launcher)
    lab.study(PROBE)
    assert list(map(threads, measure().values())) == [1]


def test_a_launcher_that_narrows_nothing_leaves_every_core_and_a_site_may_overrule(lab, measure):
    lab.study(PROBE)
    lab.site(launcher=["env"])
    cores = binding.core_count(sorted(os.sched_getaffinity(0)))
    assert list(map(threads, measure().values())) == [cores]
    lab.site(launcher=["env", "SLURM_CPUS_PER_TASK=1"], host_threads=3)
    assert list(map(threads, measure().values())) == [3]


def test_nothing_is_measured_with_a_guessed_number_of_threads(lab, measure):
    lab.site(launcher=["false"])
    lab.study(PROBE)
    (record,) = measure().values()
    assert record["status"] == "not_run"
    assert "the launcher did not start a shell" in record["reason"]


@given(st.integers(1, 8), st.integers(1, 8), st.integers(1, 3), st.booleans())
def test_ranks_get_a_core_for_each_thread_whether_bound_or_not(ranks, cores, hosts, bound):
    # Numbers that no machine has, so that each counts as a core.
    cpus = range(10**6, 10**6 + ranks * cores)
    started = [
        Rank(f"node{host}", set(cpus[rank::ranks] if bound else cpus))
        for host in range(hosts)
        for rank in range(ranks)
    ]
    assert threads_for_each(started) == cores


def test_more_ranks_than_cores_get_one_thread_each():
    assert threads_for_each([Rank("node", {0})] * 4) == 1


def test_a_launcher_has_time_to_end_a_program_that_prints_too_much(tmp_path):
    flood = f"head -c {2 * process.OUTPUT_CAP} /dev/zero"
    done = process.run(["sh", "-c", SLOW_TO_END, flood], os.environ, 60, tmp_path)
    assert (done.overflowed, done.interrupted) == (True, False)
    assert len(done.output) < 1.1 * process.OUTPUT_CAP
    assert (tmp_path / "ended").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_launcher_has_time_to_end_its_program_when_the_runner_is_ended(tmp_path, number):
    runner = (
        "import os, sys; from offloadlab.node import process;"
        " process.run(['sh', '-c', sys.argv[1], 'true'], os.environ, 60, prepare=lambda: None)"
    )
    # More than a pipe holds, so that the script goes on only once the runner is watching it.
    script = f"head -c 1000000 /dev/zero; {SLOW_TO_END}"
    started = subprocess.Popen([sys.executable, "-c", runner, script], cwd=tmp_path)
    wait_until((tmp_path / "started").exists, seconds=30)
    started.send_signal(number)
    started.wait()
    wait_until((tmp_path / "ended").exists, seconds=30)


def test_a_program_that_ignores_the_request_is_killed(monkeypatch):
    monkeypatch.setattr(watchdog, "GRACE_SECONDS", 0.1)
    done = process.run(["sh", "-c", "trap '' TERM; exec sleep 600"], os.environ, 0.5)
    assert (done.timed_out, done.interrupted) == (True, False)
    assert done.exit_code < 0
