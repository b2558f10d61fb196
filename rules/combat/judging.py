"""A roll that triggers may still change. Each change judges the same dice again."""

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import replace

from rules.combat import conditions
from rules.combat.asking import offered
from rules.combat.blows import RememberedDice, Vitals, scaled
from rules.combat.events import Cause
from rules.combat.fight import Fight
from rules.combat.harm import harm_by_type
from rules.combat.plugins import Rolled, Swing
from rules.combat.questions import OfferedMove, Question, RollResult
from rules.combat.rolling import SharedThrows, roll
from rules.combat.state import Combatant
from rules.randomness import Dice
from rules.rulebooks.compiled import Move
from rules.rulebooks.model import GRADES, Grade
from rules.sums import Part

_MOST_EXTREME_FACES = 60


class _ExtremeDice:
    """Shows its highest or lowest face, but not for ever, since some dice explode."""

    def __init__(self, *, high: bool) -> None:
        self._high, self.count = high, 0

    def roll(self, sides: int, /) -> int:
        self.count += 1
        if self.count > _MOST_EXTREME_FACES:
            return (sides + 1) // 2
        return sides if self._high else 1


class Judgement:
    def __init__(
        self,
        fight: Fight,
        swing: Swing,
        dice: Dice,
        cause: Cause,
        facts: Mapping[str, int],
        shared: SharedThrows | None,
    ) -> None:
        self._fight, self.swing, self._dice = fight, swing, dice
        self._cause, self.facts, self._shared = cause, facts, shared
        self._test_faces: list[tuple[int, int]] = []
        self._later_faces: list[tuple[int, int]] = []
        self._joined: tuple[Rolled, ...] = ()
        self._blocked: tuple[Part, ...] = ()
        self.sequels: list[Rolled] = []
        """What triggers do to others, which lands after the roll itself."""
        self.tried: set[Hashable] = set()
        self.holds_back_blocks = False
        """Whether harm may still be added, so that it is too early to halve it."""
        self.rolled = self._roll()

    @property
    def result(self) -> RollResult:
        taken = sum(harm_by_type(self.swing.target, self.rolled.blow).values())
        return RollResult(self.rolled.outcome.name, taken)

    def with_roll(self, question: Question) -> Question:
        """Return a question with what may be known of the roll that waits for it."""
        fight, swing = self._fight, self.swing
        question = replace(question, result=self.result)
        if not swing.target.hidden:
            question = replace(question, target=fight.whom(swing.target))
        if fight.veiled or swing.actor.hidden:
            return question
        return replace(question, about=swing.move.name, actor=fight.whom(swing.actor))

    def joins(self, move: Move, targets: list[Combatant]) -> bool:
        """Return whether a trigger's harm is part of this blow."""
        is_extra = move.kind.harms and (move.action.always_hits or len(move.kind.outcomes) == 1)
        return is_extra and self.swing.move.is_attack and targets == [self.swing.target]

    def roll_trigger(
        self, owner: Combatant, move: Move, targets: list[Combatant], dice: Dice
    ) -> Rolled:
        """A critical is one for the harm that joins it too."""
        is_joined = self.joins(move, targets)
        is_critical = is_joined and self.rolled.blow.grade == "critical"
        swing = Swing(owner, targets[0], move, grade="critical") if is_critical else None
        fight, facts = self._fight, {**self.facts, "joined": int(is_joined)}
        return roll(
            fight, owner, move, targets[0], dice, "trigger", swing, facts, None, self.rolled
        )

    def take_in(self, effect: Rolled) -> None:
        """Judge the roll again, with a trigger's effect and any conditions as they now are."""
        swing, outcome, name = self.swing, effect.outcome, effect.move.name
        if self.joins(effect.move, [effect.target]):
            self._joined += (effect,)
        if effect.adds:
            swing = replace(swing, bonuses=[*swing.bonuses, Part(name, effect.adds)])
        if effect.blocks > 0:
            self._blocked += (Part(name, effect.blocks),)
        if outcome.becomes:
            success: Grade = "miss" if self._is_victim(effect.actor) else "hit"
            steps = self.rolled.report.deciding if self.rolled.report else ()
            swing = replace(swing, steps=steps)
            swing.grade = success if outcome.becomes == "success" else outcome.becomes
        if outcome.rerolls:
            low, high = outcome.rerolls
            self._test_faces = [pair for pair in self._test_faces if not low <= pair[1] <= high]
        self.swing = swing
        self.rolled = self._roll()

    def offer(self, owner: Combatant, move: Move, targets: list[Combatant]) -> OfferedMove | None:
        """Return what a trigger would change, or None if it could do its owner no good."""
        is_turning = any(outcome.turns_roll for outcome in move.kind.outcomes)
        is_guard = targets == [owner] and not move.kind.name
        if not (is_turning or is_guard or self.joins(move, targets)):
            return offered(move)
        if self._is_victim(owner) and self._is_idle_save():
            return None
        for high in (True, False):
            trial = self._trial(owner, move, targets, dice := _ExtremeDice(high=high))
            if trial[0] > self.worth_to(owner):
                return offered(move, trial[1], certain=not dice.count)
            if not dice.count:
                break
        return None

    def _is_idle_save(self) -> bool:
        """Return whether the target is immune to all that failing its save would do."""
        blow, stops = self.rolled.blow, self.swing.target.profile.defences.stops
        gives = tuple(
            held
            for held in blow.gives
            if not any(map(stops, conditions.immunities_against(self._fight, held)))
        )
        does_nothing = not (self.result.harm or replace(blow, gives=gives).does_more_than_harm)
        return bool(blow.amount or blow.gives) and does_nothing

    def _trial(
        self, owner: Combatant, move: Move, targets: list[Combatant], dice: Dice
    ) -> tuple[tuple[int, int], RollResult]:
        fight, trial, before = self._fight, copy(self), Vitals.of(owner)
        trial.go_apart(dice)
        effect, events = self.roll_trigger(owner, move, targets, dice), len(fight.events)
        try:
            for condition in effect.blow.gives if effect.target is owner else ():
                conditions.give(fight, owner, condition)
                fight.refresh(owner)
            trial.take_in(effect)
            return trial.worth_to(owner), trial.result
        finally:
            fight.restore(owner, before)
            del fight.events[events:]

    def go_apart(self, dice: Dice) -> None:
        """Have a copy take any new faces from these dice, and share none with its original."""
        self._dice, self._shared = dice, copy(self._shared)
        self._test_faces, self._later_faces = [*self._test_faces], [*self._later_faces]

    def _is_victim(self, who: Combatant) -> bool:
        swing = self.swing
        return who is swing.target and (
            who is not swing.actor or swing.move.kind.roller == "target"
        )

    def worth_to(self, who: Combatant) -> tuple[int, int]:
        sign = -1 if self._is_victim(who) else 1
        return sign * GRADES.index(self.rolled.blow.grade), sign * self.result.harm

    def _roll(self) -> Rolled:
        swing = self.swing
        rolled = roll(
            self._fight,
            swing.actor,
            swing.move,
            swing.target,
            RememberedDice(self._test_faces, self._dice),
            self._cause,
            swing,
            self.facts,
            self._shared,
            later_dice=RememberedDice(self._later_faces, self._dice),
        )
        blow, report = rolled.blow, rolled.report
        usual_type = blow.harm[0][1] if blow.harm else ""
        for effect in self._joined if blow.grade != "miss" else ():
            blow.harm += tuple((amount, name or usual_type) for amount, name in effect.blow.harm)
            if report and effect.report:
                steps = (step for step in effect.report.amounts if step.has_dice)
                report.amounts += tuple(replace(step, name=effect.move.name) for step in steps)
                report.remarks += (effect.move.label,)
        if whole := sum(amount for amount, _ in blow.harm) if self._blocked else 0:
            left = max(whole - sum(part.value for part in self._blocked), 0)
            blow.harm = scaled(blow.harm, left, whole)
            if report:
                report.extras += tuple(Part(part.name, -part.value) for part in self._blocked)
        return rolled
