"""Drawing a fresh clue at the table."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.mystery.model import CLUE_LENGTH, Lead, Mystery
from rules.mystery.patterns import PATTERNS
from rules.names import shortened
from rules.randomness import Dice, pick
from rules.refusal import Refusal

T = TypeVar("T")

_BLANK = re.compile(r"\{(here|lead)\}", re.IGNORECASE)


def draw_target(mystery: Mystery, at: Lead, dice: Dice) -> Lead:
    """A lead that is not yet found, from among those that have the fewest clues to them."""
    known = mystery.known_ids() | {at.id}
    unknown = [lead for lead in mystery.leads if lead.id not in known]
    if not unknown:
        raise Refusal(
            "There is no other lead left to find. Add one with /mystery lead, and then draw again."
        )
    return pick(dice, _least(unknown, lambda lead: len(mystery.clues_to(lead.id))))


def draw_pattern(
    mystery: Mystery, at: Lead, target: Lead, dice: Dice, passed_over: Sequence[str] = ()
) -> str:
    """A pattern that suits both leads. None comes up again until the others have had a turn."""
    texts = [*(clue.text for clue in mystery.clues), *passed_over]

    def uses(pattern: str) -> int:
        wording = max(_BLANK.split(pattern), key=len)
        return sum(wording in text for text in texts)

    return pick(dice, _least(PATTERNS[at.kind, target.kind], uses))


def worded(pattern: str, at: Lead, target: Lead) -> str:
    """One of our patterns, or an entry of a GM's table, with `{here}` and `{lead}` filled in."""
    names = {"here": at.name, "lead": target.name}
    text = " ".join(_BLANK.sub(lambda blank: names[blank[1].lower()], pattern).split())
    return shortened(text, CLUE_LENGTH)


def _least(options: Sequence[T], count: Callable[[T], int]) -> list[T]:
    counts = [count(option) for option in options]
    fewest = min(counts)
    return [option for option, number in zip(options, counts, strict=True) if number == fewest]
