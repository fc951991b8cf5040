"""Looking at, and changing, the private Slurm that a test runs in."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from lab import SUMMARY

ON_SLURM = ("run", SUMMARY, "--profile", "slurm")
QUICK_POLLS = {"poll_seconds": 1}


def slurm(*command):
    return subprocess.check_output(command, text=True)


def queued(*options):
    return slurm("squeue", "--noheader", "--format=%A", *options).split()


def all_jobs():
    lines = slurm("scontrol", "--oneliner", "show", "jobs").splitlines()
    return [dict(re.findall(r"([\w/:]+)=(\S*)", line)) for line in lines if "JobId" in line]


def reconfigure(*lines):
    with Path(os.environ["SLURM_CONF"]).open("a") as file:
        print(*lines, sep="\n", file=file)
    slurm("scontrol", "reconfigure")


def intercept(lab, command, script):
    """Runs a script before each call of one of Slurm's commands."""
    text = f'#!/bin/sh\n{script}\nexec {shutil.which(command)} "$@"\n'
    lab.write(f"bin/{command}", text).chmod(0o755)
    lab.env["PATH"] = f"{lab.folder / 'bin'}:{lab.env['PATH']}"
