"""A saving throw that an action or a hit forces, and what failing it does."""

import math
import re
from itertools import chain
from typing import NamedTuple

from rules.creatures.fifth_edition.conditions import condition_in, other_effect_in
from rules.creatures.fifth_edition.damage import DAMAGE, damage_formula
from rules.creatures.fifth_edition.entries import sentences
from rules.creatures.fifth_edition.provisos import usually_holds
from rules.rulebooks.action_text import MAX_TARGETS
from rules.rulebooks.sheet import Action

_ABILITY = r"(Str|Dex|Con|Int|Wis|Cha)[a-z]{0,9}"
_SAVE = re.compile(
    rf"(?ia)DC:? ?(\d{{1,2}})\)? ?{_ABILITY}(?: or {_ABILITY})?(?: \([\w' ]{{1,30}}\))? ?"
    r"sav(?:ing(?: ?throws?)?|es?)"
    rf"|\b{_ABILITY} sav(?:ing throw|e)(?:[:,]? \(?| (?:against|with|vs\.?) (?:a )?)"
    r"DC:? ?(?:of )?(\d{1,2})\)?"
)
_OTHER_OUTCOME = re.compile(r"Success:|(?:Second|Subsequent) Failures?:|Failure (?:by|or) ")
_FAILS = re.compile(r"(?i)\bfail(?:s|ed|ure)?\b(?![^,]{0,30} by \d)")
_ON_FAILING = re.compile(
    r"(?i)^(?:if|when|should) [\w' ]{1,40} fails?(?: (?:the|this|its|their) sav(?:e|ing throw))?,? "
)
_ALSO_SAVES = re.compile(r"\b(?:must|and(?: then| it)? makes?) [\w ]{0,30}$")
_LESSENS = re.compile(
    r"(?i)(?:a |on a |with a )?success|(?:a|any|each) \w+ that (?:succeeds|makes)"
)
_SUCCEEDS = re.compile(r"(?i)[^,]{0,40}\bsucce(?:ss|eds)")
_HALF = re.compile(
    r"(?i)\bhalf (?:as much|(?:of )?(?:the |that |this )?(?:\w+ )?damage|on a|with a)"
    r"|\bhalved (?:by|on|with)\b|\b(?:or|for|tak(?:es?|ing)|only) half\b(?! (?:of )?(?:its|their))"
    r"|\bdamage (?:\w+ )?(?:by|to|in) half|\bhalv(?:es?|ing) (?:the|this|that) (?:\w+ )?damage"
    r"|\bdamage is halved"
)
_AREA = re.compile(
    r"(?i)\b(?:each|every|all|any) (?:[\w-]+ ){0,2}(?:creature|enem|target|humanoid)"
    r"|\beveryone\b|\bcone\b|radius|\b(?:creatures|targets|those) (?:caught )?(?:with)?in\b"
)
_SHAPE = re.compile(
    r"(?i)(\d{1,3})[- ]{1,2}(?:foot|feet|ft\.?)(?:[- ]long, \d+[- ]f\w+\.?[- ]wide)?[- ]"
    r"(cone|line|radius|cube|emanation)"
)
_LINE = re.compile(r"line that is (\d{1,3}) (?:feet|ft\.?) long")
_AROUND = re.compile(r"within (\d{1,3}) (?:feet|ft)")
_FEET_FOR_A_TARGET = {"cone": 10, "line": 30}


class ForcedSave(NamedTuple):
    action: Action
    """It has no name, and one target."""
    targeting: str
    """The words that say who must make it."""


def save_in(text: str, *, after_a_hit: bool = False) -> ForcedSave | None:
    """Return the first save in the text, if it is usually made and does what a sheet can say."""
    if not (save := _SAVE.search(text)):
        return None
    before, after = text[: save.start()], text[save.end() :]
    lead = _lead(before)
    # “… unless it makes a DC 12 save” is no proviso.
    lead = re.sub(
        r"\b(?:if|unless) (?:it|they|the \w+) (?:makes?|succeeds?|fails?)\b[\w ]*$", "", lead
    )
    can_be_unusual = after_a_hit or re.search(r"(?i)\b(?:if|should)\b", lead)
    if (can_be_unusual and not usually_holds(lead, len(lead), len(lead))) or re.match(
        r" at the (?:start|end)", after
    ):
        return None
    targets, labelled, failure = after.partition("Failure:")
    failing = sentences(_OTHER_OUTCOME.split(failure)[0]) if labelled else _on_failing(after)
    if not labelled and (stated := _stated_first(before, lead, after, after_a_hit)):
        failing = [stated, *failing[1:]]
    damage = _damage_in(failing)
    gives = condition_in(failing, after_save=True)
    fells = bool(failing and re.search(r"\bor drops? to 0 hit points", failing[0]))
    if not (damage or gives or fells) and not (gives := other_effect_in(failing)):
        return None
    stats = [f"target.{ability.upper()}_save" for ability in save.group(2, 3, 4) if ability]
    values = {
        "save": stats[0] if len(stats) == 1 else f"max({', '.join(stats)})",
        "DC": str(int(save[1] or save[5])),
        "damage": "target.HP" if fells else damage_formula(damage),
        "half": "1" if damage and _HALF.search(lead + after) else "0",
    }
    return ForcedSave(Action("", "save", values, gives=gives), before + targets * bool(labelled))


def area_in(targeting: str) -> tuple[bool, int]:
    """Return whether a save is for an area, and how many it catches, or 0 for any number."""
    if not (area := _AREA.search(targeting)):
        return False, 0
    if shape := _SHAPE.search(targeting):
        count = int(shape[1]) / _FEET_FOR_A_TARGET.get(shape[2].lower(), 5)
    elif line := _LINE.search(targeting):
        count = int(line[1]) / _FEET_FOR_A_TARGET["line"]
    elif around := _AROUND.search(targeting, area.start()):
        count = int(around[1]) / 5
    else:
        return True, 0
    return True, min(max(2, math.ceil(count)), MAX_TARGETS)  # On a sheet, one target is no area.


def _lead(before: str) -> str:
    """Return the sentence that brings in a save, which in the 2024 layout is the one before."""
    *earlier, lead = re.split(r"\. (?=[A-Z]|$)", before)
    return earlier[-1] if earlier and not lead and "following" in earlier[-1] else lead


def _stated_first(before: str, lead: str, after: str, after_a_hit: bool) -> str:
    """Return the words for what a failure does, if they come before the save itself."""
    rest = re.split(r"\.(?: |$)", after)[0]
    if not DAMAGE.search(lead) and _LESSENS.match(lead) and not DAMAGE.search(rest):
        lead = "".join(sentences(before.removesuffix(lead))[-1:])
    elif _ALSO_SAVES.search(lead) and (
        after_a_hit or DAMAGE.search(after) or not _HALF.search(after)
    ):
        return ""  # That damage is dealt whatever is rolled.
    if not DAMAGE.search(lead):
        return ""
    return re.split(r"[,;] or (?:\w+ ){0,2}half|; ", lead)[0] + rest * ("fail" in rest)


def _on_failing(after: str) -> list[str]:
    """Return the sentences about a failed save, from text that has no “Failure:”."""
    first, *later = re.split(r"\.(?: (?=[A-Z])|$)", after)
    stated = (index for index, text in enumerate(later[:3]) if text.startswith("On a fail"))
    hinted = (index for index, text in enumerate(later[:2]) if _FAILS.search(text))
    harmful = (n for n, text in enumerate(later[:1]) if _FAILS.search(text) and DAMAGE.search(text))
    failure = next(chain(harmful, stated, hinted), None)
    says_nothing = not re.search(r"\b(?:or|taking|is|are)\b", first) or not (
        DAMAGE.search(first) or condition_in([first]) or other_effect_in([first])
    )
    if failure is not None and says_nothing:
        first, later = _ON_FAILING.sub("", later[failure]), later[failure + 1 :]
    return [first, *(text for text in later if not _SUCCEEDS.match(text))]


def _damage_in(failing: list[str]) -> re.Match[str] | None:
    also = [
        _ON_FAILING.sub("", sentence)
        for sentence in failing[1:2]
        if re.search(r"(?i)otherwise|^(?:on a fail|[\w ]{1,30} fails?\b(?! by))", sentence)
        and not re.search(r"(?i)repeat|again|\bby \d", failing[0] + sentence)
    ]
    for sentence in failing[:1] + also:
        if damage := DAMAGE.search(sentence):
            # What trails it is “if it fails”, so only what comes before it is judged.
            return damage if usually_holds(sentence, damage.start(), len(sentence)) else None
    return None
