"""Crossing a study's programs, variants, toolchains and sizes into one plan a program."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from offloadlab.config.family import Family
from offloadlab.config.load import HARNESS, Config
from offloadlab.config.program import Variant
from offloadlab.config.site import Toolchain
from offloadlab.config.study import Sweep
from offloadlab.errors import InputError
from offloadlab.locations import FETCHED, SHIPPED_PROGRAMS, TRACER
from offloadlab.node import formats
from offloadlab.node.files import digest
from offloadlab.plan.application import (
    STAY_ON_HOST,
    Application,
    lacks_managed_switch,
    read_application,
)
from offloadlab.plan.binaries import Cell, plan_binary, source_of
from offloadlab.plan.points import count_points, points

MOST_CASES = 20_000
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh", ".f90", ".inc"}
PROBE = SHIPPED_PROGRAMS / "probe"


def make_plans(config: Config) -> dict[str, formats.Plan]:
    applications = {
        name: read_application(program, config.folders[name])
        for name, program in config.programs.items()
        if program.is_application
    }
    cells = {name: list(_cells(config, name, applications.get(name))) for name in config.programs}
    count = sum(
        count_points(*_ranges(config, name, cell)) for name in cells for cell in cells[name]
    )
    study = config.settings.study
    if count > MOST_CASES:
        raise InputError(
            f"study {study} has {count} cases, and the limit is {MOST_CASES}. Split it."
        )
    for name in (name for name in cells if not cells[name]):
        raise InputError(
            f"study {study}: programs.{name}: no toolchain of site {config.results.site} has the"
            " language or device of any of its variants"
        )
    return {name: _plan(config, name, cells[name], applications.get(name)) for name in cells}


def _ranges(config: Config, program: str, cell: Cell) -> tuple[list[int], dict[str, Sweep]]:
    """A cell's sizes in the main cross, and the sweeps that it is in."""
    chosen, described = config.study.programs[program], config.definitions.programs[program]
    device = _device(config, program, cell)
    crossed = not chosen.variants or cell.variant in chosen.variants
    return described.sizes_on(device) if crossed else [], {
        name: sweep for name, sweep in described.sweeps.items() if sweep.takes(cell.variant, device)
    }


def _device(config: Config, program: str, cell: Cell) -> str:
    on_host = config.programs[program].variants[cell.variant].runs_on_host
    return "host" if on_host else config.toolchains[cell.toolchain].device


def _cells(config: Config, program: str, application: Application | None) -> Iterator[Cell]:
    chosen, variants = config.study.programs[program], config.programs[program].variants
    sweeps = config.definitions.programs[program].sweeps.values()
    swept = (name for sweep in sweeps for name in sweep.variants or ())
    for name in dict.fromkeys([*(chosen.variants or variants), *swept]):
        for language in [application.language] if application else variants[name].sources:
            for label, toolchain in config.toolchains.items():
                speaks = toolchain.languages or config.families[toolchain.family].compilers
                suits = toolchain.device in (variants[name].devices or [toolchain.device])
                wanted = language in speaks and language in (chosen.languages or [language])
                cell = Cell(name, language, label)
                if suits and wanted and any(_ranges(config, program, cell)):
                    yield cell


def _plan(
    config: Config, name: str, cells: list[Cell], application: Application | None
) -> formats.Plan:
    program, site = config.programs[name], config.site
    # An application has the harness only for the probe that tells whether a toolchain works.
    files, originals = _sources(HARNESS, "harness"), application.originals if application else {}
    if application:
        files_key = digest({path: each["digest"] for path, each in originals.items()})
    else:
        files |= _sources(config.folders[name], "program")
        files_key = digest(files)
    recipes: dict[str, formats.Recipe] = {}
    binaries: dict[str, formats.Binary] = {}
    cases = []
    search_samples: dict[str, int] = {}
    for cell in cells:
        variant, toolchain = program.variants[cell.variant], config.toolchains[cell.toolchain]
        binary = plan_binary(config, name, cell)
        recipe = application.recipe(variant) if application else None
        # Variants that build alike share a binary, unless each has a main program.
        shared_by = digest([binary, recipe or (variant.standalone and cell.variant)])[:6]
        binary_name = f"{cell.toolchain}-{cell.language}-{shared_by}"
        ruled_out = _ruled_out(config, variant, toolchain, program.is_application)
        if not ruled_out:
            binaries[binary_name] = binary
            recipes |= {binary_name: recipe} if recipe else {}
        path = "" if application else f"program/{variant.sources[cell.language]}"
        source = source_of(path, cell.language)
        headline = variant.metrics or program.metrics
        metrics = {key: each.sum for key, each in headline.items()}
        defaults = {key: each.default for key, each in program.parameters_of(cell.variant).items()}
        device = _device(config, name, cell)
        env = _host_env(config) if variant.runs_on_host else {}
        env |= (STAY_ON_HOST if application and device == "host" else {}) | variant.env
        stem = f"{name}.{cell.variant}.{cell.language}.{cell.toolchain}"
        how: list[object] = [
            toolchain.model_dump(),
            site.gpu.arch,
            site.launcher,
            site.host_threads,
        ]
        how += [recipe, application.run(variant)] if application else []
        cell_key = digest([files_key, binary, source, metrics, how, cell.variant, defaults, env])
        own_points = points(*_ranges(config, name, cell))
        search_samples |= {
            f"{stem}.{at.suffix}": at.search_samples for at in own_points if at.search_samples
        }
        cases += [
            formats.Case(
                case_id=f"{stem}.{point.suffix}",
                key=digest(
                    [cell_key, point.best_by, [at.suffix for at in (point, *point.best_of)]]
                ),
                program=name,
                variant=cell.variant,
                language=cell.language,
                toolchain=cell.toolchain,
                family=toolchain.family,
                device=device,
                size=point.size,
                parameters=" ".join(point.words),
                arguments=defaults | point.swept,
                best_of=[f"{stem}.{each.suffix}" for each in point.best_of],
                best_by=point.best_by,
                env=env,
                memory=variant.memory,
                tuned=variant.tuning is not None,
                serial=any("serial_runtime" in each for each in binary["options"][cell.language]),
                binary=binary_name,
                source=source,
                metrics=metrics,
                better={key: each.better for key, each in headline.items() if each.better},
                ruled_out=ruled_out,
                run=application.run(variant) if application else None,
            )
            for point in own_points
        ]
    if application:
        application.rank_references(cases)
    return formats.Plan(
        study=config.results.study,
        site=config.results.site,
        program=name,
        attempt=0,
        files=files | _sources(PROBE, "probe") | _sources(TRACER, "tracer"),
        originals=originals,
        folders=application.folders if application else [],
        gpu=cast(formats.Gpu, site.gpu.model_dump()),
        launcher=site.launcher,
        host_threads=site.host_threads,
        sampling=cast(formats.Sampling, config.study.sampling.model_dump()),
        runtime=cast(formats.Runtime, config.runtime.model_dump(exclude={"options"})),
        families=family_signatures(config.families),
        toolchains={
            cell.toolchain: node_toolchain(config.toolchains[cell.toolchain], config.families)
            for cell in cells
        },
        binaries=binaries,
        recipes=recipes,
        cases=cases,
        search_samples=search_samples,
    )


def _host_env(config: Config) -> dict[str, str]:
    """What a host toolchain's launches get, such as the binding of threads."""
    chosen = (each for each in config.runtime.options if "host" in (each.when.device or ()))
    return {name: value for option in chosen for name, value in option.env.items()}


def family_signatures(families: dict[str, Family]) -> dict[str, formats.FamilySignature]:
    return {
        name: {"title": family.title, "version_pattern": family.version_pattern}
        for name, family in families.items()
    }


def _ruled_out(config: Config, variant: Variant, toolchain: Toolchain, is_application: bool) -> str:
    family = config.families[toolchain.family]
    if variant.memory in config.site.exclude_memory:
        return f"the site rules out {variant.memory} memory"
    if toolchain.device == "gpu" and config.site.gpu.vendor not in family.vendors:
        return f"{family.title} does not build for {config.site.gpu.vendor} GPUs"
    if is_application and lacks_managed_switch(variant, family):
        return f"{family.title} has no switch for managed memory"
    return ""


def _sources(folder: Path, prefix: str) -> dict[str, str]:
    """A plan carries its sources, so an edit while a job waits can't be filed under the old key."""
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in SOURCE_SUFFIXES)
    return {
        f"{prefix}/{path.relative_to(folder)}": path.read_text("utf-8-sig", "surrogateescape")
        for path in paths
        if path.is_file()
    }


def node_toolchain(toolchain: Toolchain, families: dict[str, Family]) -> formats.Toolchain:
    family = families[toolchain.family]
    # The harness needs the C compiler, whatever the program's language.
    needed = {"c", *(toolchain.languages or family.compilers)}
    commands = family.compilers | toolchain.compilers
    return formats.Toolchain(
        family=toolchain.family,
        version=toolchain.version,
        device=toolchain.device,
        compilers={
            language: _absolute(command) if "/" in command else command
            for language, command in commands.items()
            if language in needed
        },
        modules=toolchain.modules,
        path=[_absolute(folder) for folder in toolchain.path],
        env=toolchain.env,
        remark_files=family.remark_files,
        runtime_libraries=family.runtime_libraries,
        plugins=family.plugins,
    )


def _absolute(path: str) -> str:
    return str(Path(path.replace("{fetched}", str(FETCHED))).expanduser().absolute())
