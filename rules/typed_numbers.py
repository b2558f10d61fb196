"""Whole numbers as people type them."""

import re

from rules.refusal import Refusal

_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,18}")
_DICE = r"[0-9]{0,4}d[0-9]{1,4}(?: ?[-+−*x×] ?[0-9][0-9,]{0,8}){0,4}"
_AVERAGED = re.compile(
    rf"(?<![\w,])(?:[0-9][0-9,]{{0,8}} ?\(({_DICE})\)|({_DICE}) \([0-9][0-9,]{{0,8}}\))", re.I
)
_AS_MEANT = str.maketrans({"−": "-", "–": "-", " ": None})


def whole_number(typed: int | str, what: str, within: tuple[int, int] | None = None) -> int:
    """`what` names it in a refusal, as in "the speed"; `within` is the lowest and the highest."""
    text = str(typed).translate(_AS_MEANT)
    if _WHOLE_NUMBER.fullmatch(text) and (not within or within[0] <= int(text) <= within[1]):
        return int(text)
    bounds = f" from {within[0]:,} to {within[1]:,}" if within else ""
    raise Refusal(f"“{str(typed)[:20]}” will not do for {what}: give a whole number{bounds}.")


def without_averages(text: str) -> str:
    """Keep the dice of an amount as books print it: “10 (3d6)” or “2d6 × 100 (700)”."""
    return _AVERAGED.sub(lambda found: found[1] or found[2], text)
