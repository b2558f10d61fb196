"""Improved Initiative's stat blocks: one, a list, or all that the app exports."""

from rules.creatures.exports.block import LABELS, SECTIONS, Block
from rules.creatures.exports.values import ABILITIES, at, list_of, number_in, text_of
from rules.saved_files import Json

_LABELS = (*LABELS, "Challenge")


def recognises(data: Json) -> bool:
    return isinstance(data.get("HP"), dict) and "AC" in data


def is_stored_creature(key: str, value: object) -> bool:
    """Return whether it is one from the app's own export, which keeps each as JSON in a string."""
    return "Creatures." in key and isinstance(value, str) and value.startswith("{")


def block_of(data: Json) -> Block:
    block = Block(
        text_of(data.get("Name")),
        text_of(data.get("Type")),
        number_in(at(data, "AC.Value")),
        number_in(at(data, "HP.Value")),
        text_of(at(data, "HP.Notes")),
        [number_in(at(data, f"Abilities.{ability.title()}")) for ability in ABILITIES],
    )
    # The app adds this to the modifier for Dexterity.
    if (extra := number_in(data.get("InitiativeModifier"))) and (dexterity := block.scores[1]):
        block.labelled["Initiative"] = f"{extra + dexterity // 2 - 5:+}"
    for label, key in (("Saving Throws", "Saves"), ("Skills", "Skills")):
        listed = list_of(data.get(key))
        block.add_bonuses(
            label, ((text_of(at(each, "Name")), at(each, "Modifier")) for each in listed)
        )
    block.labelled |= {label: text_of(data.get(label.replace(" ", ""))) for label in _LABELS}
    for section in SECTIONS:
        for entry in list_of(data.get(section.replace(" ", ""))):
            name, usage = text_of(at(entry, "Name")), text_of(at(entry, "Usage")).strip("()")
            name = f"{name} ({usage})" if usage and usage not in name else name
            block.add(section, name, text_of(at(entry, "Content")))
    return block
