"""Checking what a study asks of a program against what the program has."""

from offloadlab.config.application import FIXED_SIZE, takes_size
from offloadlab.config.definitions import Described
from offloadlab.config.program import Program
from offloadlab.config.reading import Document, Keys
from offloadlab.config.study import Selection, Sweep


def describe(name: str, program: Program, chosen: Selection, study: Document) -> Described:
    keys = ["programs", name]
    _check_choice(name, program, chosen, study, keys)
    if not (chosen.sizes or program.size):
        raise study.error([*keys, "sizes"], "this key is required. Add it.")
    sizes = chosen.sizes or [program.size or FIXED_SIZE]
    chosen = chosen.model_copy(update={"sizes": sizes})
    sweeps = {}
    for label, sweep in chosen.sweeps.items():
        where = [*keys, "sweeps", label]
        _check_choice(name, program, sweep, study, where)
        sweeps[label] = _filled(program, chosen, sweep, study, where)
    groups = [program.metrics, *(each.metrics or {} for each in program.variants.values())]
    return Described(
        description=program.description,
        size_counts=program.size_counts,
        sizes=sizes,
        cpu_sizes=chosen.cpu_sizes,
        metrics={key: each.description for group in groups for key, each in group.items()},
        baselines=_baselines(program),
        sweeps=sweeps,
    )


def _baselines(program: Program) -> dict[str, str]:
    mapped = {name: each for name, each in program.variants.items() if each.memory == "mapped"}
    baselines = {}
    for name, variant in program.variants.items():
        twins = (twin for twin, each in mapped.items() if each.sources == variant.sources)
        if name not in mapped and (baseline := variant.baseline or next(twins, None)):
            baselines[name] = baseline
    return baselines


def _check_choice(
    name: str, program: Program, choice: Selection | Sweep, study: Document, keys: Keys
) -> None:
    study.require_known(choice.variants, program.variants, [*keys, "variants"], name)
    for key, sizes in choice.model_dump(include={"sizes", "cpu_sizes"}, exclude_none=True).items():
        if not takes_size(program):
            problem = f"{name} has no {{size}} in its program.yaml. Add it there, or give no sizes."
            raise study.error([*keys, key], problem)
        if max(sizes) > program.largest_size:
            limit = f"{program.largest_size} {program.size_counts}"
            raise study.error([*keys, key], f"{name} takes at most {limit}")


def _filled(
    program: Program, chosen: Selection, sweep: Sweep, study: Document, keys: Keys
) -> Sweep:
    if not (sweep.sizes or sweep.parameters):
        raise study.error(keys, "it sweeps nothing. Give it `sizes` or `parameters`.")
    if sweep.best and not sweep.parameters:
        raise study.error([*keys, "best"], "it needs `parameters` to choose among")
    if sweep.search_samples and not sweep.best:
        raise study.error([*keys, "search_samples"], "it needs `best: true`")
    variants = sweep.variants or chosen.variants or list(program.variants)
    metric = sweep.metric or next(iter(program.variants[variants[0]].metrics or program.metrics))
    for name in variants:
        owner = f"the variant {name}"
        study.require_known(
            sweep.parameters, program.parameters_of(name), [*keys, "parameters"], owner
        )
        for key, values in sweep.parameters.items():
            largest = program.parameters_of(name)[key].largest
            if largest and max(values) > largest:
                problem = f"{owner} takes 1 to {largest}, not {max(values)}"
                raise study.error([*keys, "parameters", key], problem)
        if sweep.best:
            headline = program.variants[name].metrics or program.metrics
            study.require_known([metric], headline, [*keys, "metric"], owner)
    defaults = {"sizes": sweep.sizes or chosen.sizes, "variants": variants, "metric": metric}
    return sweep.model_copy(update=defaults)
