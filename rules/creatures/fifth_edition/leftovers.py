"""Judges whether text says more than the actions made of it, and if that matters in a fight."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rules.creatures.draft import DICE
from rules.creatures.fifth_edition.conditions import CONDITION
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.rulebooks.sheet import Action

_PEACEFUL = re.compile(
    r"(?i)(?:.* )?(?:amphibious(?:ness)?|keen .+|breathing|camouflage|illumination|telepath.+"
    r"|restoration|rejuvenation|sense|senses|sight|scent|awareness|recall|demise|tracker|mimicry)"
    r"|hold breath|false appearance|illusory appearance|detect|siege monster|inscrutable|wakeful"
    r"|speak with .+|beast of burden|shielded mind|sense magic|ephemeral|tunneler|training|wishes"
    r"|read thoughts|forbiddance|(?:standing|running) leap|ice walk|jumper|web walker|amorphous"
    r"|echolocation|immutable form|swarm of \w+"
)
_BEYOND_AN_ACTION = re.compile(
    r"(?i)\b(?:maximum|swallow|engulf|curse|disease|push|pull|flung|attach|catches|ignite|immune"
    r"|stable|speed|teleport|dies?\b|kill|suffocat|breathe|penalty|(?:dis)?advantage|wound|obey"
    r"|each (?:time|of the [\w' -]{1,30} turns)|takes (?:any )?damage|wake|by \d+ or more|freed"
    r"|can't (?!take this)|cannot|instead|second failure|subsequent|moves?\b|possess|until cured)"
)
_RULE_WORDS = re.compile(
    r"(?i)\b(?:target|(?:the|a|that|each) (?:\w+ed )?creature(?! of)|saving throw|DC|damage|grapple"
    r"|hit points?|condition|effect|curse|turns?|AC|save|success)\b"
)
_INCLUDED = {"Ensnared": "grappled restrained"}


def bears_on_a_fight(entry: Entry) -> bool:
    is_counted_already = re.search(r"included in the attack", entry.text)
    return not (is_counted_already or _PEACEFUL.fullmatch(entry.name))


def without_flavour(text: str) -> str:
    """Return the text without the description that can follow a stat block's last entry."""
    said = sentences(text)
    rules = [place for place, sentence in enumerate(said) if _RULE_WORDS.search(sentence)]
    # A long run with no rule in it is where the description starts.
    gaps = (place for place, later in pairwise([0, *rules]) if later - place > 2)
    return ". ".join(said[: next(gaps, max(rules, default=0)) + 1]) + "."


def says_more(text: str, actions: Iterable[Action]) -> bool:
    """Return whether the text has dice, a DC, a condition or a rule that the actions lack."""
    parts = [part for action in actions for part in (action, action.follow_up) if part]
    given = [part.gives for part in parts if part.gives]
    words = [value for part in parts for value in part.values.values()]
    words += [f"{each.condition} {each.value} {each.length}" for each in given]
    words += [_INCLUDED.get(each.condition, "") for each in given]
    known = " ".join(words).lower()
    named = re.findall(rf"(?i)\b(?:{CONDITION}|{DICE})\b|(?<=DC )\d+", text)
    is_repeated = any(each.until == "saved" for each in given)
    return bool(
        _BEYOND_AN_ACTION.search(text)
        or ("repeat" in text and not is_repeated)
        or any(word.lower().replace(" ", "").replace("lys", "lyz") not in known for word in named)
    )
