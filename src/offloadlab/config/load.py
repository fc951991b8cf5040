"""Everything that a run's settings name, read and checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from offloadlab.config.claim import Claims
from offloadlab.config.definitions import Definitions
from offloadlab.config.family import Family, Runtime
from offloadlab.config.figure import Figures
from offloadlab.config.gallery import study_figures
from offloadlab.config.library import FAMILIES, PROGRAMS, SITES, STUDIES, read_config
from offloadlab.config.program import Harness, Program
from offloadlab.config.program_file import load_program
from offloadlab.config.reading import Document, read_document
from offloadlab.config.selection import describe
from offloadlab.config.site import Site, Toolchain
from offloadlab.config.study import Settings, Study
from offloadlab.errors import InputError
from offloadlab.locations import SHIPPED_PROGRAMS, Results

HARNESS = SHIPPED_PROGRAMS / "harness"


@dataclass(frozen=True)
class Config:
    settings: Settings
    results: Results
    study: Study
    site: Site
    # The site's, less those that the study leaves out.
    toolchains: dict[str, Toolchain]
    families: dict[str, Family]
    runtime: Runtime
    harness: Harness
    programs: dict[str, Program]
    folders: dict[str, Path]
    definitions: Definitions


def load_config(overrides: Mapping[str, Any], on_cluster: bool = False) -> Config:
    defaults, command_line = read_config("config.yaml"), _as_text(overrides)
    changes = command_line.as_model(Settings).model_dump(exclude_unset=True)
    settings = defaults.as_model(Settings).model_copy(update=changes)
    site_name = settings.site or ("generic" if on_cluster else "local")
    origin = {key: command_line if key in changes else defaults for key in ("study", "site")}

    families = load_families()
    site = _load_site([SITES.find(site_name, origin["site"], ["site"])], families)
    document = read_document(STUDIES.find(settings.study, origin["study"], ["study"]))
    study = document.as_model(Study)
    document.require_known(study.toolchains, site.toolchains, ["toolchains"], f"site {site_name}")
    paths = {name: PROGRAMS.find(name, document, ["programs", name]) for name in study.programs}
    programs = {name: load_program(path) for name, path in paths.items()}
    described = {
        name: describe(name, program, study.programs[name], document)
        for name, program in programs.items()
    }
    listed = study.toolchains or list(site.toolchains)
    labels = [name for name in listed if name not in study.leave_out] or listed
    figures = read_config("figures.yaml").as_model(Figures).root
    return Config(
        settings=settings.model_copy(update={"site": site_name}),
        results=Results(settings.study, site_name),
        study=study,
        site=site,
        toolchains={name: site.toolchains[name] for name in labels},
        families=families,
        runtime=read_config("runtime.yaml").as_model(Runtime),
        harness=read_document(HARNESS / "harness.yaml").as_model(Harness),
        programs=programs,
        folders={name: path.parent for name, path in paths.items()},
        definitions=Definitions(
            study=settings.study,
            description=study.description,
            programs=described,
            claims=read_config("claims.yaml").as_model(Claims).root,
            figures=study_figures(figures, described),
        ),
    )


def _as_text(overrides: Mapping[str, Any]) -> Document:
    """A name that Snakemake's YAML took for a number can't be had back: 00417 arrives as 271."""
    given = {key: None if value is None else str(value) for key, value in overrides.items()}
    for key, value in overrides.items():
        field = Settings.model_fields.get(key)
        if field and field.annotation is not bool and not isinstance(value, str | None):
            raise InputError(
                f"{key}: Snakemake read this setting as {value}, and not as text. Put it in quotes"
                f' where a config file, profile or Snakefile sets it, as in {key}: "007".'
            )
    return Document("the command line", given)


def load_families() -> dict[str, Family]:
    return {name: read_document(path).as_model(Family) for name, path in FAMILIES.paths().items()}


def _load_site(chain: list[Path], families: dict[str, Family]) -> Site:
    document = read_document(chain[-1])
    site = document.as_model(Site)
    if site.extends:
        parent = SITES.find(site.extends, document, ["extends"])
        if parent in chain:
            raise document.error(
                ["extends"], "a site cannot extend itself. Give this one a new name."
            )
        site = site.over(_load_site([*chain, parent], families))
    if not site.toolchains:
        raise document.error(["toolchains"], "there are none. List some, or add `extends: local`.")
    for name, toolchain in site.toolchains.items():
        keys = ["toolchains", name]
        FAMILIES.find(toolchain.family, document, [*keys, "family"])
        family = families[toolchain.family]
        document.require_known([toolchain.device], family.devices, [*keys, "device"], family.title)
        for key, languages in (
            ("languages", toolchain.languages),
            ("compilers", toolchain.compilers),
        ):
            document.require_known(languages, family.compilers, [*keys, key], family.title)
    return site
