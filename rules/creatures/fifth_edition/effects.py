"""The action that one entry describes: an attack with its riders, a save, or some help."""

import re
from dataclasses import replace
from typing import NamedTuple

from rules.creatures.draft import DICE
from rules.creatures.fifth_edition.conditions import condition_in
from rules.creatures.fifth_edition.damage import (
    DAMAGE,
    bloodied_damage,
    damage_formula,
    two_handed_damage,
    usual_damage,
    with_thrown_damage,
    without_thrown,
)
from rules.creatures.fifth_edition.distances import area_range, melee_reach, target_range
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.creatures.fifth_edition.leftovers import without_flavour
from rules.creatures.fifth_edition.saves import area_in, save_in
from rules.rulebooks.sheet import Action, Gives

ATTACK = re.compile(
    r"(?i)(?:(?P<reach>Melee or Ranged|Melee|Ranged)(?P<means>(?: \w+){0,3}?)[:.,]? ?"
    r"|^(?:(?:Weapon |Spell )?Attack(?: Roll)?[:.]? )?(?=[-+] ?\d{1,2}(?: to hit)?, r))"
    r"(?P<bonus>[-+] ?\d{1,2}|\d{1,2}(?= to hit))(?:\b|(?=to hit))"
    r"(?:.{0,300}?(?:(?<!to )\bHit ?[:.]|(?-i:\bHit)(?= \d)) ?"
    r"|(?: to hit)?[,. ][^()]{0,80}?[.,:t] (?=\d+ ?\(\d*d|\d+(?:d\d[-+\d ]*)? ?[a-z]+ damage))"
)
_PLAIN_ATTACK = re.compile(r"\d(?: to hit)?, reach 5 f\w+\.?(?:, one \w+\.)? Hit")
_TILTS = {
    "with advantage if the target doesn't have all its hit point": "(target.HP < target.HP_max)",
    "with advantage during the first round": "(this.round == 1)",
}
_RANGE = re.compile(r"(?i)\branged? ([1-9][0-9]{0,3})\b")
_BYSTANDERS = re.compile(
    r"(?i)\b(?:creatures|(?:each|every|any) (?:\w+ ){0,2}(?:creature|enemy|target)|enemies|everyone"
    r"|anyone|those|targets)\b[\w' ]{0,40}?\b(?:within \d+|adjacent|in an? \d+)"
    r"(?:[^.]|(?<=ft)\.){0,160}?\bsav(?:es?|ing)\b"
)
_TARGET_TOO = re.compile(
    r"(?i)\b(?:target|it),? and (?:each|every|all|any)|including the target"
    r"|\b(?:each|every) creature in an? \d"
)
_MAGIC = re.compile(r"(?i)against this magic|\bmagical(?:ly)?\b")
_HEALING = re.compile(
    rf"(?i)(?:touches [\w ]{{1,30}}\. )?The ([\w' -]{{1,30}}?) (?:magically )?regains "
    rf"\d{{1,3}} \(({DICE})\) hit points"
)
_VANISHES = re.compile(r"[\w' -]{1,60} magically turns? invisible until (?:it|he|she) attacks")
_RALLIES = re.compile(
    r"For 1 minute, .{1,200} makes an attack roll or a saving throw\. The creature can add a d4 "
)


class Effect(NamedTuple):
    action: Action
    targeting: str = ""
    """The words that say whom it is for."""
    rider: str = ""
    """The words that say what it does, beyond an attack's first damage."""
    reach: str = ""
    """For an attack: "melee", "ranged" or "melee or ranged"."""
    is_plain: bool = False
    """Whether the action says all that the entry does."""
    in_two_hands: str = ""
    """An attack's damage when it is made so."""


def effect_of(entry: Entry) -> Effect | None:
    if attack := ATTACK.search(entry.text):
        return _attack(entry, attack)
    if re.search(r"\d to hit\b|Attack Roll:", entry.text):
        return None
    return _save(entry) or _healing(entry) or _boon(entry)


def _attack(entry: Entry, attack: re.Match[str]) -> Effect | None:
    written = entry.text[attack.end() :]
    reach = (attack["reach"] or _reach_in(attack[0])).lower()
    hit = usual_damage(without_thrown(written))
    hit = re.sub(r"^(?:The \w+|It) takes (?=\d)", "", hit)
    damage = DAMAGE.match(hit)
    if not damage and re.match(r"\d", hit):
        return None
    formula = damage_formula(damage)
    if bloodied := bloodied_damage(written):
        formula = formula.replace(*bloodied, 1)
    dealt = formula if bloodied else with_thrown_damage(written, formula)
    values = {"bonus": str(int(attack["bonus"].replace(" ", ""))), "damage": dealt}
    if tilt := next((tilt for words, tilt in _TILTS.items() if words in attack[0].lower()), ""):
        values["tilt"] = tilt
    feet = _RANGE.search(attack[0]) if "ranged" in reach else None
    if feet or reach == "ranged":
        values["ranged"] = str(int(reach == "ranged"))
    tags = ["magical"] * bool(re.search("(?i)spell|magic", attack["means"] or ""))
    tags += [metal for metal in ("silvered", "adamantine") if metal in entry.name.lower()]
    action = Action(
        entry.name, "attack", values, tags=tuple(tags), reach=int(feet[1]) if feet else 0
    )
    if "ranged" not in values and (far := melee_reach(attack[0])):
        action = replace(action, reach=far, has_long_reach=True)
    rider = hit[damage.end() if damage else 0 :]
    is_plain = bool(_PLAIN_ATTACK.search(attack[0]) and DAMAGE.fullmatch(written.rstrip(". ")))
    is_plain &= not entry.brackets and " or " not in written
    rules = without_flavour(hit)[damage.end() if damage else 0 :]
    in_two_hands = two_handed_damage(written, formula)
    return Effect(_with_rider(action, rider), attack[0], rules, reach, is_plain, in_two_hands)


def _reach_in(words: str) -> str:
    sorts = {"reach": "melee", "range": "ranged"}
    return " or ".join(sort for word, sort in sorts.items() if word in words) or "melee"


def catches_others(rider: str) -> bool:
    """Return whether a hit forces a save on those near its target, which is left to the GM."""
    return bool(_BYSTANDERS.search(rider))


def _with_rider(attack: Action, rider: str) -> Action:
    """Return the attack with the condition and the save that follow its damage."""
    others = _BYSTANDERS.search(rider)
    if others and not _TARGET_TOO.search(rider):
        rider = rider[: others.start()]
    save = save_in(rider, after_a_hit=True)
    gives = condition_in(sentences(re.split(r"(?i)\bsav(?:e|ing throw)\b", rider)[0]))
    if gives and gives.condition in ("Grappled", "Ensnared") and not save:
        return replace(attack, follow_up=Action(attack.name, gives=gives))
    return replace(attack, gives=gives, follow_up=save.action if save else None)


def _save(entry: Entry) -> Effect | None:
    if not (save := save_in(entry.text)):
        return None
    area, most = area_in(save.targeting)
    is_magic = _MAGIC.search(save.targeting) or "against this magic" in entry.text
    action = replace(
        save.action,
        name=entry.name,
        area=area,
        most_targets=most,
        reach=(area_range if area else target_range)(save.targeting),
        tags=("magical",) * bool(is_magic),
    )
    return Effect(action, save.targeting, entry.text)


def _healing(entry: Entry) -> Effect | None:
    found = _HEALING.search(entry.text)
    if not found or (found.start() and not found[0].startswith("touches")):
        return None
    action = Action(entry.name, "heal", {"amount": found[2].replace(" ", "").lower()})
    is_own = found[1].lower() not in ("target", "creature")
    return Effect(replace(action, aim="self") if is_own else action, rider=entry.text)


def _boon(entry: Entry) -> Effect | None:
    """Read turning invisible, and a leader's commands, which work as a blessing does."""
    if _VANISHES.match(entry.text):
        gives, keeps_up = Gives("Invisibility"), "concentrat" in entry.text
        return Effect(Action(entry.name, gives=gives, aim="self", concentration=keeps_up))
    if _RALLIES.match(entry.text):
        action = Action(entry.name, gives=Gives("Commanded", "10"), area=True, aim="allies")
        action = replace(action, reach=area_range(entry.text))
        return Effect(action, rider="It cannot give this to itself.")
    return None
