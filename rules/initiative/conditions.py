"""Conditions. One that lasts three rounds covers its bearer's next three turns."""

from rules.initiative.state import Combatant, Condition, Moment, Tracker
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import MAX_LABEL, Action

MAX_CONDITIONS = 10
MAX_ROUNDS = 1000


def impose(
    tracker: Tracker,
    bearer: Combatant,
    name: str,
    rounds: int | None,
    *,
    whose: Combatant | None = None,
    at_start: bool = False,
    save: Action | None = None,
) -> Condition:
    """It replaces one of the same name. Without `rounds` or a `save` it lasts until it is lifted.

    The rounds are counted in `whose` turns, or else the bearer's.
    """
    name = clean_name(name, limit=MAX_LABEL)
    if rounds is not None and not 1 <= rounds <= MAX_ROUNDS:
        raise Refusal(f"A condition can last from 1 to {MAX_ROUNDS:,} rounds.")
    others = [it for it, _ in in_force(tracker, bearer) if name_key(it.name) != name_key(name)]
    if len(others) >= MAX_CONDITIONS:
        raise Refusal(f"A combatant can have at most {MAX_CONDITIONS} conditions.")
    turn = tracker.round.turns.get((whose or bearer).number)
    still_to_act = turn is not None and turn.place > tracker.now.place
    last_round = tracker.now.round + rounds - still_to_act if rounds else 0
    condition = Condition(name, rounds, last_round, whose.number if whose else None, at_start, save)
    # The latest to have run out are kept, since going back brings them into force again.
    spent = [
        it for it in bearer.conditions if it not in others and name_key(it.name) != name_key(name)
    ]
    bearer.conditions = [*spent[-MAX_CONDITIONS:], *others, condition]
    return condition


def lift(tracker: Tracker, bearer: Combatant, typed: str) -> Condition:
    held = [it for it, _ in in_force(tracker, bearer)]
    condition = find_named(typed, held, lambda it: it.name, noun=f"condition on {bearer.name}")
    bearer.conditions.remove(condition)
    return condition


def in_force(tracker: Tracker, bearer: Combatant) -> list[tuple[Condition, int | None]]:
    """Each with the rounds that it has left."""
    counted = ((it, _rounds_left(tracker, bearer, it, tracker.now)) for it in bearer.conditions)
    return [(it, left) for it, left in counted if left != 0]


def ran_out(tracker: Tracker, since: Moment) -> list[tuple[Combatant, Condition]]:
    return [
        (bearer, it)
        for bearer in tracker.combatants.values()
        for it in bearer.conditions
        if _rounds_left(tracker, bearer, it, since)
        and not _rounds_left(tracker, bearer, it, tracker.now)
    ]


def _rounds_left(tracker: Tracker, bearer: Combatant, held: Condition, at: Moment) -> int | None:
    if held.rounds is None:
        return None
    turns = next((it.turns for it in tracker.rounds if it.number == at.round), {})
    turn = turns.get(held.whose if held.whose in turns else bearer.number)
    unfinished = turn is not None and (
        turn.place > at.place if held.at_start else turn.place >= at.place
    )
    return min(max(held.last_round - at.round + unfinished, 0), held.rounds)
