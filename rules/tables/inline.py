"""Dice inside an entry: "2d4 wolves" as it stands, or anything harder as `[[(1d4+1)*10]]`."""

import re

from rules.dice import Expression, parse
from rules.refusal import Refusal

_POOL = r"\d{0,4}[dD](?:\d{1,7}|%|F)(?:k[hl]?\d{1,3})?"
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,7})(?![.,]?\d)"
# A spaced dash is punctuation more often than it is a minus sign.
_SIGN = r"(?: ?[+*x×] ?|[-−–])"
DICE = (
    rf"(?<![\w/#-])(?<!\b[Aa] )(?<!\b[Aa]n )"
    rf"(?P<dice>{_POOL}(?:{_SIGN}(?:{_POOL}|{_NUMBER})){{0,9}})"
    r"(?=[cspeg]p\b|ft\b|(?!\w))"
)
"""A die after "a" or "an" is a thing and not a number: "gain a d10 inspiration die"."""
_ECHO = re.compile(r"(?<![\w+-])(\d*d\d+(?: ?[-+] ?\d+)?|\d{1,4}) ?\((\d*d\d+(?: ?[-+] ?\d+)?)\)")
_NAMES_A_DIE = re.compile(r"\b(?:min|max)(?:imum|\.)?:? (?:of )?$|\b(?:usage|hd|hit dic?e):? $")
_LEADS_TO_A_DIE = re.compile(r"\b(?:to|from|at|the|your|their|is|becomes|die|dice):? $")
_COUNTS_THINGS = re.compile(r" ?(?:[a-z]+ )?(?:[a-z]+s|[cspeg]p|ft|feet|men|gold|silver)\b")
_WEAPON_TRAITS = re.compile(r",|/| (?:damage|dmg|slashing|piercing|bludgeoning)\b")


def is_rating(dice: re.Match[str]) -> bool:
    """Whether a match of `DICE` only names a die, as in "Hay fork (d8, long)"."""
    start, end = dice.span("dice")
    before = dice.string[max(0, start - 60) : start].lower()
    after = dice.string[end : end + 40].lower()
    if _NAMES_A_DIE.search(before) or re.match(r" (?:usage |hit )?die\b", after):
        return True
    if dice["dice"][0].isdigit():
        return before.endswith("(") and bool(_WEAPON_TRAITS.match(after))
    in_brackets = before.rfind("(") > before.rfind(")")
    return (in_brackets or bool(_LEADS_TO_A_DIE.search(before))) and not _COUNTS_THINGS.match(after)


def without_echoes(text: str) -> str:
    """Dice that are shown twice, as "1d8 (1d8)" or with their average as "4 (1d8)", shown once."""

    def once(found: re.Match[str]) -> str:
        first, dice = found[1], expression_in(found[2])
        if dice is None:
            return found[0]
        average = ((dice.minimum or 0) + (dice.maximum or 0)) // 2
        return found[2] if first == str(average) or expression_in(first) == dice else found[0]

    return _ECHO.sub(once, text)


def expression_in(text: str) -> Expression | None:
    """The text as dice, if that is all it is."""
    if not re.search(r"[dD][\d%F]", text):
        return None
    try:
        return parse(re.sub(r"(?<=\d) ?[x×] ?(?=\d)", "*", re.sub(r",(?=\d{3}\b)", "", text)))
    except Refusal:
        return None


def as_inline_dice(formula: str) -> str:
    """How an entry holds this formula, or nothing if it is not one."""
    if re.fullmatch(DICE, formula) or formula.isdigit():
        return formula
    return f"[[{formula}]]" if expression_in(formula) else ""
