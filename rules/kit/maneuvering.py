"""Maneuvers as a plug-in of the combat engine, with any numbers that were typed for the attack."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.combat import conditions
from rules.combat.blows import Blow
from rules.combat.decisions import Act
from rules.combat.fight import Fight
from rules.combat.gathering import admits
from rules.combat.plugins import Plugin, Rolled, Swing
from rules.combat.rolling import roll
from rules.combat.rulings import harm_formula
from rules.combat.state import Combatant
from rules.dice import parse_single
from rules.dice.formulas import Name, parse_formula
from rules.kit.maneuvers import Attack, CriticalRule, condition_of
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.characters import notation
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.linking import Attempt
from rules.rulebooks.model import Grade, Kind, Outcome, Value
from rules.rulebooks.sheet import Action, stat_key
from rules.rulebooks.terms import Graph, Term, inside, limited_depth
from rules.rulebooks.working import Secret, Working, WorkingStep

_TO_REACH = {">=": 0, ">": 1, "<=": 0, "<": -1}
TYPED_KIND = Kind(
    "attack",
    {"damage": Value("damage", parse_formula("0"))},
    {},
    (Outcome("Hit", "hit", parse_formula("1"), Name("damage")), Outcome("Miss", "miss")),
    is_attack=True,
)


@dataclass(frozen=True, slots=True)
class TypedAttack:
    """With nothing typed, it is the action as the sheet has it."""

    attack: str = ""
    to_hit: int | None = None
    damage: str = ""
    critical: int | None = None
    roll_under: bool = False

    @property
    def is_whole(self) -> bool:
        return bool(self.attack and self.damage and self.to_hit is not None)

    def move(self, fight: Fight, weapon: Move | None) -> Move:
        """Return the weapon with any typed damage, or a plain attack if there is no weapon."""
        if weapon is None:
            action = Action("an attack", "attack", {"damage": harm_formula(self.damage)})
            return move_of(fight.book, action, TYPED_KIND)
        if not self.damage:
            return weapon
        if "damage" not in weapon.kind.takes:
            raise Refusal(f"{weapon.name} takes no damage in this rulebook, so leave that out.")
        given = weapon.action.values
        values = {name: given[name] for name in given if stat_key(name) != "damage"}
        action = replace(weapon.action, values=values | {"damage": harm_formula(self.damage)})
        return move_of(fight.book, action, weapon.kind)


def maneuver_blow(fight: Fight, name: str, target: Combatant) -> Blow:
    """Return what lands if the maneuver happens."""
    given = conditions.as_given(fight, condition_of(name), target, target, name, fight.dice)
    return Blow(grade="hit", gives=(given,))


class Maneuver(Plugin):
    """A hit is held for the defender's choice, and its damage stays unseen until then."""

    stage: Literal["miss", "choice", "forced"] = "miss"
    ordinary: Blow | None = None
    """The blow, if the maneuver does not happen."""
    working: tuple[WorkingStep, ...] = ()
    """That blow's."""

    def __init__(self, name: str, rule: CriticalRule, typed: TypedAttack | None = None) -> None:
        self.name, self.rule, self.typed = name, rule, typed or TypedAttack()
        self._attack: Attack | None = None
        self._typed_grade: Grade = "miss"

    def check(self, fight: Fight, actor: Combatant, move: Move, targets: int) -> None:
        if not move.kind.harms or targets > 1:
            raise Refusal("A maneuver needs an attack on one target.")
        self.stage, self.ordinary = "miss", None  # The act is played again after an offer's answer.

    def aim(self, fight: Fight, act: Act, move: Move, target: Combatant) -> Combatant:
        gathered = fight.tracker.gathering
        is_joining = gathered and target.number in gathered.blows and admits(fight, act.actor)
        if move.kind.together and (act.together or is_joining):
            raise Refusal("A maneuver cannot be one of several attacks that are made together.")
        return target

    def prepare(self, fight: Fight, swing: Swing) -> None:
        if self.typed != TypedAttack(damage=self.typed.damage):
            self._attack = self._completed(fight, swing)
            made, self._typed_grade = self._attack.roll(fight.dice)
            swing.grade = "miss" if self._typed_grade == "miss" else "hit"
            whose: tuple[Secret, ...] = ("target",) if self.typed.to_hit is None else ()
            swing.steps = (
                WorkingStep("attack", made.breakdown[:200], made.total),
                WorkingStep("needed", "", self._attack.to_hit, whose),
            )

    def judge(self, fight: Fight, swing: Swing, rolled: Rolled) -> None:
        report = rolled.report
        assert report
        report.remarks += (self.name,)
        if self._typed_grade == "critical":
            report.outcome, report.grade = "Critical hit", "critical"
        if report.grade == "miss":
            return
        self.ordinary, self.working, report.amounts = rolled.blow, report.amounts, ()
        is_forced = report.grade == "critical" and self.rule != "never"
        if is_forced and self.rule == "confirm":
            is_forced, steps = self._confirm(fight, swing)
            report.deciding += steps
            report.remarks += ("confirmed" if is_forced else "not confirmed",)
        self.stage, rolled.waits = "forced" if is_forced else "choice", not is_forced
        if is_forced:
            rolled.blow = maneuver_blow(fight, self.name, rolled.target)

    def _confirm(self, fight: Fight, swing: Swing) -> tuple[bool, tuple[WorkingStep, ...]]:
        if self._attack:
            made, grade = self._attack.roll(fight.dice)
            return grade != "miss", (WorkingStep("again", made.breakdown[:200], made.total),)
        again = roll(fight, swing.actor, swing.move, swing.target, fight.dice, "action", swing)
        return again.blow.grade != "miss", again.report.deciding if again.report else ()

    @limited_depth()
    def _completed(self, fight: Fight, swing: Swing) -> Attack:
        typed = self.typed
        attack, to_hit, roll_under = typed.attack, typed.to_hit, typed.roll_under
        if not attack or to_hit is None:
            actor, target = (
                replace(each.profile.sheet, tracks=each.tracks)
                for each in (swing.actor, swing.target)
            )
            action, given = swing.move.action, swing.circumstances
            test = _test_to_hit(Attempt(Graph(), fight.book, action, actor, target, given))
            fixed = Working.of_fixed(RandomDice.seeded(0))
            attack, roll_under = attack or notation(test.arguments[0], fixed), "<" in test.data
            if to_hit is None:
                to_hit = fixed.value(test.arguments[1]) + _TO_REACH[test.data]
        return Attack(parse_single(attack).expression, to_hit, typed.critical, roll_under)


def _test_to_hit(attempt: Attempt) -> Term:
    """Return where the last test compares dice with a number, for choice a stat: `total >= AC`."""
    tests = attempt.tests() if attempt.kind.outcomes[-1].grade == "miss" else []
    found = [
        term
        for term in inside(*tests[-1:])
        if term.operation == "apply" and term.data in _TO_REACH
        if term.arguments[0].throws and not term.arguments[1].throws
    ]
    if not found:
        raise Refusal("This rulebook has no roll to hit. Give both attack and to_hit, or neither.")
    return min(found, key=lambda term: term.arguments[1].operation == "number")
