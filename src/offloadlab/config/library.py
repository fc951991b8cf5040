"""Finding config files by name: the working folder's first, then those that we ship."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from offloadlab.config.reading import Document, Keys, read_document
from offloadlab.config.values import suggest
from offloadlab.locations import SHIPPED_CONFIG, SHIPPED_PROGRAMS

# Says that the folder's config/config.yaml is that of a workflow that uses ours as a module.
AS_MODULE = "OFFLOADLAB_AS_MODULE"
RETIRED_SITES = {"archer2": "It was removed, as ARCHER2's service was to end in November 2026."}


@dataclass(frozen=True)
class Shelf:
    noun: str
    folder: str

    def paths(self) -> dict[str, Path]:
        return dict(self._candidates())

    def _candidates(self) -> Iterator[tuple[str, Path]]:
        if self.noun == "program":
            for root in (SHIPPED_PROGRAMS, Path(self.folder)):
                yield from ((path.parent.name, path) for path in root.glob("*/program.yaml"))
            return
        for root in (SHIPPED_CONFIG, Path("config")):
            found = sorted((root / self.folder).glob("*"))
            yield from ((path.stem, path) for path in found if path.suffix in (".yaml", ".yml"))

    def find(self, name: str, asked_in: Document, keys: Keys) -> Path:
        paths = self.paths()
        if name not in paths:
            hint = suggest(name, paths)
            if self.noun == "site" and name in RETIRED_SITES:
                hint = f"{RETIRED_SITES[name]} {hint}"
            raise asked_in.error(keys, f"there is no {self.noun} `{name}`. {hint}")
        return paths[name]


STUDIES = Shelf("study", "studies")
SITES = Shelf("site", "sites")
FAMILIES = Shelf("family", "families")
PROGRAMS = Shelf("program", "programs")


def config_path(name: str) -> Path:
    own = Path("config", name)
    parents = name == "config.yaml" and AS_MODULE in os.environ
    return own if own.exists() and not parents else SHIPPED_CONFIG / name


def read_config(name: str) -> Document:
    return read_document(config_path(name))
