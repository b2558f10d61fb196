"""The GM's call for a check or a saving throw, with any harm for failing it."""

from dataclasses import dataclass, replace

from rules.combat import legal, rulings
from rules.combat.decisions import Act, AnswerCall, Harm
from rules.combat.events import Resolved
from rules.combat.fight import Fight
from rules.combat.resolving import use
from rules.combat.state import Combatant
from rules.dice import parse
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.model import DIFFICULTY, Rulebook
from rules.rulebooks.sheet import Action, damage_parts, stat_key


@dataclass(frozen=True, slots=True)
class CalledRoll:
    name: str
    """That of a plain check or saving throw."""
    difficulty: int | None = None
    hides_difficulty: bool = True
    modifier: int = 0
    edge: int = 0
    harm: str = ""
    """As it was rolled once for all, such as `14 fire`."""
    halves: bool = False
    """Whether someone who succeeds takes half the harm."""


def takes_difficulty(book: Rulebook, roll: Action) -> bool:
    return stat_key(DIFFICULTY) in book.kind_of(roll).takes


def with_harm(book: Rulebook, call: CalledRoll, roll: Action, typed: str, dice: Dice) -> CalledRoll:
    """Return the call with harm such as `4d6 fire` rolled."""
    if takes_difficulty(book, roll) and call.difficulty is None:
        raise Refusal("Give a DC, which decides who takes the harm.")
    formula, tags = rulings.read_harm(typed, book.tags)
    parts = [(parse(part).roll(dice).total, name) for part, name in damage_parts(formula)]
    if len(parts) > 1 and _is_to_a_track(book, formula):
        raise Refusal("Give harm to a track such as STR by itself, as in “d6 STR”.")
    amounts = " + ".join(f"{max(int(amount), 0)} {name}".strip() for amount, name in parts)
    return replace(call, harm=" ".join([amounts, *tags]))


def roll_of(fight: Fight, who: Combatant, name: str) -> Move | None:
    return next((move for move in legal.checks_for(fight, who) if move.name == name), None)


def answer_to(fight: Fight, call: CalledRoll, who: Combatant, *, asks: bool) -> AnswerCall:
    """Where the rulebook's own save takes the harm, so that Evasion counts, it is given it."""
    if (move := roll_of(fight, who, call.name)) is None:
        raise Refusal(f"{who.name} has no {call.name}.")
    action, harm = move.action, call.harm
    values = {} if call.difficulty is None else {DIFFICULTY: str(call.difficulty)}
    if harm and {"damage", "half"} <= move.kind.takes.keys():
        formula, tags = rulings.read_harm(harm, fight.book.tags)
        if not _is_to_a_track(fight.book, formula):
            values |= {"damage": formula, "half": str(int(call.halves))}
            action, harm = replace(action, tags=tags), ""
    moves = (move_of(fight.book, replace(action, values=action.values | values)),)
    return AnswerCall(
        who, moves, call.modifier, call.edge, harm, call.halves, call.hides_difficulty, asks
    )


def answer_call(fight: Fight, answer: AnswerCall) -> None:
    who, [move] = answer.actor, answer.moves
    is_forced = move.kind.roller == "target"
    fight.may_ask &= answer.asks
    act = Act(
        fight.nobody if is_forced else who, (move,), [who], None, answer.modifier, answer.edge
    )
    try:
        use(fight, act, move, [who])
    finally:  # An offer tells what has happened so far.
        results = [
            each for each in fight.events if isinstance(each, Resolved) and each.move is move
        ]
        for result in results:
            result.actor = who
            if answer.hides_difficulty:
                kept = (step for step in result.deciding if step.name != DIFFICULTY)
                result.deciding = tuple(kept)
    has_failed = (results[0].grade == "miss") != is_forced
    if answer.amount and who.points and (has_failed or answer.halves):
        amount = answer.amount if has_failed else _halved(fight.book, answer.amount)
        rulings.harm(fight, Harm([who], amount))


def _is_to_a_track(book: Rulebook, formula: str) -> bool:
    return any(stat_key(name) in book.tracks for _, name in damage_parts(formula))


def _halved(book: Rulebook, harm: str) -> str:
    formula, tags = rulings.read_harm(harm, book.tags)
    halves = (f"{int(part) // 2} {name}".strip() for part, name in damage_parts(formula))
    return " ".join([" + ".join(halves), *tags])
