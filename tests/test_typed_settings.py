"""Names that look like numbers stay as they were typed, or are refused."""

import string
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from snakemake.cli import parse_config
from snakemake.common.configfile import load_configfile
from snakemake.settings.types import ConfigSettings

from offloadlab.config.load import load_config
from offloadlab.errors import InputError
from offloadlab.workflow.typed import as_typed

NUMBERS = ["00417", "08", "2024_01", "1e3", "1.10", "+1", "nan", "inf", "true", "False"]
YAML_ONLY = ["0x1F", "1:30", "no", "2024-01-31"]
NAMES = [name for name in (*NUMBERS, *YAML_ONLY) if name != "+1"]


def from_config_option(*entries, module=None):
    settings = ConfigSettings(config=parse_config(entries), config_args=entries)
    with patch.object(sys, "argv", ["snakemake", "--config", *entries]):
        workflow = SimpleNamespace(config_settings=settings)
        return as_typed(workflow, settings.overwrite_config if module is None else module)


@given(
    st.sampled_from([*NUMBERS, *YAML_ONLY, "null"]) | st.text(string.digits + "_.:+xeE", min_size=1)
)
def test_any_value_on_the_command_line_is_kept(text):
    for entry in (f"account={text}", f"account='{text}'"):
        assert from_config_option(entry) == {"account": text}


def test_a_blank_value_is_the_default_and_a_modules_own_value_stands():
    assert from_config_option("account=") == {"account": None}
    assert from_config_option("site=08", "other=1", module={"site": "ours"}) == {"site": "ours"}
    assert from_config_option("site=08", module={"site": 8}) == {"site": "08"}


@pytest.mark.parametrize("name", NAMES)
def test_our_files_and_a_modules_nested_option_keep_a_name(lab, name):
    slurm = ", ".join(f"{key}: {name}" for key in ("account", "partition", "qos", "constraint"))
    lab.write("config/sites/test.yaml", f"extends: local\nslurm: {{{slurm}}}")
    lab.write("config/config.yaml", f"site: test\naccount: {name}")
    config = load_config(parse_config([f"offload={{partition: {name}}}"])["offload"])
    site = config.site.slurm
    assert {site.account, site.partition, site.qos, site.constraint} == {name}
    assert {config.settings.account, config.settings.partition} == {name}


@pytest.mark.parametrize("name", NAMES)
def test_a_file_that_snakemake_reads_gives_the_name_or_is_refused(lab, name):
    lab.write("config/config.yaml", "")
    quoted = load_configfile(lab.write("quoted.yaml", f'account: "{name}"\nimports_only: true'))
    assert load_config(quoted).settings.account == name
    bare = load_configfile(lab.write("bare.yaml", f"account: {name}"))
    if bare["account"] != name:
        with pytest.raises(InputError, match=r"account: Snakemake read .* Put it in quotes"):
            load_config(bare)


def test_a_number_in_a_profile_is_refused(lab):
    lab.write("mine/config.yaml", "cores: 1\nconfig: {account: 00417}")
    assert "account: Snakemake read this setting as 271" in lab.run(
        "--profile", "mine", succeeds=False
    )
