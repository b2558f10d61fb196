"""Applies an actor's lasting effects to its data, as Foundry does before it shows a sheet."""

import re
from collections.abc import Callable

from rules.character_files.json_nodes import JsonNode, gathered, require_few

_MODES = {0: "custom", 1: "multiply", 2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}
_ACTIVITIES = re.compile(r"(?:system\.)?activities\[(\w+)\]\.(.+)")
_BEARS_ON_AN_ACTOR = re.compile(
    r"flags\.dnd5e\.|system\.(?:abilities|skills|tools|bonuses|spells|traits\.(?:d[irv]|ci|weapon)"
    r"|attributes\.(?:ac|hp|init|prof))"
)
_IN_THE_NUMBERS = re.compile(
    r"system\.(?:bonuses\.(?:abilities\.|[mr]wak\.|spell\.dc)|traits\.(?:d[irv]|ci)\.value"
    r"|attributes\.(?:ac\.(?:bonus|calc|formula)|hp\.bonuses|init\.bonus))"
)
_LISTS = re.compile(r".*(?:traits\.\w+\.value|properties|types)")
# The sheet adds what these do when they apply, so it must not be counted twice.
_LEFT_TO_THE_SHEET = re.compile(
    r"(?i)(?:.*: )?(?:archery|dueling|rage|reckless attack|sacred weapon)"
)
_NEEDS_ATTUNEMENT = ("1", "required")
_LONGEST_PATH = 8

Evaluate = Callable[[str, str], int]


def is_active(item: JsonNode) -> bool:
    """Return whether an item's magic works now."""
    system = item["system"]
    is_stowed = system["equipped"].raw is False or item["type"].text == "consumable"
    return not (is_stowed or is_unattuned(item))


def is_unattuned(item: JsonNode) -> bool:
    return item["system.attunement"].text in _NEEDS_ATTUNEMENT and not item["system.attuned"]


def enchant(items: list[JsonNode], evaluate: Evaluate) -> None:
    """Change each item as its enchantments do, unless a spell has put them there for a while."""
    spells = {item["_id"].text for item in items if item["type"].text == "spell"}
    require_few(item["effects"] for item in items)
    for item in (item for item in items if item["type"].text != "spell"):
        applied = [
            effect
            for effect in item["effects"]
            if _is_enchantment(effect) and _lasts(effect) and effect["origin"]
            if not _origins(effect) & spells
            if effect["origin"].text.rpartition(".")[2] != item["_id"].text
        ]
        for change in _changes(applied):
            if found := _ACTIVITIES.fullmatch(change["key"].text):
                for activity in item["system.activities"]:
                    if activity["type"].text == found[1]:
                        _apply(activity, found[2], change, evaluate)
            else:
                _apply(item, change["key"].text, change, evaluate)


def actor_changes(actor: JsonNode, items: list[JsonNode]) -> list[JsonNode]:
    """Return the changes in force. Older versions copy an item's effects onto the actor."""
    by_id = {item["_id"].text: item for item in items}
    effects, copied = [], set()
    for effect in actor["effects"]:
        copied.add(_name(effect))
        source = next((by_id[key] for key in _origins(effect) if key in by_id), JsonNode())
        effects.append((effect, source))
    effects += [
        (effect, item)
        for item in items
        for effect in item["effects"]
        if effect["transfer"] and not _is_enchantment(effect) and _name(effect) not in copied
    ]
    in_force = [
        effect
        for effect, source in effects
        if _lasts(effect) and is_active(source) and source["type"].text != "spell"
        if not any(map(_LEFT_TO_THE_SHEET.fullmatch, (_name(effect), source["name"].text)))
    ]
    return [change for change in _changes(in_force) if _BEARS_ON_AN_ACTOR.match(_key(change))]


def is_counted(feature: JsonNode) -> bool:
    """Return whether all of a feature's effects are in force, and on numbers that are read."""
    effects = list(feature["effects"])
    keys = [_key(change) for change in _changes(effects)]
    return (
        bool(keys)
        and all(effect["transfer"] and _lasts(effect) for effect in effects)
        and all(map(_IN_THE_NUMBERS.match, keys))
        and "advantage" not in feature["system.description.value"].text.lower()
        and not _LEFT_TO_THE_SHEET.fullmatch(feature["name"].text)
    )


def apply_changes(actor: JsonNode, changes: list[JsonNode], evaluate: Evaluate) -> None:
    for change in changes:
        _apply(actor, _key(change), change, evaluate)


def _key(change: JsonNode) -> str:
    return re.sub(r"^data\.", "system.", change["key"].text)


def _name(effect: JsonNode) -> str:
    return effect["name"].text or effect["label"].text


def _origins(effect: JsonNode) -> set[str]:
    return set(effect["origin"].text.split(".")) - {""}


def _is_enchantment(effect: JsonNode) -> bool:
    return "enchantment" in (effect["type"].text, effect["flags.dnd5e.type"].text)


def _lasts(effect: JsonNode) -> bool:
    is_timed = any(effect["duration"][unit] for unit in ("seconds", "rounds", "turns", "value"))
    return not (effect["disabled"] or is_timed)


def _mode(change: JsonNode) -> str:
    return change["type"].text or _MODES.get(change["mode"].number, "")


def _changes(effects: list[JsonNode]) -> list[JsonNode]:
    """Return the effects' changes in the order in which Foundry applies them."""
    usual = {mode: 10 * number for number, mode in _MODES.items()}
    changes = gathered(effect["changes"] or effect["system.changes"] for effect in effects)
    return sorted(changes, key=lambda each: each["priority"].number or usual.get(_mode(each), 0))


def _apply(target: JsonNode, path: str, change: JsonNode, evaluate: Evaluate) -> None:
    *parents, key = path.split(".")
    place = target.raw
    for parent in parents[:_LONGEST_PATH]:
        if not isinstance(place, dict):
            return
        if place.get(parent) is None:
            place[parent] = {}
        place = place[parent]
    if isinstance(place, dict):
        place[key] = _changed(JsonNode(place.get(key)), path, change, evaluate)


def _changed(old: JsonNode, path: str, change: JsonNode, evaluate: Evaluate) -> object:
    mode, value = _mode(change), change["value"].text
    if isinstance(change["value"].raw, bool) or value in ("true", "false"):
        return change["value"].raw in (True, "true")
    if _LISTS.fullmatch(path):
        value = value.strip('"')  # Newer versions write it as JSON.
        kept = [word for word in old.words if f"-{word}" != value and mode != "override"]
        return kept if value.startswith("-") else [*kept, value]
    if path == "name" and mode == "override":
        return value.replace("{}", old.text)
    if mode == "override":
        return value
    if mode in ("add", "custom") and type(old.raw) not in (int, float):
        return f"{old.text} + {value}" if old.text else value
    if "description" in path or "price" in path:
        return old.raw
    now, given = old.fraction or 0, change["value"].fraction
    given = evaluate(value, "an effect") if given is None else given
    results = {"multiply": now * given, "downgrade": min(now, given), "upgrade": max(now, given)}
    return results.get(mode, now + given)
