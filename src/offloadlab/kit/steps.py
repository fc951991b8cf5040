"""The order in which a kit measures, and how many launches that takes."""

from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase

from offloadlab.errors import InputError
from offloadlab.node.formats import Case, Plan
from offloadlab.node.kit import Step
from offloadlab.node.sampling import LOOKS


def _cases(plans: Iterable[Plan]) -> dict[str, Case]:
    return {case["case_id"]: case for plan in plans for case in plan["cases"]}


def breadth_first(plans: list[Plan]) -> list[Step]:
    """Every case, and the GPU's first, so that a short budget buys the most."""
    cases = _cases(plans)
    on_gpu = [name for name, case in cases.items() if case["device"] == "gpu"]
    return [
        Step(title="", cases=names, samples=samples, traced=names)
        for names in (on_gpu, list(cases))
        for samples in (1, *LOOKS)
    ]


def matching(patterns: Iterable[str], plans: list[Plan]) -> list[str]:
    """The cases that these shell patterns name, and the candidates of any sweep's best in them."""
    cases, names = _cases(plans), []
    for pattern in patterns:
        found = [name for name in cases if fnmatchcase(name, pattern)]
        if not found:
            raise InputError(f"the study {plans[0]['study']} has no case like {pattern}")
        names += [each for name in found for each in (*cases[name]["best_of"], name)]
    return list(dict.fromkeys(names))


def narrowed(plans: list[Plan], steps: list[Step]) -> list[Plan]:
    """With only what these steps need."""
    wanted = {name for step in steps for name in step["cases"]}
    kept = []
    for plan in plans:
        if cases := [case for case in plan["cases"] if case["case_id"] in wanted]:
            own = plan.copy()
            binaries, toolchains = (
                {case[key] for case in cases} for key in ("binary", "toolchain")
            )
            own["cases"] = cases
            own["binaries"] = {k: v for k, v in plan["binaries"].items() if k in binaries}
            own["toolchains"] = {k: v for k, v in plan["toolchains"].items() if k in toolchains}
            kept.append(own)
    return kept


def count_launches(plans: list[Plan], steps: list[Step]) -> Counter[str]:
    """By case, if none fails, stops early or turns out to be unsupported."""
    launches: Counter[str] = Counter()
    for plan in plans:
        searched_binaries = set()
        for case in plan["cases"]:
            name = case["case_id"]
            samples = max((step["samples"] for step in steps if name in step["cases"]), default=0)
            if not samples or case["ruled_out"]:
                continue
            most = plan["sampling"]["max_samples"]
            if name in plan["search_samples"]:
                # A search discards one launch for each binary, and is not traced.
                discarded = 0 if case["binary"] in searched_binaries else 1
                searched_binaries.add(case["binary"])
                launches[name] = discarded + min(plan["search_samples"][name], most)
            else:
                traces = 1 if any(name in step["traced"] for step in steps) else 0
                launches[name] = 1 + min(samples, most) + traces
    return launches
