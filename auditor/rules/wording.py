"""Pieces of the messages that a client reads."""

import textwrap

LONGEST_QUOTE = 120


def quoted(text: str, width: int = LONGEST_QUOTE) -> str:
    """On one line, in quotation marks, and cut short when long."""
    line = " ".join(text.split())
    if len(line) > width:
        line = textwrap.wrap(line[: width * 2], width - 1)[0] + "…"
    return f"“{line}”"
