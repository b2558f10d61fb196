"""How far an entry says that it reaches."""

import re

_ZONE = 30
"""An area or a melee attack that is shorter than this does not leave its own zone."""
_FEET = r"([1-9][0-9]{1,3})[- ]{0,2}(?:foot|feet|ft)\b\.?"
_REACH = re.compile(rf"(?i)\breach {_FEET}")
_WITHIN = re.compile(rf"(?i)\b(?:within|range(?: of)?) {_FEET}")
_LENGTH = re.compile(
    rf"(?i)\b{_FEET}(?:[- ]long)?(?:,? \d+[- ]f\w+\.?[- ]wide)?[- ](?:cone|line|emanation)"
    rf"|\b(?:cone|line) (?:[\w-]+ ){{0,4}}?{_FEET} long"
)
_SIZE = re.compile(rf"(?i)\b{_FEET}[- ](?:radius|cube|sphere)")
_OWN_MOVE = re.compile(r"(?i)\bteleports\b[^.]{0,120}?\bwithin \d+")


def melee_reach(words: str) -> int:
    """Return an attack's reach in feet, or 0 if it stays in its own zone."""
    return _beyond_a_zone(_feet(_REACH, words))


def target_range(words: str) -> int:
    """Return how many feet away one target can be, or 0 if the words do not say."""
    return next(iter(_feet(_WITHIN, words)), 0)


def area_range(words: str) -> int:
    """Return how many feet an area reaches from its maker, or 0 if it stays in its own zone."""
    words = _OWN_MOVE.sub("", words)
    # A radius is measured from its maker only if nothing else places it.
    return _beyond_a_zone(_feet(_WITHIN, words) + _feet(_LENGTH, words) or _feet(_SIZE, words))


def _feet(pattern: re.Pattern[str], words: str) -> list[int]:
    return [int(found[found.lastindex or 0]) for found in pattern.finditer(words)]


def _beyond_a_zone(distances: list[int]) -> int:
    return max((feet for feet in distances if feet >= _ZONE), default=0)
