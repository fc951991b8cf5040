"""`--config` values as they were typed. Snakemake reads account=00417 as the number 417."""

import sys
from collections.abc import Mapping
from typing import Any


def as_typed(workflow: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """`settings`, with the text of each value that came from `--config KEY=VALUE`."""
    parsed, restored = workflow.config_settings.config, dict(settings)
    for entry in workflow.config_settings.config_args:
        key, _, value = entry.partition("=")
        # As in Snakemake, quotes around a value are no part of it.
        text = value.strip("'\"")
        # A profile's `config:` also arrives here, after YAML has changed its unquoted numbers.
        intact = text != value or any(word.endswith(entry) for word in sys.argv)
        # A parent workflow may have given our module another value under the same key.
        ours = key in settings and repr(settings[key]) == repr(parsed[key])
        if text and intact and ours:
            restored[key] = text
    return restored
