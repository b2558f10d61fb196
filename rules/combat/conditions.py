"""Conditions and their lengths. One of three rounds covers its bearer's next three turns."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from typing import Literal

from rules.combat.events import (
    ConditionEnded,
    ConditionGiven,
    ConditionStopped,
    Fell,
    Rose,
    TracksMoved,
)
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.dice import parse
from rules.encounters.game_time import Span
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.model import CONCENTRATING
from rules.rulebooks.sheet import (
    MAX_ROUNDS,
    ROUNDS_A_MINUTE,
    ROUNDS_AN_HOUR,
    Condition,
    Gives,
    Track,
    condition_key,
)

MAX_CONDITIONS = 20
MAX_SOURCES = 100
MAX_VALUE = 999


def timed(
    fight: Fight,
    bearer: Combatant,
    condition: Condition,
    rounds: int,
    whose: Combatant | None = None,
    *,
    at_start: bool = False,
) -> Condition:
    """Return the condition, to last that many of `whose` turns, or else of its bearer's."""
    counter = whose if whose and whose.number and bearer.number else bearer
    number = None if counter is bearer else counter.number
    is_to_come = _is_to_come(fight, counter.number, at_start, counting_current=False)
    last_round = fight.time + rounds - is_to_come
    return replace(condition, rounds=rounds, last_round=last_round, whose=number, at_start=at_start)


def as_given(
    fight: Fight, gives: Gives, actor: Combatant, bearer: Combatant, source: str, dice: Dice
) -> Condition:
    """Return the condition that an action gives, with its length rolled."""
    condition = replace(fight.book.read_condition(gives.condition), source=source)
    if gives.length:
        amount = max(parse(gives.length).total(dice), 1)
        day = ROUNDS_AN_HOUR * fight.game_time.hours_a_day
        unit = {"round": 1, "minute": ROUNDS_A_MINUTE, "hour": ROUNDS_AN_HOUR, "day": day}
        condition = replace(condition, in_minutes=gives.unit != "round")
        return timed(fight, bearer, condition, min(amount * unit[gives.unit], 1000 * MAX_ROUNDS))
    if gives.until == "this turn":
        if bearer.number and _is_between_turns(fight):  # “This turn” is over already.
            return replace(condition, rounds=1, last_round=fight.time - 1)
        turn = fight.tracker.turn
        whose = turn.number if turn and bearer.number else None
        return replace(condition, rounds=1, last_round=fight.time, whose=whose)
    if gives.until in ("", "saved"):
        return condition
    # Someone outside the order has no next turn, so theirs is taken to be a round from now.
    giver = actor if actor.number else fight.tracker.acting or actor
    counter = giver if gives.until.startswith("my") else bearer
    return timed(fight, bearer, condition, 1, counter, at_start=gives.until.endswith("start"))


def rounds_left(fight: Fight, bearer: Combatant, held: Condition) -> int | None:
    if held.last_round is None:
        return None
    counter = _counter(fight, bearer, held)
    is_to_come = _is_to_come(fight, counter, held.at_start, counting_current=True)
    return min(held.last_round - fight.time + is_to_come, held.rounds or 1)


def longest(fight: Fight, bearer: Combatant, *, secrets: bool = True) -> dict[str, int | None]:
    """Return each condition once, with the rounds until its last source ends."""
    lengths: dict[str, list[int | None]] = {}
    for held in bearer.conditions:
        if secrets or not _is_secret(fight, bearer, held):
            lengths.setdefault(fight.book.as_shown(held).label, []).append(
                rounds_left(fight, bearer, held)
            )
    return {
        label: None if None in left else max(rounds or 1 for rounds in left)
        for label, left in lengths.items()
    }


def _is_secret(fight: Fight, bearer: Combatant, held: Condition) -> bool:
    """Return whether an NPC has it from a hidden ally, whom it would give away."""
    giver = fight.tracker.combatants.get(held.giver or 0)
    return bool(giver and giver.hidden and giver.team == bearer.team and not bearer.is_player)


def origin(held: Condition) -> Hashable:
    """Return what a condition shares with one that renews it."""
    name = condition_key(held.name)
    return name, held.value, held.source, held.whose, held.at_start, repr(held.save), held.bond


def immunities_against(fight: Fight, condition: Condition) -> tuple[str, ...]:
    """Return the conditions to which an immunity stops this one."""
    rule = fight.book.condition_rule(condition.name)
    return condition.name, *(rule.stopped_by if rule else ())


def give(fight: Fight, bearer: Combatant, condition: Condition) -> None:
    """Add a condition, or renew it, which never shortens it. The caller settles the bearer."""
    rule = fight.book.condition_rule(condition.name)
    if any(map(bearer.profile.defences.stops, immunities_against(fight, condition))):
        fight.emit(ConditionStopped(bearer, condition.name))
        fight.notice(bearer, condition.name)
        return
    if condition.rounds and condition.last_round is None:
        condition = timed(fight, bearer, condition, condition.rounds)
    if rule and rule.stacks:
        earlier = [held for held in bearer.conditions if held.name == rule.name]
        value = max((held.value or 1 for held in earlier), default=0) + (condition.value or 1)
        condition = replace(condition, value=min(value, MAX_VALUE))
        bearer.conditions = tuple(held for held in bearer.conditions if held not in earlier)
    kept, renewed = [], origin(condition)
    for held in bearer.conditions:
        if origin(held) != renewed:
            kept.append(held)
        elif condition.last_round is not None and (
            held.last_round is None or held.last_round > condition.last_round
        ):
            condition = held
    names = {condition_key(held.name) for held in (*kept, condition)}
    if len(names) > MAX_CONDITIONS or len(kept) >= MAX_SOURCES:
        raise Refusal(f"A combatant can have at most {MAX_CONDITIONS} conditions.")
    bearer.conditions = (*kept, condition)
    if fight.recording or (rule and rule.gone):
        is_label = fight.has_rulebook and rule is None
        counter = fight.tracker.combatants.get(condition.whose or 0)
        shown = replace(
            fight.book.as_shown(condition), rounds=rounds_left(fight, bearer, condition)
        )
        is_brief = counter is fight.tracker.acting and condition.last_round == fight.time
        is_brief = bool(counter and is_brief) or condition.has_run_out(fight.time)
        fight.emit(ConditionGiven(bearer, shown, is_label, counter, is_brief))
    for brought in map(fight.book.read_condition, rule.brings if rule else ()):
        is_held = any(held.name == brought.name for held in bearer.conditions)
        if not (is_held or bearer.profile.defences.stops(brought.name)):
            give(fight, bearer, brought)


def clear(fight: Fight, bearer: Combatant, names: Iterable[str]) -> None:
    """Take conditions off, from every source. The caller settles the bearer."""
    keys = set(map(condition_key, names))
    ending = [held for held in bearer.conditions if condition_key(held.name) in keys]
    _take_off(fight, bearer, ending, "cleared")


def lower(fight: Fight, bearer: Combatant, names: Iterable[str]) -> None:
    """Take 1 from conditions' values. One that reaches 0 ends. The caller settles the bearer."""
    keys = set(map(condition_key, names))
    falling = [held for held in bearer.conditions if condition_key(held.name) in keys]
    lowered = [replace(held, value=held.value - 1) for held in falling if held.value > 1]
    bearer.conditions += tuple(lowered)
    for label in dict.fromkeys(held.label for held in lowered):
        fight.emit(ConditionEnded(bearer, label, "lowered"))
    _take_off(fight, bearer, falling, "cleared")


def end(
    fight: Fight,
    bearer: Combatant,
    ending: Collection[Condition],
    how: Literal["cleared", "ran out"] | None,
) -> None:
    """End conditions outside any blow. With no `how`, nothing is said of it."""
    if ending:
        with fight.journalled(bearer):
            was_down = bearer.is_down
            _take_off(fight, bearer, ending, how)
            settle(fight, bearer)
        if was_down != bearer.is_down:
            fight.emit(Rose(bearer) if was_down else Fell(bearer, fight.tracker.now.round))


def settle(fight: Fight, bearer: Combatant, *, may_be_reprieved: bool = False) -> None:
    """Refresh someone who has changed, and end whatever cannot outlast that.

    Nothing ends while it is still open whether a reprieve keeps them up.
    """
    fight.refresh(bearer)
    if bearer.is_down and bearer.profile.has_reprieve:
        is_being_tried = any(owner is bearer and move.is_reprieve for owner, move in fight.chain)
        if may_be_reprieved or is_being_tried:
            return
    while bearer.conditions and (ending := lapsed(bearer)):
        counters = [held for held in ending if _is_counter(fight, held)]
        _take_off(fight, bearer, counters, None)
        _take_off(fight, bearer, [held for held in ending if held not in counters], "cleared")
        fight.refresh(bearer)
    _hold_to_maximums(fight, bearer)
    if fight.afflicted and bearer.number and not bearer.can_act:
        let_go(fight, bearer)


def lapsed(bearer: Combatant) -> list[Condition]:
    """Return the conditions whose own test says that they end. Going down ends concentration."""
    names = bearer.profile.lapsed(bearer.tracks) + [CONCENTRATING.name] * (not bearer.is_standing)
    return [held for held in bearer.conditions if held.name in names] if names else []


def let_go(fight: Fight, giver: Combatant) -> None:
    """End the conditions that last only while their giver can act, such as a grapple."""
    for bearer in list(fight.afflicted):
        given = (held for held in bearer.conditions if held.giver == giver.number)
        rules = ((held, fight.book.condition_rule(held.name)) for held in given)
        end(fight, bearer, [held for held, rule in rules if rule and rule.bound], "cleared")


def loosen(
    fight: Fight, loser: Combatant, ended: Condition, how: Literal["cleared", "ran out"] | None
) -> None:
    """End the concentration behind a condition that has ended, if it keeps up nothing else."""
    tied = [
        (bearer, held)
        for bearer in fight.afflicted
        for held in bearer.conditions
        if held.bond == ended.bond
    ]
    if len(tied) != 1:
        return
    [(keeper, held)] = tied
    if (held.name, held.source) != (CONCENTRATING.name, ended.source):
        return
    # Outside the tracker, the same casting may be on someone who has not been met.
    if not (loser.number or ended.save) and _reaches_several(keeper, ended.source):
        return
    # Amend sees to this for itself, so the blow behind it can still be amended.
    unspread = [entry for entry in fight.open_entries.values() if not entry.spread]
    if keeper is loser:
        _take_off(fight, keeper, [held], how or "cleared")
    else:
        end(fight, keeper, [held], how or "cleared")
    for entry in unspread:
        entry.spread = False


def unkept(fight: Fight, bearer: Combatant) -> set[Hashable]:
    """Return the origins of their conditions that need a concentration which nobody here has."""
    kept = {
        (held.bond, held.source)
        for keeper in fight.afflicted
        for held in keeper.conditions
        if held.name == CONCENTRATING.name
    }
    bound = (held for held in bearer.conditions if held.bond)
    return {origin(held) for held in bound if (held.bond, held.source) not in kept}


def end_with_fight(fight: Fight, bearer: Combatant) -> None:
    """End the conditions that make no sense outside a fight.

    Nothing is said of one that a lasting condition includes, as Unconscious includes Prone.
    """
    book = fight.book
    rules = ((held, book.condition_rule(held.name)) for held in bearer.conditions)
    ending = [held for held, rule in rules if rule and rule.ends_with_fight]
    lasting = tuple(held for held in bearer.conditions if held not in ending)
    kept = {
        rule.name for rule, _ in book.rules_on(replace(bearer.profile.sheet, conditions=lasting))
    }
    end(fight, bearer, [held for held in ending if held.name in kept], None)
    end(fight, bearer, [held for held in ending if held.name not in kept], "ran out")


def end_with_turn(
    fight: Fight, owner: Combatant, *, at_start: bool, in_view: bool = False
) -> list[tuple[int, Condition]]:
    """End what lasts until this start or end of the owner's turn. Return it, with its bearers.

    With `in_view`, those who are hidden keep theirs.
    """
    time, ended = fight.time, []
    for bearer in list(fight.timed):
        if in_view and bearer.hidden:
            continue
        ending = [
            held
            for held in bearer.conditions
            if held.last_round is not None and held.last_round <= time
            if (held.last_round < time and not _awaits_unseen_turn(fight, bearer, held))
            or (held.at_start == at_start and _counter(fight, bearer, held) == owner.number)
        ]
        end(fight, bearer, ending, "ran out")
        ended += [(bearer.number, held) for held in ending]
    return ended


def overdue(fight: Fight, bearer: Combatant) -> list[Condition]:
    """Return the conditions whose time has gone by without the turn that would have ended them."""
    lengths = ((held, rounds_left(fight, bearer, held)) for held in bearer.conditions)
    over = (held for held, left in lengths if left is not None and left <= 0)
    return [held for held in over if not _awaits_unseen_turn(fight, bearer, held)]


def counted_by(fight: Fight, bearer: Combatant, held: Condition) -> Combatant:
    """Return the combatant with whose turn a condition ends."""
    return fight.tracker.combatants.get(_counter(fight, bearer, held), bearer)


def use_up_minutes(fight: Fight, rounds: int) -> None:
    """Have a turn or more of the game's clock count as its minutes, whatever its rounds are."""
    game_time = fight.game_time
    more = rounds * ROUNDS_AN_HOUR // game_time.length(Span(1, "hour")) - rounds
    for bearer in list(fight.timed) if more and rounds >= game_time.rounds_a_turn else ():
        if any(held.in_minutes for held in bearer.conditions):
            with fight.journalled(bearer):
                bearer.conditions = tuple(
                    replace(held, last_round=held.last_round - more)
                    if held.in_minutes and held.last_round is not None
                    else held
                    for held in bearer.conditions
                )


def outlasted(fight: Fight, bearer: Combatant, span: Span) -> list[Condition]:
    """Return the conditions that will have run out when so much of the game's time has passed."""
    rounds = fight.game_time.length(span)
    in_minutes = rounds * ROUNDS_AN_HOUR // fight.game_time.length(Span(1, "hour"))
    lengths = ((held, rounds_left(fight, bearer, held)) for held in bearer.conditions)
    return [
        held
        for held, left in lengths
        if left is not None and left <= (in_minutes if held.in_minutes else rounds)
    ]


def end_overdue(fight: Fight) -> None:
    for bearer in list(fight.timed):
        end(fight, bearer, overdue(fight, bearer), "ran out")


def carry_out(fight: Fight, bearer: Combatant, time: int) -> None:
    """Put a leaver's conditions on the clock, from `time`. Some end with the fight."""
    end_with_fight(fight, bearer)
    carried = []
    for held in bearer.conditions:
        left = rounds_left(fight, bearer, held)
        last_round = None if left is None else time + max(left, 1) - 1
        carried.append(replace(held, last_round=last_round, whose=None, at_start=False, giver=None))
    if tuple(carried) != bearer.conditions:
        with fight.journalled(bearer):
            bearer.conditions = tuple(carried)


def _hold_to_maximums(fight: Fight, bearer: Combatant) -> None:
    """A condition that lowers a maximum, or one that raised it and has ended, takes points away."""
    for name, track in bearer.tracks.items():
        if track.current > track.maximum or bearer.profile.changes_maximums:
            most = max(bearer.profile.stat(f"{name}_max", bearer.tracks), 0)
            if track.current > most:
                bearer.tracks[name] = Track(most, track.maximum)
                fight.emit(TracksMoved(bearer, {name: bearer.tracks[name]}))
                fight.refresh(bearer)


def _take_off(
    fight: Fight,
    bearer: Combatant,
    ending: Collection[Condition],
    how: Literal["cleared", "ran out"] | None,
) -> None:
    gone = set(map(id, ending))
    bearer.conditions = tuple(held for held in bearer.conditions if id(held) not in gone)
    left = {condition_key(held.name) for held in bearer.conditions}
    for name in dict.fromkeys(held.name for held in ending):
        if how and condition_key(name) not in left:
            secret = all(_is_secret(fight, bearer, held) for held in ending if held.name == name)
            fight.emit(ConditionEnded(bearer, name, how, secret=secret))
    for held in ending:
        if held.bond and held.name == CONCENTRATING.name:
            _break_bond(fight, bearer, held.bond, how)
        elif held.bond:
            loosen(fight, bearer, held, how)


def _break_bond(
    fight: Fight, keeper: Combatant, bond: str, how: Literal["cleared", "ran out"] | None
) -> None:
    """End all that a concentration kept up."""
    fight.broken_bonds.add(bond)
    if not keeper.number:  # What it kept up may be on someone who has not been met.
        for entry in fight.open_entries.values():
            entry.spread = True
    for bearer in list(fight.afflicted):
        ending = [held for held in bearer.conditions if held.bond == bond]
        end(fight, bearer, ending, how or "cleared")


def _reaches_several(keeper: Combatant, name: str) -> bool:
    moves = (move for move in keeper.profile.build.moves if move.name == name)
    return any(move.is_area and move.action.most_targets != 1 for move in moves)


def _is_between_turns(fight: Fight) -> bool:
    """Return whether what is happening comes after one turn's end and before the next's start."""
    trigger = fight.chain[0][1].action.trigger if fight.chain else None
    moment = trigger.moment if trigger else None
    is_opening = bool(fight.tracker.openings) and fight.tracker.turn is None
    return moment == "other turn ends" or (is_opening and moment != "round starts")


def _awaits_unseen_turn(fight: Fight, bearer: Combatant, held: Condition) -> bool:
    """Return whether a condition ends with a turn of the last round that is still open."""
    is_just_over = held.last_round == fight.time - 1 and not held.at_start
    return is_just_over and _counter(fight, bearer, held) in fight.tracker.unseen


def _is_counter(fight: Fight, held: Condition) -> bool:
    rule = fight.book.condition_rule(held.name)
    return bool(rule and rule.stacks)


def _counter(fight: Fight, bearer: Combatant, held: Condition) -> int:
    """Return the number of the combatant with whose turn a condition ends."""
    return held.whose if held.whose in fight.tracker.combatants and held.whose else bearer.number


def _is_to_come(fight: Fight, number: int, at_start: bool, *, counting_current: bool) -> bool:
    """Return whether this round still holds that start or end of a combatant's turn."""
    if not number:
        return True
    turn = fight.tracker.round.turn_of(number)
    if turn is None or (turn.started if at_start else turn.ended):
        return False
    return counting_current or turn.place != fight.tracker.now.place
