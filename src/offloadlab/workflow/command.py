"""The Snakemake command behind `offloadlab run`."""

import re
import sys

from offloadlab.locations import SNAKEFILE, WORKFLOW


def snakemake_command(arguments: list[str]) -> list[str]:
    words = [word for argument in arguments for word in _split_profile(argument)]
    for index, word in enumerate(words[1:], start=1):
        # Snakemake looks for a profile only in the working folder and in config folders.
        if words[index - 1] == "--profile" and word == "slurm":
            words[index] = str(WORKFLOW / "profiles/slurm")
    if "--profile" not in words:
        # The workflow shows its own progress, unless the point is to list the jobs. Not
        # `--quiet all`, which would hide errors too.
        listing = any(
            re.fullmatch(r"-[a-zA-Z]*[np][a-zA-Z]*|--dry-?run|--verbose", word) for word in words
        )
        quiet = [] if listing else ["--quiet", "rules", "host", "reason", "progress"]
        words = [*quiet, "--profile", str(WORKFLOW / "profiles/local"), *words]
    return [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE), *words]


def _split_profile(argument: str) -> list[str]:
    return argument.split("=", 1) if argument.startswith("--profile=") else [argument]
