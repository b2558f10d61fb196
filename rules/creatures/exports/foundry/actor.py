"""An NPC's own numbers, and the formulas that refer to them."""

from rules.character_files.adventurer import SKILLS, Adventurer, proficiency_at
from rules.character_files.foundry.formulas import Amount, RollData
from rules.character_files.foundry.numbers import SKILL_KEYS
from rules.creatures.exports.values import ABILITIES, at, number_in, text_of
from rules.saved_files import Json

_LONGEST_FORMULA = 200


class Actor:
    def __init__(self, name: str, system: Json, items: list[object]) -> None:
        self.name, self.system, self.items = name, system, items
        challenge = number_in(at(system, "details.cr")) or 0
        self.proficiency = proficiency_at(challenge)
        scores = {
            ability.upper(): number_in(at(system, f"abilities.{ability}.value")) or 10
            for ability in ABILITIES
        }
        self._who = Adventurer(name, scores, [], self.proficiency)
        self.warnings = self._who.warnings
        self._data = RollData([], self._who)
        casting = self.modifier("spellcasting")
        known = {
            "details.cr": challenge,
            "attributes.spell.mod": casting,
            "attributes.spell.attack": self.proficiency + casting,
            "attributes.spell.dc": self.usual_dc("spellcasting"),
            "attributes.spelldc": self.usual_dc("spellcasting"),
        }
        for path, value in known.items():
            self._data.define(path, value)
        self.skills: dict[str, int] = {}
        """The bonuses that are more or less than an ability's modifier."""
        for skill, key in SKILL_KEYS.items():
            self._add_skill(skill, key)

    def modifier(self, ability: str) -> int:
        if ability == "spellcasting":
            ability = text_of(at(self.system, "attributes.spellcasting"))
        return self._who.modifier(ability.upper())

    def usual_dc(self, ability: str) -> int:
        return 8 + self.proficiency + self.modifier(ability)

    def amount(self, written: object, subject: str, modifier: int = 0) -> Amount:
        """Work a formula out. A term that cannot be is left out, with a warning about `subject`."""
        return self._data.amount(text_of(written)[:_LONGEST_FORMULA], subject, modifier)

    def total(self, written: object, subject: str, modifier: int = 0) -> int:
        """Return what is understood of a bonus, and warn of the rest."""
        amount = self.amount(written, subject, modifier)
        if amount.dice or amount.typed:
            self.warnings.append(f"the dice that are added to {subject} are left out")
        return amount.flat

    def exactly(self, written: object, subject: str, modifier: int = 0) -> int | None:
        """Return a formula's number, or None, with a warning, if any of it is not understood."""
        before = len(self.warnings)
        total = self.total(written, subject, modifier)
        return total if len(self.warnings) == before else None

    def item_at(self, link: str) -> object:
        """Return the item that a link names, or the spell that a linked activity casts."""
        own_id = link.rpartition(".")[2]
        for item in self.items:
            source = at(item, "_stats.compendiumSource") or at(item, "flags.core.sourceId")
            cached_for = text_of(at(item, "flags.dnd5e.cachedFor"))
            if own_id and (
                own_id in (at(item, "_id"), text_of(source).rpartition(".")[2])
                or cached_for.endswith(f".{link.lstrip('.')}")
            ):
                return item
        return None

    def _add_skill(self, skill: str, key: str) -> None:
        own = at(self.system, f"skills.{key}")
        halves = 1 if at(own, "value") == 0.5 else 2 * (number_in(at(own, "value")) or 0)
        extra = self.proficiency * halves // 2 + self.total(at(own, "bonuses.check"), skill)
        bonus = self.modifier(text_of(at(own, "ability")) or SKILLS[skill]) + extra
        self._data.define(f"skills.{key}.total", bonus)
        self._data.define(f"skills.{key}.passive", 10 + bonus)
        if extra:
            self.skills[skill] = bonus
