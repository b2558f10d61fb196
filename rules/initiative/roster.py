"""Who is in a tracker: joining, leaving, hiding and changing."""

from dataclasses import replace
from itertools import count as counting

from rules.dice import parse
from rules.initiative import order
from rules.initiative.state import HIDDEN_MARK, Combatant, Tracker
from rules.initiative.stats import MAX_NAME, MAX_NUMBER, Stats, fraction_of
from rules.names import clean_name, find_named, name_key
from rules.randomness import Dice
from rules.refusal import Refusal

MAX_COMBATANTS = 150
"""In view, and as many again hidden, so that a full tracker gives no hidden one away."""


def add(
    tracker: Tracker,
    name: str,
    stats: Stats,
    dice: Dice,
    *,
    count: int = 1,
    owner_id: int | None = None,
    hidden: bool = False,
    hp_hidden: bool = False,
    character_id: int | None = None,
) -> list[Combatant]:
    kind = _checked_name(name)
    if count < 1:
        raise Refusal(f"That makes {count} of {kind}, so there is nobody to add.")
    _require_room(tracker, count, owner_id, hidden=hidden)
    newcomers = []
    for numbered in _free_names(tracker, kind, count, hidden=hidden):
        tracker.joined += 1
        newcomer = Combatant(tracker.joined, kind, numbered, stats, owner_id, hidden)
        newcomer.hp_hidden, newcomer.character_id = hp_hidden, character_id
        _roll_hit_points(newcomer, dice)
        tracker.combatants[newcomer.number] = newcomer
        order.seat(tracker, newcomer, dice)
        newcomers.append(newcomer)
    order.fill_vacancy(tracker, dice)
    return newcomers


def has_joined(tracker: Tracker, name: str, owner_id: int | None) -> bool:
    return any(
        it.owner_user_id == owner_id and name_key(it.kind) == name_key(name)
        for it in tracker.seen()
    )


def find(tracker: Tracker, typed: str, *, secrets: bool) -> Combatant:
    """Without `secrets`, the answer and any refusal are as if nobody were hidden."""
    return _named(typed, tracker.seen(secrets=secrets), "combatant")


def find_hidden(tracker: Tracker, typed: str) -> Combatant:
    return _named(typed, [it for it in tracker.seen(secrets=True) if it.hidden], "hidden combatant")


def remove(tracker: Tracker, leaving: list[Combatant], dice: Dice) -> None:
    for combatant in leaving:
        del tracker.combatants[combatant.number]
        for kept in tracker.rounds:
            kept.turns.pop(combatant.number, None)
    order.fill_vacancy(tracker, dice)


def set_hidden(tracker: Tracker, combatant: Combatant, hidden: bool, dice: Dice) -> None:
    """It takes the first free name on the other side, since “Goblin 4” would tell of three more."""
    if combatant.hidden == hidden:
        raise Refusal(f"{combatant.name} is {'already' if hidden else 'not'} hidden.")
    _require_room(tracker, 1, combatant.owner_user_id, hidden=hidden)
    [combatant.name] = _free_names(tracker, combatant.kind, 1, hidden=hidden)
    combatant.hidden = hidden
    order.fill_vacancy(tracker, dice)


def rename(tracker: Tracker, combatant: Combatant, name: str) -> None:
    combatant.kind, combatant.name = _checked_name(name), ""
    [combatant.name] = _free_names(tracker, combatant.kind, 1, hidden=combatant.hidden)


def set_stats(tracker: Tracker, combatant: Combatant, stats: Stats, dice: Dice) -> None:
    """New hit points keep the damage already taken."""
    old, combatant.stats = combatant.stats, stats
    if stats.hp != old.hp:
        damage = 0 if combatant.hp is None else combatant.max_hp - combatant.hp
        _roll_hit_points(combatant, dice, damage)
    order.reseat(tracker, combatant, dice, reroll=stats.roll != old.roll)


def edited_hit_points(combatant: Combatant, typed: str, dice: Dice) -> str:
    """`+5` and `-1d4` move both the points and their maximum. Gives what `Stats.changed` reads."""
    if combatant.hp is None or fraction_of(typed) or typed.strip()[:1] not in tuple("+-−–"):
        return typed
    change = parse(f"0{typed}").total(dice)
    return f"{max(combatant.hp + change, 0)}/{max(combatant.max_hp + change, 0)}"


def change_hit_points(combatant: Combatant, change: int) -> None:
    """They stay between 0 and the maximum."""
    if combatant.hp is None:
        raise Refusal(f"{combatant.name} has no hit points. Give some with /initiative edit.")
    combatant.hp = min(max(combatant.hp + change, 0), combatant.max_hp)


def _named(typed: str, among: list[Combatant], noun: str) -> Combatant:
    exact = [it for it in among if name_key(it.name) == name_key(typed)]
    return find_named(typed, exact or among, lambda it: it.label, noun=noun)


def _roll_hit_points(combatant: Combatant, dice: Dice, damage: int = 0) -> None:
    if not combatant.stats.hp:
        combatant.hp, combatant.max_hp = None, 0
        return
    if fraction := fraction_of(combatant.stats.hp):
        combatant.hp, combatant.max_hp = fraction
        combatant.stats = replace(combatant.stats, hp=str(combatant.max_hp))
        return
    combatant.max_hp = min(max(parse(combatant.stats.hp).total(dice), 1), MAX_NUMBER)
    combatant.hp = max(combatant.max_hp - damage, 0)


def _checked_name(typed: str) -> str:
    name = clean_name(typed, limit=MAX_NAME)
    if name_key(name).endswith(HIDDEN_MARK):
        raise Refusal(f"A name cannot end in “{HIDDEN_MARK}”: that is how I mark them for the GM.")
    return name


def _require_room(tracker: Tracker, count: int, owner_id: int | None, *, hidden: bool) -> None:
    if hidden and owner_id is not None:
        raise Refusal("Only NPCs can be hidden, since a player has to be told of their turn.")
    present = sum(it.hidden == hidden for it in tracker.combatants.values())
    if present + count > MAX_COMBATANTS:
        which = "hidden combatants" if hidden else "combatants"
        raise Refusal(f"A tracker holds at most {MAX_COMBATANTS} {which}, and has {present}.")


def _free_names(tracker: Tracker, kind: str, count: int, *, hidden: bool) -> list[str]:
    taken = {name_key(it.name) for it in tracker.combatants.values() if it.hidden == hidden}
    if name_key(kind) in taken:
        taken.add(name_key(f"{kind} 1"))
    elif count == 1 and name_key(f"{kind} 1") not in taken:
        return [kind]
    numbered = (f"{kind} {number}" for number in counting(1))
    free = (name for name in numbered if name_key(name) not in taken)
    return [next(free) for _ in range(count)]
