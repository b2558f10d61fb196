"""Rolls one action against one target, giving the blow that it would land."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from rules.combat import conditions
from rules.combat.blows import Blow
from rules.combat.events import Cause, Resolved
from rules.combat.fight import Fight
from rules.combat.plugins import Rolled, Swing
from rules.combat.state import Combatant
from rules.randomness import Dice
from rules.rulebooks.compiled import (
    USUAL,
    Amount,
    Consequence,
    Matchup,
    Move,
    matchup_of,
    repeated_save,
)
from rules.rulebooks.rolling import NO_FACTS, Facts, Roller
from rules.rulebooks.sheet import Condition
from rules.rulebooks.working import Working, WorkingStep

SharedThrows = dict[Hashable, tuple[Any, str]]
"""What an area has rolled once for all its targets, with each throw's faces."""


def facts_for(fight: Fight, actor: Combatant, given: Mapping[str, int] = NO_FACTS) -> Facts:
    """Return what `this.` names in a formula of the actor's."""
    tracker = fight.tracker
    turn = tracker.round.turn_of(actor.number)
    allies = [each for each in tracker.combatants.values() if each.team == actor.team]
    return {
        "round": tracker.now.round if tracker.begun else 0,
        "attacks": turn.attacks if turn else 0,
        "allies": len(allies),
        "fallen": sum(not ally.is_standing for ally in allies),
        **given,
    }


def roll(
    fight: Fight,
    actor: Combatant,
    move: Move,
    target: Combatant,
    dice: Dice,
    cause: Cause = "action",
    swing: Swing | None = None,
    facts: Facts = NO_FACTS,
    shared: SharedThrows | None = None,
) -> Rolled:
    matchup = matchup_of(
        move, actor.profile, target.profile, swing.circumstances if swing else USUAL
    )
    if move.reads_facts:
        facts = facts_for(fight, actor, facts)
    roller = Roller(dice, actor.tracks, target.tracks, facts)
    if fight.recording:
        roller.shown = {}
    if shared:
        _recall(shared, roller)
    grade = "hit" if move.action.always_hits else swing.grade if swing else None
    if grade:
        index = matchup.index_of(grade)
    elif not fight.recording and shared is None and (faces := matchup.by_face):
        index, known = faces[dice.roll(len(faces)) - 1]
        roller.known |= known
    else:
        index = matchup.settle(roller)
    result = matchup.consequence(index)
    blow = Blow((), result.grade, move.action.tags)
    for share in result.shares:
        blow.harm += ((int(share.roll(roller)), share.name),)
    if result.grade != "miss":
        blow.is_attack, blow.follow_up = move.is_attack, move.action.follow_up
    rolled = Rolled(target, blow)
    if not result.only_harms:
        _roll_the_rest(fight, actor, move, result, roller, rolled)
    detail = _detail(result, roller) if result.detail else ""
    if fight.recording:
        tests = 0 if grade else index + 1
        rolled.report = Resolved(
            target, actor, move, cause, result.outcome.name, result.grade, detail
        )
        _write_working(rolled.report, matchup, result, roller, tests, swing)
    if shared is not None:
        _share(roller, shared)
    return rolled


def _recall(shared: SharedThrows, roller: Roller) -> None:
    for key, (value, faces) in shared.items():
        roller.known[key] = value
        if roller.shown is not None:
            roller.shown[key] = faces


def _share(roller: Roller, shared: SharedThrows) -> None:
    shown = roller.shown or {}
    for key, value in roller.known.items():
        if isinstance(key[0] if isinstance(key, tuple) else key, str):
            shared[key] = value, shown.get(key, "")


def _roll_the_rest(
    fight: Fight, actor: Combatant, move: Move, result: Consequence, roller: Roller, rolled: Rolled
) -> None:
    def amounts(compiled: tuple[Amount, ...]) -> tuple[tuple[str, int], ...]:
        every = ((amount.name, int(amount.roll(roller))) for amount in compiled)
        return tuple(change for change in every if change[1])

    blow, outcome, gives = rolled.blow, result.outcome, move.action.gives
    blow.heal = int(result.heal.roll(roller)) if result.heal else 0
    blow.changes, rolled.own_changes = amounts(result.changes), amounts(result.own_changes)
    blow.clears, blow.lowers = outcome.clears, outcome.lowers
    given: list[Condition] = []
    if outcome.condition:
        given.append(replace(fight.book.read_condition(outcome.condition), source=move.name))
    if gives and result.grade != "miss":
        condition = conditions.as_given(fight, gives, actor, rolled.target, move.name, roller.dice)
        if gives.until == "saved":
            save = repeated_save(move, actor.profile, actor.tracks)
            giver = actor.number if actor.number and rolled.target.number else None
            condition = replace(condition, save=save, giver=giver)
        given.append(condition)
    blow.gives = tuple(given)


def _detail(result: Consequence, roller: Roller) -> str:
    assert result.detail
    assert result.outcome.detail
    words = result.outcome.detail[1]
    return words[min(max(int(result.detail(roller)), 1), len(words)) - 1]


def _write_working(
    report: Resolved,
    matchup: Matchup,
    result: Consequence,
    roller: Roller,
    tests: int,
    swing: Swing | None,
) -> None:
    working = Working(matchup.program, roller)
    made = matchup.test_terms[:tests]
    report.deciding = tuple(step for test in made for step in working.steps(test, fixed=True))
    amounts: list[WorkingStep] = []
    terms = [("harm", result.harm)] if result.harm else []
    others = (result.heal, *result.changes, *result.own_changes)
    for name, term in terms + [(other.name, other.term) for other in others if other]:
        amounts += working.steps(term)
        step = working.step(name, term)
        if step.working != str(step.value):
            amounts.append(step)
    report.amounts = tuple(amounts)
    if swing:
        report.deciding = swing.steps + report.deciding
        report.bonuses, report.extras = tuple(swing.bonuses), tuple(swing.extras)
        report.edge = swing.edge if "edge" in report.move.kind.uses else 0
