"""A game's one time, which is counted in rounds and read in turns, hours and days."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Literal

from rules.counts import NUMBER_WORDS
from rules.names import name_key
from rules.refusal import Refusal

Unit = Literal["round", "turn", "hour", "day"]
UNITS: tuple[Unit, ...] = ("round", "turn", "hour", "day")
MAX_AMOUNT = 10_000
MAX_LENGTH = 1000

_AMOUNTS: dict[str, int | Fraction] = {
    "a": 1,
    "an": 1,
    "half a": Fraction(1, 2),
    "half an": Fraction(1, 2),
    **NUMBER_WORDS,
}
_SHORT_FORMS = {"m": "minute", "min": "minute", "h": "hour", "hr": "hour", "wk": "week"}
_IN_CLOCK_UNITS: dict[str, tuple[Fraction, Unit]] = {
    **{unit: (Fraction(1), unit) for unit in UNITS},
    "minute": (Fraction(1, 60), "hour"),
    "week": (Fraction(7), "day"),
}
_PART = re.compile(
    r"(?:(?P<number>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,7}(?:\.[0-9]{1,3})?) ?"
    rf"|(?P<word>{'|'.join(_AMOUNTS)}) |\b)"
    rf"(?P<unit>{'|'.join([*_IN_CLOCK_UNITS, *_SHORT_FORMS])})(?:(?<=[a-z]{{2}})s)?(?![a-z])"
)


@dataclass(frozen=True, slots=True)
class Span:
    amount: int
    unit: Unit

    def __str__(self) -> str:
        return f"{self.amount:,} {self.unit}{'s' * (self.amount != 1)}"


@dataclass(frozen=True, slots=True)
class GameTime:
    rounds: int = 0
    fought: int = 0
    """How many of those rounds passed in fights, which no undo takes back."""
    rounds_a_turn: int = 10
    turns_an_hour: int = 6
    hours_a_day: int = 24
    skipped: int = 0
    """How far changes of those lengths have moved `rounds`, with no time passing."""

    @property
    def elapsed(self) -> int:
        """The rounds that have really passed, by which conditions are timed."""
        return self.rounds - self.skipped

    def length(self, span: Span) -> int:
        """In rounds."""
        hour = self.rounds_a_turn * self.turns_an_hour
        lengths = {
            "round": 1,
            "turn": self.rounds_a_turn,
            "hour": hour,
            "day": hour * self.hours_a_day,
        }
        return span.amount * lengths[span.unit]

    def split(self, rounds: int) -> list[Span]:
        """Into days, hours, turns and rounds, with the empty ones too."""
        spans = []
        for unit in reversed(UNITS):
            amount, rounds = divmod(rounds, self.length(Span(1, unit)))
            spans.append(Span(amount, unit))
        return spans

    @property
    def reading(self) -> str:
        day, hour, turn, round = (it.amount + 1 for it in self.split(self.rounds))
        return f"Day {day:,}, hour {hour}, turn {turn}" + (f", round {round}" if round > 1 else "")

    def with_lengths(self, rounds_a_turn: int, turns_an_hour: int, hours_a_day: int) -> "GameTime":
        """The reading stays, as far as the new lengths have room for it."""
        new = replace(
            self, rounds_a_turn=rounds_a_turn, turns_an_hour=turns_an_hour, hours_a_day=hours_a_day
        )
        most = (self.rounds, hours_a_day - 1, turns_an_hour - 1, rounds_a_turn - 1)
        parts = zip(self.split(self.rounds), most, strict=True)
        rounds = sum(new.length(Span(min(span.amount, cap), span.unit)) for span, cap in parts)
        return replace(new, rounds=rounds, skipped=rounds - self.elapsed)


def keep_fought_rounds(restored: GameTime, undone: GameTime) -> GameTime:
    since = undone.fought - restored.fought
    return replace(restored, rounds=restored.rounds + since, fought=undone.fought)


def clock_unit(unit: str) -> Unit | None:
    return next((it for it in UNITS if it == unit), None)


def unit_length(unit: str, time: GameTime) -> Span | None:
    """Return how long a unit such as a week lasts, if that is a whole number of rounds."""
    if unit not in _IN_CLOCK_UNITS or _rounds_in(unit, time).denominator != 1:
        return None
    return read_span(unit, time)


def read_span(typed: str, time: GameTime | None = None) -> Span:
    """Read "3 hours", "30 minutes" or "1 week and 2 days", rounding up to a whole round.

    The result is in the smallest unit that was named, or the largest below it that fits evenly.
    """
    time, text = time or GameTime(), name_key(typed[:100]).removeprefix("every ")
    exact, units = Fraction(0), []
    for part in _PART.finditer(text):
        unit = _SHORT_FORMS.get(part["unit"], part["unit"])
        amount = (
            part["number"].replace(",", "") if part["number"] else _AMOUNTS[part["word"] or "a"]
        )
        exact += Fraction(amount) * _rounds_in(unit, time)
        units.append(UNITS.index(_IN_CLOCK_UNITS[unit][1]))
    if exact and re.fullmatch(r"(?:[ ,.]|and)*", _PART.sub("", text)):
        for fitting in reversed(UNITS[: min(units) + 1]):
            count, left = divmod(ceil(exact), time.length(Span(1, fitting)))
            if not left and count <= MAX_AMOUNT:
                return Span(count, fitting)
    raise Refusal(
        f"“{typed[:40]}” will not do for a length of time: give rounds, turns, minutes, hours, "
        f"days or weeks, as in 3 hours. The most is {MAX_AMOUNT:,} rounds, turns, hours or days."
    )


def _rounds_in(unit: str, time: GameTime) -> Fraction:
    share, of = _IN_CLOCK_UNITS[unit]
    return share * time.length(Span(1, of))
