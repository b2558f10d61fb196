"""What a turn can still pay for: its budget, its routines, and actions' own costs."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from rules.combat.fight import Fight
from rules.combat.state import Combatant, Turn
from rules.refusal import Refusal
from rules.rulebooks.action_text import uses_track
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.model import REACTION
from rules.rulebooks.sheet import NEVER_REFILLED, look_up

Moves = tuple[Move, ...]
"""One action, or the several of a routine."""
Spent = tuple[str, ...]


def can_afford(actor: Combatant, move: Move) -> bool:
    return not move.action.costs or _lacking(actor, move) is None


def require_costs(actor: Combatant, move: Move) -> None:
    if name := _lacking(actor, move):
        track = look_up(actor.tracks, name)
        when = look_up(actor.profile.build.sheet.refills, name) or ""
        if when.startswith("recharge"):
            raise Refusal(f"{move.name} has not recharged.")
        if when == NEVER_REFILLED and name == uses_track(move.name):
            raise Refusal(f"{move.name} has no uses left.")
        if when == "turn" and track and track.maximum == 1:
            raise Refusal(f"{move.name} can be used once a turn, and has been.")
        if name == uses_track(move.name) and when:
            raise Refusal(f"{move.name} has no uses left. {actor.name} gets them back each {when}.")
        left, cost = track.current if track else 0, move.action.costs[name]
        raise Refusal(
            f"{move.name} costs {cost} {name.replace('_', ' ')}, and {actor.name} has {left}."
        )


@lru_cache(maxsize=4096)
def after_paying(
    profile: Profile, paid: Spent, made: Spent, move: Move
) -> tuple[Spent, Spent, bool]:
    """Return a turn's `paid` and `made` after one more action, and whether it was within them."""
    build, longer = profile.build, (*made, move.part)
    if made and (going_on := [routine for routine in build.routines if _fits(longer, routine)]):
        return paid, longer if any(len(each) > len(longer) for each in going_on) else (), True
    starts_routine = any(_fits((move.part,), routine) for routine in build.routines)
    spent = Counter(paid := tuple(sorted(paid + move.budget)))
    is_within = all(spent[name] <= profile.budget[name] for name in move.budget)
    return paid, (move.part,) if starts_routine else made, is_within


@lru_cache(maxsize=4096)
def within_budget(
    profile: Profile, paid: Spent, made: Spent, others: Moves = ()
) -> tuple[Moves, ...]:
    """Return the routines, and then the single actions, that a turn still has room for."""
    build = profile.build
    begun = [_rest_of(routine, made) for routine in build.routines if made and _fits(made, routine)]
    routines = [routine for routine in (*begun, *build.routines) if len(routine) > 1]
    singles = [(move,) for move in (*build.moves, *others)]
    offered = []
    for moves in dict.fromkeys((*routines, *singles)):
        state, fits = (paid, made), True
        for move in moves:
            *after, is_within = after_paying(profile, *state, move)
            state, fits = (after[0], after[1]), fits and is_within
        if fits:
            offered.append(moves)
    return tuple(offered)


def charge(
    fight: Fight, actor: Combatant, turn: Turn | None, move: Move
) -> Literal["", "off turn", "beyond the budget"]:
    """Take an action out of the actor's turn, which is None if it is not theirs."""
    if turn:
        paid, made, is_within = after_paying(actor.profile, turn.paid, turn.made, move)
        if move.is_attack:
            turn.attacks += 1
        if move.takes_a_slot:
            turn.has_cast = True
        if is_within:
            turn.paid, turn.made = paid, made
            return ""
        # It runs up no debt against what the turn may yet gain, as from Action Surge.
        turn.paid = tuple(sorted((Counter(paid) & Counter(actor.profile.budget)).elements()))
        return "beyond the budget"
    if not (move.budget and actor.number and fight.tracker.begun) or actor.hidden:
        return ""
    if set(move.budget) != {REACTION}:
        return "off turn"
    is_within = has_room(fight, actor, move)
    charge_trigger(fight, actor, move)
    return "" if is_within else "beyond the budget"


def all_but_reactions(owner: Combatant, turn: Turn) -> Spent:
    """Return what a turn has paid once it is lost."""
    whole = Counter(owner.profile.budget) | Counter(owner.profile.book.budget)
    whole[REACTION] = turn.paid.count(REACTION)
    return tuple(sorted(whole.elements()))


def has_room(fight: Fight, owner: Combatant, move: Move) -> bool:
    """Return whether what is left of the owner's latest turn can pay for an action."""
    turn = _latest_turn(fight, owner) if move.budget else None
    return turn is None or after_paying(owner.profile, turn.paid, (), move)[2]


def charge_trigger(fight: Fight, owner: Combatant, move: Move) -> None:
    if move.budget and (turn := _latest_turn(fight, owner)):
        turn.paid = tuple(sorted(turn.paid + move.budget))


def _latest_turn(fight: Fight, owner: Combatant) -> Turn | None:
    """Return their last turn to have started, or else their first, whose start renews it."""
    turns = [turn for kept in fight.tracker.rounds if (turn := kept.turn_of(owner.number))]
    return next((turn for turn in reversed(turns) if turn.started), turns[0] if turns else None)


def _lacking(actor: Combatant, move: Move) -> str | None:
    for name, cost in move.action.costs.items():
        if (
            track := actor.tracks.get(name) or look_up(actor.tracks, name)
        ) is None or track.current < cost:
            return name
    return None


def _fits(names: Spent, routine: Moves) -> bool:
    return Counter(names) <= Counter(move.part for move in routine)


def _rest_of(routine: Moves, made: Spent) -> Moves:
    rest = list(routine)
    for name in made:
        rest.remove(next(move for move in rest if move.part == name))
    return tuple(rest)
