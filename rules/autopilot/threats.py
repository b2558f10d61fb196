"""How much harm someone does in a round, and how a condition would change that."""

from functools import lru_cache
from typing import NamedTuple

from rules.autopilot.novice import usable
from rules.autopilot.prospects import ANYWHERE, Known, follow_up_of, fresh_tracks, prospect_of
from rules.combat.budget import Moves, Spent
from rules.dice import parse
from rules.rulebooks.compiled import Move, Profile, profile_of
from rules.rulebooks.model import LOSES_TURN
from rules.rulebooks.sheet import ROUNDS_A_MINUTE, Gives, Track

FOR_GOOD = 100.0
"""The rounds of a condition that outlasts any fight."""
_LIMITED_SHARE = 0.4
"""Of the rounds, in which an action with limited uses is taken to be at hand."""
_USUALLY_CAUGHT = 2
_AS_WELL = 0.85
_MERE_HEALING = 0.2
_LEAST = 0.3
"""The threat of someone who does no harm that can be seen, so that they are attacked in the end."""
_UNSEEN: Known = frozenset()


class Effect(NamedTuple):
    """What a condition changes in each round that it lasts."""

    dealt: float
    """In the harm that its bearer does."""
    taken: float
    """In the harm that one foe does to them."""
    suffered: float
    """The harm that it does to them by itself."""
    is_final: bool
    """Whether it puts them out of the fight."""


@lru_cache(maxsize=8192)
def harm_a_round(actor: Profile, target: Profile, known: Known = None) -> float:
    """Return the mean harm of someone's best turn, with any healing counted as harm undone."""
    if actor.is_gone or (
        actor.may_lose_turn and actor.optional_stat(LOSES_TURN, fresh_tracks(actor))
    ):
        return 0
    free, best = dict[Spent, float](), dict[Spent, float]()
    for moves in _mainstays(actor, target):
        takes, harm = moves[0].budget, _harm(moves, actor, target, known)
        best[takes] = max(best.get(takes, 0), harm)
        free[takes] = max(free.get(takes, 0), 0 if moves[0].action.costs else harm)
    total = sum(
        (free[takes] + _LIMITED_SHARE * (most - free[takes]))
        * (actor.budget[takes[0]] if takes else 1)
        for takes, most in best.items()
    )
    return total + sum(
        _harm((move,), actor, target, known)
        for moment in ("turn starts", "turn ends")
        for move in actor.triggers.get(moment, ())
        if move.action.trigger and move.action.trigger.aim in ("foe", "foes", "everyone")
    )


def _mainstays(actor: Profile, target: Profile) -> list[Moves]:
    """Return what is worth weighing under conditions: all but the sheet's lesser actions."""
    lesser = _lesser(actor.without_conditions, target.without_conditions)
    return [moves for moves in usable(actor, (), (), "") if moves not in lesser]


@lru_cache(maxsize=2048)
def _lesser(actor: Profile, target: Profile) -> frozenset[Moves]:
    rivals: dict[tuple[Spent, bool], list[Moves]] = {}
    for moves in usable(actor, (), (), ""):
        rivals.setdefault((moves[0].budget, bool(moves[0].action.costs)), []).append(moves)
    lesser = set[Moves]()
    for among in rivals.values():
        highest = {moves[0].rule if len(moves) == 1 else moves: moves for moves in among}.values()
        best = {
            max(highest, key=lambda moves: _harm(moves, actor, target, known))
            for known in (None, _UNSEEN)
        }
        lesser.update(set(among) - best)
    return frozenset(lesser)


@lru_cache(maxsize=8192)
def firepower(actor: Profile, target: Profile, feet: int) -> float:
    """Return the mean harm a round of the best that someone can do from this far off."""
    reaching = (
        tuple(
            move
            for move in moves
            if move.is_hostile and (move.reaches_anywhere or feet <= move.action.reach)
        )
        for moves in usable(actor, (), (), "")
    )
    return max((_steady_harm(moves, actor, target) for moves in reaching if moves), default=0)


@lru_cache(maxsize=1024)
def is_shooter(profile: Profile) -> bool:
    """Return whether someone does about as well with shots as hand to hand."""
    usual, best = profile.without_conditions, [0.0, 0.0]
    for moves in usable(usual, (), (), ""):
        if hostile := tuple(move for move in moves if move.is_hostile):
            is_shot = all(move.is_shot for move in hostile)
            best[is_shot] = max(best[is_shot], _LEAST + _steady_harm(hostile, usual, usual))
    return best[True] > _AS_WELL * best[False]


@lru_cache(maxsize=1024)
def gains_by_numbers(profile: Profile) -> bool:
    """Return False if only the highest of several attacks on one foe counts."""
    return not any(move.kind.together for move in profile.build.moves)


@lru_cache(maxsize=1024)
def dies_when_down(profile: Profile) -> bool:
    return profile.is_dead({**fresh_tracks(profile), profile.first_track or "": Track(0, 1)})


def _steady_harm(moves: Moves, actor: Profile, target: Profile) -> float:
    return _harm(moves, actor, target, _UNSEEN) * (_LIMITED_SHARE if moves[0].action.costs else 1)


def _harm(moves: Moves, actor: Profile, target: Profile, known: Known) -> float:
    total = 0.0
    for move in (dart for each in moves for dart in each.darts):
        prospect = prospect_of(move, actor, target if move.is_hostile else actor, ANYWHERE, known)
        caught = (
            min(move.action.most_targets or _USUALLY_CAUGHT, _USUALLY_CAUGHT) if move.is_area else 1
        )
        total += caught * (prospect.harm if move.is_hostile else prospect.heal * _raising(actor))
        total += prospect.lands * added_on_a_hit(move, actor, target, known)
    return total


def _raising(healer: Profile) -> float:
    """Healing counts for much more on a side whose fallen can be got up again."""
    return _MERE_HEALING if dies_when_down(healer) else 1


@lru_cache(maxsize=8192)
def added_on_a_hit(move: Move, actor: Profile, target: Profile, known: Known) -> float:
    """Return the mean harm of an action's follow-up, and of the triggers that a hit sets off."""
    riders = [
        each for each in actor.triggers.get("hits", ()) if move.is_attack and not each.has_price
    ]
    extras = filter(None, (follow_up_of(move, actor), *riders))
    return sum(prospect_of(extra, actor, target, ANYWHERE, known).harm for extra in extras)


@lru_cache(maxsize=8192)
def threat(foe: Profile, victim: Profile) -> float:
    """Return how much it is worth to put a foe down. One who is helpless now may not stay so."""
    usual = harm_a_round(foe.without_conditions, victim)
    now = harm_a_round(foe, victim)
    lasting = 0.1 if "harmed" in foe.ending_on else 0.6
    return _LEAST + max(now, lasting * usual + (1 - lasting) * now)


@lru_cache(maxsize=8192)
def effect_of(gives: Gives, bearer: Profile, foe: Profile) -> Effect:
    condition = bearer.book.read_condition(gives.condition)
    if any(name == condition.name for name, _ in bearer.held):
        return Effect(0, 0, 0, False)
    value = condition.value or bool(gives.value)
    changed = profile_of(bearer.build, bearer.track_names, (*bearer.held, (condition.name, +value)))
    starting = [
        move
        for move in changed.triggers.get("turn starts", ())
        if move not in bearer.triggers.get("turn starts", ())
    ]
    is_shaken_off = any(condition.name in move.action.clears for move in starting)
    dealt = harm_a_round(changed, foe, _UNSEEN) - harm_a_round(bearer, foe, _UNSEEN)
    taken = harm_a_round(foe, changed) - harm_a_round(foe, bearer)
    own = (move for move in starting if move.action.trigger and move.action.trigger.aim == "self")
    suffered = sum(prospect_of(move, changed, changed).harm for move in own)
    is_final = changed.is_gone or changed.is_down(fresh_tracks(changed))
    return Effect(
        0 if is_shaken_off else dealt, taken * (0.2 if is_shaken_off else 1), suffered, is_final
    )


@lru_cache(maxsize=4096)
def rounds_of(gives: Gives, chance: float) -> float:
    """Return how long a condition is likely to last, if it takes hold with this chance."""
    rounds = FOR_GOOD if gives.until in ("", "saved") else 1
    if gives.length:
        dice = parse(gives.length)
        amount = ((dice.minimum or 1) + (dice.maximum or 1)) / 2
        rounds = amount * (1 if gives.unit == "round" else ROUNDS_A_MINUTE)
    return min(rounds, 1 / max(1 - chance, 0.1)) if gives.until == "saved" else rounds
