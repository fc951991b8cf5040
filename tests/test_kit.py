import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from lab import ROOT, edit, python_elsewhere

from offloadlab.errors import InputError
from offloadlab.kit import archive
from offloadlab.kit.collect import collect_result
from offloadlab.kit.pack import pack_kit
from offloadlab.records.imports import read_result


def run_elsewhere(lab, *arguments):
    return python_elsewhere(lab, "-I", "-S", "../kit.pyz", *arguments)


def test_a_kit_runs_with_no_compiler_and_its_records_are_drawn(lab, monkeypatch):
    program = lab.copy_program("setget")
    lab.site({"nvhpc": {"family": "nvhpc"}})
    lab.study({"setget": {"sizes": 1000, "variants": ["implicit", "managed"]}}, max_samples=6)
    # Compressing LLVM's library well takes a minute.
    monkeypatch.setattr(archive, "XZ_PRESET", 0)
    monkeypatch.setattr(archive, "CACHE", lab.folder / "compressed")
    pack_kit(Path("kit.pyz"), None, "portable", [], 480)
    files = json.loads(zipfile.ZipFile("kit.pyz").read("index.json"))["files"]
    assert "libraries/gcc-gpu/libgomp-plugin-nvptx.so.1" in files
    assert {"setget/tracer/cupti/liboffloadlab_cupti.so", "libraries/gcc-gpu/libcupti.so.12"} <= {
        *files
    }
    assert any(name.startswith("setget/clang-gpu") for name in files)
    assert not [name for name in files if "libc.so" in name]

    assert "Every case has had its turn" in run_elsewhere(lab)
    (batch,) = read_result(lab.folder / "elsewhere/kit-result.json.gz")
    assert "recording" in {record["trace"]["format"] for record in batch["records"]}
    managed = [each for each in batch["records"] if each["case"]["memory"] == "managed"]
    assert {(each["status"], each["launched"]) for each in managed} == {("unsupported", None)}
    for _ in range(2):
        assert "3 ok" in lab.offloadlab("collect", "elsewhere/kit-result.json.gz")
    lab.run("results/test/figures/usm-vs-maps.svg")
    ok = [case for case in lab.table("cases") if case["status"] == "ok"]
    assert [(case["machine"].split()[0], case["samples"]) for case in ok] == [("portable", "6")] * 3
    assert lab.table("transfers")[0]["h2d_bytes"] == "20000"
    assert "Measured on portable" in (lab.results / "figures/usm-vs-maps.svg").read_text()

    edit(program / "c/main.c", "First touch", "The first touch")
    lab.tabulate()
    assert {case["status"] for case in lab.table("cases") if "portable" in case["machine"]} == {
        "not_run"
    }
    assert not lab.table("summary")
    assert len(list((lab.results / "imports").iterdir())) == 1


def test_a_kit_keeps_to_its_budget_and_goes_on_when_run_again(lab):
    lab.copy_program("pacer")
    lab.site()
    lab.study(
        {"pacer": {"sizes": [400, 600_000], "variants": "first"}}, max_samples=48, precision=1e-9
    )
    assert "Collect a kit first" in lab.run("--config", "imports_only=true", succeeds=False)
    lab.offloadlab("kit", "-o", "kit.pyz", "--site", "test", "--budget", "9")
    samples = {}
    for name in ("first", "second"):
        assert "Out of time" in run_elsewhere(lab, "-o", name)
        (batch,) = read_result(lab.folder / "elsewhere" / name)
        samples[name] = batch["records"][0]["samples"]
    assert samples["first"] == samples["second"][: len(samples["first"])]
    assert 0 < len(samples["first"]) < len(samples["second"])

    for name in ("second", "first"):
        lab.offloadlab("collect", f"elsewhere/{name}")
    lab.tabulate("--config", "imports_only=true")
    quick, slow = lab.table("cases")
    assert (quick["status"], quick["stopped"]) == ("ok", "kit_budget")
    assert int(quick["samples"]) == len(samples["second"])
    assert slow["status"] == "not_run"
    assert "too much of the kit's budget" in slow["reason"]
    assert not lab.launches("pacer")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"not a result", "is no kit result"),
        (gzip.compress(b'{"format": 1, "batches": []}')[:-9], "is damaged"),
        (gzip.compress(b"[]"), "is no kit result"),
        (gzip.compress(b'{"format": 1, "batches": []}'), "one study and site"),
        (gzip.compress(b'{"format": 1, "batches": [{"format": 1}]}'), "it lacks 'records'"),
        (gzip.compress(b'{"format": 99}'), "from a newer offloadlab"),
    ],
    ids=range(6),
)
def test_a_bad_result_is_refused_and_nothing_is_stored(lab, content, said):
    Path("result").write_bytes(content)
    with pytest.raises(InputError, match=said):
        collect_result(Path("result"))
    assert not Path("results").exists()


def test_a_result_cannot_name_a_folder_of_its_choice(lab):
    batch = {
        "format": 1,
        "study": "../..",
        "site": "local",
        "program": "x",
        "records": [],
        "jobs": {},
    }
    Path("result").write_bytes(
        gzip.compress(json.dumps({"format": 1, "batches": [batch]}).encode())
    )
    with pytest.raises(InputError, match=r"the study '\.\./\.\.'"):
        collect_result(Path("result"))


def test_the_code_in_a_kit_needs_only_the_standard_library():
    code = "import offloadlab.kit.main, offloadlab.node.__main__, sys; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], env={"PYTHONPATH": str(ROOT / "src")}, text=True
    )
    outside = [name for name in loaded.split() if name.split(".")[0] not in sys.stdlib_module_names]
    carried = {f"offloadlab/{path}".removesuffix(".py") for path in archive.CARRIED}
    assert {name for name in outside if not name.startswith("offloadlab.node")} == {
        "__main__",
        *(path.removesuffix("/__init__").replace("/", ".") for path in carried),
    }
