"""The d20 library as a whole: every entry reads, plays, and is listed in the manual."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

from rules.autopilot.novice import preferences
from rules.combat import budget, legal, triggers
from rules.combat.decisions import Act, EndTurn, Harm
from rules.combat.engine import decide
from rules.combat.events import Resolved, RuleFailed
from rules.names import name_key
from rules.rulebooks.action_text import describe_action
from rules.rulebooks.characters import worked_out
from rules.rulebooks.checking import check_entry, check_rulebook
from rules.rulebooks.compiled import build_of
from rules.rulebooks.library import entry_of
from rules.rulebooks.sheet import MAX_SLOT, condition_key, stat_key
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.combat.arena import D20, Arena, EveryDie, of_type

SHIPPED = files("rules.rulebooks") / "shipped"
FILES = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
    for file in (*(SHIPPED / "d20").iterdir(), SHIPPED / "d20.toml")
}
PAGES = Path(__file__).parents[3] / "docs" / "players"
NAMES = [name for name, _ in D20.library.values()]
BROUGHT = {name for rule in D20.conditions.values() for name in rule.actions}
"""The keys of the entries that only a condition brings."""


def taken_from(file):
    return [name for name in FILES[file]["library"] if name_key(name) not in BROUGHT]


def actions_of(name):
    return entry_of(D20, name).actions


@pytest.mark.parametrize(
    ("table", "key"), [("stats", stat_key), ("conditions", condition_key), ("library", name_key)]
)
def test_no_name_is_defined_twice(table, key):
    counts = Counter(key(name) for data in FILES.values() for name in data.get(table, {}))
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_entry_passes_the_checks_of_a_rulebooks_own():
    for name in NAMES:
        check_entry(D20, name)
    assert len(NAMES) > 250


def test_every_condition_and_trigger_passes_the_checks_of_a_rulebooks_own():
    triggers = {
        action.kind if action.kind in D20.trigger_kinds else f"{rule.name}: {action.name}": action
        for rule in D20.conditions.values()
        for action in rule.triggers
    }
    check_rulebook(D20, D20.conditions.values(), triggers, ())
    assert "Death Ward: Death Ward" in triggers


def test_nothing_gives_or_clears_a_condition_that_is_only_a_label():
    actions = [action for name in NAMES for action in actions_of(name)]
    actions += [action for rule in D20.conditions.values() for action in rule.triggers]
    actions += [action.follow_up for action in actions if action.follow_up]
    named = set()
    for action in actions:
        named |= {given.condition for given in (action.gives, action.gains) if given}
        named |= set(action.clears)
        for outcome in D20.kind_of(action).outcomes:
            named |= {*outcome.conditions, *outcome.clears, *outcome.lowers}
    assert [name for name in named if not D20.condition_rule(D20.read_condition(name).name)] == []


def test_well_over_a_hundred_spells_can_be_cast_from_a_sheet():
    spells = taken_from("spells")
    slots = ", ".join(f"Slots{slot} 1/1" for slot in range(1, MAX_SLOT + 1))
    for name in spells:
        [sheet] = read_sheets(f"{slots}\nHas: {name}", D20, "Scholar")
        assert sheet.traits == (name,)
        assert read_sheets(write_sheet(sheet), D20) == [sheet]
    assert all(actions_of(name)[0].level is not None for name in spells)
    assert len(spells) >= 150


class Bout:
    """The owner of one entry, with an ally and a foe, and dice that all show one face."""

    def __init__(self, name, slot, face):
        costs = {track for action in actions_of(name) for track in action.costs}
        tracks = costs - entry_of(D20, name).tracks.keys() | {f"Slots{slot}"}
        stats = "HP 900/999, Level 9, STR 16, DEX 14, WIS 18, CHA 14"
        jab = "Jab: attack, bonus 2, damage 1d6 piercing, finesse"
        own = ", ".join(f"{track} 20/20" for track in tracks)
        self.arena, self.dice, self.events = Arena(), EveryDie(face), []
        self.owner = self.arena.npc("Owner", f"{stats}, {own}\nHas: {name}\n{jab}", side="Us")
        assert self.owner.profile.build.written.traits == (name,)
        self.ally = self.arena.npc("Ally", f"{stats}, player 1\n{jab}", side="Us")
        self.foe = self.arena.npc("Foe", f"{stats}\n{jab}", side="Them")
        self.play(EndTurn())

    def play(self, decision):
        self.events += decide(self.arena.fight, decision, self.dice)

    def use(self, actor, move):
        other = self.foe if actor is not self.foe else self.owner
        friend = self.ally if actor is self.owner else actor
        if move.action.revives:
            self.play(Harm([friend], "9999"))
        elif move.action.gives and move.action.gives.condition == "Stable":
            self.play(Harm([friend], str(friend.points.current)))
        elif move.heals:
            self.play(Harm([friend], str(friend.points.current * 2 // 3)))
        self.play(Act(actor, (move,), [other if move.is_hostile else friend]))

    def play_round(self):
        """Everyone jabs, and uses whatever their conditions bring."""
        for _ in range(3):
            for actor in (self.owner, self.ally, self.foe):
                for move in (*self.arena.moves(actor, "Jab"), *actor.profile.carried):
                    is_theirs = move in legal.moves_of(self.arena.fight, actor)
                    is_up = actor is self.arena.acting and actor.can_act
                    is_free = not triggers.is_spared(actor, self.owner)
                    if is_up and is_theirs and is_free and budget.can_afford(actor, move):
                        self.use(actor, move)
            self.play(EndTurn())


@pytest.mark.parametrize("name", [name for name in NAMES if name_key(name) not in BROUGHT])
def test_every_entry_plays_with_every_slot(name):
    actions = actions_of(name)
    lowest = max((action.level or 0 for action in actions), default=0)
    pressed = [action.name for action in actions if not action.trigger]
    for slot in range(lowest, MAX_SLOT + 1) if lowest else [1]:
        # A 4 fails a save and misses, and a 19 passes one and hits.
        for face in (4, 19):
            for action_name in pressed or [None]:
                bout = Bout(name, slot, face)
                if action_name:
                    bout.use(bout.owner, *bout.arena.moves(bout.owner, action_name))
                    assert of_type(bout.events, Resolved)
                if lowest and action_name:
                    assert bout.owner.tracks[f"Slots{slot}"].current == 19 or actions[0].at_will
                bout.play_round()
                assert of_type(bout.events, RuleFailed) == []


def listed_under(heading):
    text = (PAGES / "library.md").read_text("utf-8")
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = [line for line in section.splitlines() if line.startswith("| ")][1:]
    return sorted(name for row in rows for name in row.split("|")[2].strip().split(", "))


@pytest.mark.parametrize(
    ("heading", "file"),
    [
        ("Spells", "spells"),
        ("Weapons", "weapons"),
        ("Features and gear", "features"),
        ("What everyone has", "basics"),
    ],
)
def test_the_manual_lists_the_library(heading, file):
    assert listed_under(heading) == sorted(taken_from(file))


def test_the_manual_gives_each_spells_level():
    text = (PAGES / "library.md").read_text("utf-8")
    rows = re.findall(r"^\| (Cantrips|Level \d) \| (.+) \|$", text, re.M)
    stated = {name: level for level, names in rows for name in names.split(", ")}
    levels = {name: actions_of(name)[0].level for name in taken_from("spells")}
    assert f"these {len(levels)} spells" in text
    assert stated == {
        name: f"Level {level}" if level else "Cantrips" for name, level in levels.items()
    }


def test_a_card_can_say_what_each_action_does_without_a_formula():
    for name in (name for name in NAMES if name_key(name) not in BROUGHT):
        sheet = read_sheets(f"Level 5\nHas: {name}", D20, "Ada")[0]
        build = build_of(D20, sheet)
        for action in (move.action for move in (*build.moves, *build.triggers)):
            words = action.wording or describe_action(worked_out(D20, action, build.sheet))
            assert not re.search(r"this\.|target\.\w|pick\(", words), words


def test_an_entrys_wording_is_dropped_with_its_numbers():
    [usual], [changed] = (actions_of(f"Magic Missile{words}") for words in ("", " (damage 9)"))
    assert "1d4 + 1" in usual.wording
    assert changed.wording == ""


def test_the_manuals_sheets_can_be_read():
    examples = re.findall(r"```text\n(.+?)```", (PAGES / "library.md").read_text("utf-8"), re.S)
    assert examples
    for example in examples:
        assert read_sheets(example, D20)


def test_a_novice_never_uses_a_lasting_areas_free_action():
    arena = Arena()
    caster = arena.npc("Caster", "Conditions: Flaming Sphere 2")
    assert "Flaming Sphere again" in [move.name for move in caster.profile.carried]
    liked = [moves[0].name for moves in preferences(caster.profile, (), "")]
    assert liked == ["Flaming Sphere ram"]
