"""Fifth edition stat blocks, in the layouts of 2014 and 2024."""

import re

from rules.character_files.adventurer import ABILITIES, proficiency_at
from rules.creatures.draft import DICE, Creature, Draft, defence_in
from rules.creatures.fifth_edition.actions import read_actions
from rules.creatures.fifth_edition.defences import read_defences
from rules.creatures.fifth_edition.entries import ENTRY, SECTION
from rules.creatures.page import Line
from rules.rulebooks.model import FLIES
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Action

_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity"
    "|ooze|plant|undead"
)
KIND = re.compile(
    rf"(?:Tiny|Small|Medium|Large|Huge|Gargantuan)\b(?:.*(?:,|aligned|alignment)| "
    rf"(?i:{_TYPES})\b(?! [A-Z]))"
    r"|(?i:(?:usually |typically |often |any )?(?:(?:lawful|neutral|chaotic|good|evil) ?){1,2}$"
    r"|unaligned$|any alignment$)"
)
"""A line of size, type or alignment, which comes between a name and its stats."""
_NO_HUMANOID = re.compile(
    r"(?:Tiny|Small|Medium|Large|Huge|Gargantuan)\b[\w ]{0,30}? "
    rf"(?i:(?!humanoid)(?:{_TYPES})s?)\b"
)
_ABILITY = rf"(?:{'|'.join(ABILITIES)})"
_AC = re.compile(r"(?i)(?:Armou?r Class|AC):? ?(\d{1,3})\b(?! ?\[)")
_HP = re.compile(rf"(?i)\b(?:Hit Points|HP):? ?(\d{{1,6}})\b(?: ?\(({DICE})\))?")
_NUMBERS_ONLY = re.compile(rf"(?i)(?:{_ABILITY}\b|mod\b|save\b|score\b|ability\b|[-+\d(): ,])++")
_LABEL = re.compile(
    r"(?i)(Armou?r Class|AC|Hit Points|HP|Speed|Initiative|Saving Throws|Saves|Skills|Senses|Gear"
    r"|(?:Damage |Condition )?(?:Resistances?|Immunit(?:y|ies)|Vulnerabilit(?:y|ies))|Languages"
    r"|Challenge|CR|Proficiency Bonus)\b(?!\.):? ?(.*)"
)
_HEAD = 30
"""Within this many lines, a strange one does not end the labelled ones."""
_FIRST_RISE = 5
"""The challenge at which proficiency and cantrips first grow."""
_BONUS = re.compile(r"([A-Za-z][A-Za-z ]{1,30}?) ?([-+] ?\d{1,2})\b")


def stats_at(lines: list[Line], index: int, floor: int) -> range | None:
    """The lines of armour class and hit points, if a block's are here."""
    if not _AC.match(lines[index].text):
        return None
    near = [line.text for line in lines[index : index + 5]]
    hp = next((n for n, text in enumerate(near) if _HP.search(text)), None)
    if hp is None or any(re.search(r"\b(?:HD|Hit Dice|ATK|THAC0)\b", text) for text in near):
        return None
    has_speed = any(re.search(r"(?i)\bspeed:? .*(?:ft|feet)\b", text) for text in near)
    return range(index, index + hp + 1) if has_speed or near[hp].lower().startswith("hit") else None


def name_in(text: str) -> str:
    return ""


def read(draft: Draft, stats: list[Line], rest: list[Line]) -> Creature:
    head = " ".join(line.text for line in stats)
    armor, hp = _AC.match(head), _HP.search(head)
    assert armor
    assert hp
    draft.set_stat("AC", armor[1])
    draft.set_stat("HP", hp[1])
    draft.hp_dice = (hp[2] or "").replace(" ", "")
    if re.search(r"(?i)\bspeed\b.{0,60}\bfly \d", head):
        draft.set_stat(FLIES, "1")
    draft.keep(*(line.text for line in stats if re.search(r"\([^\d)]|Speed", line.text)))
    return read_below_hit_points(draft, rest, head)


def read_below_hit_points(
    draft: Draft, lines: list[Line], head: str = "", known: tuple[Action, ...] = ()
) -> Creature:
    """`known` are actions that it has already, whose entries may be missing from the lines."""
    labelled, scores, body = _sorted(lines)
    _read_scores(draft, scores)
    for text in draft.notes[:3]:
        if KIND.match(text) and (sort := re.search(r"(?i)\b(?:undead|fiend)\b", text[:60])):
            draft.set_stat(sort[0].lower(), "1")
        if _NO_HUMANOID.match(text):
            draft.set_stat("humanoid", "0")
    if initiative := re.search(r"Initiative:? ([-+]\d{1,2})\b", " ".join([head, *labelled])):
        draft.set_stat("initiative", initiative[1])
    for text in labelled:
        _read_labelled(draft, text)
    read_actions(draft, body, known)
    _read_challenge(draft, " ".join(labelled))
    return draft.finished(shipped("d20"))


def _sorted(lines: list[Line]) -> tuple[list[str], str, list[Line]]:
    """The labelled lines with their wrapping undone, the ability scores, and all that follows."""
    labelled: list[str] = []
    scores = []
    for index, line in enumerate(lines):
        text = line.text
        if _NUMBERS_ONLY.fullmatch(text):
            scores.append(text)
        elif _LABEL.fullmatch(text) and not ENTRY.match(text):
            labelled.append(text)
        elif SECTION.fullmatch(text):
            return labelled, " ".join(scores), lines[index:]
        elif not ENTRY.match(text) and _goes_on(labelled, text):
            labelled[-1] += f" {text}"
        elif index < _HEAD and any(map(_is_of_the_head, lines[index + 1 : index + 3])):
            labelled.append(text)
        else:
            return labelled, " ".join(scores), lines[index:]
    return labelled, " ".join(scores), []


def _goes_on(labelled: list[str], text: str) -> bool:
    """Return whether a line is the wrapped end of the last labelled one."""
    last = _LABEL.fullmatch(labelled[-1]) if labelled else None
    if not last or len(last[0]) > 1000 or re.match(r"Challenge|CR", last[0]):
        return False
    return last[0].endswith((",", ";")) or not re.match(r"[A-Z][a-z]+(?: [A-Z]\w+)?(?::| \d)", text)


def _is_of_the_head(line: Line) -> bool:
    if _NUMBERS_ONLY.fullmatch(line.text):
        return True
    return bool(re.match("[A-Z]", line.text) and _LABEL.fullmatch(line.text)) and not (
        ENTRY.match(line.text) or (line.text.endswith(".") and "ft" not in line.text)
    )


def _read_scores(draft: Draft, text: str) -> None:
    """Either "STR DEX … 15 (+2) 8 (-1) …", or "STR 15 +2 +4 DEX …" with modifiers and saves."""
    text = re.sub(rf"(?i)\b({_ABILITY}(?: \d{{1,2}})?) \1\b", r"\1", text)  # A cell copied twice
    beside = re.findall(
        rf"({_ABILITY}):? ?(\d{{1,2}})\b(?: ([-+]?\d+) ([-+]?\d+)\b)?", text.upper()
    )
    scores = re.findall(r"(?<![-+(\d])\d{1,2}\b", text)
    named = {name for name, *_ in beside}
    if len(named) == len(beside) == len(scores) > 1 and len(named) < len(ABILITIES):
        missing = ", ".join(name for name in ABILITIES if name not in named)
        draft.warnings.append(f"it has no score for {missing}, so that counts as 10")
    elif not len(named) == len(beside) == len(ABILITIES):
        if len(scores) != len(ABILITIES):
            draft.warnings.append("its six ability scores were not found, so each counts as 10")
            draft.keep(text)
            return
        beside = [(name, score, "", "") for name, score in zip(ABILITIES, scores, strict=True)]
    for name, score, modifier, save in beside:
        draft.set_stat(name, score)
        if save and int(save[:4]) != int(modifier[:4]):
            draft.set_stat(f"{name}_save", save[:4])


def _read_challenge(draft: Draft, labelled: str) -> None:
    """Its challenge sets its proficiency, and stands in for the level of an innate caster."""
    if found := re.search(r"\b(?:Challenge|CR)(?: Rating)?:? (\d{1,2})\b(?!/)", labelled):
        challenge, is_caster = int(found[1]), "spell_mod" in draft.stats
        if challenge >= _FIRST_RISE or "Level" in draft.stats:
            draft.set_stat("proficiency", str(proficiency_at(challenge)))
        if challenge >= _FIRST_RISE and is_caster and "Level" not in draft.stats:
            draft.set_stat("Level", str(challenge))


def _read_labelled(draft: Draft, text: str) -> None:
    if not (found := _LABEL.fullmatch(text)):
        draft.keep(text)
        return
    label, value = found[1].lower(), found[2]
    defence = defence_in(label)
    if label == "speed" and re.search(r"(?i)\bfly \d", value):
        draft.set_stat(FLIES, "1")
    if label.startswith(("sav", "skill")):
        for name, bonus in _BONUS.findall(value):
            draft.set_stat(name if label == "skills" else f"{name[:3].upper()}_save", bonus)
        if not _BONUS.sub("", value).strip(" ,."):
            return
    elif defence and read_defences(draft, defence, label, value):
        return
    draft.keep(text)
