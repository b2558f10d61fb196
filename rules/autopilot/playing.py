"""Plays a fight that nobody reads on to its end."""

from rules.autopilot.pilot import Adviser, Pilot
from rules.combat.engine import decide
from rules.combat.events import Fell
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Tracker
from rules.fights.analyst import Strength
from rules.fights.simulation import Ending
from rules.randomness import Dice


class Umpire:
    """Says when at most one side has anyone standing or still to come."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._witnesses: list[Combatant] = []
        """Two foes who were both in the fight, so that nobody else need be looked at."""

    def is_over(self) -> bool:
        witnesses = self._witnesses
        if len(witnesses) == 2 and witnesses[0].is_standing and witnesses[1].is_standing:
            return False
        now = self._tracker.now.round
        witnesses.clear()
        for each in reversed(self._tracker.combatants.values()):
            if each.is_standing or each.arrives > now:
                if not witnesses:
                    witnesses.append(each)
                elif each.team != witnesses[0].team:
                    witnesses.append(each)
                    return False
        return True

    @property
    def winner(self) -> str | None:
        """The side that is left, once it is over."""
        return self._witnesses[0].side if self._witnesses else None


def play_on(
    fight: Fight, dice: Dice, strength: Strength, adviser: Adviser, last_round: int
) -> Ending:
    """It is a draw if it goes past `last_round`."""
    tracker, umpire = fight.tracker, Umpire(fight.tracker)
    fallen: set[str] = set()
    number = tracker.now.round
    for step in () if umpire.is_over() else Pilot(fight, strength, adviser).steps():
        if events := decide(fight, step, dice):
            number = tracker.now.round
            for event in events:
                if type(event) is Fell and event.round <= last_round:
                    fallen.add(event.who.name)
                    number = event.round
            if number <= last_round and umpire.is_over():
                break
        if tracker.now.round > last_round:
            return Ending(last_round, None, (), fallen)
    return Ending(number, umpire.winner, (), fallen)
