"""`--config redo=WHAT`: which cases to measure afresh."""

from pydantic import TypeAdapter, ValidationError

from offloadlab.config.values import Count, suggest
from offloadlab.errors import InputError
from offloadlab.locations import Results
from offloadlab.node.formats import FAILURES, Plan
from offloadlab.workflow.stamps import earlier_batch


def cases_to_redo(
    what: str | None, plans: dict[str, Plan], results: Results
) -> dict[str, list[str]]:
    """Case ids, by program."""
    if what is None:
        return {}
    if what == "failed":
        return {name: cases for name in plans if (cases := _failed(results, name))}
    program, _, size = what.partition(":")
    if what != "all" and program not in plans:
        hint = suggest(program, ["failed", "all", *plans])
        raise InputError(f"redo: study {results.study} has no program `{program}`. {hint}")
    wanted = _size(size, plans[program]) if size else None
    return {
        name: [case["case_id"] for case in plan["cases"] if wanted in (None, case["size"])]
        for name, plan in plans.items()
        if what == "all" or name == program
    }


def _failed(results: Results, program: str) -> list[str]:
    batch = earlier_batch(results, program)
    # Unsupported ones too: a node may have gained a compiler that the login node can't see.
    return [
        record["case"]["case_id"]
        for record in (batch["records"] if batch else [])
        if record["status"] in (*FAILURES, "unsupported") or record["trace"]["status"] == "failed"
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
