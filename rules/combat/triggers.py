"""Which of a combatant's triggers can happen at a moment, and at whom."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rules.combat import budget, reach
from rules.combat.events import mark_felt
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.plugins import Rolled
from rules.combat.state import Combatant
from rules.refusal import Refusal
from rules.rulebooks.compiled import USUAL, Move, matchup_of
from rules.rulebooks.rolling import Roller

MOST_REPEATS = 5
"""How often one combatant's trigger may set itself off."""
MOST_LINKS = 100
MOST_TRIGGERS = 2_000


def targets_if_due(
    fight: Fight,
    owner: Combatant,
    move: Move,
    other: Combatant | None,
    facts: Mapping[str, int],
    cause: Rolled | None = None,
) -> list[Combatant]:
    """Return a trigger's targets, or none if it cannot be paid for or fails its test."""
    if not can_pay(fight, owner, move) or not (targets := targets_of(fight, owner, move, other)):
        return []
    about = other or targets[0]
    test = matchup_of(move, owner.profile, about.profile, USUAL).trigger_test
    known = Situation(fight, owner, about, facts, cause)
    passes = test(Roller(fight.dice_for(move.name), owner.tracks, about.tracks, known))
    return targets if passes else []


def can_pay(fight: Fight, owner: Combatant, move: Move) -> bool:
    """Nobody who is unable to act can spend a reaction, or act between turns."""
    assert move.action.trigger
    is_an_act = move.budget or move.action.trigger.moment == "other turn ends"
    if is_an_act and not (owner.can_act and budget.has_room(fight, owner, move)):
        return False
    return budget.can_afford(owner, move)


@contextmanager
def under_way(fight: Fight, owner: Combatant, move: Move) -> Iterator[None]:
    """Count the block as a link in a chain of triggers, which is secret if its owner is."""
    fight.chain_length = fight.chain_length + 1 if fight.chain else 1
    is_endless = fight.chain_length > MOST_TRIGGERS or len(fight.chain) >= MOST_LINKS
    if is_endless or fight.chain.count((owner, move)) >= MOST_REPEATS:
        raise Refusal(f"{move.name} keeps setting itself off. Give it a test that ends that.")
    fight.chain.append((owner, move))
    veiled, fight.veiled = fight.veiled, fight.veiled or owner.hidden
    earlier = len(fight.events)
    try:
        yield
        if owner.hidden:
            mark_felt(fight.events[earlier:])
    finally:
        fight.chain.pop()
        fight.veiled = veiled


def is_spared(actor: Combatant, other: Combatant) -> bool:
    """Return whether a condition, such as a charm, keeps the actor from harming the other."""
    names = actor.profile.spares_giver
    return any(held.name in names and held.giver == other.number for held in actor.conditions)


def is_quarry(actor: Combatant, other: Combatant) -> bool:
    """Return whether the actor's standing orders say to attack the other."""
    return other.team != actor.team and actor.orders.aim_at(other.name, other.kind)


def as_ordered(owner: Combatant, due: dict[Move, list[Combatant]]) -> dict[Move, list[Combatant]]:
    """Leave out the attacks that pass over the owner's quarry, if another can be made on it."""
    aimed = {
        move
        for move, targets in due.items()
        if move.is_refereed and any(is_quarry(owner, each) for each in targets)
    }
    return {move: due[move] for move in due if not (aimed and move.is_hostile) or move in aimed}


def targets_of(
    fight: Fight, owner: Combatant, move: Move, other: Combatant | None
) -> list[Combatant]:
    assert move.action.trigger
    aim, moment = move.action.trigger.aim, move.action.trigger.moment
    if aim == "self":
        return [owner]
    if aim == "other":
        is_bound = move.action.reach or move.is_attack or moment == "other turn ends"
        if not (other and other.name):
            return []
        return (
            reach.in_reach(fight.tracker, owner, move, [other])
            if is_bound and other.number
            else [other]
        )
    wanted = {"allies": (True,), "everyone": (False, True)}.get(aim, (False,))
    reached = [
        each
        for each in fight.tracker.combatants.values()
        if owner.number and each is not owner and each.is_standing and not each.hidden
        if (each.team == owner.team) in wanted
    ]
    most = move.action.most_targets or (1 if aim == "foe" and not move.action.area else None)
    if most:  # As a novice picks them.
        if move.is_hostile and owner.profile.spares_giver:
            reached = [each for each in reached if not is_spared(owner, each)]
        reached.sort(key=lambda each: each.points.current if each.points else 0)
        if move.is_hostile and owner.orders.attacks:
            reached.sort(key=lambda each: not is_quarry(owner, each))
    if fight.tracker.ground:
        reached = reach.in_reach(fight.tracker, owner, move, reached)
        # One that catches any number is all around its owner, and any other covers one zone.
        reached = [each for each in reached if not most or each.zone == reached[0].zone]
    return reached[:most]
