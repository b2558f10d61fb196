"""A fighter's scores as people type them, or paste them from the author's own sheets."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from rules.mma.sheet import MAX_LABEL_LENGTH, Sheet, Weapon
from rules.mma.tables import MAX_SCORE, STAT_NAMES, STATS, TECHNIQUE_NAMES, TECHNIQUES, WeaponKind
from rules.names import name_key
from rules.refusal import Refusal, refusing_invalid

USUAL_SKILLS: dict[WeaponKind, str] = {
    "club": "melee",
    "knife": "melee",
    "sword": "fencing",
    "pistol": "handgun",
    "rifle": "rifle",
}
_KNOWN = {
    **{key: key for key in (*STATS, *TECHNIQUES, *USUAL_SKILLS.values(), "brawling")},
    **{name_key(name): str(key) for key, name in TECHNIQUE_NAMES.items()},
    **dict.fromkeys(("reflex", "reflexes"), "ref"),
    **dict.fromkeys(("bod", "bt", "body type"), "body"),
    **dict.fromkeys(("cl", "col"), "cool"),
    **dict.fromkeys(("dodge blow", "dodge blows"), "dodge"),
    **dict.fromkeys(("grappling counter", "grapple counter"), "counter"),
}
_UNUSED_STATS = {"int", "tech", "ma", "emp", "att", "attr", "luck", "lk", "run", "leap", "save"}
_KINDS: dict[WeaponKind, str] = {
    "knife": r"knife|dagger|shiv|switchblade|razor|bottle",
    "sword": r"sword|katana|machete|sab(?:re|er)|rapier|axe",
    "pistol": r"pistol|revolver|handgun",
    "rifle": r"rifle|shotgun|carbine|smg",
}
_NAME = r"[^\W\d][^\d,;:=()]*?(?<![-+ ])"
# The dash in "Melee-8" and "Melee - 8" only joins; the one in "BTM: -2" is a sign.
_SCORE = re.compile(rf" ?(?P<name>{_NAME})(?: ?- |-|[ :=]*)(?P<score>[-+]?[0-9]{{1,4}})(?: |$|\.$)")
_WEAPON = re.compile(
    rf" ?(?:weapons?: ?)?(?P<name>{_NAME}) ?\((?P<damage>[^()]*d[0-9][^()]*)\)", re.I
)
_DECORATION = re.compile(r"^(?:[-+•·◦‣>] ?|#+ )|\*")
_HEADING = re.compile(r"(?i)(?:[^\d:]+:|stats|skills|techniques|weapons?|gear)")
_LEAD_IN = re.compile(r"(?i)^(?:stats|skills|techniques): ?")
_DASHES = str.maketrans(dict.fromkeys("−–—", "-"))


@dataclass(slots=True)
class TypedSheet:
    sheet: Sheet
    notes: list[str] = field(default_factory=list)
    """What was read but is not used as written."""


def read_typed(sheet: Sheet, typed: str) -> TypedSheet:
    """The sheet changed by entries such as "Body:8 Melee-5". Other scores are kept."""
    result, scores = TypedSheet(sheet), dict[str, int]()
    entries = _entries(typed)
    if len(entries) > 3 and not re.search(r"\d", entries[0]) and name_key(entries[0]) not in _KNOWN:
        result.notes.append(f"“{entries.pop(0)[:60]}” is taken for a title.")
    for entry in entries:
        place = 0
        while place < len(entry):
            if found := _SCORE.match(entry, place):
                key = _key_of(found["name"], sheet)
                if key in scores:
                    raise Refusal(f"{label(key)} is given twice.")
                scores[key] = int(found["score"])
            elif found := _WEAPON.match(entry, place):
                _arm(result, found["name"], found["damage"])
            else:
                raise Refusal(
                    f"I cannot read “{entry[place:].strip()[:60]}”. "
                    "Give a name and a number, as in: Melee 5"
                )
            place = found.end()
    _apply(result, scores)
    return result


def label(key: str) -> str:
    return next((name for stat, name in STAT_NAMES.items() if stat == key), key.capitalize())


def reads_back(skill: str) -> bool:
    """Whether a skill's name, written with its score, would be read as that skill."""
    is_taken = _KNOWN.get(skill, skill) != skill or skill in (*_UNUSED_STATS, "btm", "sb")
    return bool(re.fullmatch(_NAME, skill)) and "*" not in skill and not is_taken


def _entries(typed: str) -> list[str]:
    parts = (" ".join(part.split()) for part in re.split("[,;|•\n]", typed.translate(_DASHES)))
    entries = (_LEAD_IN.sub("", _DECORATION.sub("", part).strip()) for part in parts)
    return [entry for entry in entries if entry and not _HEADING.fullmatch(entry)]


def _key_of(name: str, sheet: Sheet) -> str:
    key = name_key(name)
    if len(key) > MAX_LABEL_LENGTH:
        raise Refusal(f"I cannot read “{name[:60]}”. It is too long for a skill's name.")
    if key in _KNOWN or key in sheet.skills or key in (*_UNUSED_STATS, "btm", "sb"):
        return _KNOWN.get(key, key)
    if key.startswith("skill "):
        return key.removeprefix("skill ")
    if close := get_close_matches(key, [*_KNOWN, *sheet.skills], 1, 0.75):
        raise Refusal(
            f"Did you mean {label(_KNOWN.get(close[0], close[0]))} by “{name}”? "
            f"For a new skill of that name, write “skill {name}”."
        )
    return key


def _arm(result: TypedSheet, name: str, damage: str) -> None:
    if result.sheet.weapon and any(note.startswith("Weapon") for note in result.notes):
        result.notes.append(f"{name} is left out: add a second weapon with /fighter weapon.")
        return
    kinds = [it for it, words in _KINDS.items() if re.search(words, name.lower())]
    kind: WeaponKind = kinds[0] if kinds else "club"
    with refusing_invalid(name):
        weapon = Weapon(name=name, kind=kind, damage=damage.strip(), skill=USUAL_SKILLS[kind])
    result.sheet = result.sheet.changed(weapon=weapon)
    result.notes.append(f"Weapon: {name}, read as a {kind}.")


def _apply(result: TypedSheet, scores: dict[str, int]) -> None:
    for key, score in scores.items():
        lowest = int(key in STATS)
        if key in _UNUSED_STATS:
            result.notes.append(f"{key.upper()} plays no part in a fight, and is left out.")
        elif key not in ("btm", "sb"):
            if not lowest <= score <= MAX_SCORE:
                raise Refusal(f"{label(key)} must be from {lowest} to {MAX_SCORE}, not {score}.")
            result.sheet = result.sheet.with_score(key, score)
    sheet = result.sheet
    if abs(scores.get("btm", sheet.btm)) != sheet.btm:
        result.notes.append(f"BTM follows from Body {sheet.body}, so it is {-sheet.btm}.")
    if scores.get("sb", sheet.strength_bonus) != sheet.strength_bonus:
        result.notes.append(
            f"SB follows from Body {sheet.body}, so it is {sheet.strength_bonus:+}."
        )
