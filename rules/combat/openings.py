"""An act between two turns, which the GM may make after the later one has been called."""

from dataclasses import replace

from rules.combat import acting, conditions, triggers, turns
from rules.combat.decisions import Act
from rules.combat.fight import Fight
from rules.combat.resolving import fire_unattended
from rules.combat.state import Moment, Turn
from rules.rulebooks.rolling import NO_FACTS
from rules.rulebooks.sheet import Condition


def act(fight: Fight, decision: Act) -> None:
    """Make any act. One that uses an opening goes before the turn, unless that is under way."""
    tracker = fight.tracker
    is_opening = decision.moves[0].action.trigger and decision.actor.number in tracker.openings
    if is_opening and (turn := tracker.turn) and not (turn.paid or turn.attacks or turn.ended):
        _act_before(fight, decision, turn)
    else:
        acting.act(fight, decision)


def _act_before(fight: Fight, decision: Act, turn: Turn) -> None:
    """Take the turn's start back as far as the act can feel it, and make what it adds to that."""
    tracker, now = fight.tracker, fight.tracker.now
    owner = tracker.combatants[turn.number]
    done = {
        (owner, move.rule)
        for move in owner.profile.triggers.get("turn starts", ())
        if triggers.targets_if_due(fight, owner, move, None, NO_FACTS)
    }
    revived = _revive_lapsed(fight)
    tracker.now, turn.started = Moment(now.round, now.place[:-1]), False
    acting.act(fight, decision)
    tracker.now, turn.started, turn.paid, fight.veiled = now, True, (), False
    for number in revived:
        bearer = tracker.combatants[number]
        ending = [held for held in bearer.conditions if held in revived[number]]
        conditions.end(fight, bearer, ending, None)
    conditions.end_with_turn(fight, owner, at_start=True)
    fire_unattended(fight, owner, "turn starts", done=done)
    if turns.loses_turn(fight, owner):
        turns.pass_over(fight, owner, turn)
        turns.advance(fight)


def _revive_lapsed(fight: Fight) -> dict[int, list[Condition]]:
    revived: dict[int, list[Condition]] = {}
    for number, ended in fight.tracker.lapsed:
        if bearer := fight.tracker.combatants.get(number):
            revived.setdefault(number, []).append(held := replace(ended, last_round=fight.time))
            with fight.journalled(bearer):
                bearer.conditions += (held,)
                conditions.settle(fight, bearer)
    return revived
