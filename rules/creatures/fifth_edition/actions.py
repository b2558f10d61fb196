"""Reads a stat block's entries as actions, each with its budget and its limit on uses."""

import re
from dataclasses import replace

from rules.creatures.draft import Draft
from rules.creatures.equipping import UseLimit
from rules.creatures.fifth_edition.conditions import condition_in
from rules.creatures.fifth_edition.damage import DAMAGE, damage_formula, usual_damage
from rules.creatures.fifth_edition.entries import ENTRY, SECTION, paragraphs, sentences, stems
from rules.creatures.fifth_edition.multiattack import read_multiattack
from rules.creatures.fifth_edition.options import Option
from rules.creatures.fifth_edition.provisos import needs_a_state
from rules.creatures.fifth_edition.saves import area_in, save_in
from rules.creatures.page import Line
from rules.rulebooks.sheet import MAX_ACTIONS, Action

_LONGEST = 3_000
_ATTACK = re.compile(
    r"(?i)(?P<reach>Melee or Ranged|Melee|Ranged)(?P<means> Weapon| Spell)? Attack(?: Roll)?[:.]? ?"
    r"(?P<bonus>[-+] ?\d{1,2})\b.{0,300}?\bHit[:.] ?"
)
_PLAIN_ATTACK = re.compile(r"\d(?: to hit)?, reach 5 f\w+\.?(?:, one \w+\.)? Hit")
_MAGIC_WEAPONS = re.compile(r"^Magic Weapons\b|\battacks (?:are|count as) magical")
_LEGENDARY = re.compile(r"(?i)can take \w+ legendary actions|Legendary Action Uses")
_HEADS = re.compile(r"\bhas (\w+) heads")
# The entries of any other section, such as legendary actions, are not for the creature's turn.
_BUDGETS = {
    "trait": None,
    "action": None,
    "bonus action": ("bonus action",),
    "reaction": ("reaction",),
}


def read_actions(draft: Draft, lines: list[Line]) -> None:
    texts = paragraphs(lines)
    has_magic_weapons = any(_MAGIC_WEAPONS.search(text) for text in texts)
    reader = _EntryReader(draft, has_magic_weapons)
    for text in texts:
        if not reader.read(text):
            draft.keep(text.title() if SECTION.fullmatch(text) else text)
    heads = next(filter(None, map(_HEADS.search, texts)), None)
    for multiattack in reader.multiattacks[:2]:
        if heads:
            multiattack = re.sub(
                r"as many ([\w ]{1,40}) as it has heads", rf"{heads[1]} \1", multiattack
            )
        read_multiattack(draft, multiattack, reader.options[: 2 * MAX_ACTIONS])


class _EntryReader:
    """Reads one creature's paragraphs, in order."""

    def __init__(self, draft: Draft, has_magic_weapons: bool) -> None:
        self._draft, self._has_magic_weapons = draft, has_magic_weapons
        self._section = "trait"
        self._group: UseLimit | None = None
        """The limit of an entry such as Breath Weapons, which is for the entries under it."""
        self.multiattacks: list[str] = []
        self.options: list[Option] = []

    def read(self, text: str) -> bool:
        """Return whether the sheet now says all that the paragraph does."""
        if heading := SECTION.fullmatch(text):
            self._section, self._group = heading[1].lower().removesuffix("s"), None
            return self._section in ("trait", "action")
        entry = ENTRY.match(text)
        is_whole = bool(entry and self._section in _BUDGETS and self._read_entry(entry))
        if self._section != "trait" and _LEGENDARY.search(text):
            self._section = "legendary action"  # Its heading was lost in the copying.
        return is_whole

    def _read_entry(self, entry: re.Match[str]) -> bool:
        name, brackets = entry["name"], entry["limit"] or ""
        text = entry.string[entry.end() :][:_LONGEST]
        if name.lower().replace("-", "") == "multiattack":
            self.multiattacks.append(text)
            return False
        if re.search(r"(?i)costs \d actions", brackets):
            return False
        if self._group and set(stems(name)).isdisjoint(stems(self._group.shared_as)):
            self._group = None
        limit = _limit_in(brackets)
        attack = _ATTACK.search(text)
        action, targeting = self._attack(name, attack) if attack else self._save(name, text)
        if action is None:
            self.options.append(Option(name))
            if limit:
                self._group = limit._replace(shared_as=name)
            return False
        limit = limit or self._group
        budget = _BUDGETS["bonus action" if text.startswith("As a bonus action") else self._section]
        is_conditional = needs_a_state(targeting)
        if is_conditional and (limit or budget == ("bonus action",)):
            return False  # The autopilot uses these whenever it can pay, whoever the target is.
        index = self._draft.repertoire.add(replace(action, budget=budget), limit)
        if budget is None:
            reach = attack["reach"].lower() if attack else ""
            works_once = bool(re.search(r"\bis immune to\b", text)) and not attack
            self.options.append(Option(name, None if is_conditional else index, reach, works_once))
        return bool(attack and not brackets and _is_plain(attack))

    def _save(self, name: str, text: str) -> tuple[Action | None, str]:
        """Return the action, if there is one, and the words that say whom it is for."""
        if re.search(r"\bto hit\b|Attack Roll:", text):
            self._draft.warnings.append(f"{name} was not understood, and is in its notes")
        elif self._section != "trait" and (save := save_in(text)):
            area, most = area_in(save.targeting)
            return replace(save.action, name=name, area=area, most_targets=most), save.targeting
        return None, ""

    def _attack(self, name: str, attack: re.Match[str]) -> tuple[Action | None, str]:
        """Return the action, if there is one, and the words that say whom it is for."""
        hit = usual_damage(attack.string[attack.end() :])
        damage = DAMAGE.match(hit)
        if not damage and re.match(r"\d", hit):
            self._draft.warnings.append(
                f"the damage of {name} was not understood, and is in its notes"
            )
            return None, ""
        bonus = int(attack["bonus"].replace(" ", ""))
        values = {"bonus": str(bonus), "damage": damage_formula(damage)}
        if attack["reach"].lower() == "ranged":
            values["ranged"] = "1"
        is_magical = self._has_magic_weapons or (attack["means"] or "").lower() == " spell"
        metals = [tag for tag in ("silvered", "adamantine") if tag in name.lower()]
        action = Action(name, "attack", values, tags=(*["magical"] * is_magical, *metals))
        return _with_rider(action, hit[damage.end() if damage else 0 :]), attack[0]


def _with_rider(attack: Action, rider: str) -> Action:
    """Return the attack with the condition and the save that follow its damage."""
    save = save_in(rider, after_a_hit=True)
    gives = condition_in(sentences(re.split(r"(?i)\bsav(?:e|ing throw)\b", rider)[0]))
    if gives and gives.condition == "Grappled" and not save:
        return replace(attack, follow_up=Action(attack.name, gives=gives))
    return replace(attack, gives=gives, follow_up=save.action if save else None)


def _is_plain(attack: re.Match[str]) -> bool:
    hit = attack.string[attack.end() :].rstrip(". ")
    return bool(_PLAIN_ATTACK.search(attack[0]) and DAMAGE.fullmatch(hit) and " or " not in hit)


def _limit_in(brackets: str) -> UseLimit | None:
    """Read “(Recharge 5-6)”, “(3/Day)” or “(Recharges after a Long Rest)”."""
    words = brackets.lower()
    if recharge := re.search(r"recharges?:? (?:on (?:an? )?)?([1-6])\b", words):
        return UseLimit(1, f"recharge {recharge[1]}")
    if uses := re.search(r"\b([1-9][0-9]?)(?: ?/ ?| per )(turn|day|[a-z ]{0,20}rest)", words):
        return UseLimit(int(uses[1]), "turn" if uses[2] == "turn" else "long rest")
    return UseLimit(1, "long rest") if re.search(r"recharge.*\brest\b", words) else None
