"""The one function through which a fight changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules.combat import (
    acting,
    amending,
    calling,
    decisions,
    moving,
    openings,
    order,
    resting,
    roster,
    rulings,
    turns,
)
from rules.combat.asking import Postponed
from rules.combat.blows import RememberedDice
from rules.combat.decisions import Decision
from rules.combat.events import Abandoned, FightEvent, Offered
from rules.combat.fight import Fight
from rules.combat.questions import OfferWaiting, Question
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.terms import limited_depth

_RULES: dict[type, Callable[[Fight, Any], None]] = {
    decisions.Act: openings.act,
    decisions.AnswerCall: calling.answer_call,
    decisions.Cross: openings.cross,
    decisions.EndUnseenTurn: openings.end_unseen_turn,
    decisions.Place: moving.place,
    decisions.SetGround: moving.set_ground,
    decisions.GiveOrders: roster.give_orders,
    decisions.EndTurn: openings.end_turn,
    decisions.HordeTurn: openings.play_horde,
    decisions.GoBack: lambda fight, _: order.go_back(fight.tracker),
    decisions.Delay: openings.delay,
    decisions.StepIn: lambda fight, step: order.step_in(fight.tracker, step.who),
    decisions.Harm: rulings.harm,
    decisions.GiveCondition: rulings.give_condition,
    decisions.ClearCondition: rulings.clear_condition,
    decisions.LandHeld: rulings.land_held,
    decisions.Refund: rulings.refund,
    decisions.Amend: amending.amend,
    decisions.PassTime: turns.pass_time,
    decisions.TakeRest: resting.take_rest,
    decisions.Join: roster.join,
    decisions.Leave: roster.leave,
    decisions.SetHidden: roster.set_hidden,
    decisions.Revise: roster.revise,
    decisions.SetMode: lambda fight, new: order.set_mode(
        fight.tracker, new.mode, fight.dice, new.dice
    ),
    decisions.EndFight: roster.end_fight,
}
_WITHOUT_OPENINGS: dict[type, Callable[[Fight, Any], None]] = {
    **_RULES,
    decisions.Act: acting.act,
    decisions.EndTurn: turns.end_turn,
}
"""What those come to when no act between turns, and no hidden turn, is still to be played."""

_MAY_WAIT = (
    decisions.Act,
    decisions.AnswerCall,
    decisions.Cross,
    decisions.EndTurn,
    decisions.HordeTurn,
    decisions.Delay,
    decisions.Harm,
    decisions.LandHeld,
)
"""The decisions that an offer can hold up. In any other, only a standing answer takes one."""
_PLAY = (decisions.Cross, decisions.EndTurn, decisions.HordeTurn, decisions.Delay, decisions.GoBack)


def decide(fight: Fight, decision: Decision, dice: Dice) -> list[FightEvent]:
    """Play a decision, changing the fight in place, and return what happened.

    A decision that is refused changes nothing. Neither does one that comes to an offer, whose
    events end with `Offered`: `AnswerOffer` then plays it again, and returns all of its events.
    """
    if not fight.recording:
        fight.dice, fight.events = dice, []
        rules = _RULES if fight.tracker.openings or fight.tracker.unseen else _WITHOUT_OPENINGS
        rules[type(decision)](fight, decision)
        return fight.events
    if isinstance(decision, decisions.AnswerOffer):
        return _answer(fight, decision.label, dice)
    if fight.tracker.question and _must_wait(decision):
        raise OfferWaiting
    question, now = fight.tracker.question, fight.tracker.now
    events = _attempt(fight, decision, dice, [], [])
    if question and (fight.tracker.now != now or _has_left(fight, question)):
        fight.tracker.question = fight.postponed = None
        if not fight.tracker.ended:
            events.append(_abandoned(fight, question, "The fight has moved on."))
    return events


def _has_left(fight: Fight, question: Question) -> bool:
    return bool(question.owner.number) and question.owner.number not in fight.tracker.combatants


def _abandoned(fight: Fight, question: Question, reason: str) -> Abandoned:
    owner = fight.find(question.owner) or fight.nobody
    return Abandoned(owner, reason, secret=owner.hidden)


def _must_wait(decision: Decision) -> bool:
    if isinstance(decision, decisions.Act):
        return not decision.moves[0].is_check
    return isinstance(decision, _PLAY)


def _answer(fight: Fight, label: str, dice: Dice) -> list[FightEvent]:
    question, decision = fight.tracker.question, fight.postponed
    if question is None or label not in ("", *(offer.label for offer in question.offers)):
        raise Refusal("That offer is no longer open.")
    fight.tracker.question = fight.postponed = None
    try:
        if decision is None or not _is_still_cast(fight, decision):
            raise Refusal("Someone whom it needs has left.")
        answers = [*question.answers[:-1], "".join(question.answers[-1:]) + label]
        return _attempt(fight, decision, dice, [*question.faces], answers)
    except Refusal as refusal:
        return [_abandoned(fight, question, str(refusal))]


def _is_still_cast(fight: Fight, decision: Decision) -> bool:
    if not isinstance(decision, decisions.Act | decisions.Harm):
        return True
    actors = [decision.actor] if isinstance(decision, decisions.Act) else []
    return set(fight.everyone) >= {*actors, *decision.targets}


def _attempt(
    fight: Fight, decision: Decision, dice: Dice, faces: list[tuple[int, int]], answers: list[str]
) -> list[FightEvent]:
    fight.dice, fight.events = RememberedDice(faces, dice), []
    fight.may_ask = isinstance(decision, _MAY_WAIT) and fight.tracker.question is None
    fight.answers, fight.answers_to_repeat = [], answers
    try:
        with fight.all_or_nothing(), limited_depth():
            _RULES[type(decision)](fight, decision)
    except Postponed as postponed:
        tracker, owner = fight.tracker, postponed.owner
        tracker.asked += 1
        tracker.question = replace(postponed.question, serial=tracker.asked, faces=faces)
        fight.postponed = decision
        fight.events.append(Offered(owner, tracker.question, secret=tracker.question.is_secret))
    finally:
        fight.veiled = False
    return fight.events
