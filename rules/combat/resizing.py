"""Changing how many of a creature are in a fight, so that its squads keep their proportions."""

from itertools import cycle, islice

from rules.combat.decisions import Join, Leave
from rules.combat.engine import decide
from rules.combat.events import FightEvent
from rules.combat.fight import Fight
from rules.combat.orders import Squad
from rules.combat.state import Combatant
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.sheet import Sheet
from rules.sides import PARTY


def copies_of(fight: Fight, kind: str) -> list[Combatant]:
    """Return the party's foes of one kind who are standing or still to come."""
    tracker = fight.tracker
    return [
        each
        for each in tracker.combatants.values()
        if each.kind == kind and each.side != PARTY and not each.owner_user_id
        if each.is_standing or each.arrives > tracker.now.round
    ]


def resize(fight: Fight, kind: str, count: int, dice: Dice) -> list[FightEvent]:
    events: list[FightEvent] = []
    if not (copies := copies_of(fight, kind)):
        raise Refusal(f"No {kind} is left in that fight.")
    squads: dict[int, list[Combatant]] = {}
    for each in copies:
        squads.setdefault(each.squad.number, []).append(each)
    for _ in range(len(copies) - count):
        leaving = max(reversed(squads.values()), key=len).pop()
        events += decide(fight, Leave([leaving]), dice)
        _recount(fight, leaving.squad, -1)
    places = {
        each: (place + 0.5) / len(squad)
        for squad in squads.values()
        for place, each in enumerate(squad)
    }
    spread = sorted(places, key=places.__getitem__)
    for model in islice(cycle(spread), max(count - len(copies), 0)):
        events += decide(fight, _another(model), dice)
        _recount(fight, model.squad, 1)
    return events


def _another(model: Combatant) -> Join:
    sheet = model.profile.build.written
    return Join(
        model.kind,
        model.stats,
        None if sheet == Sheet() else sheet,
        character_id=model.character_id,
        hidden=model.hidden,
        secrecy=model.secrecy,
        own_speed=True,
        zone=model.zone,
        orders=model.orders,
        squad=model.squad,
    )


def _recount(fight: Fight, squad: Squad, change: int) -> None:
    for each in fight.tracker.combatants.values():
        if each.squad.number == squad.number:
            each.squad = Squad(squad.number, squad.size + change)
