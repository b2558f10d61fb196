"""What fifth edition attacks and saves do, what they cost, and what withstands them."""

import pytest

from tests.rules.creatures.blocks import attack, described, newt, sample_sheet

NIP = "attack, bonus 4, damage 1d6 piercing"
SAVE = "must succeed on a DC 11 Constitution saving throw or"
FOLLOWS = "; on a hit: CON save, DC 11, damage"
GIVES = f"{FOLLOWS} 0, no half, gives"
BURST = f"Each creature in a 30-foot cone {SAVE} take 7 (2d6) cold damage."
BURSTS = "CON save, DC 11, damage 2d6 cold, no half, 3 targets, range 30 ft"


def test_the_samples():
    assert described(sample_sheet("save-after-a-hit.txt")) == {
        "Nip": "attack, bonus 6, damage 1d6+4 piercing; on a hit: CON save, DC 12, damage 0, "
        "no half, gives Poisoned for 10 rounds"
    }
    assert sample_sheet("condition-immunity.txt").immune == ("poison", "paralyzed", "poisoned")
    lengths = described(sample_sheet("condition-length.txt")).values()
    assert [words.partition("gives ")[2] for words in lengths] == [
        "Stunned for 1d4 rounds",
        "Paralyzed for 10 rounds or until saved",
        "Charmed for 1 day",
    ]
    assert "whenever it is hurt" in sample_sheet("condition-length.txt").notes


@pytest.mark.parametrize(
    ("rider", "words"),
    [
        (f". If the target is a creature, it {SAVE} fall prone.", f"{GIVES} Prone"),
        (
            f". If the target is a creature other than a gnome, imp or newt, it {SAVE} be "
            "paralysed for 2 hours.",
            f"{GIVES} Paralyzed for 2 hours",
        ),
        (
            f", and it {SAVE} be blinded for 1 minute. It repeats the save on each of its turns.",
            f"{GIVES} Blinded for 10 rounds or until saved",
        ),
        (f", and it {SAVE} take 5 (2d4) acid damage.", f"{FOLLOWS} 2d4 acid, no half"),
        (
            ", and it makes a DC 11 CON save. If it fails, it takes 5 (2d4) acid damage. On a "
            "success it takes half as much and isn't knocked prone.",
            f"{FOLLOWS} 2d4 acid, half",
        ),
        (
            ". If the target is a non-Fey creature, it suffers the following effect. Constitution "
            "Saving Throw: DC 11. Failure: It has the Stunned condition until the end of the "
            "newt's next turn. Failure by 5 or More: It takes 5 (2d4) acid damage.",
            f"{GIVES} Stunned until the end of my next turn",
        ),
        (". If the target is Large or smaller, it is grappled.", "; on a hit: gives Grappled"),
        (", and it is grappled (escape DC 12).", "; on a hit: gives Grappled (12)"),
        (
            ", and it is grappled (escape DC 12). Until the grapple ends, it is restrained.",
            "; on a hit: gives Ensnared (12)",
        ),
        (f", and it {SAVE} be charmed. The effect lasts 2 hours.", f"{GIVES} Charmed for 2 hours"),
        (f", and it {SAVE} be cursed with warts.", f"{GIVES} Cursed"),
        (", and it has the Deafened and Blinded conditions.", ", gives Blinded"),
        (", or 4 (1d8) piercing damage if it is angry, plus 2 (1d4) fire damage.", " + 1d4 fire"),
        (f". If the newt ran 20 feet first, the target {SAVE} be knocked prone.", ""),
        (f". If the target is an undead, it {SAVE} be stunned.", ""),
        (". If the target is Tiny, it is grappled.", ""),
        (". The target is grappled if it is asleep.", ""),
        (f". Should the newt be hurt, it {SAVE} drop its prey, which falls prone.", ""),
        (f", and it {SAVE} take 2 (1d4) fire damage at the start of each of its turns.", ""),
        (f", and it {SAVE} grow warts.", ""),
    ],
)
def test_what_follows_a_hit(rider, words):
    sheet = newt(attack("Nip", rider)).sheet
    assert described(sheet) == {"Nip": NIP + words}
    assert rider in sheet.notes


@pytest.mark.parametrize(
    ("line", "resists"),
    [
        ("acid, fizz, cold", ("acid", "cold")),
        ("cold; slashing from nonmagical weapons", ("cold", "slashing unless magical")),
        (
            "cold, piercing and slashing from nonmagical attacks that aren't silvered",
            ("cold", "piercing unless magical or silvered", "slashing unless magical or silvered"),
        ),
        ("cold; piercing and slashing from wooden spoons", ("cold",)),
        ("nonmagical piercing and slashing (while asleep)", ()),
    ],
)
def test_resistances(line, resists):
    assert newt(attack("Nip"), above=f"Damage Resistances {line}").sheet.resists == resists


def test_an_immunity_with_a_proviso_is_a_note():
    creature = newt(attack("Nip"), above="Immunities Fire; Charmed (with its hat), Prone")
    assert creature.sheet.immune == ("fire", "prone")
    assert "with its hat" in creature.sheet.notes
    assert creature.warnings == ("immunities that hold only sometimes are left to the GM",)


def test_magical_attacks():
    sheet = newt(attack("Nip"), attack("Zap", reach="Melee Spell")).sheet
    assert [action.tags for action in sheet.actions] == [(), ("magical",)]
    sheet = newt(attack("Nip"), above="Magic Weapons. Its nips are enchanted.").sheet
    assert sheet.traits == ("Magic Weapons",)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("Recharge 5–6", "recharge 5"),
        ("Recharge 6", "recharge 6"),
        ("3/Day", "3 per long rest"),
        ("Recharges after a Short or Long Rest", "1 per short rest"),
        ("Recharges after a Long Rest", "1 per long rest"),
    ],
)
def test_limited_uses(limit, words):
    assert described(newt(f"Puff ({limit}). {BURST}").sheet) == {"Puff": f"{BURSTS}, {words}"}


def test_entries_under_one_limit_share_it():
    entries = (f"{name}. {BURST}" for name in ("Cold Puff", "Damp Puff", "Sneeze"))
    sheet = newt("Puffs (Recharge 5-6). It picks one.", *entries).sheet
    assert [action.costs for action in sheet.actions] == [{"Puffs_uses": 1}, {"Puffs_uses": 1}, {}]
    assert sheet.refills == {"Puffs_uses": "recharge 5"}


def test_a_section_gives_its_entries_their_budget():
    sheet = newt(
        *(
            attack("Nip"),
            "Bonus Actions",
            attack("Kick"),
            attack("Stamp", target="one prone target"),
        ),
        *("Reactions", f"Puff. {BURST}"),
    ).sheet
    budgets = {action.name: action.budget for action in sheet.actions}
    assert budgets == {"Nip": None, "Kick": ("bonus action",), "Puff": ("reaction",)}


@pytest.mark.parametrize("heading", ["Legendary Actions", "The newt can take 2 legendary actions."])
def test_legendary_actions_are_not_for_its_own_turn(heading):
    sheet = newt(attack("Nip"), heading, attack("Kick"), f"Puff. {BURST}").sheet
    moments = [action.trigger and action.trigger.moment for action in sheet.actions]
    assert moments == [None, "other turn ends", "other turn ends"]


def test_lair_actions_are_reminders():
    sheet = newt(attack("Nip"), "LAIR ACTIONS:", f"Puff. {BURST}").sheet
    assert list(described(sheet)) == ["Nip"]
    assert sheet.reminders == (f"Lair action, Puff. {BURST}",)


def test_attacks_keep_their_range():
    sheet = newt(
        attack("Spit", reach="Ranged Weapon", target="range 30/90 ft., one target"),
        attack("Dart", reach="Melee or Ranged Weapon", target="reach 5 ft. or range 20/60 ft."),
    ).sheet
    assert list(described(sheet).values()) == [
        f"{NIP}, ranged 1, range 30 ft",
        f"{NIP}, ranged 0, range 20 ft",
    ]


def test_only_a_rider_that_is_not_refereed_is_a_reminder():
    sheet = newt(
        attack("Nip", f". The target {SAVE} be knocked prone."),
        attack("Gulp", f". The target {SAVE} be swallowed."),
        attack("Kick", ".\nNewts of this sort are fond of pushing pebbles about."),
    ).sheet
    assert [text.partition(".")[0] for text in sheet.reminders] == ["Gulp"]


def test_a_multiattack_that_must_be_spread_is_a_reminder():
    text = "It makes one nip and one kick attack. It can't make both against the same target."
    creature = newt(f"Multiattack. {text}", attack("Nip"), attack("Kick"))
    assert creature.sheet.reminders == (f"Multiattack. {text}",)
    assert "the GM must aim" in creature.warnings[0]


def test_an_attack_that_needs_another_to_hit_is_its_follow_up():
    text = "It makes one nip attack. If that attack hits, it can make one kick against the same"
    sheet = newt(f"Multiattack. {text} target.", attack("Nip"), attack("Kick")).sheet
    assert described(sheet)["Nip"] == f"{NIP}; on a hit: {NIP}"


def test_a_choice_of_saves_takes_the_better():
    text = "Flop. The target must succeed on a DC 11 Strength or Dexterity save or fall prone."
    assert newt(text).sheet.actions[0].values["save"] == "max(target.STR_save, target.DEX_save)"


@pytest.mark.parametrize(
    ("who", "follows"),
    [
        (" and creatures within 10 feet of the target", False),
        (". Each other creature within 5 ft. of it", False),
        (". The target and each creature within 5 feet of it", True),
        (". Each creature in a 15-foot cube", True),
    ],
)
def test_a_save_for_those_near_the_target_is_a_reminder(who, follows):
    sheet = newt(attack("Nip", f"{who} {SAVE} take 5 (2d4) acid damage.")).sheet
    assert bool(sheet.actions[0].follow_up) == follows
    assert any("DC 11" in reminder for reminder in sheet.reminders)
