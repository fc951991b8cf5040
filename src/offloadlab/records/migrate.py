"""Bringing stored batches of any earlier format up to today's."""

from typing import Any

from offloadlab.errors import InputError
from offloadlab.node.formats import RECORD_FORMAT, SELF_CHECKED


def upgraded(batch: Any) -> Any:
    if batch["format"] > RECORD_FORMAT:
        raise InputError(
            f"the records have format {batch['format']}, and this offloadlab reads up to"
            f" {RECORD_FORMAT}. Upgrade it."
        )
    if batch["format"] == 1:
        for record in batch["records"]:
            added = {"arguments": {}, "best_of": [], "best_by": "", "env": {}, "better": {}}
            record["case"] = added | {"family": "", "run": None} | record["case"]
            record["build"] = {"libraries": []} | record["build"]
            record["checked"] = SELF_CHECKED
    if batch["format"] <= 2:
        for record in batch["records"]:
            record["case"] = {"serial": False} | record["case"]
    return batch | {"format": RECORD_FORMAT}
