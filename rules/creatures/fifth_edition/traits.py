"""Traits and reactions that the library or a trigger can referee, known by what their text says."""

import re
from collections.abc import Callable
from dataclasses import replace

from rules.creatures.draft import DAMAGE_TYPES, DICE, Draft
from rules.creatures.equipping import UseLimit
from rules.creatures.fifth_edition.damage import DAMAGE, damage_formula
from rules.creatures.fifth_edition.distances import area_range
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.creatures.fifth_edition.leftovers import says_more
from rules.creatures.fifth_edition.saves import save_in
from rules.rulebooks.action_text import refill_words
from rules.rulebooks.sheet import Action, Gives, Trigger, TriggerAim, TriggerMoment

# Each is matched against the entry's name and text. A group is the entry's value.
_IN_THE_LIBRARY = {
    "Pack Tactics": r"^Pack Tactics\..* advantage .*\ball(?:y|ies)\b",
    "Magic Resistance": r"advantage on sav\w+(?: throws)? against spells and other magic"
    r"|^Magic Resistance\..* advantage ",
    "Magic Weapons": r"^Magic Weapons\b|\battacks (?:are|count as) magical",
    "Undead Fortitude": r"^Undead Fortitude\b.* 5 ?(?:\+|plus) ?the damage.* radiant.* critical",
    "Blood Frenzy": r"advantage on (?:melee )?attack rolls against any creature that "
    r"doesn't have all",
    "Bloodied Frenzy": r"\. While bloodied, [^.]{1,40} advantage on attack rolls and saving throws",
    "Bloodied Fury": r"\. While bloodied, [^.]{1,40} advantage on (?:melee )?attack rolls\."
    r"|\. [^.]{1,40} advantage on (?:melee )?attack rolls while it is bloodied\.",
    "Cunning Mind": r"advantage on (?:all )?Intelligence, Wisdom, and Charisma sav[\w ]+ "
    r"against magic",
    "Blurred Form": r"^Blurred Form\. Attack rolls against [^.]{1,40} disadvantage unless",
    "Evasion": r"^Evasion\b.* Dexterity .* no damage",
    "Reckless": r"^Reckless\b.* start of (?:its|his|her|each).* advantage ",
    "Nimble Escape": r"^[^.]+\. The [\w' -]{1,30} (?:can take|takes) the Disengage or Hide action",
    "Cunning Action": r"^[^.]+\. [^.]{1,70} (?:take|takes) the Dash(?:,| or) (?:the )?Disengage\b",
    "Legendary Resistance": r"^Legendary Resistance\b.* succeed",
    "Relentless": r"takes ([1-9][0-9]{0,2}) damage or less that would reduce it to 0 hit points",
    "Parry": r"^Parry\.(?=.*melee).* adds? \+?([1-9][0-9]?) to (?:its|his|her|their) AC",
}
_PATTERNS = {name: re.compile(pattern, re.I) for name, pattern in _IN_THE_LIBRARY.items()}
_USUAL_LIMITS = {
    "Legendary Resistance": UseLimit(3, "long rest"),
    "Relentless": UseLimit(1, "short rest"),
}
_REGAINS = re.compile(
    r"(?i)[\w' -]{1,40} regains ([1-9][0-9]{0,2}) hit points at the start of "
    r"(?:each of )?\w+ turns?(?: if (?:it|he|she) has at least 1 hit point)?"
)
_STOPPED = re.compile(r"(?i)If [\w' -]{1,40} takes ([^.]{1,100}), this trait doesn't function.*")
_DIES_ONLY = re.compile(
    r"(?i).{1,40} (?:dies|is destroyed) only if .{1,40} turn with 0 hit points.*"
)
_ON_DYING = re.compile(r"(?i)When [\w' -]{1,40} dies, |[\w' -]{1,40} explodes when it dies")
_ON_BEING_HIT = re.compile(
    r"(?i)(?:A|Any) creature that (?:touches [\w' -]{1,40} or )?hits [\w' -]{1,40} with a melee "
    r"attack(?: roll)?( while within \d+ feet of it)? takes (.+)"
)
_AURA = re.compile(
    r"(?i)At the (start|end) of each of [\w' -]{1,40} turns, (each (?:creature|enemy)"
    r"(?: of [\w' -]{1,40} choice)?) (?:within \d+ feet of [\w' -]{1,40}?|in a \d+-foot emanation"
    r"[\w' -]{0,60}?) takes (.+)"
)
_EXTRA_DAMAGE = re.compile(rf"(?i)deals? an extra (?:\d+ \()?({DICE})\)? damage")
_HAS_HELP = "this.helpers > 0"
_SNEAKING = f"this.helped > this.hindered or ({_HAS_HELP} and this.helped == this.hindered)"
_RAISES_AC = re.compile(r"(?i)\badds \+?([1-9][0-9]?) to its AC against (?:one|that) ")
_AVERSION = re.compile(
    rf"(?i)If [\w' -]{{1,40}} takes ({DAMAGE_TYPES}) damage, it has disadvantage on attack rolls "
    r"and ability checks until the end of its next turn\.?"
)


def read_trait(draft: Draft, entry: Entry) -> bool:
    """Give the draft what it can have of the entry, and return whether that is all of it."""
    for reader in _READERS:
        if (is_whole := reader(draft, entry)) is not None:
            return is_whole
    return False


def _from_library(draft: Draft, entry: Entry) -> bool | None:
    for name, pattern in _PATTERNS.items():
        if found := pattern.search(f"{entry.name}. {entry.text[:500]}"):
            taken, limit = " ".join([name, *found.groups()]), entry.limit
            if limit and name not in _USUAL_LIMITS:
                return None
            if limit and limit != _USUAL_LIMITS[name]:
                taken += f" ({uses_in_words(limit)})"
            draft.repertoire.traits.append(taken)
            is_counted_already = "included in the attack" in entry.text
            return name != "Magic Weapons" or is_counted_already or not says_more(entry.text, ())
    return None


def uses_in_words(limit: UseLimit) -> str:
    words = refill_words(limit.refill)
    return words if words.startswith("recharge") else f"{limit.uses} {words}"


def _regeneration(draft: Draft, entry: Entry) -> bool | None:
    first, *rest = sentences(entry.text) or [""]
    if not (regains := _REGAINS.match(first)):
        return None
    proviso = first[regains.end() :]
    if proviso and not proviso.startswith(" and isn't"):
        return False
    is_undying = any(map(_DIES_ONLY.fullmatch, rest[:4]))
    draft.repertoire.traits.append(f"{'Undying ' * is_undying}Regeneration {regains[1]}")
    is_whole = not proviso
    for sentence in rest[:4]:
        stopped = _STOPPED.fullmatch(sentence)
        if stopped and (types := re.findall(DAMAGE_TYPES, stopped[1].lower())):
            test = " or ".join(f"this.{name}_harm" for name in types)
            trigger = Trigger("harmed", test, even_down=True)
            gives = Gives("Regeneration stopped", until="my end")
            draft.repertoire.add(Action("Regeneration halts", gives=gives, trigger=trigger))
            is_whole &= "from" not in stopped[1]
        elif not _DIES_ONLY.fullmatch(sentence):
            is_whole = False
    return is_whole


def _death_burst(draft: Draft, entry: Entry) -> bool | None:
    if not (_ON_DYING.match(entry.text) and (save := save_in(entry.text))):
        return None
    trigger = Trigger("goes down", aim="everyone")
    burst = replace(save.action, name=entry.name, reach=area_range(save.targeting), trigger=trigger)
    draft.repertoire.add(burst)
    return not says_more(_ON_DYING.sub("", entry.text), [burst])


def _harmful_body(draft: Draft, entry: Entry) -> bool | None:
    """Read an aura that harms on its owner's turn, and a body that harms whoever hits it."""
    made: list[Action] = []
    for sentence in (said := sentences(entry.text))[:6]:
        if aura := _AURA.match(sentence):
            moment: TriggerMoment = "turn starts" if aura[1].lower() == "start" else "turn ends"
            aim: TriggerAim = "everyone" if aura[2].lower() == "each creature" else "foes"
            test = "not loses_turn" * ("incapacitated" in sentence.lower())
            trigger, words = Trigger(moment, test, aim), aura[3]
            feet = area_range(sentence[: aura.start(3)])
        elif struck := _ON_BEING_HIT.match(sentence):
            test = "not (this.ranged or this.distance)" if struck[1] else "not this.ranged"
            trigger, words, feet = Trigger("is hit", test, "other"), struck[2], 0
        else:
            continue
        if damage := DAMAGE.match(words):
            values = {"damage": damage_formula(damage)}
            made.append(Action(entry.name, "harm", values, reach=feet, trigger=trigger))
            draft.repertoire.add(made[-1])
    return len(made) == len(said) if made else None


def _extra_damage(draft: Draft, entry: Entry) -> bool | None:
    """Read Sneak Attack, Martial Advantage and their kin."""
    is_once = "once per turn" in entry.text.lower() or entry.limit == UseLimit(1, "turn")
    extra = _EXTRA_DAMAGE.search(entry.text)
    if not (extra and is_once and re.search(r"within 5 f\w+\.? of an ally", entry.text)):
        return None
    test = _SNEAKING if "has advantage" in entry.text.lower() else _HAS_HELP
    trigger = Trigger("hits", f"not this.spell and ({test})", "other")
    values = {"damage": extra[1].replace(" ", "").lower()}
    draft.repertoire.add(Action(entry.name, "harm", values, trigger=trigger), UseLimit(1, "turn"))
    return True


def _guard(draft: Draft, entry: Entry) -> bool | None:
    """Read a reaction that is like Parry but for its name or its reach."""
    if entry.section != "reaction" or not (raised := _RAISES_AC.search(entry.text)):
        return None
    trigger = Trigger("is hit", "not this.ranged" * ("melee" in entry.text.lower()))
    gives = Gives("Parrying", value=raised[1])
    action = Action(entry.name, gives=gives, budget=entry.budget, trigger=trigger)
    draft.repertoire.add(action, entry.limit)
    return False


def _aversion(draft: Draft, entry: Entry) -> bool | None:
    if not (found := _AVERSION.fullmatch(entry.text)):
        return None
    trigger = Trigger("harmed", f"this.{found[1].lower()}_harm")
    draft.repertoire.add(
        Action(entry.name, gives=Gives("Unnerved", until="my end"), trigger=trigger)
    )
    return True


_READERS: tuple[Callable[[Draft, Entry], bool | None], ...] = (
    *(_from_library, _regeneration, _death_burst, _harmful_body),
    *(_extra_damage, _guard, _aversion),
)
"""Each returns None if the entry is not of its sort, or else whether it has read all of it."""
