"""What `this.` names in a formula, worked out only when it is read."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rules.combat import reach
from rules.combat.fight import Fight
from rules.combat.reach import distance
from rules.combat.state import Combatant, SideRecord
from rules.combat.zones import COVER, HIGH
from rules.rulebooks.linking import GIVER
from rules.rulebooks.model import GRADES
from rules.rulebooks.rolling import NO_FACTS
from rules.rulebooks.sheet import condition_key

if TYPE_CHECKING:
    from rules.combat.plugins import Rolled


class Situation:
    """`given` are the facts of a moment, and `cause` is the roll that a trigger answers."""

    __slots__ = ("actor", "cause", "fight", "given", "other")

    def __init__(
        self,
        fight: Fight,
        actor: Combatant,
        other: Combatant,
        given: Mapping[str, int] = NO_FACTS,
        cause: "Rolled | None" = None,
    ) -> None:
        self.fight, self.actor, self.other = fight, actor, other
        self.given, self.cause = given, cause

    def get(self, name: str, default: int, /) -> int:
        if name in self.given:
            return self.given[name]
        if name.startswith(f"{GIVER} "):
            return self._is_giver(*name.split(" ", 2)[1:])
        found = self._of_fight(name)
        return self._of_cause(name, default) if found is None else found

    def _of_fight(self, name: str) -> int | None:
        tracker, actor = self.fight.tracker, self.actor
        match name:
            case "round":
                return tracker.now.round if tracker.begun else 0
            case "attacks" | "initiative":
                turn = tracker.round.turn_of(actor.number)
                return 0 if turn is None else turn.attacks if name == "attacks" else turn.rolled
            case "caught":
                turn = tracker.round.turn_of(self.other.number)
                return turn is not None and actor.number in turn.caught_by
            case "my_turn":
                return (
                    not (actor.number and tracker.begun) or actor.hidden or tracker.acting is actor
                )
            case "foe":
                return self.other.team != actor.team
            case "allies" | "fallen":
                return side_strength(self.fight, actor.team)[name == "fallen"]
            case "players":
                return sum(ally.is_player for ally in side_of(self.fight, actor.team))
            case "helpers":
                allies = side_of(self.fight, actor.team) if actor.number else ()
                near = (each for each in allies if not distance(tracker, each, self.other))
                return sum(each.can_act and not each.hidden for each in near if each is not actor)
        return self._of_ground(name)

    def _of_ground(self, name: str) -> int | None:
        tracker, actor, other = self.fight.tracker, self.actor, self.other
        ground = tracker.ground if actor.number and other.number else None
        match name:
            case "moved":
                return (
                    actor.moved
                    and (turn := tracker.turn) is not None
                    and turn.number == actor.number
                )
            case "distance":
                return distance(tracker, actor, other)
            case "apart" if ground and actor.zone != other.zone:
                features = ground.zones[other.zone].features
                return not (HIGH in features and COVER not in features and reach.flies(actor))
            case "apart":
                return ground is None
            case "near" if ground:
                return actor.zone == other.zone
            case "near":
                pairs = (actor, other), (other, actor)
                return any(one.is_hand_to_hand and one.foe == foe.number for one, foe in pairs)
            case "engaged":
                foes = reach.foes_in(tracker, actor, actor.zone) if ground else ()
                return sum(foe.can_act for foe in foes)
            case "climbed":
                return bool(
                    ground and actor.zone == other.zone and reach.has_climbed_in(ground, other)
                )
        return None

    def _of_cause(self, name: str, default: int) -> int:
        if (cause := self.cause) is None:
            return default
        match name:
            case "harm":
                return sum(amount for amount, _ in cause.blow.harm)
            case "grade":
                return GRADES.index(cause.blow.grade)
            case "critical":
                return cause.blow.grade == "critical"
            case "failed":
                return (cause.blow.grade == "miss") != (cause.move.kind.roller == "target")
        if name.endswith("_harm"):
            return sum(amount for amount, kind in cause.blow.harm if f"{kind}_harm" == name)
        return cause.matchup.described(name, cause.roller)

    def _is_giver(self, role: str, key: str) -> bool:
        """Where no giver is known, as for a condition that the GM gave, anyone counts as one."""
        bearer, other = (self.actor, self.other) if role == "actor" else (self.other, self.actor)
        named = [held for held in bearer.conditions if condition_key(held.name) == key]
        givers = {held.giver for held in named or bearer.conditions if held.giver}
        return not givers or other.number in givers


def side_of(fight: Fight, team: str) -> list[Combatant]:
    now = fight.tracker.now.round
    everyone = fight.tracker.combatants.values()
    return [each for each in everyone if each.team == team and each.arrives <= now]


def side_strength(fight: Fight, team: str) -> tuple[int, int]:
    """Return how many a side has had, and how many of those are down or gone."""
    side, cleared = side_of(fight, team), fight.tracker.sides.get(team, SideRecord()).cleared
    return len(side) + cleared, sum(not each.is_standing for each in side) + cleared
