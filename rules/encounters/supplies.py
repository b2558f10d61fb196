"""Supply dice: roll when some is used, and on a 1 or 2 the die drops a step."""

from dataclasses import dataclass, replace

from rules.encounters.game_time import GameTime, Span
from rules.randomness import Dice
from rules.refusal import Refusal

LADDER = (20, 12, 10, 8, 6, 4)
GONE = 0
_DROPS_ON = 2


@dataclass(frozen=True, slots=True)
class Supply:
    sides: int
    full: int
    """The die that restocking brings it back to."""
    burns_every: Span | None = None
    burnt: int = 0
    """The rounds that have passed since it was last rolled for."""
    label: str = ""
    """Its name, where another player's supply has the same one."""
    news: str = ""
    """What burning has done to it, while that is still to be posted."""
    news_message_id: int | None = None
    """Where that was last posted."""
    used_at: int = 0
    """The revision at which it was last used, restocked or ran low. Older Use buttons are dead."""

    @property
    def expected_uses(self) -> int:
        """Counting the use that finishes it."""
        return sum(sides // _DROPS_ON for sides in LADDER if sides <= self.sides)


def use(supply: Supply, dice: Dice) -> tuple[int, Supply]:
    """The face rolled, and what is left."""
    if supply.sides == GONE:
        raise Refusal("There is none left. Get more with /supply restock.")
    face = dice.roll(supply.sides)
    if face > _DROPS_ON:
        return face, supply
    return face, replace(supply, sides=next((it for it in LADDER if it < supply.sides), GONE))


def burn(supply: Supply, time: GameTime, rounds: int, dice: Dice) -> tuple[list[int], Supply]:
    """It is rolled once for each whole period. Gives the faces, and what is left."""
    if supply.burns_every is None or supply.sides == GONE:
        return [], supply
    periods, burnt = divmod(supply.burnt + rounds, time.length(supply.burns_every))
    faces: list[int] = []
    while len(faces) < periods and supply.sides != GONE:
        face, supply = use(supply, dice)
        faces.append(face)
    return faces, replace(supply, burnt=0 if supply.sides == GONE else burnt)
