"""Turning what a compiler or a runtime printed into a one-line reason."""

from __future__ import annotations

import re

from offloadlab.node.formats import Message

LONGEST_REASON = 200
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
ERROR = re.compile(r"\berror\b|fatal|sorry,|undefined reference|-[SF]-\d", re.IGNORECASE)
# These only say that there is an error, which another line explains.
HEADING = re.compile(r"error: (Semantic errors in|Could not (parse|scan)|Run with$|Consult http)")
# A line that starts with a program's or a source's whole path would leave no room for the rest.
LEADING_FOLDER = re.compile(r"^(error: loc\(\")?/[^:]*/(?=[^/:]+:)")


def known_reason(output: str, messages: list[Message]) -> str:
    for message in messages:
        if match := re.search(message["pattern"], output, re.IGNORECASE):
            return one_line(match.expand(message["reason"]))
    return ""


def telling_line(output: str) -> str:
    """The first line that explains an error, or else the last one."""
    lines = [line for line in COLOUR.sub("", output).splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("offloadlab ")]
    errors = [line for line in lines if ERROR.search(line)]
    explaining = [line for line in errors if not HEADING.search(line)]
    line = (explaining or errors or lines[-1:] or [""])[0]
    return one_line(LEADING_FOLDER.sub(r"\1", line))


def one_line(text: str) -> str:
    printable = "".join(filter(str.isprintable, " ".join(text[: 4 * LONGEST_REASON].split())))
    return printable[:LONGEST_REASON]
