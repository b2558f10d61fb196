"""A Foundry NPC's weapons and features as the entries of a stat block."""

import re

from rules.creatures.exports.foundry.activities import Activity
from rules.creatures.exports.foundry.actor import Actor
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
_RECHARGE = re.compile(r"(?i)\brecharges?:? (?:on (?:an? )?)?([1-6])\b")
_USUAL_RECHARGE = 6
"""What Foundry asks for when a recharge has no formula."""
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "sr": "Short Rest", "turn": "Turn"}


def item_entry(actor: Actor, item: object) -> tuple[str, str, str] | None:
    """Return the section, name and text of a weapon or a feature."""
    system, is_weapon = at(item, "system") or at(item, "data"), at(item, "type") == "weapon"
    listed = dict(list(pairs_of(at(system, "activities")).items())[:_MOST_ACTIVITIES]) or {
        "": system
    }
    name = text_of(at(item, "name"))
    activities = {
        key: Activity(actor, name[:60], system, own, is_weapon) for key, own in listed.items()
    }
    first = next(iter(activities.values()))
    attacks = at(item, "type") != "spell" and any(
        each.sort == "attack" for each in activities.values()
    )
    if not (attacks or at(item, "type") in ("weapon", "feat")):
        return None
    section = _SECTIONS.get(
        text_of(at(first.own, "activation.type")), "Actions" if attacks else "Traits"
    )
    if name in ("Legendary Actions", "Lair Actions", "Regional Effects"):
        return None
    prose = Prose(actor, activities)
    text = prose.text()
    if prose.is_stale:
        actor.warnings.append(
            f"{name[:60]} has the numbers that Foundry rolls, not those in its description"
        )
    return section, name + _limits(name, [*activities.values()], section, text), text


def _uses(activities: list[Activity]) -> tuple[int, str, object]:
    """Return an item's number of uses, the period that restores them, and its recharge roll."""
    first = activities[0]
    if at(first.item, "uses.max") or at(first.item, "uses.recovery"):
        limited = [at(first.item, "uses")]
    elif first.sort == "cast" and activities[1:]:
        return 0, "", None  # Each spell has its own, which the description lists.
    else:
        limited = [at(each.own, "uses") for each in activities if each.sort == first.sort]
    recovery = next(iter(list_of(at(limited[0], "recovery"))), None)
    alike = [each for each in limited if at(each, "recovery") == at(limited[0], "recovery")]
    period = text_of(at(recovery, "period") or at(limited[0], "per"))
    return sum(first.total(at(each, "max")) for each in alike), period, at(recovery, "formula")


def _limits(name: str, activities: list[Activity], section: str, text: str) -> str:
    first = activities[0]
    count, period, roll = _uses(activities)
    if period == "recharge":
        written = _RECHARGE.search(text)
        roll = number_in(roll) or (written[1] if written else _USUAL_RECHARGE)
    else:
        roll = at(first.item, "recharge.value")
    cost = number_in(at(first.own, "activation.value") or at(first.own, "activation.cost")) or 1
    if name.startswith("Legendary Resistance"):
        period, count = "day", number_in(at(first.actor.system, "resources.legres.max")) or 0
    limits = [
        f"Recharge {number_in(roll)}" * bool(number_in(roll)),
        f"{count}/{_PERIODS.get(period)}" * bool(count and period in _PERIODS),
        f"Costs {cost} Actions" * (cost > 1 and section == "Legendary Actions"),
    ]
    is_stated = re.search(r"(?i)recharge|\d/|costs", name)
    return f" ({'; '.join(filter(None, limits))})" if any(limits) and not is_stated else ""
