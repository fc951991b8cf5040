import pytest

from offloadlab.config.load import load_config
from offloadlab.plan.plans import make_plans
from offloadlab.workflow.slurm import uses_fetched_cuda


@pytest.mark.parametrize(
    ("site", "needed"),
    [
        ("extends: generic", True),
        ("extends: generic\ngpu: {vendor: amd}", False),
        ("toolchains: {gcc: {family: gcc, device: host, path: '{fetched}/bin'}}", False),
        *((f"extends: {name}", False) for name in ("perlmutter", "lumi-g", "isambard-ai")),
    ],
)
def test_cuda_is_fetched_only_for_a_site_that_would_use_it(lab, site, needed):
    lab.write("config/sites/test.yaml", site)
    lab.study({"setget": {"sizes": 1}})
    assert uses_fetched_cuda(make_plans(load_config({})).values()) == needed
