"""Rolls one action against one target, giving the blow that it would land."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rules.combat import conditions
from rules.combat.blows import Blow
from rules.combat.events import Cause, Resolved
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.plugins import Rolled, Swing
from rules.combat.state import Combatant
from rules.randomness import Dice
from rules.rulebooks.checks import UNJUDGED, has_no_difficulty
from rules.rulebooks.compiled import (
    USUAL,
    Amount,
    Consequence,
    Face,
    Matchup,
    Move,
    Profile,
    matchup_of,
    repeated_save,
)
from rules.rulebooks.model import CONCENTRATING
from rules.rulebooks.rolling import NO_FACTS, Roller
from rules.rulebooks.sheet import Condition, Gives
from rules.rulebooks.working import Working, WorkingStep

SharedThrows = dict[Hashable, tuple[Any, str]]
"""What an area has rolled once for all its targets, with each throw's faces."""


def roll(
    fight: Fight,
    actor: Combatant,
    move: Move,
    target: Combatant,
    dice: Dice,
    cause: Cause = "action",
    swing: Swing | None = None,
    facts: Mapping[str, int] = NO_FACTS,
    shared: SharedThrows | None = None,
    answering: Rolled | None = None,
    later_dice: Dice | None = None,
) -> Rolled:
    """`answering` is the roll that set a trigger off. `later_dice` roll all but the tests."""
    matchup = matchup_of(
        move, actor.profile, target.profile, swing.circumstances if swing else USUAL
    )
    known = Situation(fight, actor, target, facts, answering) if matchup.reads_facts else facts
    roller = Roller(dice, actor.tracks, target.tracks, known)
    if fight.recording:
        roller.shown = {}
    if shared:
        _recall(shared, roller)
    grade = (swing and swing.grade) or move.sure_grade
    index = matchup.index_of(grade) if grade else matchup.settle(roller)
    result = matchup.consequences.get(index) or matchup.compile(index)
    roller.dice = later_dice or dice
    blow = _harmful_blow(move, target, matchup, result, roller)
    rolled = Rolled(actor, move, target, blow, result.outcome, matchup, roller, result.is_nothing)
    if not result.only_harms or move.does_more:
        _roll_the_rest(fight, result, rolled)
    if fight.recording or result.detail:
        _report(fight, rolled, result, cause, 0 if grade else index + 1, swing)
    if shared is not None:
        _share(roller, shared)
    return rolled


@lru_cache(maxsize=1024)
def plain_faces(move: Move, actor: Profile, target: Profile) -> tuple[Face, ...]:
    """Return what each face does, if one die decides an action that can only harm. Else nothing."""
    if move.has_price or move.does_more or move.sure_grade or move.kind.together:
        return ()
    if not (actor.is_plain and target.is_plain):
        return ()
    matchup = matchup_of(move, actor, target, USUAL)
    return () if matchup.reads_facts else matchup.harm_by_face()


def roll_unread(
    faces: tuple[Face, ...], actor: Combatant, move: Move, target: Combatant, dice: Dice
) -> Blow | None:
    """Roll a plain action as `roll` does, but faster, as nobody reads it. None is a bare miss."""
    matchup, result, learnt = faces[dice.roll(len(faces)) - 1]
    if result.is_nothing:
        return None
    roller = Roller(dice, actor.tracks, target.tracks)
    roller.known |= learnt
    return _harmful_blow(move, target, matchup, result, roller)


def _harmful_blow(
    move: Move, target: Combatant, matchup: Matchup, result: Consequence, roller: Roller
) -> Blow:
    """Roll an outcome's harm."""
    blow = Blow((), result.grade, matchup.tags)
    for share in result.shares:
        blow.harm += ((int(share.roll(roller)), share.name),)
    if result.grade != "miss":
        blow.is_attack, blow.follow_up = move.is_attack, move.action.follow_up
    if target.profile.harm_words and blow.harm:
        for word in target.profile.harm_words:
            blow.described += ((word, matchup.described(word, roller)),)
    return blow


def what_actor_gains(
    fight: Fight, actor: Combatant, move: Move, results: Sequence[Rolled]
) -> tuple[Condition, ...]:
    """Return the action's condition for its user, and concentration if it keeps anything up."""
    action, gained = move.action, []
    if action.gains:
        matchup = matchup_of(move, actor.profile, actor.profile, USUAL)
        roller = Roller(fight.dice, actor.tracks, actor.tracks, Situation(fight, actor, actor))
        if _passes(action.gains, matchup, roller):
            gained.append(_given(fight, action.gains, actor, move, actor, matchup, roller))
    has_taken = any(rolled.blow.gives for rolled in results)
    if action.concentration and (gained or has_taken or not action.gives):
        kept = action.gains or action.gives or Gives("")
        lasting = Gives(CONCENTRATING.name, kept.length, unit=kept.unit)
        if not kept.length.isdecimal():  # Dice would come out otherwise for the one who keeps it.
            lasting = Gives(CONCENTRATING.name)
        held = conditions.as_given(fight, lasting, actor, actor, move.name, fight.dice)
        gained.append(replace(held, bond=fight.bond_of(actor)))
    return tuple(gained)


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


def _roll_the_rest(fight: Fight, result: Consequence, rolled: Rolled) -> None:
    def amounts(compiled: tuple[Amount, ...]) -> tuple[tuple[str, int], ...]:
        every = ((amount.name, int(amount.roll(roller))) for amount in compiled)
        return tuple(change for change in every if change[1])

    actor, move, target, roller = rolled.actor, rolled.move, rolled.target, rolled.roller
    blow, outcome, action = rolled.blow, result.outcome, move.action
    blow.heal = int(result.heal.roll(roller)) if result.heal else 0
    blow.changes, rolled.own_changes = amounts(result.changes), amounts(result.own_changes)
    blow.clears, blow.lowers, blow.revives = outcome.clears, outcome.lowers, action.revives
    others = {name: int(amount.roll(roller)) for name, amount in result.others.items()}
    rolled.adds, rolled.blocks = others.get("adds", 0), others.get("blocks", 0)
    blow.shelter = max(others.get("temporary", 0), 0)
    gives = [Gives(name) for name in outcome.conditions]
    if result.grade != "miss":
        if action.gives and _passes(action.gives, rolled.matchup, roller):
            gives.append(action.gives)
        blow.clears += action.clears
    given = (_given(fight, each, actor, move, target, rolled.matchup, roller) for each in gives)
    # A label that is over as soon as it is given would be nothing but noise.
    blow.gives = tuple(
        held
        for held in given
        if not held.has_run_out(fight.time) or fight.book.condition_rule(held.name)
    )


def _passes(gives: Gives, matchup: Matchup, roller: Roller) -> bool:
    return not gives.test or bool(matchup.value_of(gives.test, roller))


def _given(
    fight: Fight,
    gives: Gives,
    actor: Combatant,
    move: Move,
    bearer: Combatant,
    matchup: Matchup,
    roller: Roller,
) -> Condition:
    held = conditions.as_given(fight, gives, actor, bearer, move.name, roller.dice)
    return replace(
        held,
        value=min(max(matchup.value_of(gives.value, roller), 0), conditions.MAX_VALUE)
        if gives.value
        else held.value,
        giver=actor.number if actor.number and bearer.number else None,
        save=repeated_save(move, actor.profile, actor.tracks) if gives.until == "saved" else None,
        bond=fight.bond_of(actor) if move.action.concentration else "",
    )


def _report(
    fight: Fight, rolled: Rolled, result: Consequence, cause: Cause, tests: int, swing: Swing | None
) -> None:
    """A detail is rolled even if nobody will read it, so that the same dice follow either way."""
    detail = ""
    if result.detail and result.outcome.detail:
        words = result.outcome.detail[1]
        detail = words[min(max(int(result.detail(rolled.roller)), 1), len(words)) - 1]
    if not fight.recording:
        return
    rolled.blow.name = rolled.move.name
    is_left_to_gm = result.grade == "miss" and has_no_difficulty(rolled.move.action)
    outcome = UNJUDGED if is_left_to_gm else result.outcome.name
    report = rolled.report = Resolved(
        rolled.target, rolled.actor, rolled.move, cause, outcome, result.grade, detail
    )
    working = Working(rolled.matchup.program, rolled.roller)
    made = rolled.matchup.test_terms[:tests]
    report.deciding = tuple(step for test in made for step in working.steps(test, fixed=True))
    amounts: list[WorkingStep] = []
    terms = [("harm", result.harm)] if result.harm else []
    others = (result.heal, *result.changes, *result.own_changes, *result.others.values())
    for name, term in terms + [(other.name, other.term) for other in others if other]:
        amounts += working.steps(term)
        if (step := working.step(name, term)).is_worth_telling:
            amounts.append(step)
    report.amounts = tuple(amounts)
    if swing:
        report.deciding = swing.steps + report.deciding
        report.bonuses, report.extras = tuple(swing.bonuses), tuple(swing.extras)
        report.edge = swing.edge if "edge" in report.move.kind.uses else 0
