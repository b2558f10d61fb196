"""A rest, which nobody can take in a fight."""

from dataclasses import replace

from rules.combat import conditions
from rules.combat.decisions import TakeRest
from rules.combat.events import Rested, RestMissed
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.combat.turns import lie_down_for
from rules.refusal import Refusal
from rules.rulebooks.characters import rested, value_of_formula
from rules.rulebooks.sheet import Track, stat_key

_MOST_SPENT = 100


def take_rest(fight: Fight, decision: TakeRest) -> None:
    who, rest = decision.who, decision.rest
    if who.number and fight.tracker.begun:
        raise Refusal(f"{who.name} is in a fight, and cannot rest until it is over.")
    lie_down_for(fight, who, fight.game_time.length(rest.length))
    if not decision.is_on_the_clock:
        conditions.end(fight, who, conditions.outlasted(fight, who, rest.length), "ran out")
    if who.is_dead or (rest.needs and not who.profile.holds(rest.needs, who.tracks)):
        fight.emit(RestMissed(who))
        return
    with fight.journalled(who) as entry:
        entry.is_final, news = True, Rested(who, dict(who.tracks_in_force), {})
        fight.emit(news)
        held = [condition.name for condition in who.conditions]
        conditions.clear(fight, who, held if rest.clears is True else rest.clears or ())
        conditions.lower(fight, who, rest.lowers)
        conditions.end_with_fight(fight, who)
        fight.refresh(who)
        sheet = replace(who.profile.sheet, tracks=dict(who.tracks))
        who.tracks = rested(fight.book, sheet, rest, fight.dice)
        who.temporary *= not rest.ends_temporary
        news.rolls = _spend(fight, who, decision)
        conditions.settle(fight, who)
        news.after = dict(who.tracks_in_force)


def _spend(fight: Fight, who: Combatant, decision: TakeRest) -> tuple[int, ...]:
    """Spend a track point by point while they are hurt, and return what each healed."""
    if decision.rest.spends is None or not (first := who.profile.first_track):
        return ()
    wanted, formula = decision.rest.spends
    name = next((name for name in who.tracks if stat_key(name) == stat_key(wanted)), None)
    if name is None:
        return ()
    pool, points, rolls = who.tracks[name], who.tracks[first], list[int]()
    most = pool.current if decision.most_spent is None else min(decision.most_spent, pool.current)
    sheet = replace(who.profile.sheet, tracks=dict(who.tracks))
    full = who.profile.stat(f"{first}_max", who.tracks)
    while len(rolls) < min(most, _MOST_SPENT) and points.current + sum(rolls) < full:
        rolls.append(max(value_of_formula(fight.book, sheet, formula, fight.dice), 0))
    who.tracks[name] = Track(pool.current - len(rolls), pool.maximum)
    who.tracks[first] = Track(min(points.current + sum(rolls), full), points.maximum)
    return tuple(rolls)
