"""Attacks that are made together, of which only the highest counts."""

from dataclasses import replace

from rules.combat.blows import HeldBlow
from rules.combat.decisions import Act
from rules.combat.events import Gathered
from rules.combat.fight import Fight
from rules.combat.plugins import Rolled
from rules.combat.state import Combatant, Gathering


def goes_on(fight: Fight, act: Act) -> bool:
    """Return whether someone after this actor may still join in."""
    tracker, actor = fight.tracker, act.actor
    if tracker.acting is not actor or act.waits:
        return False
    if act.together:
        return True
    later = (turn for turn in tracker.round.turns if turn.place > tracker.now.place)
    combatants = (tracker.combatants[turn.number] for turn in later if not turn.skipped)
    following = next((each for each in combatants if each.can_act and not each.hidden), None)
    return following is not None and following.is_copy_of(actor)


def admits(fight: Fight, who: Combatant) -> bool:
    """Return whether they belong to those whose attacks are being gathered."""
    gathering = fight.tracker.gathering
    return bool(gathering and gathering.team == who.team and gathering.kind in ("", who.kind))


def gather(fight: Fight, act: Act, rolled: Rolled) -> None:
    """Keep a blow if it is the highest so far against its target."""
    tracker, actor, target = fight.tracker, act.actor, rolled.target
    gathering = tracker.gathering or Gathering(actor.team, "" if act.together else actor.kind)
    best = gathering.blows.get(target.number)
    is_highest = best is None or rolled.blow.amount > best.blow.amount
    if is_highest:
        held = HeldBlow(fight.whom(actor), fight.whom(target), rolled.blow)
        gathering = replace(gathering, blows={**gathering.blows, target.number: held})
    tracker.gathering = gathering
    if fight.recording:
        fight.emit(Gathered(target, rolled.blow.amount, is_highest))
