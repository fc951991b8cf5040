import re
import zipfile

import yaml
from lab import PAGES, ROOT

from offloadlab.config.load import load_config
from offloadlab.config.program import Program
from offloadlab.plan.plans import make_plans
from offloadlab.tables.columns import COLUMNS


def test_the_example_studies_and_sites_plan(lab):
    blocks = (
        re.findall(r"```yaml\n# (\S+)\n(.*?)```", page.read_text(), re.DOTALL) for page in PAGES
    )
    examples = [lab.write(name, text) for page in blocks for name, text in page]
    assert len(examples) >= 3
    for path in examples:
        chosen = {
            "study": "quick",
            "site": "local",
            {"studies": "study", "sites": "site"}[path.parent.name]: path.stem,
        }
        assert make_plans(load_config(chosen))["setget"]["cases"]


def yaml_blocks(page):
    return re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)


def yaml_shown(page):
    """Its blocks, and each `key: value` in its sentences and tables."""
    prose = " ".join(re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL).split())
    return yaml_blocks(page) + re.findall(r"`(\w+: [^`]+)`", prose)


def test_all_yaml_that_is_shown_can_be_pasted():
    shown = {page: list(map(yaml.safe_load, yaml_shown(page))) for page in PAGES}
    page = ROOT / "docs/your-program.md"
    assert (ROOT / "examples/heat/programs/heat/program.yaml").read_text() in page.read_text()
    blocks = [block for block in map(yaml.safe_load, yaml_blocks(page)) if "programs" not in block]
    of_programs = [part for part in shown[page] if part.keys() & Program.model_fields.keys()]
    assert len(blocks) == 5
    assert len(of_programs) >= 10
    for part in blocks + of_programs:
        Program.model_validate(part)


def test_the_readmes_figure_is_the_reference_bundles():
    with zipfile.ZipFile(ROOT / "results/reference/cpu-workstation.zip") as bundle:
        drawn = bundle.read("data/figures/usm-vs-maps.png")
    assert (ROOT / "docs/usm-vs-maps.png").read_bytes() == drawn


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_tables_columns_are_documented():
    text = (ROOT / "docs/results.md").read_text()
    for table in COLUMNS.keys() - {"provenance"}:
        (row,) = re.findall(rf"\| `{table}.csv` \|.*\|(.*)\|", text)
        assert re.findall(r"`(\w+)`", row) == COLUMNS[table][0 if table == "claims" else 9 :]


def test_the_example_claim_is_one(lab):
    (text,) = yaml_blocks(ROOT / "docs/claims.md")
    lab.write("config/claims.yaml", text)
    claims = load_config({"study": "quick", "site": "local"}).definitions.claims
    assert [claim.tests[0].bounds[1] for claim in claims.values()] == [1.1]
