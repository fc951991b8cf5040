"""The steps that the workflow runs on a node: build, measure and trace."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path

from offloadlab.node.bench import Bench
from offloadlab.node.build import build_plan
from offloadlab.node.files import read_json, write_json
from offloadlab.node.journal import Journal
from offloadlab.node.records import assemble_batch
from offloadlab.node.sampling import Sampler
from offloadlab.node.tracing import add_traces


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m offloadlab.node", description=__doc__)
    parser.add_argument("step", choices=["build", "measure", "trace"])
    for name in ("--plan", "--builds", "--journal", "--timings", "--records"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    # Unwinding ends the running program's process group.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda received, _: sys.exit(128 + received))

    plan = read_json(given.plan)
    if given.step == "build":
        build_plan(plan, given.builds, given.workers)
        return
    with Journal(given.journal) as journal:
        bench = Bench(plan, given.builds)
        if given.step == "measure":
            sampler = Sampler(bench, journal)
            sampler.sample()
            sampler.show_progress()
            write_json(given.timings, assemble_batch(sampler))
        else:
            batch = read_json(given.timings)
            add_traces(batch, bench, journal)
            write_json(given.records, batch)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
