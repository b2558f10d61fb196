"""Old-school stat lines and blocks: Old-School Essentials, Basic Fantasy, old modules and kin."""

import re

from rules.creatures.attacks import read_attacks
from rules.creatures.draft import DICE, Creature, Draft
from rules.creatures.page import Line
from rules.rulebooks.reader import shipped

_LABELS = {
    "AC": r"AC|Armou?r Class",
    "HD": r"HD|Hit Dice",
    "HP": r"HP|Hit Points",
    "THAC0": r"THAC[0O]",
    "bonus": r"AB|Attack Bonus",
    "attacks": r"No\.? of Attacks|# ?Att?(?:acks)?|Atk|Att|Attacks?",
    "damage": r"Damage(?:/Attacks?)?|Dmg|Dam|D",
    "morale": r"ML|Morale",
    "save": r"Saving Throws?|Save As|Saves?|SV",
    "other": r"MV|Move(?:ment)?|AL|Alignment|XP|CL/XP|NA|TT|LV|Treasure(?: Type)?|Hoard Class|SA|SD"
    r"|(?:No\.?|Number) (?:Appearing|Enc\.?)|Special(?: Attacks| Defenses)?|Frequency|Size"
    r"|% in Lair|Intelligence|Magic Resistance",
}
_ANY = "|".join(f"(?P<{key}>{pattern})" for key, pattern in _LABELS.items())
# In mid-line a label follows punctuation, or else is in capitals after a number or a bracket.
_LABEL = re.compile(
    rf"(?:^|(?<=[,;:(.] )|(?<=[,;:(])|(?<=[\d)\]'] )(?=[A-Z#]))(?i:{_ANY})(?::| |$) ?"
)
_AC = re.compile(r"(?i)\b(?:AC|Armou?r Class)\b:? ?-?\d")
_LONGEST = 600
_BLOCK = 25


def stats_at(lines: list[Line], index: int, floor: int) -> range | None:
    """The labelled lines around an armour class, if they give hit dice or attacks too."""
    text = lines[index].text[:_LONGEST]
    if not _AC.search(text):
        return None
    start, stop = index, index + 1
    if not name_in(text):
        while start > max(floor, index - _BLOCK) and _is_stats(lines[start - 1]):
            if _AC.search(lines[start - 1].text[:_LONGEST]):
                break
            start -= 1
    while stop < min(len(lines), index + _BLOCK) and not _AC.search(lines[stop].text[:_LONGEST]):
        wrapped = lines[stop - 1].text.endswith((",", ";")) or _has_labels(lines[stop])
        if not (wrapped or _is_stats(lines[stop])):
            break
        stop += 1
    fields = _fields(lines[start:stop])
    has_life = re.match(r"[\d½]", fields.get("HD", "")) or {"HP", "attacks"} <= fields.keys()
    return range(start, stop) if has_life and re.match(r"-?\d", fields.get("AC", "")) else None


def name_in(text: str) -> str:
    first = _LABEL.search(text[:_LONGEST])
    name = text[: first.start()] if first else ""
    return re.sub(r"^\d+ | ?\(\d+\)", "", name.strip(" :(,.—-")).rpartition(". ")[2]


def read(draft: Draft, stats: list[Line], rest: list[Line]) -> Creature:
    fields = _fields(stats)
    _read_armor(draft, fields, " ".join(line.text for line in stats))
    _read_hit_dice(draft, fields)
    for key, stat in (("morale", "morale"), ("save", "saving_throw")):
        if found := re.match(r"\d{1,2}(?=$|\+| \()", fields.get(key, "")):
            draft.set_stat(stat, found[0])
    for attacks in read_attacks(fields.get("attacks", ""), fields.get("damage", "")):
        draft.repertoire.add_routine(attacks)
    draft.keep(*(line.text for line in (*stats, *rest)))
    return draft.finished(shipped("old-school"))


def _is_stats(line: Line) -> bool:
    label = _LABEL.match(line.text)
    return bool(label and not line.level and (":" in label[0] or not line.text.endswith(".")))


def _has_labels(line: Line) -> bool:
    return len(re.findall(r"[,;] [A-Z]{2}\w{0,3} ", line.text[:_LONGEST])) > 1


def _fields(lines: list[Line]) -> dict[str, str]:
    fields: dict[str, str] = {}
    text = "".join(f"{'; ' if _LABEL.match(it.text) else ' '}{it.text[:_LONGEST]}" for it in lines)
    # In "Att 1 bite, damage reduced", unlike "Att 1; damage 1-6", the word is no label.
    labels = [
        it
        for it in _LABEL.finditer(text)
        if not it[0][0].islower()
        or (text[it.end() :][:1].isdigit() and text[it.start() - 1] != "(")
    ]
    for label, end in zip(labels, [it.start() for it in labels[1:]] + [len(text)], strict=False):
        fields.setdefault(label.lastgroup or "", text[label.end() : end].strip(" ,;."))
    return fields


def _read_armor(draft: Draft, fields: dict[str, str], text: str) -> None:
    found = re.match(r"(-?\d{1,3})(?: ?[\[/] ?(-?\d{1,3}))?", fields["AC"])
    assert found
    first, second = int(found[1]), int(found[2] or 0)
    if found[2] and ("[" in found[0] or first + second in (19, 20)):
        draft.set_stat("AC", str(max(first, second) if first > 9 or second > 10 else second))
        return
    is_basic_fantasy = "No. of Attacks" in text and "Save As" in text
    is_old = "THAC0" in fields or bool(re.search(r"(?i)# ?AT", text))
    downwards = first < 10 + is_old and not is_basic_fantasy and (is_old or "HD" in fields)
    draft.set_stat("AC", str(19 - first if downwards else first))
    if downwards:
        draft.warnings.append(f"AC {first} counts downwards, so it is {19 - first} here")


def _read_hit_dice(draft: Draft, fields: dict[str, str]) -> None:
    text = fields.get("HD", "")
    found = re.match(r"(\d{1,2})(?: ?([-+]) ?(\d{1,2})\b)?", text)
    dice, sign, extra = (int(found[1]), found[2] or "", int(found[3] or 0)) if found else (1, "", 0)
    fixed = re.match(r"\d{1,4}", fields.get("HP", "")) or re.match(r"\d{1,4}(?= ?h[pi])", text)
    if re.match(r"\d+ to \d", text) or (sign == "-" and extra > dice):
        sign, extra = "", 0
        draft.warnings.append(f"its hit dice vary, so the lowest, {dice}, is used")
    if rolled := re.match(rf"(?:\S+ \()?({DICE})", text):
        hp = rolled[1]
    elif text.startswith(("1/2", "½")):
        hp = "1d4"
    else:
        hp = f"{dice}d8{sign}{extra or ''}"
        hp = f"max(1, {hp})" if sign == "-" and extra >= dice else hp
    if not draft.set_stat("HP", fixed[0] if fixed else hp):
        draft.warnings.append("its hit points were not understood")
    draft.hp_dice = hp if fixed and "HP" in fields and text else ""
    _read_bonus(draft, fields, dice)


def _read_bonus(draft: Draft, fields: dict[str, str], hit_dice: int) -> None:
    thac0, hd = fields.get("THAC0", ""), fields.get("HD", "")
    stated = re.search(r"[\[(]([-+]?\d{1,2})[\])]", thac0) or re.search(r"\((\+\d{1,2})\)", hd)
    if stated := stated or re.match(r"([-+]?\d{1,2})\b", fields.get("bonus", "")):
        draft.set_stat("attack", stated[1])
    elif needed := re.match(r"\d{1,2}\b", thac0):
        draft.set_stat("attack", str(19 - int(needed[0])))
    elif hd:
        # One for each hit die up to 8, and then more slowly, as Basic Fantasy has it.
        draft.set_stat("attack", str(min(hit_dice, 4 + hit_dice // 2)))
