"""`ringside creatures`: shows how sheets and stat blocks are read, without importing them."""

import argparse
import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from bot.cli.files import add_file_arguments, for_each_file, read_file
from rules.character_files import bonuses_of
from rules.creatures import MAX_FILE_BYTES, Bestiary, Creature, read_creatures, starters
from rules.creatures.fifth_edition.conditions import CONDITIONS
from rules.dice.formulas import parse_formula
from rules.rulebooks.action_text import describe_action
from rules.rulebooks.characters import value_of_formula, worked_out
from rules.rulebooks.library import expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED, shipped
from rules.rulebooks.sheet import Action, Sheet, damage_parts
from rules.saved_files import Json


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(
        parser,
        "stat blocks as text, Markdown, CSV or Excel; a character from D&D Beyond, Foundry or a "
        "fillable PDF; or a rulebook's name, for our own",
    )


def run(options: argparse.Namespace) -> int:
    def report(path: Path) -> str:
        is_ours = str(path) in SHIPPED and not path.is_file()
        content = starters(str(path)) if is_ours else read_file(path, MAX_FILE_BYTES)
        bestiary = read_creatures(content, path.stem.replace("_", " "))
        if options.json:
            creatures = list(map(_as_json, bestiary.creatures))
            return json.dumps({"creatures": creatures, "warnings": _warnings(bestiary)})
        sheets = map(_as_text, bestiary.creatures)
        return "\n".join([*sheets, *(f"Warning: {it}" for it in _warnings(bestiary))]).rstrip()

    return for_each_file(options.files, report)


def _warnings(bestiary: Bestiary) -> list[str]:
    own = (f"{it.sheet.name}: {warning}" for it in bestiary.creatures for warning in it.warnings)
    return [*bestiary.warnings, *own]


def _with_library(creature: Creature) -> Sheet:
    """Return its sheet with the actions and uses that `Has:` brings, and the same traits."""
    sheet = creature.sheet
    if not (sheet.traits or creature.is_build):
        return sheet
    whole = expanded(book := shipped(creature.rulebook), sheet)
    paid = {name for action in whole.actions for name in action.costs} | sheet.tracks.keys()
    tracks = {name: track for name, track in whole.tracks.items() if name in paid}
    refills = {name: when for name, when in whole.refills.items() if name in paid}
    actions = whole.actions
    if creature.is_build:  # Its player will want to compare the numbers with their site's.
        actions = tuple(_with_numbers(book, action, whole) for action in actions)
    return replace(sheet, actions=actions, tracks=tracks, refills=refills)


def _with_numbers(book: Rulebook, action: Action, whole: Sheet) -> Action:
    """Return the action as it is rolled, and a spell as it is with its lowest slot."""
    sheet = replace(whole, conditions=tuple(map(book.read_condition, whole.traits)))
    cast = replace(action, value=action.value or action.level or 0)
    if "bonus" in action.values:
        cast = replace(cast, values=action.values | {"bonus": f"{action.values['bonus']} + to_hit"})
    counts = dict(action.counts)
    times = value_of_formula(book, sheet, parse_formula(counts.pop("times", str(action.times))))
    return replace(worked_out(book, cast, sheet), value=action.value, counts=counts, times=times)


def _as_text(creature: Creature) -> str:
    whole = _with_library(creature)
    brought = (
        f"From the library, {action.name}: {describe_action(action, whole)}\n"
        for action in whole.actions[len(creature.sheet.actions) :]
    )
    return f"# {whole.name} ({creature.rulebook})\n{creature.as_text()}{''.join(brought)}"


def _as_json(creature: Creature) -> Json:
    sheet = _with_library(creature)
    stats: Json = {name: _value(text) for name, text in sheet.stats.items()}
    for name, track in sheet.tracks.items():
        stats |= {name: track.current, f"{name}_max": track.maximum}
    if creature.is_build:
        stats = bonuses_of(creature.sheet) | stats
    optional: Json = {
        "hp_dice": creature.hp_dice,
        "resists": sheet.resists,
        "immune": sheet.immune,
        "condition_immunities": [
            name
            for name in sheet.immune
            if name in CONDITIONS or shipped(creature.rulebook).condition_rule(name)
        ],
        "vulnerable": sheet.vulnerable,
        "traits": sheet.traits,
        "reminders": sheet.reminders,
        "refills": sheet.refills,
        "items": list(map(str, sheet.items)),
        "notes": sheet.notes,
    }
    if fighter := creature.fighter:
        stats = {"body": fighter.body, "ref": fighter.ref, "cool": fighter.cool, **fighter.skills}
        optional["weapon"] = fighter.weapon and fighter.weapon.model_dump()
    if creature.hero:
        stats = {trait: f"d{die}" for trait, die in creature.hero.traits.items()}
    return {
        "name": sheet.name,
        "rulebook": creature.rulebook,
        "stats": stats,
        "actions": list(map(_action, sheet.actions)),
        "routines": _routines(sheet),
        **{key: value for key, value in optional.items() if value},
    }


def _routines(sheet: Sheet) -> list[tuple[str, ...]]:
    """Return the routines, among which is any action that is made more than once."""
    repeated = [(action.name,) * action.times for action in sheet.actions if action.times > 1]
    return list(dict.fromkeys((*sheet.routines, *repeated)))


def _action(action: Action) -> Json:
    values = {name: _value(text) for name, text in action.values.items()}
    parts = damage_parts(action.values.get("damage", ""))
    if parts[0][1]:
        values["damage"] = _value("+".join(formula for formula, _ in parts))
    optional = {
        "type": parts[0][1],
        "parts": [{"damage": _value(dice), "type": kind} for dice, kind in parts if len(parts) > 1],
        "times": action.times * (action.times > 1),
        "area": action.area,
        "costs": action.costs,
        "gives": action.gives and asdict(action.gives),
        "most_targets": action.most_targets,
        "tags": action.tags,
        "always_hits": action.always_hits,
        "range": action.reach,
        "spell": action.level is not None and {"level": action.level, "slot": action.value},
        "value": action.value * (action.level is None),
        "concentration": action.concentration,
        "follow_up": action.follow_up and _action(action.follow_up),
        "trigger": action.trigger and asdict(action.trigger),
    }
    given = {key: value for key, value in optional.items() if value}
    budget = {} if action.budget is None else {"budget": action.budget}
    return {"name": action.name, "kind": action.kind, "with": values, **given, **budget}


def _value(text: str) -> int | str:
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else text
