"""Splits the body of a stat block into its headings and its named paragraphs."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.creatures.equipping import UseLimit
from rules.creatures.fifth_edition.shorthand import written_out
from rules.creatures.page import Line
from rules.rulebooks.sheet import MAX_NOTES

SECTION = re.compile(
    r"(?i)(traits|regional effects|(?:bonus |legendary |lair |mythic |villain )?(?:re)?actions?)"
    r"(?: \([^()]{1,60}\))?:?"
)
_FIRST_WORD = r"(?:\+\d |\d{1,2}[.:] )?[A-ZÀ-Þ][\w'/-]*"
_LINKING = "of|the|and|or|with|in|into|to|from|an?|on|for|by|at|but|as|is|its?|upon|through"
_WORD = rf"(?:[A-Z0-9+À-Þ&][\w'/-]*|{_LINKING})"
_NOT_A_NAME = (
    r"(?:Hit|Trigger|Response|(?:\w+ ){0,2}(?:Failures?|Success|Miss|More)"
    r"|Languages|Senses|Source|Gear|Treasure|Habitat|At Will):"
)
_OPENING = (
    r"(?:The|Each|One|An?|When(?:ever)?|While|If|As|All|Any|It|This|Every(?:one)?|Until|On|At|For"
    r"|Once|Creatures)\b"
)
_ROLL = r"(?:Melee|Ranged|[-+]\d+ to hit|\w+ Saving Throw:)"
# A name that has small letters is told from a short sentence by what follows it.
_IN_SMALL_LETTERS = (
    rf"(?!{_OPENING}|DC\b){_FIRST_WORD}(?: [\w'/-]+){{1,4}}"
    rf"(?= \((?:Recharge|Costs|\d/)|(?: \([^()]{{1,80}}\))?[.:] {_ROLL})"
    rf"|(?!{_OPENING}|DC\b){_FIRST_WORD}(?: [a-z'-]+){{1,2}}(?=\. (?:The|Each|One) )"
)
ENTRY = re.compile(
    rf"(?!{_NOT_A_NAME})(?P<name>{_FIRST_WORD}(?:,? {_WORD}){{0,7}}|{_IN_SMALL_LETTERS})"
    rf"(?P<limit>(?: ?\([^()]{{1,120}}\)){{1,2}}| \((?:Costs|Recharge)[^().]{{1,30}})?"
    rf"(?:[.!?]{{1,2}}(?: |$)|[.:] ?(?={_ROLL}|{_OPENING} )| (?=(?:Melee|Ranged) \w+ Attack:))"
)
_CHOICES = re.compile(r"(?<=following)[\w ]{0,30}[.:] ")
_ENDING = re.compile(r"(?<=\w\w)(?:es|e|(?<!s)s)$")
_UNFINISHED = re.compile(r"(?:,|\b(?:the|of|a|and|or|its|uses?))$")
_PASSIVE = re.compile(
    r"^(?:If|When|Whenever|While|Even)\b|(?:starts|ends) its turn|that (?:touches|hits)|it dies"
)
_LONGEST = 3_000


class Entry(NamedTuple):
    name: str
    brackets: str
    """What follows the name, such as " (Recharge 6)"."""
    text: str
    section: str
    """In the singular and in lower case, as in "bonus action"."""

    @property
    def whole(self) -> str:
        return f"{self.name}{self.brackets}. {self.text}"

    @property
    def is_passive(self) -> bool:
        """Return whether it reads as something that happens, and not as something that is done."""
        return bool(_PASSIVE.search(self.text)) and "this action" not in self.text

    @property
    def budget(self) -> tuple[str, ...] | None:
        if self.section == "bonus action" or self.text.startswith("As a bonus action"):
            return ("bonus action",)
        return ("reaction",) if self.section == "reaction" else None

    @property
    def limit(self) -> UseLimit | None:
        """Read “(Recharge 5-6)”, “(3/Day)” or “(Recharges after a Long Rest)”."""
        words = self.brackets.lower()
        rest = "short rest" if "short" in words else "long rest"
        if recharge := re.search(r"recharges?:? (?:on (?:an? )?)?([1-6])\b", words):
            return UseLimit(1, f"recharge {recharge[1]}")
        if uses := re.search(r"\b([1-9][0-9]?)(?: ?/ ?| per )(turn|day|[a-z ]{0,20}rest)", words):
            return UseLimit(int(uses[1]), "turn" if uses[2] == "turn" else rest)
        return UseLimit(1, rest) if re.search(r"recharge.*\brest\b", words) else None


def entry_in(paragraph: str, section: str) -> Entry | None:
    if not (found := ENTRY.match(paragraph)):
        return None
    name = re.sub(r"^\d+[.:] ", "", found["name"])
    return Entry(
        name, found["limit"] or "", written_out(paragraph[found.end() :][:_LONGEST]), section
    )


def paragraphs(lines: list[Line]) -> list[str]:
    """Undo the wrapping of text from a PDF: a line goes on unless it names something new."""
    found: list[list[str]] = []
    for line in lines:
        last = found[-1][-1][-100:] if found else ""
        named = ENTRY.match(line.text)
        is_new = named and (
            not _UNFINISHED.search(last) or re.match(_ROLL, line.text[named.end() :])
        )
        if not last or is_new or SECTION.fullmatch(line.text) or SECTION.fullmatch(last):
            found.append([])
        elif re.search(r"[a-z]-$", last) and line.text[0].islower():
            found[-1][-1] = (found[-1][-1][:-1] + line.text)[:MAX_NOTES]
            continue
        found[-1].append(line.text)
    return [part for paragraph in found for part in _choices_apart(" ".join(paragraph))]


def _choices_apart(paragraph: str) -> list[str]:
    """Split “… one of the following: Name. … Name. …”, where it has been run together."""
    lead = _CHOICES.search(paragraph, 0, 300)
    if not (lead and ENTRY.match(paragraph, lead.end())):
        return [paragraph]
    stops = re.compile(r"(?<=[a-z)]\. )(?=[A-Z])").finditer(paragraph, lead.end(), _LONGEST)
    starts = [0, lead.end()]
    for stop in stops:
        named, last = ENTRY.match(paragraph, stop.start()), ENTRY.match(paragraph, starts[-1])
        if named and last and last.end() < stop.start() and named.end() < len(paragraph):
            starts.append(stop.start())
    return [paragraph[start:end].strip() for start, end in pairwise([*starts, None])]


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"\.(?: (?=[A-Z])|$)", text.strip(". ")) if part]


@lru_cache(maxsize=256)
def stems(text: str) -> tuple[str, ...]:
    """Return the words in a form that a singular and its plural share."""
    words = re.findall(r"[^\W_]+", text.lower())
    return tuple(_ENDING.sub("", word).replace("v", "f") for word in words)
