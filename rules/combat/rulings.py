"""What is decided about a combatant without an action: harm, conditions, answers and rests."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from rules.combat import conditions
from rules.combat.blows import Blow
from rules.combat.decisions import ClearCondition, GiveCondition, Harm, LandHeld, Refund
from rules.combat.events import Answered
from rules.combat.fight import Fight
from rules.combat.resolving import deliver, use_unasked
from rules.combat.stats import formula
from rules.dice import parse
from rules.dice.formulas import Name, names_in, parse_formula
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal
from rules.rulebooks.compiled import move_of
from rules.rulebooks.d20_terms import DAMAGE_TYPES
from rules.rulebooks.model import Change, Kind, Outcome, Value, nearest
from rules.rulebooks.sheet import (
    MAX_LABEL,
    MAX_ROUNDS,
    Action,
    Track,
    condition_key,
    damage_parts,
    stat_key,
)
from rules.typed_numbers import without_averages

_AMOUNT = {"amount": Value("amount", parse_formula("0"))}
_HARM = Kind("harm", _AMOUNT, {}, (Outcome("", "hit", harm=Name("amount")),))
_HEALING = Kind("healing", _AMOUNT, {}, (Outcome("", "hit", heal=Name("amount")),))
_MISSPELT = 0.82
"""The likeness of “posion” to poison, but not of “gold” to cold."""
_TAG = re.compile(r" ?\[([^\[\]]*)\]")


def harm_formula(typed: str) -> str:
    """Return typed damage, such as `4d6 fire` or `1d8[cold] + 2`, as an action's formula."""
    text = _TAG.sub(lambda tag: f" {tag[1]}" if tag[1].isalpha() else "", " ".join(typed.split()))
    text = re.sub(r"(?i),? (?:and|plus) ", " + ", without_averages(text))
    text = re.sub(r"(?i) (?:points? of )?(?:damage|dmg|hp)(?=$| \+)", "", text)
    parts = []
    for part, damage_type in damage_parts(text):
        expression = parse(formula(part) or part)
        try:
            is_formula = not names_in(parse_formula(part))
        except Refusal:
            is_formula = False
        parts.append(f"{part if is_formula else expression} {damage_type}".strip())
        if expression.maximum is not None and expression.maximum < 0:
            raise Refusal("Give the amount without a minus sign.")
    return " + ".join(parts)


def read_harm(typed: str, known_tags: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """Return the formula and the tags of an amount such as `2d6 magical slashing`."""
    words = typed.split()
    tags = tuple(tag for tag in map(name_key, words) if tag in known_tags)
    amount = harm_formula(" ".join(word for word in words if name_key(word) not in tags))
    for _, name in damage_parts(amount):
        alike = (each for each in DAMAGE_TYPES if abs(len(each) - len(name)) <= 1)
        if name not in DAMAGE_TYPES and (hint := nearest(name, alike, _MISSPELT)):
            raise Refusal(f"No defence would know the damage type “{name}”.{hint}")
    return amount, tags


def harm(fight: Fight, decision: Harm) -> None:
    for target in decision.targets:
        if target.points is None:
            raise Refusal(f"{target.name} has no hit points. Give some with /initiative edit.")
        full = {name: Track(track.maximum, track.maximum) for name, track in target.tracks.items()}
        if decision.healing and target.profile.is_dead(full) and target.is_player:
            raise Refusal(f"{target.name} is dead. To overrule that, first clear the condition.")
    amount, tags = read_harm(decision.amount, fight.book.tags)
    kind = _HEALING if decision.healing else _HARM
    types = {stat_key(name) for _, name in damage_parts(amount)}
    if others := types & fight.book.tracks.keys() - {stat_key(fight.book.first_track)}:
        track = fight.book.tracks[others.pop()]
        if len(types) > 1:
            raise Refusal(f"Give a change of {track} by itself, as in “3 {track}”.")
        kind = _change_of(track, healing=decision.healing)
    action = Action(
        kind.name, kind.name, {"amount": amount}, area=True, tags=tags, revives=decision.healing
    )
    move = move_of(fight.book, action, kind)
    use_unasked(fight, fight.nobody, move, decision.targets, "ruling")


@cache
def _change_of(track: str, *, healing: bool) -> Kind:
    """Return the kind for an amount such as `3 STR`, which goes straight to that track."""
    change = Change(True, track, parse_formula("amount" if healing else "-amount"))
    outcome = Outcome(f"{'regains' if healing else 'loses'} {track}", "hit", changes=(change,))
    return Kind(track, _AMOUNT, {}, (outcome,))


def give_condition(fight: Fight, decision: GiveCondition) -> None:
    bearer, rounds = decision.bearer, decision.rounds
    condition = fight.book.read_condition(clean_name(decision.name, limit=MAX_LABEL))
    if rounds is None and (decision.whose or decision.at_start):
        rounds = 1
    if rounds is not None:
        if not 1 <= rounds <= MAX_ROUNDS:
            raise Refusal(f"A condition can last from 1 to {MAX_ROUNDS:,} rounds.")
        condition = conditions.timed(
            fight, bearer, condition, rounds, decision.whose, at_start=decision.at_start
        )
    deliver(fight, None, bearer, Blow(gives=(replace(condition, save=decision.save),)))


def clear_condition(fight: Fight, decision: ClearCondition) -> None:
    bearer = decision.bearer
    wanted = condition_key(fight.book.read_condition(decision.name).name)
    names = [held.name for held in bearer.conditions]
    name = next((name for name in names if condition_key(name) == wanted), None) or find_named(
        decision.name, names, noun=f"condition on {bearer.name}"
    )
    deliver(fight, None, bearer, Blow(clears=(name,)))


def land_held(fight: Fight, decision: LandHeld) -> None:
    actor = fight.find(decision.held.actor)
    fight.veiled = decision.target.hidden or bool(actor and actor.hidden)
    fight.emit(Answered(decision.target, actor, decision.steps))
    deliver(fight, actor, decision.target, decision.held.blow, fight.plugins)


def refund(fight: Fight, decision: Refund) -> None:
    if decision.costs:
        deliver(fight, None, decision.actor, Blow(changes=tuple(decision.costs.items())))
    if decision.turn_before and (turn := fight.tracker.turn):
        turn.paid, turn.made, turn.attacks = decision.turn_before
        fight.tracker.revision += 1
