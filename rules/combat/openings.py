"""What belongs before the turn that has been called: an act between turns, and a hidden turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rules.combat import acting, conditions, hordes, legal, moving, order, reach, triggers, turns
from rules.combat.decisions import Act, Cross, Delay, EndTurn, EndUnseenTurn, HordeTurn
from rules.combat.events import ConditionGiven
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Moment, Tracker
from rules.rulebooks.rolling import NO_FACTS
from rules.rulebooks.sheet import Condition


def act(fight: Fight, decision: Act) -> None:
    tracker, actor = fight.tracker, decision.actor
    is_between = tracker.openings and decision.moves[0].action.trigger
    if is_between and actor.number in tracker.openings:
        with _earlier(fight, Moment(tracker.now.round, tracker.now.place[:-1])):
            acting.act(fight, decision)
    elif actor.number in tracker.unseen:
        with _earlier(fight, order.latest_turn(tracker, actor)):
            acting.act(fight, decision)
            if _is_played_out(fight, actor):
                turns.finish_unseen(fight, actor)
    elif tracker.unseen and actor is tracker.acting:
        acting.checked_targets(fight, decision)
        if _catch_up(fight):
            acting.act(fight, decision)
    else:
        acting.act(fight, decision)


def cross(fight: Fight, decision: Cross) -> None:
    tracker, actor = fight.tracker, decision.actor
    if actor.number in tracker.unseen:
        with _earlier(fight, order.latest_turn(tracker, actor)):
            moving.cross(fight, decision)
    elif not (tracker.unseen and actor is tracker.acting) or _catch_up(fight):
        moving.cross(fight, decision)


def end_unseen_turn(fight: Fight, decision: EndUnseenTurn) -> None:
    if decision.actor.number in fight.tracker.unseen:
        with _earlier(fight, order.latest_turn(fight.tracker, decision.actor)):
            turns.finish_unseen(fight, decision.actor)


def end_turn(fight: Fight, decision: EndTurn) -> None:
    if not fight.tracker.unseen or _catch_up(fight):
        turns.end_turn(fight, decision)


def delay(fight: Fight, decision: Delay) -> None:
    if who := fight.tracker.acting:
        order.delayed_place(fight.tracker, who, decision.after)
    if _catch_up(fight):
        turns.delay(fight, decision)


def play_horde(fight: Fight, decision: HordeTurn) -> None:
    hordes.checked_leader(fight, decision)
    if _catch_up(fight):
        hordes.play_horde(fight, decision)


def _catch_up(fight: Fight) -> bool:
    """End the unseen turns. Return False if that has cost whoever is up their own.

    Their decision is checked first, so that one which is refused rolls no dice.
    """
    tracker, now, who = fight.tracker, fight.tracker.now, fight.tracker.acting
    if who is None or turns.loses_turn(fight, who):
        return True
    could_act = who.can_act
    for owed in order.owed_a_turn(tracker):
        end_unseen_turn(fight, EndUnseenTurn(owed))
        if tracker.now != now:
            return False
    return who.can_act or not could_act


def _is_played_out(fight: Fight, who: Combatant) -> bool:
    """The autopilot may yet move them. One who is the GM's to reveal is placed by hand."""
    turn = fight.tracker.turn
    if not (turn and turn.paid) or _is_decided(fight.tracker):
        return False
    walks = fight.tracker.ground and (who.orders.hidden or not who.hidden)
    may_move = walks and sum(reach.links_left(who, turn))
    return not (may_move or legal.has_more_to_do(fight, who, turn))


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
    revived = _revive_lapsed(fight, moment)
    shed = _revive_shed(fight, owner)
    tracker.now, turn.started = moment, False
    yield
    tracker.now, turn.started, turn.paid, fight.veiled = now, True, (), False
    for number in revived:
        bearer = tracker.combatants[number]
        ending = [held for held in bearer.conditions if held in revived[number]]
        conditions.end(fight, bearer, ending, None)
    _shed_again(fight, owner, shed)
    if not fight.recording and _is_decided(tracker):  # That turn never came.
        return
    conditions.end_with_turn(fight, owner, at_start=True)
    turns.fire_at_start(fight, owner, done)
    if turns.loses_turn(fight, owner):
        turns.pass_over(fight, owner, turn)
        turns.advance(fight)


def _is_decided(tracker: Tracker) -> bool:
    now, everyone = tracker.now.round, tracker.combatants.values()
    return len({each.team for each in everyone if each.is_standing or each.arrives > now}) < 2


def _revive_lapsed(fight: Fight, moment: Moment) -> dict[int, list[Condition]]:
    """Give back what has run out since a moment, so that the end of a turn will not end it anew."""
    revived: dict[int, list[Condition]] = {}
    for number, ended in fight.tracker.lapsed:
        if (bearer := fight.tracker.combatants.get(number)) is None:
            continue
        ended_in = order.latest_turn(fight.tracker, conditions.counted_by(fight, bearer, ended))
        if (ended_in, not ended.at_start) > (moment, False):
            held = replace(ended, last_round=fight.time, at_start=True)
            revived.setdefault(number, []).append(held)
            with fight.journalled(bearer):
                bearer.conditions += (held,)
                conditions.settle(fight, bearer)
    return revived


def _revive_shed(fight: Fight, owner: Combatant) -> list[tuple[Condition, bool]]:
    """Give back what a turn's start has cleared. Return each, and whether it is due to go again."""
    shed = [held for number, held in fight.tracker.shed if number == owner.number]
    if shed:
        with fight.journalled(owner):
            owner.conditions += tuple(shed)
            conditions.settle(fight, owner)
    return [(held, _is_due_to_go(fight, owner, held)) for held in shed]


def _shed_again(fight: Fight, owner: Combatant, shed: list[tuple[Condition, bool]]) -> None:
    """Take it off again, unless the act has put a stop to that, as a grapple does to standing."""
    for held, was_due in shed:
        is_held = any(each is held for each in owner.conditions)
        if is_held and (not was_due or _is_due_to_go(fight, owner, held)):
            conditions.end(fight, owner, [held], None)
            continue
        fight.tracker.shed = tuple(each for each in fight.tracker.shed if each[1] is not held)
        if is_held and owner.is_standing:  # The table has been told that it ended.
            fight.emit(ConditionGiven(owner, fight.book.as_shown(held), is_label=False))


def _is_due_to_go(fight: Fight, owner: Combatant, held: Condition) -> bool:
    moves = turns.clearers(owner, held)
    return any(triggers.targets_if_due(fight, owner, move, None, NO_FACTS) for move in moves)
