"""Characters of our own, in the shapes that other sites save them in."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from rules.creatures import read_creatures
from rules.dice.formulas import parse_formula
from rules.rulebooks.characters import value_of, value_of_formula
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet

PROSE = "A publisher's own words, with half as much damage on a success."


def read(document):
    """Return the one character in a file, whose sheet must read back as it is written."""
    content = document if isinstance(document, bytes) else json.dumps(document).encode()
    [creature] = read_creatures(content).creatures
    text = write_sheet(creature.sheet)
    assert read_sheets(text, shipped("d20")) == [creature.sheet], text
    assert "publisher" not in text
    return creature


def numbers_of(sheet):
    """Return the sheet's own stats, worked out."""
    return {name: str(value_of(shipped("d20"), sheet, name)) for name in sheet.stats}


def values_of(sheet, name):
    """Return an action's values, with its bonus worked out."""
    values = sheet.action(name).values
    bonus = value_of_formula(shipped("d20"), sheet, parse_formula(values["bonus"]))
    return values | {"bonus": str(bonus)}


def lines_of(document):
    return write_sheet(read(document).sheet).splitlines()


def modifier(kind, subject, value=None, **more):
    return {"type": kind, "subType": subject, "value": value, "restriction": "", **more}


def beyond_item(name, *granted, number=1, equipped=True, attuned=False, **definition):
    whole = {"name": name, "description": PROSE, "grantedModifiers": list(granted), **definition}
    return {
        "id": len(name),
        "quantity": number,
        "equipped": equipped,
        "isAttuned": attuned,
        "definition": whole,
    }


def beyond_weapon(name, faces, damage_type, *granted, traits=(), ranged=False, **more):
    return beyond_item(
        name,
        *granted,
        attackType=1 + ranged,
        damage={"diceCount": 1, "diceValue": faces},
        damageType=damage_type,
        properties=[{"name": trait, "notes": f"1d{faces + 2}"} for trait in traits],
        **{"type": name.partition(",")[0], "categoryId": 2} | more,
    )


def beyond_class(name, level, die, features, ability=None, divisor=1, **more):
    return {
        "id": len(name),
        "level": level,
        "isStartingClass": True,
        "definition": {
            "name": name,
            "hitDice": die,
            "canCastSpells": bool(ability),
            "spellCastingAbilityId": ability,
            "spellPrepareType": 1 if name in ("Cleric", "Wizard") else None,
            "spellRules": {"multiClassSpellSlotDivisor": divisor},
        },
        "classFeatures": [
            {"definition": {"id": title, "name": title, "requiredLevel": at, "description": PROSE}}
            for title, at in features.items()
        ],
        **more,
    }


def beyond_spell(name, level, definition=None, **more):
    whole = {"name": name, "level": level, "description": PROSE, **(definition or {})}
    return {"definition": whole, "prepared": True, "usesSpellSlot": True, **more}


def beyond_fighter(level=5, **changes):
    features = {"Proficiencies": 1, "Second Wind": 1, "Action Surge": 2, "Extra Attack": 5}
    trained = ["martial-weapons", "strength-saving-throws", "constitution-saving-throws"]
    character = {
        "name": "Brannoch",
        "stats": [{"id": n, "value": v} for n, v in enumerate((15, 14, 14, 8, 12, 10), 1)],
        "baseHitPoints": 4 + 6 * level,
        "removedHitPoints": 0,
        "race": {"fullName": "Hill Dwarf", "racialTraits": [{"definition": {"name": "Stony"}}]},
        "classes": [beyond_class("Fighter", level, 10, features | {"Indomitable": 9})],
        "options": {"class": [{"definition": {"name": name}} for name in ("Defense", "Archery")]},
        "modifiers": {
            "race": [
                modifier("bonus", "constitution-score", 2),
                modifier("bonus", "hit-points-per-level", 1),
                modifier("resistance", "poison"),
            ],
            "class": [
                *(modifier("proficiency", name, componentId="Proficiencies") for name in trained),
                modifier("proficiency", "athletics"),
                modifier("bonus", "strength-score", 2),
                modifier("bonus", "armored-armor-class", 1),
                modifier("bonus", "ranged-weapon-attacks", 2),
                modifier("bonus", "saving-throws", 9, componentId="Indomitable"),
            ],
        },
        "actions": {
            "class": [{"name": "Second Wind", "limitedUse": {"maxUses": 1, "resetType": 1}}]
        },
        "inventory": [
            beyond_item("Scale Mail", armorTypeId=2, armorClass=14),
            beyond_item("Shield", armorTypeId=4, armorClass=2),
            beyond_item("Plate", armorTypeId=3, armorClass=18, equipped=False),
            beyond_weapon(
                "Longsword, +1", 8, "Slashing", modifier("bonus", "magic", 1), traits=["Versatile"]
            ),
            beyond_weapon("Longbow", 8, "Piercing", ranged=True),
            beyond_item("Rope, Hempen (50 feet)"),
            beyond_item("Potion of Healing", number=2, isConsumable=True),
        ],
        "currencies": {"gp": 12, "sp": 3},
    }
    return {"success": True, "data": character | changes}


def foundry_item(kind, name, effects=(), **system):
    return {
        "_id": name.replace(" ", ""),
        "type": kind,
        "name": name,
        "effects": list(effects),
        "system": {"description": {"value": PROSE}, **system},
    }


def foundry_effect(name, key, mode, value, **more):
    changes = [{"key": key, "mode": mode, "value": value}]
    return {"name": name, "transfer": True, "changes": changes, **more}


def foundry_class(name, level, die, casts="none", ability="", **more):
    rolls = {str(at): "avg" for at in range(1, level + 1)} | {"1": "max"}
    return foundry_item(
        "class",
        name,
        identifier=name.lower(),
        levels=level,
        hitDice=f"d{die}",
        advancement=[{"type": "HitPoints", "value": rolls}],
        spellcasting={"progression": casts, "ability": ability},
        **more,
    )


def foundry_actor(name, scores, saves, items, **system):
    names = ["str", "dex", "con", "int", "wis", "cha"]
    abilities = {
        key: {"value": score, "proficient": int(key in saves)}
        for key, score in zip(names, scores, strict=True)
    }
    attributes = {"ac": {"calc": "default", "flat": None}, "hp": {"value": None, "max": None}}
    return {
        "name": name,
        "type": "character",
        "_stats": {"systemId": "dnd5e"},
        "system": {"abilities": abilities, "attributes": attributes, **system},
        "items": items,
        "effects": [],
    }


def foundry_10_cleric():
    """As dnd5e 2 saves one: one roll for each item, and the items' effects copied to the actor."""

    def spell(name, level, prepared=True, mode="prepared"):
        preparation = {"mode": mode, "prepared": prepared}
        return foundry_item("spell", name, level=level, preparation=preparation)

    ward = foundry_effect("Ward", "system.attributes.ac.bonus", 2, "+1")
    items = [
        foundry_class("Cleric", 5, 8, "full", "wis"),
        foundry_item("equipment", "Mail", equipped=True, armor={"type": "heavy", "value": 16}),
        foundry_item("equipment", "Cloak", [ward], equipped=True, attunement=2),
        foundry_item(
            "weapon",
            "Mace",
            actionType="mwak",
            weaponType="simpleM",
            proficient=True,
            properties={"fin": False},
            damage={"parts": [["1d6 + @mod", "bludgeoning"]]},
        ),
        foundry_item("feat", "Channel Divinity", uses={"value": 1, "max": "1", "per": "sr"}),
        spell("Sacred Flame", 0, prepared=False),
        spell("Bless", 1, prepared=False, mode="always"),
        spell("Spirit Guardians", 3),
        spell("Bane", 1, prepared=False),
        spell("Detect Magic", 1),
    ]
    actor = foundry_actor(
        "Oda",
        (14, 8, 14, 10, 18, 12),
        ("wis", "cha"),
        items,
        skills={"med": {"value": 1, "ability": "wis"}},
        spells={"spell1": {"value": 3}},
        currency={"gp": 7},
    )
    blessing = foundry_effect("Bless", "system.bonuses.abilities.save", 2, "9", origin="Item.Bless")
    return actor | {"effects": [ward | {"origin": "Actor.a.Item.Cloak"}, blessing]}


def foundry_13_rogue():
    """As dnd5e 5 saves one, with activities and enchantments."""
    enchantment = foundry_effect(
        "Keen", "system.magicalBonus", 4, "1", type="enchantment", origin="Compendium.a.Item.b"
    )
    ring = foundry_effect("Luck", "system.bonuses.abilities.save", 2, "1")
    belt = foundry_effect("Might", "system.abilities.str.value", 4, "21")
    items = [
        foundry_class("Rogue", 5, 8, source={"rules": "2024"}),
        foundry_item(
            "equipment", "Leather", equipped=True, type={"value": "light"}, armor={"value": 11}
        ),
        foundry_item(
            "equipment", "Ring", [ring], equipped=True, attunement="required", attuned=True
        ),
        foundry_item("equipment", "Belt", [belt], equipped=True, attunement="required"),
        foundry_item(
            "weapon",
            "Rapier",
            [enchantment],
            type={"value": "martialM", "baseItem": "rapier"},
            properties=["fin"],
            damage={"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
            activities={"a": {"type": "attack", "damage": {"includeBase": True}}},
        ),
        foundry_item("feat", "Sneak Attack"),
        foundry_item("feat", "Uncanny Dodge"),
        foundry_item(
            "feat", "Alert", [foundry_effect("Alert", "flags.dnd5e.initiativeAlert", 2, "true")]
        ),
        foundry_item(
            "feat", "Knack", uses={"max": "@prof", "spent": 1, "recovery": [{"period": "lr"}]}
        ),
    ]
    return foundry_actor(
        "Wick",
        (8, 18, 14, 12, 10, 13),
        ("dex", "int"),
        items,
        skills={"ste": {"value": 2, "ability": "dex"}},
        tools={"thief": {"value": 1, "ability": "dex"}},
        traits={"weaponProf": {"value": ["sim", "rapier"]}},
    )


WIZARD = {
    "CharacterName": "Ilse",
    "ClassLevel": "Wizard 5",
    "ProfBonus": "+3",
    **{"STR": "8", "STRmod": "-1", "DEX": "+2", "DEXmod ": "14", "CON": "14", "CONmod": ""},
    **{"INT": "18", "INTmod": "+4", "WIS": "1", "WISmod": "12", "CHA": "10", "CHamod": "0"},
    **{"AC": "12 (15)", "HPMax": "32", "HPCurrent": "", "GP": "1,200"},
    **{"ST Intelligence": "+7", "ST Wisdom": "", "Check Box 21": True, "Check Box 11": False},
    **{"Arcana": "", "Check Box 25": True, "Stealth ": "5"},
    **{"Wpn Name": "Dagger", "Wpn1 AtkBonus": "+5", "Wpn1 Damage": "1d4+2 P"},
    **{"Wpn Name 2": "Firebolt", "Wpn2 AtkBonus ": "+7", "Wpn2 Damage ": "2d10"},
    "Equipment": "Spellbook, 3x candle\rRations (5)\rQuarterstaff",
    "Features and Traits": f"Arcane Recovery: {PROSE}\r{PROSE}\r- Sculpt Spells",
    **{"SlotsTotal 19": "4", "SlotsTotal 20": "3", "SlotsTotal 21": "2"},
    **{"Spells 1015": "Tasha’s Hideous Laughter", "Spells 1048": "fireball (8d6)"},
    "Spells 1014": "Light",
}


def pdf(fields, password=""):
    writer = PdfWriter()
    writer.add_blank_page(600, 800)
    for name, value in fields.items():
        is_box = isinstance(value, bool)
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/Rect": ArrayObject(map(NumberObject, (0, 0, 9, 9))),
            "/FT": NameObject("/Btn" if is_box else "/Tx"),
            "/T": TextStringObject(name),
            "/V": NameObject("/Yes" if value else "/Off") if is_box else TextStringObject(value),
        }
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in widget.items()}))
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()
