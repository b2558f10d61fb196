"""The circumstances that someone picks for an act."""

from dataclasses import dataclass

from rules.combat.state import Combatant, Tracker
from rules.kit.maneuvering import TypedAttack
from rules.kit.maneuvers import STANDARD_MANEUVERS
from rules.refusal import Refusal

EDGES = {"Advantage": 1, "Disadvantage": -1}
UNLEASH, SPREAD, RANDOM, MOVED, TOGETHER = "unleash", "spread", "random", "moved", "together"


@dataclass(frozen=True, slots=True)
class Choices:
    modifier: int = 0
    edge: int = 0
    maneuver: str = ""
    unleash: bool = False
    spread: bool = False
    at_random: bool = False
    moved: bool = False
    together: bool = False
    typed: TypedAttack = TypedAttack()  # noqa: RUF009

    @classmethod
    def read(cls, picked: list[str]) -> "Choices":
        maneuvers = [choice for choice in picked if choice in STANDARD_MANEUVERS]
        if len(maneuvers) > 1:
            raise Refusal("Pick one maneuver at most.")
        return cls(
            sum(int(choice) for choice in picked if choice[0] in "+-" and choice[1:].isdecimal()),
            sum(EDGES.get(choice, 0) for choice in picked),
            "".join(maneuvers),
            UNLEASH in picked,
            SPREAD in picked,
            RANDOM in picked,
            MOVED in picked,
            TOGETHER in picked,
        )

    @classmethod
    def on_board(cls, tracker: Tracker) -> "Choices":
        return cls.read(tracker.aim.choices if tracker.aim else [])


def picked_targets(tracker: Tracker) -> list[Combatant]:
    found = map(tracker.combatants.get, tracker.aim.targets if tracker.aim else ())
    return [target for target in found if target and not target.hidden]
