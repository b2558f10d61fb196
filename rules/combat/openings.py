"""What belongs before the turn that has been called: an act between turns, and a hidden turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rules.combat import acting, conditions, moving, triggers, turns
from rules.combat.decisions import Act, Cross, EndUnseenTurn
from rules.combat.fight import Fight
from rules.combat.resolving import fire_unattended
from rules.combat.state import Combatant, Moment, Tracker
from rules.rulebooks.rolling import NO_FACTS
from rules.rulebooks.sheet import Condition


def act(fight: Fight, decision: Act) -> None:
    tracker, number = fight.tracker, decision.actor.number
    is_between = tracker.openings and decision.moves[0].action.trigger
    if is_between and number in tracker.openings:
        with _earlier(fight, Moment(tracker.now.round, tracker.now.place[:-1])):
            acting.act(fight, decision)
    elif number in tracker.unseen:
        with _earlier(fight, unseen_moment(tracker, decision.actor)):
            acting.act(fight, decision)
    else:
        acting.act(fight, decision)


def cross(fight: Fight, decision: Cross) -> None:
    if decision.actor.number in fight.tracker.unseen:
        with _earlier(fight, unseen_moment(fight.tracker, decision.actor)):
            moving.cross(fight, decision)
    else:
        moving.cross(fight, decision)


def end_unseen_turn(fight: Fight, decision: EndUnseenTurn) -> None:
    tracker = fight.tracker
    tracker.unseen = tuple(each for each in tracker.unseen if each != decision.actor.number)


def unseen_moment(tracker: Tracker, who: Combatant) -> Moment:
    """Return the place of someone's latest turn."""
    theirs = (moment for moment, each in tracker.turns() if each is who and moment <= tracker.now)
    return max(theirs, default=tracker.now)


@contextmanager
def _earlier(fight: Fight, moment: Moment) -> Iterator[None]:
    """Play the block at an earlier moment.

    Unless the current turn is under way, its start is taken back as far as the block can feel
    it, and is then made again as far as the block has added to it.
    """
    tracker, now, turn = fight.tracker, fight.tracker.now, fight.tracker.turn
    if turn is None or turn.paid or turn.attacks or turn.crossed or turn.ended:
        tracker.now = moment
        yield
        tracker.now = now
        return
    owner = tracker.combatants[turn.number]
    done = {
        (owner, move.rule)
        for move in owner.profile.triggers.get("turn starts", ())
        if triggers.targets_if_due(fight, owner, move, None, NO_FACTS)
    }
    revived = _revive_lapsed(fight)
    tracker.now, turn.started = moment, False
    yield
    tracker.now, turn.started, turn.paid, fight.veiled = now, True, (), False
    for number in revived:
        bearer = tracker.combatants[number]
        ending = [held for held in bearer.conditions if held in revived[number]]
        conditions.end(fight, bearer, ending, None)
    if not fight.recording and _is_decided(tracker):  # That turn never came.
        return
    conditions.end_with_turn(fight, owner, at_start=True)
    fire_unattended(fight, owner, "turn starts", done=done)
    if turns.loses_turn(fight, owner):
        turns.pass_over(fight, owner, turn)
        turns.advance(fight)


def _is_decided(tracker: Tracker) -> bool:
    now, everyone = tracker.now.round, tracker.combatants.values()
    return len({each.team for each in everyone if each.is_standing or each.arrives > now}) < 2


def _revive_lapsed(fight: Fight) -> dict[int, list[Condition]]:
    revived: dict[int, list[Condition]] = {}
    for number, ended in fight.tracker.lapsed:
        if bearer := fight.tracker.combatants.get(number):
            revived.setdefault(number, []).append(held := replace(ended, last_round=fight.time))
            with fight.journalled(bearer):
                bearer.conditions += (held,)
                conditions.settle(fight, bearer)
    return revived
