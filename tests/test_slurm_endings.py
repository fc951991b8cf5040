"""However a job or a launch ends on a real Slurm, the run notices and nothing is left."""

import os

import pytest
from cluster import QUICK_POLLS, intercept, queued, reconfigure, slurm
from lab import finish, is_running, wait_until

from offloadlab.node import process

pytestmark = pytest.mark.slurm
RECORDS = "results/2024_01/records/1.10/007.json"


def test_a_job_that_slurm_has_forgotten_is_judged_by_what_it_wrote(lab):
    reconfigure("MinJobAge=2")
    # Every name looks like a number, and must also survive the job's own command line.
    lab.copy_program("pacer", "007")
    lab.site(slurm=QUICK_POLLS)
    lab.study({"007": {"sizes": 1, "variants": "first"}})
    for kind, name in (("studies", "2024_01"), ("sites", "1.10")):
        (lab.folder / f"config/{kind}/test.yaml").rename(lab.folder / f"config/{kind}/{name}.yaml")
    command = ["run", RECORDS, "--profile", "slurm", "--config", "study=2024_01", "site=1.10"]
    intercept(lab, "sbatch", 'echo "$@" >> submitted; [ ! -e stall ] || set -- --hold "$@"')
    intercept(lab, "squeue", 'case "$*" in *--states=all*) [ ! -e stall ] || exit 1;; esac')

    def run_while_squeue_fails(action, *more):
        stall = lab.write("stall", "")
        run = lab.start(*command, *more)
        (job,) = wait_until(queued)
        slurm(*action, job)
        wait_until(lambda: not queued("--states=all"))
        stall.unlink()
        return finish(run)

    run_while_squeue_fails(["scontrol", "release"])
    (submitted,) = (lab.folder / "submitted").read_text().splitlines()
    # With no partition named, the choice is the cluster's.
    assert not {"-p", "--partition"} & {word.partition("=")[0] for word in submitted.split()}
    earlier = (lab.folder / RECORDS).read_text()

    # This one never starts, so the first run's files must not pass for its own.
    said = run_while_squeue_fails(["scancel"], "redo=007")
    assert "left the queue with its work unfinished" in said
    assert len((lab.folder / "submitted").read_text().splitlines()) == 3
    assert (lab.folder / RECORDS).read_text() != earlier


def test_a_launch_that_times_out_under_srun_is_ended_on_its_node(lab):
    job = slurm("sbatch", "--parsable", "--output=/dev/null", "--wrap=sleep 600").strip()
    wait_until(lambda: queued("--states=RUNNING"))
    program = ["sh", "-c", "trap '' TERM; echo $$; exec sleep 600"]
    done = process.run(["srun", f"--jobid={job}", "--overlap", "-n1", *program], os.environ, 5)
    assert done.timed_out
    wait_until(lambda: not is_running(int(done.output.split()[0])), seconds=20)
