"""A Foundry NPC's weapons and features as the entries of a stat block."""

import re

from rules.creatures.exports.foundry.activities import Activity, Actor
from rules.creatures.exports.foundry.prose import Prose
from rules.creatures.exports.values import at, list_of, number_in, pairs_of, text_of

_SECTIONS = {
    "action": "Actions",
    "bonus": "Bonus Actions",
    "reaction": "Reactions",
    "legendary": "Legendary Actions",
    "mythic": "Mythic Actions",
    "lair": "Lair Actions",
}
_MOST_ACTIVITIES = 20
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "sr": "Short Rest", "turn": "Turn"}


def item_entry(actor: Actor, item: object, warnings: list[str]) -> tuple[str, str, str] | None:
    """Return the section, name and text of a weapon or a feature."""
    system, is_weapon = at(item, "system") or at(item, "data"), at(item, "type") == "weapon"
    listed = dict(list(pairs_of(at(system, "activities")).items())[:_MOST_ACTIVITIES]) or {
        "": system
    }
    activities = {key: Activity(actor, system, own, is_weapon) for key, own in listed.items()}
    first = next(iter(activities.values()))
    attacks = at(item, "type") != "spell" and any(
        each.sort == "attack" for each in activities.values()
    )
    if not (attacks or at(item, "type") in ("weapon", "feat")):
        return None
    section = _SECTIONS.get(
        text_of(at(first.own, "activation.type")), "Actions" if attacks else "Traits"
    )
    name = text_of(at(item, "name"))
    if name in ("Legendary Actions", "Lair Actions", "Regional Effects"):
        return None
    prose = Prose(actor, activities)
    text = prose.text()
    if prose.is_stale:
        warnings.append(
            f"{name[:60]} has the numbers that Foundry rolls, not those in its description"
        )
    return section, name + _limits(actor, name, first, section), text


def _limits(actor: Actor, name: str, first: Activity, section: str) -> str:
    uses = at(first.item, "uses") if at(first.item, "uses.max") else at(first.own, "uses")
    recovery = next(iter(list_of(at(uses, "recovery"))), None)
    period, count = text_of(at(recovery, "period") or at(uses, "per")), number_in(at(uses, "max"))
    roll = at(recovery, "formula") if period == "recharge" else at(first.item, "recharge.value")
    cost = number_in(at(first.own, "activation.value") or at(first.own, "activation.cost")) or 1
    if name.startswith("Legendary Resistance"):
        period, count = "day", number_in(at(actor.system, "resources.legres.max"))
    limits = [
        f"Recharge {number_in(roll)}" * bool(number_in(roll)),
        f"{count}/{_PERIODS.get(period)}" * bool(count and period in _PERIODS),
        f"Costs {cost} Actions" * (cost > 1 and section == "Legendary Actions"),
    ]
    is_stated = re.search(r"(?i)recharge|\d/|costs", name)
    return f" ({'; '.join(filter(None, limits))})" if any(limits) and not is_stated else ""
