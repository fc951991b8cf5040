"""Turning what a compiler or a runtime printed into a one-line reason."""

from __future__ import annotations

import re

from offloadlab.node.formats import Message

LONGEST_REASON = 200
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def known_reason(output: str, messages: list[Message]) -> str:
    for message in messages:
        if match := re.search(message["pattern"], output, re.IGNORECASE):
            return one_line(match.expand(message["reason"]))
    return ""


def telling_line(output: str) -> str:
    """The first line that speaks of an error, or else the last one."""
    lines = [line for line in COLOUR.sub("", output).splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("offloadlab ")]
    errors = re.compile(r"\berror\b|fatal|sorry,|undefined reference|-[SF]-\d", re.IGNORECASE)
    return one_line(next(filter(errors.search, lines), lines[-1] if lines else ""))


def one_line(text: str) -> str:
    printable = "".join(filter(str.isprintable, " ".join(text[: 4 * LONGEST_REASON].split())))
    return printable[:LONGEST_REASON]
