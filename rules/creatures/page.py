"""Turns Markdown, HTML or text pasted from a page into plain lines."""

import html
import re
from typing import NamedTuple

from rules.names import shortened
from rules.rulebooks.sheet import MAX_NOTES

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n|[ -].*\n){1,40}?---\n")
_ROW = re.compile(r"<tr\b(?:[^<]|<(?!/?tr\b))*+(?:</tr>)?", re.IGNORECASE)
_TAG = re.compile(r"</?(?!h[1-6])[a-zA-Z][^<>\n]{0,300}>|</h[1-6]>")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>\n]{0,300}>", re.IGNORECASE)
_LINK = re.compile(
    r"!?\[([^\[\]\n]{0,100})\]\([^()\s]{0,300}\)|\[\[(?:[^\[\]|\n]{0,100}\|)?([^\[\]\n]{1,100})\]\]"
)
_LEAD = re.compile(r"[> ]*(?:(#{1,6}) +|[-*+•] +(?!\d+\)))?")  # "+ 3)" is wrapped dice
# Copied from some pages, a label and its value are on separate lines.
_LONE_LABEL = re.compile(r"(?i)(?:Armou?r Class|AC|Hit Points|HP|Hit Dice|Speed|Initiative):?")
_EMPHASIS = re.compile(r"[*`\\]+|::|\{\{[\w,]*|\}\}|(?<![^\W_])_+|_++(?![^\W_])")
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("−–‐‑‒", "-"),
        **dict.fromkeys("|\t", " "),
        **dict.fromkeys("\u00ad\u200b\ufeff"),
        "’": "'",
        "ﬁ": "fi",
        "ﬂ": "fl",
    }
)
_QUOTED = 120


class Line(NamedTuple):
    number: int
    text: str
    level: int = 0
    """Of a heading, from 1 to 6."""


def plain_lines(text: str) -> list[Line]:
    """The lines that hold words. A table's row is one line, with spaces between its cells."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    text = _ROW.sub(lambda row: row[0].replace("\n", " ") + "\n" * row[0].count("\n"), text)
    lines: list[Line] = []
    for number, whole in enumerate(text.split("\n"), 1):
        whole = _HTML_HEADING.sub(lambda tag: f"<br>{'#' * int(tag[1])} ", whole)
        for part in re.split(r"(?i)<br ?/?>|</(?:p|div|tr|li|h[1-6])>", whole):
            part = html.unescape(_TAG.sub(_gap, part)).translate(_PLAIN)
            lead = _LEAD.match(part)
            assert lead
            words = _LINK.sub(lambda link: link[1] or link[2] or "", part[lead.end() :])
            words = " ".join(_EMPHASIS.sub("", words).split())
            if lines and _LONE_LABEL.fullmatch(lines[-1].text) and re.match(r"[-+]?\d", words):
                lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {words[:1000]}")
            elif any(map(str.isalnum, words)):
                lines.append(Line(number, words[:MAX_NOTES], len(lead[1] or "")))
    return lines


def excerpt(text: str, place: int = 0) -> str:
    """Return the text cut to the length of a quotation, with what starts at that place in view."""
    if len(text) > _QUOTED and place > _QUOTED * 2 // 3:
        text = f"…{text[text.rfind(' ', 0, place - _QUOTED // 3) + 1 :]}"
    return shortened(text, _QUOTED)


def _gap(tag: re.Match[str]) -> str:
    return " " if re.match(r"(?i)</?t[dh]\b", tag[0]) else ""
