"""The one function through which a fight changes."""

from collections.abc import Callable
from typing import Any

from rules.combat import acting, amending, decisions, hordes, order, roster, rulings, turns
from rules.combat.decisions import Decision
from rules.combat.events import FightEvent
from rules.combat.fight import Fight
from rules.randomness import Dice
from rules.rulebooks.terms import limited_depth

_RULES: dict[type, Callable[[Fight, Any], None]] = {
    decisions.Act: acting.act,
    decisions.EndTurn: turns.end_turn,
    decisions.HordeTurn: hordes.play_horde,
    decisions.GoBack: lambda fight, _: order.go_back(fight.tracker),
    decisions.Delay: turns.delay,
    decisions.StepIn: lambda fight, step: order.step_in(fight.tracker, step.who),
    decisions.Harm: rulings.harm,
    decisions.GiveCondition: rulings.give_condition,
    decisions.ClearCondition: rulings.clear_condition,
    decisions.LandHeld: rulings.land_held,
    decisions.Refund: rulings.refund,
    decisions.Amend: amending.amend,
    decisions.PassTime: turns.pass_time,
    decisions.TakeRest: rulings.take_rest,
    decisions.Join: roster.join,
    decisions.Leave: roster.leave,
    decisions.SetHidden: roster.set_hidden,
    decisions.Revise: roster.revise,
    decisions.SetMode: lambda fight, new: order.set_mode(
        fight.tracker, new.mode, fight.dice, new.dice
    ),
    decisions.EndFight: roster.end_fight,
}


def decide(fight: Fight, decision: Decision, dice: Dice) -> list[FightEvent]:
    """Play a decision, changing the fight in place, and return what happened.

    A decision that is refused changes nothing.
    """
    fight.dice = dice
    events = fight.events = []
    if not fight.recording:
        _RULES[type(decision)](fight, decision)
        return events
    try:
        with fight.all_or_nothing(), limited_depth():
            _RULES[type(decision)](fight, decision)
    finally:
        fight.veiled = False
    return events
