"""Works out the numbers that Foundry does not store, such as the bonus of an attack."""

import re
from dataclasses import dataclass

from rules.creatures.draft import DAMAGE_TYPES
from rules.creatures.exports.foundry.actor import Actor
from rules.creatures.exports.values import at, list_of, number_in, pairs_of, text_of

_LABEL = re.compile(rf"\[({DAMAGE_TYPES})\]")


@dataclass(frozen=True, slots=True)
class Activity:
    """One thing that an item does. Before dnd5e 4, an item had one, in fields of its own."""

    actor: Actor
    name: str
    """The item's name."""
    item: object
    """The item's `system`."""
    own: object
    is_weapon: bool

    @property
    def sort(self) -> str:
        old = text_of(at(self.item, "actionType")) if self.own is self.item else ""
        return "attack" if old.endswith("ak") else old or text_of(at(self.own, "type"))

    @property
    def is_ranged(self) -> bool:
        stated = text_of(at(self.own, "attack.type.value") or at(self.own, "actionType"))
        return (
            stated.startswith("r") if stated else text_of(at(self.item, "type.value")).endswith("R")
        )

    @property
    def is_spell(self) -> bool:
        stated = at(self.own, "attack.type.classification") or at(self.own, "actionType")
        return stated in ("spell", "msak", "rsak")

    @property
    def modifier(self) -> int:
        ability = text_of(at(self.own, "attack.ability") or at(self.own, "ability"))
        if self.sort == "save" and self.own is not self.item:
            ability = self._dc_ability or text_of(list_of(at(self.own, "save.ability"))[:1])
        if ability or self.is_spell:
            return self.actor.modifier(ability or "spellcasting")
        strength, dexterity = self.actor.modifier("str"), self.actor.modifier("dex")
        if self._has("fin") or (
            self.own is not self.item and at(self.item, "type.value") == "natural"
        ):
            return max(strength, dexterity)
        return dexterity if self.is_ranged else strength

    @property
    def bonus(self) -> int:
        extra = self.total(at(self.own, "attack.bonus") or at(self.own, "attackBonus"))
        if at(self.own, "attack.flat"):
            return extra
        is_trained = at(self.item, "proficient") not in (False, "0", "false")
        magic = self.total(at(self.item, "magicalBonus"))
        return self.modifier + self.actor.proficiency * is_trained + extra + magic

    @property
    def difficulty(self) -> int:
        if ability := self._dc_ability:
            return self.actor.usual_dc(ability)
        stated = at(self.own, f"{self._roll}.dc")
        exact = self.actor.exactly(at(stated, "formula") or stated, self.name, self.modifier)
        return 8 + self.actor.proficiency + self.modifier if exact is None else exact

    @property
    def _roll(self) -> str:
        return "check" if self.sort == "check" else "save"

    @property
    def _dc_ability(self) -> str:
        """The ability that sets its DC, or "" if a formula does."""
        roll = at(self.own, self._roll)
        way = text_of(at(roll, "dc.calculation") or at(roll, "scaling"))
        return {"flat": "", "initial": "", "spell": "spellcasting"}.get(way, way)

    def total(self, written: object) -> int:
        return self.actor.total(written, self.name, self.modifier)

    def formula(self, written: object) -> str:
        """Return a sum such as “2d6 + @mod + 1” with its numbers added up."""
        return str(self.actor.amount(_LABEL.sub("", text_of(written)), self.name, self.modifier))

    def healing(self) -> str:
        return self.formula(self._part(at(self.own, "healing"))[0])

    def damages(self, *, two_hands: bool = False) -> list[tuple[str, str]]:
        """Return the formula and the type of each part."""
        parts = [self._part(part) for part in list_of(at(self.own, "damage.parts"))]
        if self.own is not self.item and self.is_weapon and self.sort == "attack":
            if (
                at(self.own, "damage.includeBase") is not False
                and (base := self._base(two_hands))[0]
            ):
                parts.insert(0, base)
        elif two_hands and parts:
            parts[0] = text_of(at(self.own, "damage.versatile")) or parts[0][0], parts[0][1]
        if self.sort == "attack" and "[[/damage" in (
            written := text_of(at(self.item, "description.value"))
        ):
            # The description has its own words for these, as for the damage of a failed save.
            words = re.sub(r"<[^<>]{0,200}>|&nbsp;", " ", written).lower()
            parts[1:] = [part for part in parts[1:] if not _is_written(*part, words)]
        if parts and (magic := self.total(at(self.item, "magicalBonus"))) and self.sort == "attack":
            parts[0] = f"{parts[0][0]} + {magic}", parts[0][1]
        return [each for dice, kind in parts if dice for each in self._by_type(dice, kind)]

    def _by_type(self, written: str, kind: str) -> list[tuple[str, str]]:
        """Split a part whose terms name types of their own, as in “1d8 + 1d6[fire]”."""
        kind = kind or next(iter(_LABEL.findall(written.partition("+")[0])), "")
        amount = self.actor.amount(written.replace(f"[{kind}]", ""), self.name, self.modifier)
        typed = [(dice, own) for dice, _, own in (each.partition(" ") for each in amount.typed)]
        return [(str(amount), kind)] * bool(amount.dice or amount.flat or not typed) + typed

    def damage(self, *, two_hands: bool = False) -> str:
        """Return it without the last word of “2d6 fire damage”."""
        return " damage plus ".join(
            f"{dice} {kind}".strip() for dice, kind in self.damages(two_hands=two_hands)
        )

    def attack(self) -> str:
        means = "Spell" if self.is_spell else "Weapon"
        return f"{self.reach} {means} Attack: {self.bonus:+} to hit, {self._distance()}"

    @property
    def reach(self) -> str:
        """“Melee”, “Ranged” or “Melee or Ranged”."""
        if self.is_ranged:
            return "Ranged"
        near, far = (number_in(at(self.item, f"range.{key}")) for key in ("reach", "value"))
        has_both = near and far and far > near and not at(self.own, "attack.type.value")
        return "Melee or Ranged" if has_both or self._has("thr") else "Melee"

    def _distance(self) -> str:
        far = number_in(at(self.item, "range.value")) or number_in(at(self.own, "range.value"))
        near = number_in(at(self.item, "range.reach")) or 5
        ways = [f"reach {near} ft"] * (self.reach != "Ranged")
        ways += [f"range {far} ft"] * bool(far and self.reach != "Melee")
        return ". or ".join(ways) or "one target"

    def hit(self) -> str:
        usual, other = self.damage(), self.damage(two_hands=self._has("ver"))
        variant = f", or {other} damage if used with two hands" * (other != usual)
        return f"Hit: {usual} damage{variant}" if usual else "Hit: It deals no damage"

    def save(self) -> str:
        abilities = text_of(at(self.own, "save.ability")).title().replace(", ", " or ")
        return f"DC {self.difficulty} {abilities}"

    def forced_save(self) -> str:
        """Return a sentence for its save, for an item whose description has none."""
        shape = at(self.own, "target.template") or at(self.item, "target")
        size, form = number_in(at(shape, "size") or at(shape, "value")), text_of(at(shape, "type"))
        form = (
            form
            if form in ("cone", "line", "cube")
            else "radius" * (form not in ("", "creature", "enemy"))
        )
        who = f"Each creature in a {size}-foot {form}" if size and form else "The target"
        outcome = f", taking {self.damage()} damage on a failed save" * bool(self.damages())
        is_halved = outcome and at(self.own, "damage.onSave") in ("half", None)
        outcome += ", or half as much on a success" * bool(is_halved)
        return f"{who} must make a {self.save()} saving throw{outcome}."

    def _has(self, property_: str) -> bool:
        properties = at(self.item, "properties")
        return at(properties, property_) is True or property_ in list_of(properties)

    def _base(self, two_hands: bool) -> tuple[str, str]:
        base = pairs_of(at(self.item, "damage.base"))
        if two_hands:
            larger = {"denomination": (number_in(base.get("denomination")) or 0) + 2}
            other = pairs_of(at(self.item, "damage.versatile"))
            base |= larger | {
                key: other[key] for key in ("number", "denomination") if other.get(key)
            }
        dice, kind = self._part(base)
        return f"{dice} + @mod" if "d" in dice and "@mod" not in dice else dice, kind

    @staticmethod
    def _part(part: object) -> tuple[str, str]:
        if isinstance(part, list):
            return text_of(part[:1]), text_of(part[1:2])
        kind = text_of(at(part, "types")).replace(", ", " or ")
        if at(part, "custom.enabled") in (True, "true"):
            return text_of(at(part, "custom.formula")), kind
        count, sides = number_in(at(part, "number")), number_in(at(part, "denomination"))
        bonus = text_of(at(part, "bonus"))
        if not sides:
            return bonus or text_of(count or None), kind
        return " + ".join(filter(None, [f"{count or 1}d{sides}", bonus])), kind


def _is_written(dice: str, kind: str, words: str) -> bool:
    """Return whether a description deals that damage, and does not just have the same dice."""
    return bool(re.search(rf"\({re.escape(dice)}\)\W*+(?:{re.escape(kind)}\W*+)?damage", words))
