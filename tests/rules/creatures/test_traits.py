"""Traits, legendary actions and spells: read from a stat block, and then played."""

import json

import pytest

from bot.cli import main
from rules.combat.decisions import Join
from rules.combat.stats import Stats
from rules.creatures import read_creatures
from rules.rulebooks.sheet_text import write_sheet
from tests.rules.combat.arena import HIT, MISS, Arena, labels, points
from tests.rules.creatures.blocks import HEAD, attack, described, newt

REGROWS = "Regeneration. The newt regains 4 hit points at the start of its turn"
UNDYING = (
    f"{REGROWS}. If it takes fire damage, this trait doesn't function on its next turn. "
    "It dies only if it starts its turn with 0 hit points and doesn't regenerate."
)
RUNS = "If the newt moves at least 20 feet straight toward a foe and then hits it with a nip attack"
TOPPLES = "must succeed on a DC 11 Strength saving throw or be knocked prone"
CASTER = (
    "Spellcasting. The newt is a 5th-level spellcaster. Its spellcasting ability is Wisdom (spell "
    "save DC 13, +5 to hit with spell attacks). It knows these:\n"
    "Cantrips (at will): fire bolt, whistle\n1st level (2 slots): shield\n"
    "3rd level (1 slot): fireball"
)


def duel(above="", *actions, count=1):
    """Return a fight, a hero who acts first, and the newt or newts."""
    arena = Arena()
    hero = arena.npc("Hero", "HP 50, DEX 12\nJab: attack, bonus 0, damage 3", side="Party")
    sheet = newt(attack("Nip"), *actions, above=above).sheet
    arena.do(Join("Newt", Stats(side="Enemies"), sheet, count))
    return arena, hero, *list(arena.fight.tracker.combatants.values())[1:]


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("Magic Resistance. It has advantage on saves against spells.", "Magic Resistance"),
        ("Legendary Resistance (3/Day). It can succeed instead.", "Legendary Resistance"),
        (
            "Legendary Resistance (2/Day, or 3/Day in Lair). It can succeed instead.",
            "Legendary Resistance (2 per long rest)",
        ),
        (
            "Stubborn (Recharges after a Short or Long Rest). If it takes 6 damage or less that "
            "would reduce it to 0 hit points, it keeps 1.",
            "Relentless 6",
        ),
        ("Parry. It adds 3 to its AC against one melee attack.", "Parry 3"),
        ("Reckless. At the start of its turn, it can gain advantage at a price.", "Reckless"),
        ("Slippery. The newt takes the Disengage or Hide action.", "Nimble Escape"),
        (f"{REGROWS} if it has at least 1 hit point.", "Regeneration 4"),
    ],
)
def test_a_trait_comes_from_the_library_with_its_own_numbers(text, taken):
    sheet = newt(attack("Nip"), above=text).sheet
    assert (sheet.traits, sheet.reminders) == ((taken,), ())


@pytest.mark.parametrize(
    "text",
    [
        "Pack Tactics. It deals 2 more damage when it is among friends.",
        f"{REGROWS} if it is wet.",
        "Gaze. Whoever meets it: WIS save, or be sorry.",
    ],
)
def test_a_trait_in_other_words_is_a_reminder(text):
    sheet = newt(attack("Nip"), above=text).sheet
    assert sheet.traits == ()
    assert [reminder.endswith(text) for reminder in sheet.reminders] == [True]


def test_a_trait_with_no_bearing_on_a_fight_is_only_a_note():
    sheet = newt(attack("Nip"), above="Keen Smell. It can sniff out a pie.").sheet
    assert (sheet.reminders, "pie" in sheet.notes) == ((), True)


def test_fire_stops_regeneration_for_one_turn():
    arena, _, creature = duel(UNDYING)
    arena.next()
    arena.harm(creature, "10 fire")
    arena.next()
    assert points(creature) == 10
    arena.skip(2)
    assert points(creature) == 14


@pytest.mark.parametrize(
    ("text", "harm", "left"),
    [(UNDYING, "30 cold", 4), (UNDYING, "30 fire", 0), (f"{REGROWS}.", "30 cold", 0)],
)
def test_a_regenerator_dies_only_as_its_text_says(text, harm, left):
    arena, _, creature = duel(text)
    arena.next()
    arena.harm(creature, harm)
    arena.next()
    assert (points(creature), creature.is_dead) == (left, not left)


def test_undead_fortitude():
    text = (
        "Undead Fortitude. At 0 it saves against 5 + the damage, unless that is radiant or from "
        "a critical hit."
    )
    arena, _, creature = duel(text)
    arena.harm(creature, 19)
    arena.harm(creature, 3, 8)
    assert points(creature) == 1
    arena.harm(creature, "3 radiant")
    assert creature.is_dead


def test_pack_tactics_need_an_ally():
    text = "Pack Tactics. It has advantage when an ally is near."
    arena, hero, first, second = duel(text, count=2)
    arena.act(first, "Nip", hero, dice=(MISS, HIT, 2))
    arena.harm(second, 20)
    arena.act(first, "Nip", hero, dice=(HIT, 3))
    assert points(hero) == 45


@pytest.mark.parametrize(
    ("moved", "dice", "left", "held"), [(True, (4, 1), 44, ["Prone"]), (False, (), 48, [])]
)
def test_a_charge_needs_a_run(moved, dice, left, held):
    text = f"Charge. {RUNS}, the target takes an extra 2 (1d4) damage. The target {TOPPLES}."
    arena, hero, creature = duel(text)
    arena.act(creature, "Nip", hero, dice=(HIT, 2, *dice), moved=moved)
    assert (points(hero), labels(hero)) == (left, held)


def test_a_pounce_bites_whom_it_topples():
    text = (
        f"Pounce. {RUNS}, that target {TOPPLES}. If the target is prone, the newt can make one "
        "gnaw attack against it as a bonus action."
    )
    arena, hero, creature = duel(text, attack("Gnaw"))
    arena.act(creature, "Nip", hero, dice=(HIT, 2, 1, MISS, HIT, 5), moved=True)
    assert (points(hero), labels(hero)) == (43, ["Prone"])


def test_a_charge_inside_an_attack_is_for_the_first_of_a_turn():
    rider = (
        ". If the newt moved 20+ feet straight toward it immediately before the hit, the target "
        "takes an extra 2 (1d4) piercing damage."
    )
    arena, hero, creature = duel(
        "", "Multiattack. It makes two Butt attacks.", attack("Butt", rider)
    )
    arena.skip(2)
    arena.act(creature, "Butt, Butt", hero, dice=(HIT, 1, 4, HIT, 1), moved=True)
    assert points(hero) == 44


def test_a_hot_body_burns_whoever_hits_it():
    text = "Hot. A creature that hits the newt with a melee attack takes 2 (1d4) fire damage."
    arena, hero, creature = duel(text)
    arena.act(hero, "Jab", creature, dice=(MISS,))
    arena.act(hero, "Jab", creature, dice=(20, 4))
    assert points(hero, creature) == (46, 17)


def test_an_aura_and_a_death_burst():
    arena, hero, creature = duel(
        "Glow. At the start of each of its turns, each creature within 5 feet of it takes 2 (1d4) "
        "fire damage.\nPop. When the newt dies, it pops. Each creature within 5 feet of it must "
        "succeed on a DC 10 Dexterity saving throw or take 3 (1d6) fire damage."
    )
    arena.next()
    arena.next(4)
    arena.harm(creature, 20, 1, 6)
    assert points(hero) == 40


def test_extra_damage_beside_an_ally_comes_once_a_turn():
    text = (
        "Teamwork. Once per turn, it can deal an extra 2 (1d4) damage to a foe that is within 5 "
        "feet of an ally."
    )
    arena, hero, first, _ = duel(text, count=2)
    arena.act(first, "Nip", hero, dice=(HIT, 1, 4))
    arena.act(first, "Nip", hero, dice=(HIT, 1))
    assert points(hero) == 44


def test_a_thinned_swarm_bites_for_less():
    rider = ", or 1 piercing damage if the swarm has half of its hit points or fewer."
    arena, hero, creature = duel("", attack("Bites", rider))
    arena.act(creature, "Bites", hero, dice=(20, 6, 6))
    arena.harm(creature, 10)
    arena.act(creature, "Bites", hero, dice=(HIT,))
    assert points(hero) == 37


def test_legendary_actions_cost_a_track_that_refills():
    sheet = newt(
        *(attack("Nip"), "Legendary Actions", "The newt can take 2 legendary actions."),
        "Nip (Costs 2 Actions). The newt makes one nip attack.",
        "Scuttle. The newt moves up to its speed.",
        "Detect. The newt looks about.",
    ).sheet
    assert sheet.reminders == ("Legendary action, Scuttle. The newt moves up to its speed.",)
    arena = Arena()
    first, _ = arena.npc("Hero", "HP 50, DEX 12", count=2, side="Party")
    text = f"{write_sheet(sheet, heading=False)}Always: Legendary Nip"
    arena.npc("Newt", text, side="Enemies")
    arena.next()
    arena.next(HIT, 3)
    arena.skip(2)
    arena.next(HIT, 4)
    assert points(first) == 43


def test_a_caster_has_its_slots_and_figures():
    arena, hero, creature = duel(CASTER)
    arena.act(creature, "Fire Bolt", hero, dice=(5, 1, 2))
    arena.act(creature, "Fireball", hero, dice=(11, *[1] * 8))
    assert (points(hero), creature.tracks["Slots3"].current) == (39, 0)
    arena.act(hero, "Jab", creature, dice=(HIT,))
    assert (points(creature), creature.tracks["Slots1"].current) == (20, 1)
    assert creature.profile.build.sheet.reminders == (
        "Spells left to the GM. Cantrips (at will): whistle.",
    )


def test_spells_by_uses():
    sheet = newt(
        attack("Nip"),
        "Spellcasting. It casts one of the following spells, using Charisma as the spellcasting "
        "ability (spell save DC 12):\nAt Will: Magic Missile\n"
        "2/Day Each: Fireball (level 4 version)",
        "Bonus Actions",
        "Aid (3/Day). It casts Bless or Cure Wounds, using the same ability as Spellcasting.",
    ).sheet
    assert sheet.traits == (
        "Magic Missile (at will)",
        "Fireball (slot 4, 2 per long rest)",
        "Bless (costs 1 Aid_uses, bonus action)",
        "Cure Wounds (costs 1 Aid_uses, bonus action)",
    )
    assert (sheet.stats["spell_DC"], sheet.tracks["Aid_uses"].maximum) == ("12", 3)


def test_healing_and_vanishing_are_actions():
    sheet = newt(
        "Lick (2/Day). The newt touches a friend. The target regains 5 (2d4) hit points.",
        "Fade. The newt magically turns invisible until it attacks.",
    ).sheet
    assert described(sheet) == {
        "Lick": "heal, amount 2d4, 2 per long rest",
        "Fade": "gives Invisibility, at me",
    }


def test_the_terminal_shows_what_the_library_brings(capsys, tmp_path):
    path = tmp_path / "newt.txt"
    path.write_text(f"{HEAD}\n{CASTER}")
    assert main(["creatures", "--json", str(path)]) == 0
    (creature,) = json.loads(capsys.readouterr().out)["creatures"]
    assert [action["name"] for action in creature["actions"]] == creature["traits"]
    assert main(["creatures", str(path)]) == 0
    assert "From the library, Fireball: DEX save" in capsys.readouterr().out


def test_advantage_that_depends_on_the_target_works_or_is_a_reminder():
    def nip(proviso):
        roll = f"Melee Attack Roll: +4 (with Advantage if {proviso}), reach 5 ft."
        return newt(f"Nip. {roll} Hit: 3 (1d6) Piercing damage.").sheet

    hungry, holding = nip("the target doesn't have all its Hit Points"), nip("the moon is full")
    assert (hungry.actions[0].values["tilt"], hungry.reminders) == (
        "(target.HP < target.HP_max)",
        (),
    )
    assert "the moon is full" in holding.reminders[0]


def test_a_legendary_action_that_is_left_to_the_gm_still_counts_its_use():
    legendary = "Legendary Actions\nSkitter. The newt moves up to half its speed."
    sheet = newt(attack("Nip"), legendary).sheet
    assert sheet.action("Skitter").costs == {"Legendary": 1}
    assert "moves up to half" in sheet.reminders[0]


@pytest.mark.parametrize(
    ("kind", "humanoid"),
    [
        ("Large giant, chaotic evil", "0"),
        ("Huge Dragon (Chromatic), Lawful Evil", "0"),
        ("Medium swarm of Tiny beasts, unaligned", "0"),
        ("Small humanoid (dragon kin), lawful evil", None),
        ("Medium or Small Humanoid, Neutral", None),
    ],
)
def test_the_printed_type_says_whether_it_is_a_humanoid(kind, humanoid):
    block = f"Newt\n{kind}\nArmor Class 12\nHit Points 9 (2d8)\nSpeed 30 ft."
    (creature,) = read_creatures(f"{block}\n10 10 10 10 10 10".encode()).creatures
    assert creature.sheet.stats.get("humanoid") == humanoid
