"""A visit's first part, under the real CUDA plugins of both runtimes and the stand-in driver.

No kernel runs, so none of its times or verdicts says anything about a GPU.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import bring_home
import pack
import parts
import pytest
from lab import TESTS, edit, python_elsewhere

from offloadlab.errors import InputError
from offloadlab.kit import archive, collect
from offloadlab.kit.steps import count_launches
from offloadlab.locations import FETCHED
from offloadlab.records.imports import read_result
from offloadlab.tables.files import read_table

RESULT = "elsewhere/gpu-results/1-stream-result.json.gz"
PEER_BUILDS = {
    "clang": ["--offload-arch=sm_90"],
    "gcc": ["-foffload=nvptx-none", "-foffload-options=nvptx-none=-misa=sm_80", "-no-pie"],
}


@pytest.fixture
def small_visit(lab, monkeypatch):
    """benchmarks/gpu/ with short arrays, and no samples to spare."""
    left_out = shutil.ignore_patterns("results", "kits", ".snakemake", "gpu-*")
    folder = Path(shutil.copytree(parts.HERE, lab.folder / "gpu", ignore=left_out))
    for path in folder.rglob("*.yaml"):
        path.write_text(path.read_text().replace("268435456", "8192"))
    edit(folder / "config/studies/targets.yaml", "max_samples: 12", "max_samples: 6")
    monkeypatch.setattr(parts, "HERE", folder)
    # Compressing LLVM's library well takes over a minute.
    monkeypatch.setattr(archive, "XZ_PRESET", 0)
    monkeypatch.setattr(archive, "CACHE", lab.folder / "compressed")
    monkeypatch.setattr(pack, "MOST_MEBIBYTES", 100)
    return folder


def build_peers():
    env = {**os.environ, "PATH": f"{FETCHED / 'cuda/bin'}:{os.environ['PATH']}"}
    for name, flags in PEER_BUILDS.items():
        command = [FETCHED / "bin" / name, "-fopenmp", *flags, TESTS / "stand_ins/stream_peer.c"]
        subprocess.run([*command, "-o", name], env=env, check=True)
    return [f"--babelstream-{name}={name}" for name in PEER_BUILDS]


def verdicts(output):
    return dict(re.findall(r"(?m)^  ([\w-]+): (holds|differs|inconclusive|not_tested)\.", output))


def test_the_first_part_is_rehearsed_from_packing_to_its_bundle(
    lab, small_visit, mock_gpu, cupti, monkeypatch
):
    pack.main(["1-stream", "-o", "kits", *build_peers()])
    for name in PEER_BUILDS:
        Path(name).unlink()
    forgiving = lab.folder / "forgiving.so"
    source = TESTS / "stand_ins/forgiving.c"
    subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", forgiving], check=True)
    env = mock_gpu.env | {"DRIVER_CUPTI": cupti["LD_PRELOAD"], "LD_PRELOAD": str(forgiving)}
    command = ["-I", "-S", small_visit / "measure.py", "../kits"]
    output = python_elsewhere(lab, *command, **env)

    assert re.search(r"probe.mapped.c.gcc-gpu.1000: ok, .*traced by CUPTI\n", output)
    assert re.search(r"probe.mapped.c.clang-gpu.1000: ok, .*traced by CUPTI and OMPT\n", output)
    assert output.index("Smoke test") < output.index("STREAM targets") < output.index("Verdicts")
    records = [record for batch in read_result(Path(RESULT)) for record in batch["records"]]
    # NVIDIA's own runtime refuses the stand-in, which costs the other toolchains nothing.
    assert all(
        (each["status"] == "ok") == (each["case"]["toolchain"] != "nvcc") for each in records
    )
    picks = [each for each in records if each["case"]["best_of"] and each["status"] == "ok"]
    assert [len(each["samples"]) for each in picks] == [6] * 4

    visit = parts.read_visit()
    contents = visit.contents(visit.parts["1-stream"])
    planned = count_launches(contents.plans, contents.steps)
    launches = sum(count for name, count in planned.items() if ".nvcc." not in name)
    peers = sum(count for name, count in planned.items() if ".babelstream." in name)
    assert len({call["process"] for call in mock_gpu.calls("launch")}) == launches + peers
    assert (launches, peers) == (12 + 2 * (9 + 7 + 7 + 8), 16)

    # The peer's constant times are absurdly long, so all hangs on its having offloaded.
    assert verdicts(output)["twice-babelstream"] == "holds"
    assert verdicts(output)["never-behind-babelstream"] == "holds"
    with pytest.raises(InputError, match="from a rehearsal on a stand-in driver"):
        bring_home.main(["elsewhere/gpu-results", "-o", "reference"])
    assert not (small_visit / "results").exists()

    # With the samples kept, only the traces are taken again, of a peer that stays on the host.
    (journal,) = lab.folder.glob("elsewhere/gpu-work/*/stream.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if '"kind": "trace"' not in line))
    command[-1] = "../kits/1-stream.pyz"
    output = python_elsewhere(lab, *command, **env, PEER_STAYS_HOME="1")
    assert verdicts(output)["twice-babelstream"] == "differs"
    assert verdicts(output)["never-behind-babelstream"] == "differs"
    assert output.count("copied_bytes_per_element differs") == 4

    monkeypatch.setattr(collect, "STAND_IN_GPU", None)
    bring_home.main(["elsewhere/gpu-results", "-o", "reference"])
    lab.offloadlab("verify", "reference/gpu-targets.zip")
    at_home = {
        row["claim"]: row for row in read_table(small_visit / "results/targets/tables", "claims")
    }
    assert len(verdicts(output)) == 5
    for name, verdict in verdicts(output).items():
        assert at_home[name]["verdict"] == verdict
        assert all(figure in output for figure in at_home[name]["measured"].split("; "))
