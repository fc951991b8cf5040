"""Writing a site file from the compilers and the GPU that this machine has."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from offloadlab.config.family import Family
from offloadlab.config.load import load_families
from offloadlab.config.reading import Document
from offloadlab.config.site import Toolchain
from offloadlab.config.study import Settings
from offloadlab.errors import InputError
from offloadlab.node import formats
from offloadlab.node.driver import LIBRARIES
from offloadlab.node.environment import loaded_modules
from offloadlab.node.gpu import find_gpu
from offloadlab.node.identify import identify_toolchain
from offloadlab.plan.plans import family_signatures, node_toolchain

# Where to look: on PATH alone, and among what `offloadlab setup` fetched.
SEARCHES = [
    ("", []),
    ("fetched-", ["{fetched}/cuda/bin", "{fetched}/bin"]),
    ("fetched-", ["{fetched}/intel/bin"]),
]


def write_site_file(name: str) -> Path:
    Document("--write-site", {"site": name}).as_model(Settings)
    path = Path("config/sites", f"{name}.yaml")
    if path.exists():
        raise InputError(f"{path} exists. Choose another name, or remove it.")
    families = load_families()
    gpu = _find_any_gpu()
    toolchains = dict(_toolchains(families, gpu.get("vendor")))
    if not toolchains:
        raise InputError("no known compiler is on PATH. Load one, or run `offloadlab setup`.")
    site = {"description": "Written by offloadlab doctor", "gpu": gpu, "toolchains": toolchains}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(site, sort_keys=False, default_flow_style=None))
    return path


def _find_any_gpu() -> dict[str, Any]:
    for vendor in LIBRARIES:
        asked = formats.Gpu(vendor=vendor, arch=[], assume_memory=[], peak_gb_per_second=None)
        if arch := find_gpu(asked, os.environ).facts.get("arch"):
            return {"vendor": vendor, "arch": arch}
    return {}


def _toolchains(
    families: dict[str, Family], vendor: str | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    seen: set[tuple[str, ...]] = set()
    for prefix, search in SEARCHES:
        for name, family in families.items():
            found = _usable(name, families, search)
            paths = tuple(found.values())
            if not found or paths in seen or ("c" in family.compilers and "c" not in found):
                continue
            seen.add(paths)
            for device in family.devices:
                if device != "gpu" or vendor in family.vendors:
                    settings = {"family": name, "device": device, "languages": list(found)}
                    extras = {"path": list(search), "modules": loaded_modules(dict(os.environ))}
                    label = f"{prefix}{name}-{device}"
                    yield label, settings | {key: value for key, value in extras.items() if value}


def _usable(name: str, families: dict[str, Family], search: list[str]) -> dict[str, str]:
    """The paths of a family's compilers, by language."""
    toolchain = node_toolchain(Toolchain(family=name, path=search), families)
    identities = identify_toolchain(toolchain, family_signatures(families))
    return {language: each["path"] for language, each in identities.items() if not each["problem"]}
