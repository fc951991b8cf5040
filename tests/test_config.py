import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab import ROOT

from offloadlab.config.library import SITES
from offloadlab.config.load import load_config
from offloadlab.config.reading import read_document
from offloadlab.config.schemas import generated_files
from offloadlab.config.study import Study
from offloadlab.errors import InputError
from offloadlab.plan.plans import make_plans
from offloadlab.workflow import slurm

STUDY, SITE = "config/studies/test.yaml", "config/sites/test.yaml"
SOUND = "programs:\n  setget: {sizes: [10]}\n"


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (STUDY, SOUND + "samplng: {}\n", "line 3: samplng: unknown key. Did you mean `sampling`?"),
        (
            STUDY,
            "programs:\n  setget:\n    sizes: [big]\n",
            "line 3: programs.setget.sizes: 'big' is no",
        ),
        (
            STUDY,
            "programs:\n  setgte: {sizes: 1}\n",
            "line 2: programs.setgte: there is no program `setgte`. Did you mean `setget`?",
        ),
        (STUDY, "programs:\n  setget: {sizes: [1}\n", "line 2: bad YAML"),
    ],
)
def test_a_mistake_stops_the_run_before_any_job(lab, file, text, said):
    lab.site()
    lab.write(file, text)
    output = lab.run(succeeds=False)
    assert f"error: {file}, {said}" in output
    assert len(output.splitlines()) <= 3
    assert not (lab.folder / "results").exists()


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (STUDY, "", "programs: this key is required"),
        (STUDY, "- setget\n", "expected `key: value` lines, not a list"),
        (STUDY, "programs:\n\tsetget: 1\n", "line 2: bad YAML: a tab"),
        (STUDY, SOUND + SOUND, "line 3: the key `programs` is repeated"),
        (STUDY, "programs: &a {setget: *a}", "refers to itself"),
        (STUDY, "programs: {setget: {sizes: 0}}", "sizes: it should be greater than 0"),
        (STUDY, "programs: {setget: {sizes: 1.5}}", "no 64-bit whole number"),
        (STUDY, "programs: {setget: {sizes: 1e999999999}}", "no 64-bit whole number"),
        (STUDY, "programs: {setget: {sizes: nan}}", "no 64-bit whole number"),
        (STUDY, "programs: {setget: {sizes: [1,000,000]}}", "no commas"),
        (STUDY, "programs: {setget: {sizes: []}}", "sizes: it is empty"),
        (STUDY, "programs: {transpose: {sizes: 1e9}}", "transpose takes at most 2000000"),
        (STUDY, "programs: {setget: {sizes: 1, variants: ums}}", "Did you mean `usm`?"),
        (STUDY, "programs: {setget: {sizes: 1, languages: cuda}}", "no toolchain of site test"),
        (STUDY, SOUND + "toolchains: [gc]", "site test has no `gc`. Did you mean `gcc`?"),
        (STUDY, SOUND + "sampling: {max_samples: 100}", "max_samples: it should be less than or"),
        (STUDY, f"programs: {{setget: {{sizes: {list(range(1, 2000))}}}}}", "the limit is 20000"),
        (SITE, "toolchains: {a: {family: gc}}", "toolchains.a.family: there is no family `gc`"),
        (SITE, "toolchains: {a: {family: gcc, device: GPU}}", "Did you mean `gpu`?"),
        (SITE, "toolchains: {a: {family: gcc, device: cpu-device}}", "GCC has no `cpu-device`"),
        (SITE, "toolchains: {a: {family: gcc, flags: -O2 -g}}", "write them as a list"),
        (SITE, "toolchains: {a b: {family: gcc}}", "'a b' is not allowed"),
        (SITE, "toolchains: {a: {family: gcc, modules: 'x; rm y'}}", "use one module name"),
        (SITE, "extends: local\nlauncher: srun -n1", "write them as a list"),
        (SITE, "extends: local\nslurm: {account: $USER}", "slurm.account: '$USER' is not allowed"),
        (SITE, "extends: archer2", "no site `archer2`. It was removed, as ARCHER2's service"),
        (SITE, "extends: test", "cannot extend itself"),
        (SITE, "gpu: {arch: sm_90}", "toolchains: there are none"),
        (
            "config/config.yaml",
            "study: papr",
            "config/config.yaml, line 1: study: there is no study",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_their_cause(lab, file, text, said):
    lab.site()
    lab.write(STUDY, SOUND)
    lab.write(file, text)
    with pytest.raises(InputError) as raised:
        make_plans(load_config({}))
    assert said in str(raised.value)


def test_a_mistake_on_the_command_line_is_named(lab):
    with pytest.raises(
        InputError, match=r"the command line: sight: unknown key\. Did you mean `site`"
    ):
        load_config({"sight": "local"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_means_what_they_meant(lab, encoding):
    study = "---\nprograms:  # µ\n  setget:\n    sizes: [1e9, 1_000_000_000, 2.5e3]\nsampling:\n"
    site = "toolchains:\n  a: &a {family: nvhpc, version: 25.10, modules: nvhpc}\n  b: {<<: *a}\n"
    for name, text in ((STUDY, study), (SITE, site)):
        lab.write(name, "").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    config = load_config({})
    assert config.study.programs["setget"].sizes == [10**9, 2500]
    assert (config.toolchains["b"].version, config.toolchains["b"].modules) == ("25.10", ["nvhpc"])


PIECES = [
    "programs",
    "setget",
    "sizes",
    "sampling",
    "1e3",
    "~",
    "&a ",
    "*a",
    "<<",
    "!!x ",
    "? ",
    "\0",
]


@given(st.lists(st.sampled_from([*PIECES, *"[]{},'\"#\n\t", ": ", "- ", "  "]), max_size=20))
def test_any_text_gives_a_study_or_a_clear_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text("".join(pieces))
    try:
        assert read_document(path).as_model(Study).programs
    except InputError as error:
        assert str(error).startswith(str(path))


def test_a_site_extends_another(lab):
    lab.write(SITE, "extends: lumi-g\nslurm: {qos: high, exclusive: true}\n")
    site = load_config({"study": "quick"}).site
    assert (site.slurm.qos, site.slurm.partition, site.gpu.arch) == ("high", "small-g", ["gfx90a"])


REQUESTS = {
    "local": {"gpu": 1},
    "generic": {"gpu": 1},
    "portable": {"gpu": 1},
    "perlmutter": {"gpu": 1, "constraint": "gpu", "qos": "shared", "cpus_per_task": 32},
    "frontier": {"slurm_partition": "batch", "nodes": 1},
    "lumi-g": {"slurm_partition": "small-g", "gres": "gpu:1", "cpus_per_task": 7},
    "isambard-ai": {"gpu": 1, "nodes": 1},
}


@pytest.mark.parametrize("site", SITES.paths())
def test_every_shipped_site_plans_the_paper_study_and_asks_as_its_guide_says(site):
    config = load_config({"study": "paper", "site": site, "account": "ours"})
    plan = make_plans(config)["setget"]
    assert max(case["size"] for case in plan["cases"]) == 10**9
    asked = slurm.job_resources(config, [plan])
    assert asked.items() >= {"slurm_account": "ours", **REQUESTS[site]}.items()


def test_a_path_that_slurm_jobs_would_hand_to_a_shell_is_refused(lab, monkeypatch):
    monkeypatch.chdir(lab.write("my $runs/file", "").parent)
    with pytest.raises(InputError, match=r"my \$runs' holds ' '"):
        slurm.check_submittable(load_config({}, on_cluster=True))


def test_a_source_saved_on_windows_has_the_same_key(lab):
    lab.site()
    lab.write(STUDY, SOUND)
    clean = json.dumps(make_plans(load_config({})))
    source = lab.copy_program("setget") / "c/main.c"
    source.write_bytes(source.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert json.dumps(make_plans(load_config({}))) == clean


def test_a_study_leaves_a_toolchain_out_unless_it_is_the_only_one(lab):
    assert "intel-cpu" in load_config({"study": "all", "site": "local"}).toolchains
    assert "intel-cpu" not in load_config({"study": "quick", "site": "local"}).toolchains
    lab.site({"intel-cpu": {"family": "intel", "device": "cpu-device"}})
    assert list(load_config({"study": "quick"}).toolchains) == ["intel-cpu"]


def test_the_schemas_and_the_reference_are_current():
    for path, text in generated_files().items():
        assert (ROOT / path).read_text() == text, "run: python -m offloadlab.config.schemas"


def test_spaces_pasted_from_a_web_page_are_spaces(lab):
    lab.site()
    lab.write(STUDY, SOUND.replace(" ", "\N{NO-BREAK SPACE}"))
    assert load_config({}).study.programs["setget"].sizes == [10]
