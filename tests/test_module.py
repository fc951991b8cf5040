"""Our workflow inside another, started by Snakemake itself and with no profile."""

import re
import subprocess
import sys

import pytest
from lab import ROOT, edit, finish

from offloadlab.node.files import read_json

# The parent that the manual shows, with a second study and an `onstart`.
(PARENT,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)
MORE = """
import sys

TRY_LOCK = (
    "from offloadlab.node.locks import lock;"
    " print('free' if lock(open('results/.lock', 'a'), wait=False) else 'held')"
)

module other:
    snakefile: SNAKEFILE
    config: {"study": "other", "site": "test"}

use rule * from other as other_*

onstart:
    shell("{sys.executable} -c {TRY_LOCK:q} > lock.txt")
"""


@pytest.fixture
def snakemake(lab):
    lab.copy_program("pacer")
    lab.site()
    lab.study({"pacer": {"sizes": 1, "variants": "first"}})
    lab.write("config/studies/other.yaml", (lab.folder / "config/studies/test.yaml").read_text())
    ours = {"study": "test", "site": "test"}
    lab.write("config/config.yaml", {"samples": ["a"], "offload": ours})
    lab.write("Snakefile", PARENT + MORE)

    def snakemake(*arguments, succeeds=True):
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "1"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return finish(subprocess.Popen(command, cwd=lab.folder, env=lab.env, **pipes), succeeds)

    return snakemake


def test_a_parent_runs_two_studies_under_our_lock_and_redoes_one(lab, snakemake):
    snakemake("--scheduler=greedy", "all", "results/other/records/test/pacer.json")
    assert (lab.folder / "lock.txt").read_text() == "held\n"
    assert "pacer.first.c.gcc.1," in (lab.folder / "medians.csv").read_text()
    first = lab.launches("pacer")
    other = lab.folder / "results/other/journal/test/pacer.jsonl"
    untouched = other.read_bytes()

    # With no target, so that the parent's first rule is the default.
    output = snakemake("--scheduler=greedy", "--config", "offload={redo: pacer}")
    assert "rule medians" in output
    assert len(lab.launches("pacer")) == 2 * len(first) > 0
    # Were it not counted, the next `redo` would be taken for no change.
    assert read_json(lab.results / "work/test/pacer/plan.json")["attempt"] == 1
    assert other.read_bytes() == untouched

    journal = lab.results / "journal/test/pacer.jsonl"
    ours = journal.read_bytes()
    snakemake("--scheduler=greedy", "--force", "results/other/work/test/pacer/timings.json")
    assert other.read_bytes().count(b'"kind": "launch"') == 2 * len(first)
    assert journal.read_bytes() == ours


def test_a_prefix_on_our_outputs_is_refused(lab, snakemake):
    edit(lab.folder / "Snakefile", "module other:", 'module other:\n    prefix: "elsewhere"')
    assert "its module takes no `prefix`" in snakemake(succeeds=False)
    assert not (lab.folder / "elsewhere").exists()
