"""A whole batch in one go, outside the workflow, keeping nothing but its records."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from offloadlab.node.bench import Bench
from offloadlab.node.build import build_plan
from offloadlab.node.formats import Batch, Plan
from offloadlab.node.journal import Journal
from offloadlab.node.records import assemble_batch
from offloadlab.node.sampling import Sampler
from offloadlab.node.tracing import add_traces


def run_alone(plan: Plan) -> Batch:
    with tempfile.TemporaryDirectory() as scratch, Journal(Path(scratch, "journal")) as journal:
        build_plan(plan, Path(scratch), len(os.sched_getaffinity(0)))
        sampler = Sampler(Bench(plan, Path(scratch)), journal)
        sampler.sample()
        batch = assemble_batch(sampler)
        add_traces(batch, sampler.bench, journal)
    return batch
