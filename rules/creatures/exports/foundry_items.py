"""A Foundry NPC's items as entries of a stat block. Their numbers are put into their prose."""

import re
from dataclasses import dataclass

from rules.creatures.draft import DICE
from rules.creatures.exports.values import at, list_of, number_in, pairs_of, text_of
from rules.saved_files import Json

_SECTIONS = {
    "action": "Actions",
    "bonus": "Bonus Actions",
    "reaction": "Reactions",
    "legendary": "Legendary Actions",
    "mythic": "Mythic Actions",
    "lair": "Lair Actions",
}
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "sr": "Short Rest", "turn": "Turn"}
_SECRET = re.compile(r'<section[^<>]{0,200}class="secret"[^<>]{0,200}>(.*?)(?:</section>|$)', re.S)
_ENRICHER = re.compile(r"\[\[/?(\w*) ?([^\[\]]{0,200})\]\](?:\{([^{}]{0,100})\})?")
_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,20})\[([^\[\]]{0,200})\](?:\{([^{}]{0,100})\})?")
_WRITTEN_ATTACK = re.compile(
    rf"(?s)([-+] ?\d{{1,2}})( to hit.{{0,300}}?Hit:.{{0,40}}?\()({DICE})\)"
)
_TERM = re.compile(r"([-+]?)([^-+]+)")


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    system: Json
    items: list[object]

    @property
    def proficiency(self) -> int:
        return 2 + max((number_in(at(self.system, "details.cr")) or 1) - 1, 0) // 4

    def modifier(self, ability: str) -> int:
        if ability == "spellcasting":
            ability = text_of(at(self.system, "attributes.spellcasting"))
        return (number_in(at(self.system, f"abilities.{ability}.value")) or 10) // 2 - 5

    def formula(self, written: object, modifier: int = 0) -> str:
        """Return a sum such as “2d6 + @mod + 1” with its numbers added up."""
        text = text_of(written)[:200].replace("@mod", str(modifier))
        text = re.sub(r"@(?:attributes\.)?prof\b", str(self.proficiency), text)
        text = re.sub(r"@abilities\.(\w+)\.mod", lambda found: str(self.modifier(found[1])), text)
        text = re.sub(r"\[\w*\]|\s", "", text).replace("+-", "-")
        dice, total = "", 0
        for sign, term in _TERM.findall(text):
            if product := re.fullmatch(r"([0-9]{1,4})(?:\*([0-9]{1,2}))?", term):
                total += int(sign + product[1]) * int(product[2] or 1)
            else:
                dice += f"{sign or '+'}{term}"
        return f"{dice}{f'{total:+}' if total or not dice else ''}".removeprefix("+")

    def total(self, written: object) -> int:
        return number_in(self.formula(written)) or 0


@dataclass(frozen=True, slots=True)
class _Activity:
    """One thing that an item does. Before dnd5e 4, an item had one, in fields of its own."""

    actor: Actor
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
        extra = self.actor.total(at(self.own, "attack.bonus") or at(self.own, "attackBonus"))
        if at(self.own, "attack.flat"):
            return extra
        is_trained = at(self.item, "proficient") not in (False, "0", "false")
        magic = self.actor.total(at(self.item, "magicalBonus"))
        return self.modifier + self.actor.proficiency * is_trained + extra + magic

    @property
    def difficulty(self) -> int:
        way = text_of(at(self.own, "save.dc.calculation") or at(self.own, "save.scaling"))
        if way in ("", "flat"):
            return self.actor.total(at(self.own, "save.dc.formula") or at(self.own, "save.dc"))
        return (
            8
            + self.actor.proficiency
            + self.actor.modifier("spellcasting" if way == "spell" else way)
        )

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
            parts[1:] = [part for part in parts[1:] if f"({part[0]})" not in written]
        if (
            parts
            and (magic := self.actor.total(at(self.item, "magicalBonus")))
            and self.sort == "attack"
        ):
            parts[0] = f"{parts[0][0]} + {magic}", parts[0][1]
        return [(self.actor.formula(dice, self.modifier), kind) for dice, kind in parts if dice]

    def damage(self, *, two_hands: bool = False) -> str:
        """Return it without the last word of “2d6 fire damage”."""
        return " damage plus ".join(
            f"{dice} {kind}".strip() for dice, kind in self.damages(two_hands=two_hands)
        )

    def attack(self) -> str:
        feet = number_in(at(self.item, "range.value")) or number_in(at(self.own, "range.value"))
        reach = "Ranged" if self.is_ranged else "Melee or Ranged" if self._has("thr") else "Melee"
        distance = (
            f"range {feet} ft" if feet and reach != "Melee" else "reach 5 ft" * (reach == "Melee")
        )
        means = "Spell" if self.is_spell else "Weapon"
        return f"{reach} {means} Attack: {self.bonus:+} to hit, {distance or 'one target'}"

    def hit(self) -> str:
        usual, other = self.damage(), self.damage(two_hands=self._has("ver"))
        variant = f", or {other} damage if used with two hands" * (other != usual)
        return f"Hit: {usual} damage{variant}" if usual else "Hit: It deals no damage"

    def save(self) -> str:
        return f"DC {self.difficulty} {text_of(at(self.own, 'save.ability')).replace(', ', ' or ').title()}"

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
        return f"{who} must make a {self.save()} saving throw{outcome}{', or half as much on a success' * bool(is_halved)}."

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
        terms = [f"{count or 1}d{sides}" * bool(sides), text_of(at(part, "bonus"))]
        return " + ".join(filter(None, terms)), kind


def item_entry(actor: Actor, item: object, warnings: list[str]) -> tuple[str, str, str] | None:
    """Return the section, name and text of a weapon or a feature."""
    system, is_weapon = at(item, "system") or at(item, "data"), at(item, "type") == "weapon"
    listed = pairs_of(at(system, "activities")) or {"": system}
    activities = {key: _Activity(actor, system, own, is_weapon) for key, own in listed.items()}
    first = next(iter(activities.values()))
    attacks = at(item, "type") != "spell" and any(
        each.sort == "attack" for each in activities.values()
    )
    if not (attacks or at(item, "type") in ("weapon", "feat")):
        return None
    section = _SECTIONS.get(
        text_of(at(first.own, "activation.type")), "Actions" if attacks else "Traits"
    )
    name = text_of(at(item, "name"))
    if name in ("Legendary Actions", "Lair Actions", "Regional Effects"):
        return None
    prose = _Prose(actor, activities)
    text = prose.text()
    if prose.is_stale:
        warnings.append(
            f"{name[:60]} has the numbers that Foundry rolls, not those in its description"
        )
    return section, name + _limits(actor, name, first, section), text


def _limits(actor: Actor, name: str, first: _Activity, section: str) -> str:
    uses = at(first.item, "uses") if at(first.item, "uses.max") else at(first.own, "uses")
    recovery = next(iter(list_of(at(uses, "recovery"))), None)
    period, count = text_of(at(recovery, "period") or at(uses, "per")), number_in(at(uses, "max"))
    roll = at(recovery, "formula") if period == "recharge" else at(first.item, "recharge.value")
    cost = number_in(at(first.own, "activation.value") or at(first.own, "activation.cost")) or 1
    if name.startswith("Legendary Resistance"):
        period, count = "day", number_in(at(actor.system, "resources.legres.max"))
    limits = [
        f"Recharge {number_in(roll)}" * bool(number_in(roll)),
        f"{count}/{_PERIODS.get(period)}" * bool(count and period in _PERIODS),
        f"Costs {cost} Actions" * (cost > 1 and section == "Legendary Actions"),
    ]
    is_stated = re.search(r"(?i)recharge|\d/|costs", name)
    return f" ({'; '.join(filter(None, limits))})" if any(limits) and not is_stated else ""


class _Prose:
    """An item's description, with what Foundry would show for each `[[…]]` and link."""

    def __init__(self, actor: Actor, activities: dict[str, _Activity]) -> None:
        self._actor, self._activities = actor, activities
        self._last = next(iter(activities.values()))
        self.is_stale = False

    def text(self) -> str:
        written = text_of(at(self._last.item, "description.value"))
        # The rest of an older description is for the chat, and repeats it without its numbers.
        written = " ".join(_SECRET.findall(written)) or written
        attack, save = self._first("attack"), self._first("save")
        if attack and attack.damages() and "[[/attack" not in written:
            dice = attack.damages()[0][0]
            old = written
            written = _WRITTEN_ATTACK.sub(
                lambda found: f"{attack.bonus:+}{found[2]}{dice})", old, 1
            )
            self.is_stale = written.replace(" ", "") != old.replace(" ", "")
        text = _LINK.sub(_linked, _ENRICHER.sub(self._enriched, written))
        text = re.sub(r"(?<=:)(?=<)", " ", text)
        has_save = re.search(r"DC ?(?:<\w+>)?\d", text)
        if attack and not re.search(r"to hit|Attack Roll", text):
            rider = text if has_save else save.forced_save() if save else ""
            return f"{attack.attack()}. {attack.hit()}. {rider}"
        return f"{save.forced_save()} {text}" if save and not has_save and save.damages() else text

    def _first(self, sort: str) -> _Activity | None:
        return next((each for each in self._activities.values() if each.sort == sort), None)

    def _enriched(self, found: re.Match[str]) -> str:
        command, label = found[1], found[3]
        options = dict(re.findall(r"(\w+)=(\S+)", found[2]))
        words = re.sub(r"\w+=\S+|\b(?:average|extended)\b|#.*", "", found[2]).strip()
        named = self._activities.get(options.get("activity", ""))
        if label:
            return label
        if command == "attack":
            self._last = named or self._first("attack") or self._last
            return self._last.attack() if "extended" in found[2] else f"{self._last.bonus:+}"
        if command == "save":
            self._last = named or self._first("save") or self._last
            ability = options.get("ability") or words.partition(" ")[0]
            figure = (
                number_in(options.get("dc") or words.partition(" ")[2]) or self._last.difficulty
            )
            save = f"DC {figure} {ability.title()}" if ability else self._last.save()
            return save + " saving throw" * (options.get("format") == "long")
        if command == "damage" and not words:
            harmful = (each for each in (self._last, *self._activities.values()) if each.damages())
            source = named or next(harmful, self._last)
            two_hands = options.get("attackMode") == "twoHanded"
            is_whole = "extended" in found[2]
            return (
                f"Hit: {source.damage()} damage" if is_whole else source.damage(two_hands=two_hands)
            )
        if command == "damage":
            dice, kind = re.split(r"(?: (?=[a-z]{4,}$)|$)", words, maxsplit=1)
            return f"{self._actor.formula(dice, self._last.modifier)} {kind or options.get('type', '')}".strip()
        if command == "lookup":
            return self._looked_up(words.partition(" ")[0].removeprefix("@"), named or self._last)
        if command == "item":
            items = (item for item in self._actor.items if at(item, "_id") == words.lstrip("."))
            return text_of(at(next(items, None), "name")) or words
        return words or " ".join(options.values())

    def _looked_up(self, path: str, activity: _Activity) -> str:
        actor = self._actor
        if path == "name":
            return actor.name.lower()
        if path == "save.dc.value":
            self._last = activity
            return str(activity.difficulty)
        if found := re.fullmatch(r"attributes\.spell\.?dc|abilities\.(\w+)\.dc", path):
            return str(8 + actor.proficiency + actor.modifier(found[1] or "spellcasting"))
        if found := re.fullmatch(r"skills\.(ath|acr)\.passive", path):
            times = number_in(at(actor.system, f"skills.{found[1]}.value")) or 0
            ability = "str" if found[1] == "ath" else "dex"
            return str(10 + actor.modifier(ability) + times * actor.proficiency)
        if path == "target.affects.labels.statblock":
            return "each creature" if at(activity.own, "target.template.type") else "one target"
        return text_of(at(activity.own, path) or at(activity.item, path) or at(actor.system, path))


def _linked(link: re.Match[str]) -> str:
    if link[1].lower() != "reference":
        return link[3] or ""
    return link[3] or re.sub(r" ?apply=\w+|\w+=", "", link[2])
