"""How many of something: "4", "2d4", "2-8", "half a dozen"."""

import re

from rules.dice import parse
from rules.randomness import Dice

_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split(), 1)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{"a": 1, "an": 1, "no": 0},
}
NUMBER_WORDS = {word: value for value, word in enumerate(f"{_UNITS} ten".split(), 1)}
_GROUPS = {
    **{"pair": 2, "couple": 2, "brace": 2, "trio": 3, "quartet": 4},
    **{"dozen": 12, "score": 20, "hundred": 100},
}
_NUMBER = (
    rf"(?:\d{{1,3}},\d{{3}}|\d{{1,6}}"
    rf"|(?:{_TENS.replace(' ', '|')})[- ](?:{_UNITS.replace(' ', '|')})"
    rf"|{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
)
_TO = r" ?[-–—] ?(?=\d)| to | or "
_DICE = r"(?:[1-9][0-9]?)?d[1-9][0-9]{0,2}(?:[-+][0-9]{1,3})?"
COUNT = (
    rf"(?:{_DICE}|(?:(?:a )?half[- ](?:a[- ])?|{_NUMBER} )?(?:{'|'.join(_GROUPS)})s?(?: of)?"
    rf"|{_NUMBER}(?:(?:{_TO}){_NUMBER})?)"
)
"""Matches lower-case text with single spaces."""


def roll_count(text: str, dice: Dice) -> int:
    """The number in a match of `COUNT`. Every number in a range is as likely as the next."""
    if re.fullmatch(_DICE, text):
        return max(0, parse(text).total(dice))
    low, *others = sorted(map(_value, re.split(_TO, text)))
    return low + dice.roll(others[0] - low + 1) - 1 if others and others[0] > low else low


def _value(text: str) -> int:
    words = re.findall(r"\w+", text.replace(",", ""))
    size = next((_GROUPS[it] for word in words if (it := word.removesuffix("s")) in _GROUPS), 0)
    if "half" in words:
        return size // 2
    numbers = [int(it) if it.isdecimal() else _WORDS.get(it, 0) for it in words]
    return (sum(numbers) or 1) * size if size else sum(numbers)
