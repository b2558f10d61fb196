"""A parsed dice expression, and one roll of it."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import inf

from rules.dice.cost import is_affordable
from rules.dice.parser import read_expression
from rules.dice.pool import Dropped, Pool
from rules.dice.scanner import Scanner
from rules.dice.tree import COMPARISONS, Chain, Group, Node, walk
from rules.randomness import Dice, RecordingDice, ScriptedDice
from rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Roll:
    total: int
    faces: tuple[int, ...]
    """Every die as it fell, in order, dropped and rerolled ones included."""
    root: Node = field(repr=False)

    @property
    def pieces(self) -> list[str]:
        """The breakdown in parts, where those that do not count are `Dropped`."""
        pieces: list[str] = []
        self.root.roll(ScriptedDice(self.faces), pieces)
        return pieces

    @property
    def breakdown(self) -> str:
        """Plain text without the total, dropped dice in brackets: `4d6kh3 [6, (1), 3, 5] + 2`."""
        return "".join(
            f"({piece})" if isinstance(piece, Dropped) else piece for piece in self.pieces
        )


@dataclass(frozen=True, slots=True)
class Expression:
    """Immutable and hashable. `str` gives how it was read, as notation that reads the same."""

    root: Node

    def roll(self, dice: Dice) -> Roll:
        """Rolls from left to right, finishing each die's rerolls and explosions before the next."""
        recording = RecordingDice(dice)
        total = self.root.roll(recording, None)
        return Roll(total, tuple(recording.faces), self.root)

    def total(self, dice: Dice) -> int:
        """The same roll without its working, for simulations."""
        return self.root.roll(dice, None)

    @property
    def minimum(self) -> int | None:
        """None if there is no lowest result."""
        low, _ = self.root.bounds(False)
        return None if low == -inf else int(low)

    @property
    def maximum(self) -> int | None:
        """None if the roll is open-ended."""
        _, high = self.root.bounds(False)
        return None if high == inf else int(high)

    @property
    def pools(self) -> list[Pool]:
        return [node for node in walk(self.root) if isinstance(node, Pool)]

    @property
    def dice_count(self) -> int:
        """How many dice are picked up, before rerolls and explosions."""
        return sum(pool.count for pool in self.pools)

    @property
    def mean_throws(self) -> float:
        """How many dice hit the table on average, rerolls and explosions included."""
        return sum(pool.count * pool.die.mean_throws for pool in self.pools)

    def naturals(self, roll: Roll) -> list[tuple[Pool, int]]:
        """What each pool of dice came to in one of this expression's rolls, before arithmetic."""
        again = ScriptedDice(roll.faces)
        return [(pool, pool.roll(again, None)) for pool in self.pools]

    @property
    def notes(self) -> list[str]:
        """In words, whatever another dice roller might have read differently."""
        notes: list[str] = []
        for node in walk(self.root):
            if isinstance(node, Pool):
                notes += node.notes()
            elif isinstance(node, Group):
                notes += node.scoring.notes(len(node.members))
            elif isinstance(node, Chain):
                signs = {sign for sign, _ in node.steps}
                if "/" in signs and not node.exact:
                    notes.append("division rounds down")
                if signs & COMPARISONS.keys():
                    notes.append("a comparison is 1 if true, 0 if not")
        return list(dict.fromkeys(notes))

    def distribution(self) -> dict[int, Fraction]:
        """Each result with its exact chance, in rising order. Refused if that is too costly.

        An open-ended die is followed until a longer chain is rarer than one in 10**12.
        """
        if not is_affordable(self.root):
            raise Refusal(f"{self} has too many outcomes to work out exactly. Use fewer dice.")
        from rules.dice.exact import distribution  # icepool is slow to import

        return distribution(self.root)

    def __str__(self) -> str:
        return str(self.root)


def parse(text: str, *, round_up: bool = False) -> Expression:
    """One expression and nothing else. With `round_up`, `1d6/2` is read as `ceil(1d6/2)`."""
    scanner = Scanner(text)
    root = read_expression(scanner, round_up=round_up)
    if scanner.rest:
        raise scanner.refusal("Only dice and arithmetic can go here, as in 2d6+3.")
    return Expression(root)
