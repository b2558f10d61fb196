"""Characters who can be played at once under a shipped rulebook, or a GM's edited copy of one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib.resources import files

from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED
from rules.rulebooks.ready_made.rolled import ROLLED
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import read_sheets

ROLL_ONE = "Roll a new one"


@dataclass(frozen=True, slots=True)
class ReadyCharacter:
    title: str
    summary: str
    make: Callable[[Dice], Sheet]


@lru_cache(maxsize=32)
def ready_characters(book: Rulebook) -> tuple[ReadyCharacter, ...]:
    """An edited rulebook has none if it can no longer read them."""
    if book.name in SHIPPED:
        with suppress(Refusal):
            sheets = read_sheets((files(__package__) / f"{book.name}.txt").read_text("utf-8"), book)
            ready = [
                ReadyCharacter(sheet.name, sheet.notes.partition("\n")[0], partial(_as_is, sheet))
                for sheet in sheets
            ]
            if book.name in ROLLED:
                summary = "The dice decide, as the game's own rules have it."
                ready.insert(0, ReadyCharacter(ROLL_ONE, summary, partial(_rolled, book)))
            return tuple(ready)
    return ()


def ready_sheet(book: Rulebook, title: str, name: str, dice: Dice) -> Sheet:
    for ready in ready_characters(book):
        if ready.title == title:
            return replace(ready.make(dice), name=name)
    raise Refusal(f"The game's rulebook is now {book.name}, which has no “{title}”. Pick again.")


def _as_is(sheet: Sheet, _: Dice) -> Sheet:
    return sheet


def _rolled(book: Rulebook, dice: Dice) -> Sheet:
    return read_sheets(ROLLED[book.name](dice), book, ROLL_ONE)[0]
