"""Writes tables as files that other programs open, and that our readers read back the same."""

import html
import json
import re
from collections.abc import Iterable

from rules.tables.inline import DICE, is_rating
from rules.tables.links import BRACKETS
from rules.tables.model import Table


def as_markdown(tables: Iterable[Table]) -> str:
    lines = []
    for table in tables:
        lines += [f"## {_escaped(table.name)}", "", f"| {_die(table)} | Result |", "| --- | --- |"]
        lines += [f"| {entry.rolls} | {_escaped(entry.text)} |" for entry in table.entries]
        lines.append("")
    return "\n".join(lines)


def as_foundry(tables: Iterable[Table]) -> str:
    """One table is what Foundry's Import Data takes; several are written as a list of them."""
    documents = [
        {
            "name": table.name,
            "formula": _die(table),
            "replacement": table.repeats,
            "results": [
                {"text": _html(entry.text), "range": [entry.low, entry.high], "weight": 1}
                for entry in table.entries
            ],
        }
        for table in tables
    ]
    return json.dumps(documents[0] if len(documents) == 1 else documents, ensure_ascii=False)


def _die(table: Table) -> str:
    return table.die.replace(" (even)", "")


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_<&~|#^]|(?<=\])[(\[]", r"\\\g<0>", text).replace("\n", "<br>")


def _html(text: str) -> str:
    rolled = re.sub(
        f"{BRACKETS}|{DICE}",
        lambda part: f"[[{part['dice']}]]" if part["dice"] and not is_rating(part) else part[0],
        html.escape(text, quote=False),
    )
    return rolled.replace("\n", "<br>")
