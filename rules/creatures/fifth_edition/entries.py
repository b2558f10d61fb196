"""Splits the body of a stat block into its headings and its named paragraphs."""

import re
from functools import lru_cache

from rules.creatures.page import Line
from rules.rulebooks.sheet import MAX_NOTES

SECTION = re.compile(
    r"(?i)(traits|regional effects|(?:bonus |legendary |lair |mythic |villain )?(?:re)?actions?)"
    r"(?: \([^()]{1,60}\))?:?"
)
_WORD = r"(?:[A-Z0-9+][\w'/-]*|of|the|and|or|with|in|to|from|a|on)"
_INSIDE_AN_ENTRY = r"(?:Hit|Trigger|Response|(?:\w+ ){0,2}(?:Failures?|Success|Miss|More)):"
ENTRY = re.compile(
    rf"(?!{_INSIDE_AN_ENTRY})(?P<name>[A-Z][\w'/-]*(?:,? {_WORD}){{0,5}})"
    r"(?P<limit> \([^()]{1,80}\))?(?:\. |\.$|: (?=Melee|Ranged|The ))"
)
_ENDING = re.compile(r"(?<=\w\w)(?:es|e|(?<!s)s)$")
_UNFINISHED = re.compile(r"(?:,|\b(?:the|of|a|and|or|its|uses?))$")


def paragraphs(lines: list[Line]) -> list[str]:
    """Undo the wrapping of text from a PDF: a line goes on unless it names something new."""
    found: list[list[str]] = []
    for line in lines:
        last = found[-1][-1][-100:] if found else ""
        is_new = ENTRY.match(line.text) and not _UNFINISHED.search(last)
        if not last or is_new or SECTION.fullmatch(line.text) or SECTION.fullmatch(last):
            found.append([])
        elif re.search(r"[a-z]-$", last) and line.text[0].islower():
            found[-1][-1] = (found[-1][-1][:-1] + line.text)[:MAX_NOTES]
            continue
        found[-1].append(line.text)
    return [" ".join(paragraph) for paragraph in found]


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"\.(?: (?=[A-Z])|$)", text.strip(". ")) if part]


@lru_cache(maxsize=256)
def stems(text: str) -> tuple[str, ...]:
    """Return the words in a form that a singular and its plural share."""
    words = re.findall(r"[^\W_]+", text.lower())
    return tuple(_ENDING.sub("", word).replace("v", "f") for word in words)
