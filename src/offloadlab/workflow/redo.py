"""`--config redo=WHAT`: which cases to measure afresh."""

from pydantic import TypeAdapter, ValidationError

from offloadlab.config.load import Config
from offloadlab.config.values import Count, suggest
from offloadlab.errors import InputError
from offloadlab.node.formats import FAILURES, Plan, Record
from offloadlab.workflow.stamps import earlier_batch


def cases_to_redo(config: Config, plans: dict[str, Plan]) -> dict[str, list[str]]:
    """Case ids, by program."""
    what = config.settings.redo
    if what is None:
        return {}
    if what == "failed":
        return {name: cases for name in plans if (cases := _failed(config, name))}
    program, _, size = what.partition(":")
    if what != "all" and program not in plans:
        hint = suggest(program, ["failed", "all", *plans])
        raise InputError(f"redo: study {config.results.study} has no program `{program}`. {hint}")
    wanted = _size(size, plans[program]) if size else None
    return {
        name: [case["case_id"] for case in plan["cases"] if wanted in (None, case["size"])]
        for name, plan in plans.items()
        if what == "all" or name == program
    }


def _failed(config: Config, program: str) -> list[str]:
    batch = earlier_batch(config.results, program)
    on_node = config.site.slurm.build_on == "node"

    def may_mend(record: Record) -> bool:
        # A toolchain or a GPU can be put right in ways that the login node does not see.
        unseen = record["build"]["commands"] or (on_node and record["compiler"]["problem"])
        if record["status"] == "unsupported":
            return bool(unseen)
        return record["status"] in FAILURES or record["trace"]["status"] == "failed"

    return [
        each["case"]["case_id"] for each in (batch["records"] if batch else []) if may_mend(each)
    ]


def _size(text: str, plan: Plan) -> int:
    sizes = sorted({case["size"] for case in plan["cases"]})
    try:
        if (size := TypeAdapter(Count).validate_python(text)) in sizes:
            return int(size)
    except ValidationError:
        pass
    raise InputError(
        f"redo: {plan['program']} has no size {text}. Choose from: {str(sizes)[1:-1]}."
    )
