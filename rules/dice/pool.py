"""Several dice of one kind, such as `4d6kh3`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from rules.dice.die import Die
from rules.dice.scoring import Scoring
from rules.randomness import Dice

_EXPLOSIONS = {
    "!": "explodes on {}",
    "!!": "explodes on {}",
    "!p": "explodes on {}, less 1 for each extra die",
    "!o": "explodes once on {}",
}
_SPECIAL_DICE = {
    "F": "Fate dice show −1, 0 or 1",
    "66": "two d6 are read as digits",
    "666": "three d6 are read as digits",
}


class Dropped(str):
    """A piece of a breakdown that does not count towards the total."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Pool:
    count: int
    die: Die
    scoring: Scoring
    order: int = 0
    """1 shows the dice rising, -1 falling, and 0 as they fell."""

    @property
    def counts_each_throw(self) -> bool:
        """Whether an explosion's extra dice are successes of their own, as in "10-again".

        Added up into one die they could never change such a count.
        """
        success = self.scoring.success
        return (
            success is not None
            and bool(self.die.explodes)
            and self.die.explosion in ("!", "!o")
            and not self.scoring.dropped
            and success.low <= self.die.faces[-1]
        )

    def roll(self, dice: Dice, shown: list[str] | None) -> int:
        die = self.die
        if shown is None and die.is_plain and isinstance(sides := die.sides, int):
            return self.scoring.total([dice.roll(sides) for _ in range(self.count)])
        return self.scoring.total(self.values(dice, shown))

    def values(self, dice: Dice, shown: list[str] | None) -> list[int]:
        """Roll, and return what each die is worth, before any is dropped."""
        die = self.die
        values: list[int] = []
        texts: list[str] = []
        apart = self.counts_each_throw
        for _ in range(self.count):
            rerolled: list[tuple[int, int]] = []
            chain = die.roll(dice, rerolled)
            values += chain if apart else [die.worth(chain)]
            if shown is not None:
                texts += self._texts(chain, rerolled, apart)
        if shown is not None:
            self._show(values, texts, shown)
        return values

    def kept(self, values: Sequence[int]) -> tuple[int, ...]:
        """Return the values that count, from the lowest."""
        return tuple(sorted(values[index] for index in self.scoring.kept(values)))

    def _texts(self, chain: list[int], rerolled: list[tuple[int, int]], apart: bool) -> list[str]:
        links = [f"{face}!" for face in chain[:-1]] + [str(chain[-1])]
        for link, face in reversed(rerolled):
            links[link] = f"{face}→{links[link]}"
        if apart:
            return links
        if len(chain) == 1 and (worth := self.die.clamped(chain[0])) != chain[0]:
            return [f"{links[0]}→{worth}"]
        lost = self.die.penalty * (len(chain) - 1)
        return ["+".join(links) + (f"-{lost}" if lost else "")]

    def _show(self, values: list[int], texts: list[str], shown: list[str]) -> None:
        kept = set(self.scoring.kept(values))
        order = sorted(range(len(values)), key=lambda index: self.order * values[index])
        shown.append(f"{self} [")
        for position, index in enumerate(order):
            if position:
                shown.append(", ")
            text = texts[index]
            shown.append(
                text + self.scoring.mark(values[index]) if index in kept else Dropped(text)
            )
        shown.append("]")

    def bounds(self, likely: bool) -> tuple[float, float]:
        kept = self.count - self.scoring.dropped
        if not kept:
            return 0, 0
        if self.counts_each_throw:
            low, high = self._chain_point_bounds(likely)
        elif self.scoring.success is None or self.die.explodes:
            low, high = self.scoring.point_bounds(*self.die.bounds(likely))
        else:
            runs = self.die.runs(self.scoring.spans)
            points = [self.scoring.points(self.die.clamped(run.low)) for run in runs]
            low, high = min(points), max(points)
        return kept * low, kept * high

    def _chain_point_bounds(self, likely: bool) -> tuple[float, float]:
        going: list[int] = []
        stopping: list[int] = []
        for run in self.die.runs(self.scoring.spans):
            group = going if self.die.explodes_on(run.low) else stopping
            group.append(self.scoring.points(run.low))
        if self.die.explosion == "!o":
            scores = stopping + [first + second for first in going for second in going + stopping]
            return min(scores), max(scores)
        links = self.die.depth if likely else inf
        return (
            min(stopping) - (links if -1 in going else 0),
            max(stopping) + (links if 1 in going else 0),
        )

    def notes(self) -> Iterator[str]:
        die = self.die
        if isinstance(die.sides, str):
            yield _SPECIAL_DICE[die.sides]
        if die.rerolls:
            faces = " or ".join(span.in_words for span in die.rerolls)
            yield f"rerolls {faces} {'until clear' if die.until_clear else 'once'}"
        if die.explodes:
            faces = " or ".join(span.in_words for span in die.explodes)
            yield _EXPLOSIONS[die.explosion].format(faces)
            if self.counts_each_throw:
                yield "each extra die can be a success"
            elif self.scoring != Scoring():
                yield "a chain counts as one die"
        if die.at_least is not None:
            yield f"each die is at least {die.at_least}"
        if die.at_most is not None:
            yield f"each die is at most {die.at_most}"
        yield from self.scoring.notes(self.count)

    def __str__(self) -> str:
        return f"{self.count}{self.die}{self.scoring.notation(self.count)}"
