"""Choosing the options that apply to a case, as far as config alone can tell."""

from collections.abc import Iterable, Mapping
from typing import cast

from offloadlab.config.family import Option
from offloadlab.node import formats

SETTLED_ON_THE_NODE = ("since", "before", "arch")


def applicable(options: Iterable[Option], facts: Mapping[str, str | None]) -> list[formats.Option]:
    chosen = []
    for option in options:
        conditions = option.when.model_dump(exclude_none=True)
        later = {name: conditions.pop(name) for name in SETTLED_ON_THE_NODE if name in conditions}
        if all(facts[name] in allowed for name, allowed in conditions.items()):
            actions = option.model_dump(exclude={"when"}, exclude_defaults=True)
            chosen.append(cast(formats.Option, actions | later))
    return chosen
