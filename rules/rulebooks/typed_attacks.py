"""An attack with some numbers typed in a command, and the rest taken from the sheets."""

from contextlib import suppress
from dataclasses import dataclass, replace

from rules.dice import parse_single
from rules.maneuvers import Attack
from rules.randomness import Dice, RandomDice
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect, Result, roll_action
from rules.rulebooks.characters import notation
from rules.rulebooks.linking import Attempt, Circumstances, roles_in
from rules.rulebooks.model import Rulebook
from rules.rulebooks.rolling import Roller, Step
from rules.rulebooks.sheet import Action, Sheet, stat_key
from rules.rulebooks.terms import Graph, Role, Term, inside, limited_depth

_TO_REACH = {">=": 0, ">": 1, "<=": 0, "<": -1}


@dataclass(frozen=True, slots=True)
class TypedAttack:
    """With nothing typed, it is the action as the sheet has it."""

    attack: str = ""
    to_hit: int | None = None
    damage: str = ""
    critical: int | None = None
    roll_under: bool = False

    @limited_depth()
    def roll(
        self,
        book: Rulebook,
        action: Action,
        actor: Sheet,
        targets: list[Sheet],
        given: Circumstances,
        dice: Dice,
    ) -> tuple[list[Result], Effect]:
        """Like `roll_action`. Typed numbers are for one target."""
        if self.damage:
            if "damage" not in book.kind_of(action).takes:
                raise Refusal(f"{action.name} takes no damage in this rulebook, so leave that out.")
            values = {it: text for it, text in action.values.items() if stat_key(it) != "damage"}
            action = replace(action, values=values | {"damage": self.damage})
        if self == TypedAttack(damage=self.damage):
            return roll_action(book, action, actor, targets, given, dice)
        attack = self._completed(Attempt(Graph(), book, action, actor, targets[0], given))
        tried = attack.attempt(dice, "never")
        given = replace(given, grade="miss" if tried.outcome == "miss" else "hit")
        [result], own = roll_action(book, action, actor, targets, given, dice)
        whose: frozenset[Role] = frozenset(["target"] if self.to_hit is None else [])
        steps = (
            Step("attack", tried.roll.breakdown, tried.roll.total, frozenset()),
            Step("needed", "", attack.to_hit, whose),
        )
        if tried.is_critical:
            result = replace(result, outcome="Critical hit", grade="critical")
        return [replace(result, steps=steps + result.steps, deciding=len(steps))], own

    def _completed(self, attempt: Attempt) -> Attack:
        attack, to_hit, roll_under = self.attack, self.to_hit, self.roll_under
        if not attack or to_hit is None:
            test, roller = _test_to_hit(attempt), Roller(RandomDice.seeded(0))
            attack, roll_under = attack or notation(test.arguments[0], roller), "<" in test.data
            if to_hit is None:
                to_hit = roller.value(test.arguments[1]) + _TO_REACH[test.data]
        return Attack(parse_single(attack).expression, to_hit, self.critical, roll_under)


@limited_depth()
def value_as_dice(book: Rulebook, action: Action, actor: Sheet, name: str) -> str:
    """One of the values that the action takes, as `/roll` reads it; "" if it has none such."""
    attempt = Attempt(Graph(), book, action, actor, Sheet(), Circumstances())
    if name not in attempt.kind.takes:
        return ""
    return notation(attempt.value(name), Roller(RandomDice.seeded(0)))


@limited_depth()
def as_repeated(book: Rulebook, action: Action, actor: Sheet) -> Action:
    """For a save that is made again each turn, when the actor's sheet may no longer be to hand."""
    attempt = Attempt(Graph(), book, action, actor, actor, Circumstances())
    values = {stat_key(name): text for name, text in action.values.items()}
    for key in attempt.kind.takes:
        with suppress(Refusal):  # What cannot be written as a roll stays a formula.
            if roles_in(term := attempt.value(key)) == {"action", "actor"}:
                values[key] = notation(term, Roller(RandomDice.seeded(0)))
    return replace(action, values=values, costs={}, gives=None)


def _test_to_hit(attempt: Attempt) -> Term:
    """Where the last test compares dice with a number: a stat, for choice, as in `total >= AC`."""
    tests = attempt.tests() if attempt.kind.outcomes[-1].grade == "miss" else []
    found = [
        it
        for test in tests[-1:]
        for it in inside(test)
        if it.operation == "apply" and it.data in _TO_REACH
        if it.arguments[0].throws and not it.arguments[1].throws
    ]
    if not found:
        raise Refusal("This rulebook has no roll to hit. Give both attack and to_hit, or neither.")
    return min(found, key=lambda it: it.arguments[1].operation == "number")
