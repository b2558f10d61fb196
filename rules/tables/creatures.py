"""Finds saved creatures, and how many of each, in a drawn result such as "5 wolves"."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

from rules.counts import COUNT, roll_count
from rules.names import name_key
from rules.randomness import Dice

_ENDINGS = {
    "f": "ves",
    "fe": "ves",
    "y": "ies",
    "man": "men",
    "us": "i",
    "ouse": "ice",
    "oose": "eese",
    "ox": "oxen",
    "child": "children",
}
_LINKING = r"(?:and|or|of|with|an?|the|in|on|by|from|to|at|near|who|that|is|are|was|has)\b"
# Up to two adjectives may stand between the number and the name: "5 starving grey wolves".
_ADJECTIVES = rf"(?:,? (?!{_LINKING})[^\W\d][\w-]*){{0,2}}"
_BEFORE = re.compile(rf"(?<![\w.,/])(?P<count>{COUNT})(?: ?[x×])?(?!,){_ADJECTIVES} $")
_AFTER = re.compile(
    rf" ?(?:[x×] ?(?P<times>{COUNT})\b|[(\[](?P<bracketed>{COUNT})[)\]]"
    rf"|(?:[,:]| [-–—]|[;,] (?:number|no\.|#|qty|quantity|count)(?: appearing)?:) ?"
    rf"(?P<last>{COUNT})(?= ?(?:$|[;)]|[.,](?!\d))))"
)
_COUNTED_WORDS = re.compile(
    rf"(?<![\w.,/])(?P<count>{COUNT})(?: ?[x×])?(?P<words>(?: (?!{_LINKING})[^\W\d][\w'-]*){{1,3}})"
)
_RUNS = ((0, 3), (0, 2), (1, 3), (0, 1), (1, 2), (2, 3))
"""Which of up to three words can be a name, the longest first."""
_MOST_NEAR = 8
_LEAST_LIKENESS = 0.82
_NEXT_WORD = re.compile(rf"[ -](?!{_LINKING})[^\W\d]+")
# These make another creature of the one that they stand before.
_OTHER_KIND = re.compile(
    r"\b(?:giant|dire|young|adult|ancient|elder|greater|lesser|baby|undead|skeletal|zombie|were)"
    r"[ -]$"
)


@dataclass(frozen=True, slots=True)
class Doubt:
    """Words that only partly fit saved creatures, so that the GM must say which is meant."""

    words: str
    count: int
    candidates: tuple[str, ...]


def find_creatures(
    text: str, names: Iterable[str], dice: Dice
) -> tuple[dict[str, int], list[Doubt]]:
    """Each of `names` that the text mentions, with its number, in the order of the text.

    Plurals count, a longer name beats one inside it, and a name with no number means one.
    """
    singulars = {name_key(name): name for name in names}
    spellings = with_plurals(singulars)
    text = name_key(text.replace("\n", "; "))
    present = sorted((it for it in spellings if it in text), key=len, reverse=True)
    one_name = rf"(?<!\w)(?:{'|'.join(map(re.escape, present)) or '(?!)'})(?!\w)"
    found: Counter[str] = Counter()
    doubts, start = [], 0
    for mention in re.finditer(rf"{one_name}(?:[ -]{one_name}){{0,3}}", text):
        named = [spellings[it] for it in re.findall(one_name, mention[0])] or [mention[0]]
        lead = text[max(start, mention.start() - 80) : mention.start()]
        typed, start = _count_beside(lead, mention, singular=mention[0] in singulars)
        # "3 wolves; the wolves are starving" is still three.
        count = roll_count(typed, dice) if typed else int(named[-1] not in found)
        kind = _OTHER_KIND.search(lead)
        # In "3 giant rats", Giant is no creature: one that there are three of would be plural.
        noun = _NEXT_WORD.match(text, mention.end()) if mention[0] in singulars else None
        rest = noun[0] if noun and count > 1 and noun[0].endswith(("s", "men")) else ""
        if len(named) == 1 and not kind and not rest:
            found[named[0]] += count
        elif count:
            words = f"{kind[0] if kind else ''}{mention[0]}{rest}"
            doubts.append(Doubt(words, count, tuple(dict.fromkeys(reversed(named)))))
    unnamed = re.sub(one_name, "; ", text)
    return dict(+found), doubts + _near_misses(unnamed, list(singulars.values()), dice)


def near_names(words: str, names: Iterable[str]) -> tuple[str, ...]:
    """Return the names that the words may mean: by a slip in spelling, or as “bear” may."""
    key, keys = name_key(words), {name_key(name): name for name in names}
    spellings = {form: name for each, name in keys.items() for form in (each, *plurals(each))}
    kinds = [name for each, name in keys.items() if key in _kinds_of(each)]
    close = get_close_matches(key, spellings, _MOST_NEAR, _LEAST_LIKENESS) if len(key) > 3 else []
    # “Goblin 2” and “Hobgoblin” are no slips.
    slips = [spellings[form] for form in close if not _adds_to(key, name_key(spellings[form]))]
    return tuple(dict.fromkeys([*kinds, *slips]))[:_MOST_NEAR]


def _adds_to(key: str, known: str) -> bool:
    return bool(re.fullmatch(rf".{{2,}}{re.escape(known)}.*|{re.escape(known)}s?[ \d].*", key))


def _kinds_of(key: str) -> list[str]:
    """Return “bear” and its plurals for “brown bear”, “bear, cave” or “bear of the hills”."""
    noun = re.split(r",| \(| of ", key)[0].rpartition(" ")[2]
    return [noun, *plurals(noun)]


def _near_misses(text: str, names: list[str], dice: Dice) -> list[Doubt]:
    """Return the counted words that are nearly a saved creature's name."""
    doubts = []
    for group in islice(_COUNTED_WORDS.finditer(text), _MOST_NEAR):
        words = group["words"].split()
        runs = (" ".join(words[start:end]) for start, end in _RUNS if end <= len(words))
        for run in runs:
            if candidates := near_names(run, names):
                doubts.append(Doubt(run, roll_count(group["count"], dice), candidates))
                break
    return [doubt for doubt in doubts if doubt.count]


def find_battle(text: str, names: Iterable[str], creatures: Iterable[str]) -> str:
    """Return the longest of `names` that the text mentions, or "".

    One that a creature has too, as “Wolves” may, counts only after the word “battle”.
    """
    keys = set(map(name_key, creatures))
    spellings, text = keys.union(*map(plurals, keys)), name_key(text)
    for name in sorted(names, key=len, reverse=True):
        lead = r"battle:? " if name_key(name) in spellings else ""
        if re.search(rf"(?<!\w){lead}{re.escape(name_key(name))}(?!\w)", text):
            return name
    return ""


def _count_beside(lead: str, mention: re.Match[str], *, singular: bool) -> tuple[str, int]:
    """The words that give the number, and where the text that they leave unused begins."""
    before, after = _BEFORE.search(lead), _AFTER.match(mention.string, mention.end())
    is_article = bool(before and before["count"] in ("a", "an"))
    if after and (after["times"] or not before or (is_article and not singular)):
        typed = after["times"] or after["bracketed"] or after["last"]
        if not (singular and typed.startswith("d")):  # "Wolf (d8)" gives its bite.
            return typed, after.end()
    return before["count"] if before else "", mention.end()


def with_plurals(names: dict[str, str]) -> dict[str, str]:
    """Return names that are given by their keys, under their keys' plurals as well."""
    return {plural: name for key, name in names.items() for plural in plurals(key)} | names


def plurals(key: str) -> list[str]:
    irregular = (
        key.removesuffix(ending) + plural
        for ending, plural in _ENDINGS.items()
        if key.endswith(ending)
    )
    return [f"{key}s", f"{key}es", *irregular]
