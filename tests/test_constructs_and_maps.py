import subprocess

import pytest
import yaml
from lab import CLANG_CPU, GCC_HOST, TESTS, edit

from offloadlab.traces.readers import read_trace


@pytest.fixture
def gcc_device(lab, driver_folder):
    """GCC's GPU build and its real runtime, on a stand-in device with a memory of its own."""
    plugin = lab.folder / "libgomp-plugin-nvptx.so.1"
    source = TESTS / "stand_ins/gomp_plugin.c"
    subprocess.run(
        ["gcc", "-shared", "-fPIC", f"-Wl,-soname,{plugin.name}", source, "-o", plugin], check=True
    )
    env = {"LD_PRELOAD": str(plugin), "LD_LIBRARY_PATH": str(driver_folder)}
    return GCC_HOST | {"device": "gpu", "env": env}


def plant(lab, program, faults):
    """Adds faulty copies of variants beside the sound ones, so that one build holds both."""
    folder = lab.copy_program(program)
    description = yaml.safe_load((folder / "program.yaml").read_text())
    for name, (original, old, new) in faults.items():
        variant = description["variants"][original]
        language, path = next(iter(variant["sources"].items()))
        source = folder / path
        copy = source.with_stem(name.replace("-", "_"))
        text = source.read_text()
        for function in ("run", "scale", "case"):
            text = text.replace(f"{source.stem}_{function}", f"{copy.stem}_{function}")
        copy.write_text(text)
        edit(copy, old, new)
        sources = {language: str(copy.relative_to(folder))}
        description["variants"][name] = variant | {"sources": sources}
    (folder / "program.yaml").write_text(yaml.safe_dump(description))


def by_variant(records):
    ran = [record for record in records.values() if record["status"] != "unsupported"]
    return {record["case"]["variant"]: record for record in ran}


def failures(records):
    return {
        record["case"]["variant"]: record["status"]
        for record in records.values()
        if record["status"] not in ("ok", "unsupported")
    }


def metrics(record, *names):
    return tuple(record["samples"][0]["metrics"][name] for name in names)


def expected_copies(record):
    return metrics(record, "expected_uploads", "expected_downloads")


def traced_copies(record):
    rows = read_trace(record["trace"]).trace.events.to_pylist()
    kinds = [row["direction"] for row in rows if row["kind"] == "copy" and row["bytes"] >= 65536]
    return kinds.count("h2d"), kinds.count("d2h")


def test_constructs_on_gccs_device(lab, measure, gcc_device):
    faults = {
        "wrong-row": ("split", "weights[y]", "weights[y / 2]"),
        "short-sum": ("overheads", "i < count", "i < count - 1"),
    }
    plant(lab, "constructs", faults)
    lab.site({"gcc": gcc_device}, gpu={"arch": "sm_90"}, exclude_memory=["managed", "zero-copy"])
    lab.study({"constructs": {"sizes": [1, 37]}})
    records = measure()
    assert failures(records) == dict.fromkeys(faults, "wrong_answer")
    ran = by_variant(records)
    assert len(ran) == 8 + len(faults)
    # The harness's first launch, then one untimed and 100 timed launches of each kind.
    assert metrics(ran["overheads"], "kernels") == (1 + 2 * 101,)


COPIES = {
    "map-types": (3, 2),
    "update": (2, 2),
    **dict.fromkeys(["structured", "unstructured", "target-alloc", "flat"], (1, 1)),
    **dict.fromkeys(["structs", "matrix"], (3, 3)),
}


def test_mappings_make_the_copies_that_they_expect_under_clang(lab, measure):
    lab.site({"clang": CLANG_CPU})
    lab.study({"mapping": {"sizes": 3, "variants": list(COPIES)}})
    ran = by_variant(measure())
    for name, copies in COPIES.items():
        assert traced_copies(ran[name]) == expected_copies(ran[name]) == copies


def test_mappings_on_gccs_device(lab, measure, gcc_device):
    faults = {
        "no-delete": ("map-types", "map(delete :", "map(release :"),
        "no-update": ("update", "#pragma omp target update to(b[0 : n])", ""),
        "shallow": ("matrix", "a[y] = row", "a[y] = matrix[y]"),
    }
    plant(lab, "mapping", faults)
    lab.site({"gcc": gcc_device}, gpu={"arch": "sm_90"})
    lab.study({"mapping": {"sizes": 3, "variants": [*COPIES, "vector", *faults]}})
    records = measure()
    assert failures(records) == dict.fromkeys(faults, "wrong_answer") | {"shallow": "crashed"}
    ran = by_variant(records)
    for name in [*COPIES, "vector"]:
        assert metrics(ran[name], "uploads", "downloads") == expected_copies(ran[name])


def test_the_layouts_with_no_maps_are_right_in_one_memory(lab, measure):
    description = lab.copy_program("mapping") / "program.yaml"
    description.write_text(description.read_text().replace("memory: usm", "memory: mapped"))
    lab.site()
    lab.study({"mapping": {"sizes": 3, "variants": ["structs-usm", "matrix-usm", "vector-usm"]}})
    assert [record["status"] for record in measure().values()] == ["ok"] * 3


def test_derived_types_on_the_host(lab, measure):
    lab.site()
    lab.study({"derived-types": {"sizes": 3}})
    ran = by_variant(measure())
    assert metrics(ran["nested"], "stale_before_update") == (0,)
    assert metrics(ran["reduction"], "earlier_value_kept") == (1,)


def test_derived_types_on_gccs_device(lab, measure, gcc_device):
    faults = {
        "no-upload": ("nested", "update to(left, right)", "update to(left)"),
        "no-download": ("nested", "!$omp target update from(mean) if(has_two_copies)", ""),
        "zeroed": ("reduction", "sums = earlier", "sums = 0"),
    }
    plant(lab, "derived-types", faults)
    lab.site({"gcc": gcc_device}, gpu={"arch": "sm_90"})
    variants = ["nested", "reduction", "managed", "reduction-managed", *faults]
    lab.study({"derived-types": {"sizes": 3, "variants": variants}})
    records = measure()
    assert failures(records) == dict.fromkeys(faults, "wrong_answer")
    ran = by_variant(records)
    for name, copies in {"nested": (5, 1), "reduction": (1, 0)}.items():
        assert metrics(ran[name], "uploads", "downloads") == expected_copies(ran[name]) == copies
    assert metrics(ran["nested"], "stale_before_update") == (1,)
    assert metrics(ran["managed"], "stale_before_update") == (0,)
    for name in ("reduction", "reduction-managed"):
        assert metrics(ran[name], "earlier_value_kept") == (1,)
    assert "earlier_value_kept 0 " in ran["zeroed"]["launched"]["log"]
