"""What release 0.2.0 made of a fifth edition creature's notes, which shows what a GM changed.

This must stay as that release had it, faults included.
"""

import re
from dataclasses import replace

from rules.counts import NUMBER_WORDS
from rules.creatures.draft import DAMAGE_TYPES, DICE
from rules.creatures.equipping import plain_name
from rules.creatures.fifth_edition.entries import entry_in
from rules.names import name_key, unused_name
from rules.rulebooks.sheet import Action, Gives, Until

EFFECT = " effect"
"""It ended the name of an action for the save after a hit."""

_ABILITY = r"(Str|Dex|Con|Int|Wis|Cha)[a-z]*"
_ATTACK = re.compile(
    r"(?i)(?P<reach>Melee or Ranged|Melee|Ranged)(?: Weapon| Spell)? Attack(?: Roll)?[:.]? ?"
    r"(?P<bonus>[-+] ?\d{1,2})\b.{0,300}?\bHit[:.] ?"
)
_SAVE = re.compile(
    rf"DC (\d{{1,2}}) {_ABILITY} sav(?:ing throw|e)|{_ABILITY} Saving Throw: DC (\d{{1,2}})"
)
_PART = rf"(?:\d{{1,4}} ?\(({DICE})\)|({DICE}|\d{{1,4}}))(?: ({DAMAGE_TYPES}))? damage"
_DAMAGE = re.compile(rf"(?i)\b{_PART}(?:,? (?:plus|and) {_PART}(?! if| when)){{0,3}}")
_CONDITION = re.compile(
    r"(?i)\b(?:be|is|becomes?|has the|knocked|falls?) (blinded|charmed|deafened|frightened|grappled"
    r"|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious)\b"
    r"(?: condition)?(?: for (\d{1,2}) (minute|round)"
    r"| until the (start|end) of (its|the [\w' -]{1,40}?) next)?"
)
_AREA = re.compile(
    r"(?i)\b(?:each|every|all) (?:\w+ ){0,2}(?:creature|enem|target)|\bcone\b|radius"
)
_NUMBER = "|".join(NUMBER_WORDS)
_HOW_MANY = re.compile(
    rf"\b({_NUMBER}) (?:attacks? )?(?:with (?:its|his|her|their|the|a) )?"
    rf"((?:(?!(?:{_NUMBER})\b)[\w' -])*)"
)
_ENDINGS: dict[tuple[bool, str], Until] = {
    (True, "start"): "their start",
    (True, "end"): "their end",
    (False, "start"): "my start",
    (False, "end"): "my end",
}


def actions_in(notes: list[str], kept: set[str]) -> list[Action]:
    """Return the actions that it made of these notes. A plain attack left no note.

    The notes do not say where the traits end, so the names of the actions that are `kept` help.
    """
    actions: dict[str, Action] = {}
    for entry in filter(None, (entry_in(line, "") for line in notes)):
        is_trait = entry.is_passive and not (entry.limit or _ATTACK.search(entry.text))
        if entry.name == "Multiattack" or (is_trait and plain_name(entry.name) not in kept):
            continue
        for action in _read(entry.name, entry.text):
            name = unused_name(plain_name(action.name), actions)
            actions[name_key(name)] = replace(action, name=name)
    return list(actions.values())


def times_in(notes: list[str], attacks: list[Action]) -> dict[str, int]:
    """Return how often it had each attack made, by name."""
    multiattack = next((line for line in reversed(notes) if line.startswith("Multiattack")), "")
    sentence = next((text for text in multiattack.lower().split(". ") if "makes" in text), "")
    counts = [(NUMBER_WORDS[number], words) for number, words in _HOW_MANY.findall(sentence[:3000])]
    times = {
        attack.name: count
        for count, words in reversed(counts)
        for attack in attacks
        if re.search(rf"\b{re.escape(attack.name.lower().removesuffix('s'))}(?:e?s)?\b", words)
    }
    if not times and counts and re.match(r"(?:melee |weapon |ranged )*(?:attacks|$)", counts[0][1]):
        count, words = counts[0]
        unfit = {"melee": "1", "ranged": None}.get(words.partition(" ")[0], "")
        times = {each.name: count for each in attacks if each.values.get("ranged") != unfit}
    return times


def defences_in(notes: list[str], word: str) -> set[str]:
    """Return the types of damage that it took from the lines whose label has this word."""
    label = re.compile(rf"(?i)(?:damage )?{word}\w*:? (.*)")
    lists = (found[1].lower() for found in map(label.fullmatch, notes) if found)
    groups = (re.findall(r"\b(?!and\b)\w+", group) for text in lists for group in text.split(";"))
    plain = (words for words in groups if all(re.fullmatch(DAMAGE_TYPES, each) for each in words))
    return {name for words in plain for name in words}


def _read(name: str, text: str) -> list[Action]:
    if not (attack := _ATTACK.search(text)):
        return [] if re.search(r"\bto hit\b|Attack Roll:", text) else _save(name, text)
    hit = re.sub(r"—or [^—]*—", " ", text[attack.end() :])
    damage = _DAMAGE.match(hit)
    if not damage and re.match(r"\d", hit):
        return []
    rider = hit[damage.end() if damage else 0 :]
    values = {"bonus": str(int(attack["bonus"].replace(" ", ""))), "damage": _formula(damage)}
    if attack["reach"].lower() == "ranged":
        values["ranged"] = "1"
    gives = None if _SAVE.search(rider) else _gives(rider)
    return [Action(name, "attack", values, gives=gives), *_save(name + EFFECT, rider)]


def _save(name: str, text: str) -> list[Action]:
    if not (save := _SAVE.search(text)):
        return []
    outcome = text[save.end() :].partition("Failure:")[2] or text[save.end() :]
    sentences = re.split(r"(?<=\.) ", outcome.strip(". "))
    failing = sentences[0] or "".join(sentences[1:2])
    damage, gives = _DAMAGE.search(failing), _gives(failing, repeats="repeat" in text)
    is_halved = damage and re.search(r"(?i)half (?:as much|(?:the )?damage)", text)
    values = {
        "save": f"target.{(save[2] or save[3]).upper()}_save",
        "DC": save[1] or save[4],
        "damage": _formula(damage),
        "half": "1" if is_halved else "0",
    }
    action = Action(name, "save", values, bool(_AREA.search(text)), gives=gives)
    return [action] if damage or gives else []


def _formula(damage: re.Match[str] | None) -> str:
    parts = re.findall(f"(?i){_PART}", damage[0]) if damage else []
    typed = (f"{(rolled or bare).replace(' ', '')} {kind}".strip() for rolled, bare, kind in parts)
    return " + ".join(typed).lower() or "0"


def _gives(text: str, *, repeats: bool = False) -> Gives | None:
    found = _CONDITION.search(text)
    if not found or re.search(r"(?i)\b(?:if|while|unless)\b", text[: found.start()]):
        return None
    condition, amount, unit, end, whose = found.groups("")
    if repeats:
        return Gives(condition.title(), until="saved")
    rounds = int(amount) * (10 if unit == "minute" else 1) if amount else 0
    until = _ENDINGS.get((whose in ("its", "the target's"), end), "")
    return Gives(condition.title(), str(rounds or ""), until)
