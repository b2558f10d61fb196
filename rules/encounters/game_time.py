"""A game's one time, which is counted in rounds and read in turns, hours and days."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from rules.refusal import Refusal

Unit = Literal["round", "turn", "hour", "day"]
UNITS: tuple[Unit, ...] = ("round", "turn", "hour", "day")
MAX_AMOUNT = 10_000
MAX_LENGTH = 1000

_SPAN = re.compile(r"(?:every\s+)?(?:([0-9]{1,5})\s*|an?\s+)?(round|turn|hour|hr|day)s?\.?")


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


def read_span(typed: str) -> Span:
    found = _SPAN.fullmatch(typed.strip().lower())
    if not found or not 1 <= int(found[1] or 1) <= MAX_AMOUNT:
        raise Refusal(
            f"“{typed[:40]}” will not do for a length of time: give 1 to {MAX_AMOUNT:,} rounds, "
            "turns, hours or days, as in 3 hours."
        )
    return Span(int(found[1] or 1), clock_unit(found[2]) or "hour")
