"""Old-school stat lines and blocks: Old-School Essentials, Basic Fantasy, old modules and kin."""

import re
from dataclasses import replace

from rules.creatures.attacks import as_named, dice_in, read_attacks
from rules.creatures.draft import DICE, Creature, Draft
from rules.creatures.equipping import UseLimit
from rules.creatures.old_school_saves import has_five_saves, saves_in
from rules.creatures.page import Line
from rules.names import shortened
from rules.rulebooks.model import FLIES
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Action, Trigger

_LABELS = {
    "AC": r"AC|Armou?r Class",
    "HD": r"HD|Hit Dice",
    "HP": r"HP|Hit Points",
    "THAC0": r"THAC[0O]",
    "bonus": r"AB|BHB|Attack Bonus",
    "attacks": r"No\.? of Attacks|# ?Att?(?:acks)?|Atk|Att|Attacks?",
    "damage": r"Damage(?:/Attacks?)?|Dmg|Dam|D",
    "morale": r"ML|Morale",
    "save": r"Saving Throws?|Save As|Saves?|SAVE?|SV|ST",
    "other": r"MV|Move(?:ment)?|AL|Alignment|XP|CL/XP|NA|TT|LV|Treasure(?: Type)?|Hoard Class|SA|SD"
    r"|(?:No\.?|Number) (?:Appearing|Enc\.?)|Special(?: Attacks| Defenses)?|Frequency|Size"
    r"|% in Lair|Intelligence|Magic Resistance|Init|Act|SP|HDE/XP|Challenge Level(?:/XP)?",
}
_ANY = "|".join(f"(?P<{key}>{pattern})" for key, pattern in _LABELS.items())
# In mid-line a label follows punctuation, or else is in capitals after a number or a bracket.
_LABEL = re.compile(
    rf"(?:^|(?<=[,;:(.] )|(?<=[,;:(])|(?<=[\d)\]'] )(?=[A-Z#]))(?i:{_ANY})(?::| |$) ?"
)
_ARMOR = r"-?\d|-+(?=;|,|$)|—|(?i:n/a|no hit roll|(?:can )?always (?:be )?hit)"
_AC = re.compile(rf"(?i)\b(?:AC|Armou?r Class)\b:? ?(?:{_ARMOR})")
_SPECIAL = re.compile(r"(?i:\bSpecial(?: Attacks| Defenses)?:|(?-i:\bS[AD]\b:?)) ([^;]+)")
_NAMED_ABILITY = re.compile(r"[A-Z][\w' ;/-]{1,40}: ")
_RULE_WORDS = (
    r"\bsav(?:es?|ing throws?)\b|\bimmun|regenerat|paraly[sz]|petrif|\bdrain|(?:un)?harmed"
    r"|\bdamage\b|\bto hit\b|(?:can only|only) be (?:hit|harmed|hurt)"
)
_A_RULE = re.compile(_RULE_WORDS, re.I)
_IN_A_FIGHT = re.compile(
    rf"(?i)(?!(?:leaders?|treasure|hoard|lair|guard\w*|king|chief\w*|females\w*|pets)\b)^.*"
    rf"(?:{_RULE_WORDS}|\battack|poison|breath|spell|initiative|morale|invisib|\bhit\b|\bround)"
)
_FEET = r"([1-9]\d{1,3})(?:'| ?(?:feet|ft)\b)"
_RANGE = re.compile(rf"(?i)\b{_FEET} range\b|\b(?:range:?(?: of)?|up to) {_FEET}(?![/-])")
_TOTAL = re.compile(r"(?i)(?:^|(?<=[.;,] ))([1-9]\d?) in (?:total|all)\b")
_UNUSUAL_SAVE = re.compile(
    r"(?i)\bsav\w+ (?:throw )?(?:vs\.?|versus) (?:poison|paraly\w+),? (?:with|at) (?:an? )?[-+\w]"
)
_PRINTED = re.compile(r"(?i)(?<=\()\d{1,4}(?=(?: ?(?:hp ?)?(?:[/,-]|to|or) ?\d{1,4})* ?hp\))")
"""Of several, the first goes with the fewest hit dice."""
_UNDER_ONE_DIE = re.compile(r"(?i)1/[2-8]|[½¼]|1 ?- ?1\b|(?:1d[2-4]|\d(?:-\d)?) ?(?:hp|hit p)")
_FOR_EACH_DIE = re.compile(r"(?i)\((\d{1,2}) ?hp (?:per|each|/) ?(?:HD|hit die|head)")
_MODIFIERS = re.compile(r"\bS [-+]\d+,? D [-+]\d+,? C [-+]\d+")
"""In Shadowdark's, D is no damage."""
_PLAIN_WORDS = {
    "weapon",
    "per",
    "each",
    "and",
    "hit",
    "att",
    "attack",
    "attacks",
    "damage",
    "melee",
}
_LONGEST = 600
_BLOCK = 25
_FAR_IN = 40
"""An armour class beyond this place in a line is in its prose."""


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
    return range(start, stop) if has_life and re.match(_ARMOR, fields.get("AC", "")) else None


def name_in(text: str) -> str:
    first = _LABEL.search(text[:_LONGEST])
    name = text[: first.start()] if first else ""
    return re.sub(r"^\d+ | ?\(\d+\)", "", name.strip(" :(,.—-")).rpartition(". ")[2]


def read(draft: Draft, stats: list[Line], rest: list[Line]) -> Creature:
    fields = _fields(stats)
    counts_upwards = _read_armor(draft, fields, " ".join(line.text for line in stats))
    hit_dice = _read_hit_dice(draft, fields)
    if morale := re.match(r"\d{1,2}(?=$|\+| \()", fields.get("morale", "")):
        draft.set_stat("morale", morale[0])
    saves = saves_in(fields.get("save", ""), hit_dice, is_basic_fantasy=counts_upwards)
    for name, needed in saves.items():
        draft.set_stat(name, str(needed))
    if not saves:
        draft.warnings.append("its saving throws are not known, so it has the rulebook's default")
    if re.search(r"(?i)\bfly(?:ing)?\b", " ".join(line.text[:_LONGEST] for line in stats)):
        draft.set_stat(FLIES, "1")
    prose = " ".join(line.text for line in rest[:_BLOCK])
    _read_attacks(draft, fields, hit_dice, has_usual_saves=not _UNUSUAL_SAVE.search(prose))
    draft.leave_to_the_gm(_abilities_in(draft, [*stats, *rest][: 4 * _BLOCK], fields))
    draft.keep(*(line.text for line in (*stats, *rest)))
    return draft.finished(shipped("old-school"))


def _read_attacks(
    draft: Draft, fields: dict[str, str], hit_dice: int, *, has_usual_saves: bool
) -> None:
    listed, damages = fields.get("attacks", ""), fields.get("damage", "")
    names = ""
    for attacks in read_attacks(listed, damages, hit_dice=hit_dice, riders=has_usual_saves):
        auras = {attack.name: aura for attack in attacks if (aura := _as_aura(attack))}
        made = (attack for attack in attacks if attack.name not in auras)
        draft.repertoire.add_routine([_as_breath(attack) or as_named(attack) for attack in made])
        for aura in auras.values():
            if aura not in draft.repertoire.actions:
                draft.repertoire.add(aura)
        names += " ".join(f" {attack.name.lower()}" for attack in attacks)
        draft.warnings += [
            f"its {attack.name} has no damage, so it has the rulebook's default"
            for attack in attacks
            if "damage" not in attack.values and "weapon" not in f"{attack.name} {damages}".lower()
        ]
    words = set(re.findall(r"[a-z]{3,}", f"{listed} {damages}".lower())) - _PLAIN_WORDS
    if any(word.removesuffix("s") not in names for word in words):
        draft.reminders.append(f"Attacks. {'; '.join(filter(None, (listed, damages)))}")
    dealt = " ".join(action.values.get("damage", "") for action in draft.repertoire.actions)
    if unread := [dice for dice in dice_in(f"{listed} {damages}") if dice not in dealt]:
        line = shortened("; ".join(filter(None, (listed, damages))), 120)
        draft.warnings.append(f"of its attacks, {unread[0]} is left to the GM: “{line}”")


def _as_breath(attack: Action) -> Action | None:
    """A breath makes no attack roll. Its target saves for half."""
    if "breath" not in attack.name.lower() or "damage" not in attack.values:
        return None
    values = {"save": "target.breath_save", "damage": attack.values["damage"], "half": "1"}
    return Action(attack.name, "save", values, times=attack.times)


def _as_aura(attack: Action) -> Action | None:
    """An aura makes no attack roll and takes no action. It harms its owner's foes once a round."""
    if "aura" not in attack.name.lower().split() or "damage" not in attack.values:
        return None
    return replace(attack, times=1, always_hits=True, trigger=Trigger("turn ends", aim="foes"))


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]{3,}", text.lower())) - {"and", "the", "see", "per", "each"}
    return {word.removesuffix("s") for word in words}


def _read_shot(draft: Draft, name: str, text: str) -> bool:
    """Give a shot the range and the total in the ability named for it. Return if that is all."""
    repertoire, left = draft.repertoire, text
    for index, action in enumerate(repertoire.actions):
        if not (action.is_shot and set() < _stems(action.name) <= _stems(name)):
            continue
        if feet := _RANGE.search(text):
            repertoire.actions[index] = replace(action, reach=int(feet[1] or feet[2]))
            left = left.replace(feet[0], "", 1)
        if total := _TOTAL.search(text):
            repertoire.limits[index] = UseLimit(int(total[1]), "")
            left = left.replace(total[0], "", 1)
    return not left.strip(" .,;")


def _abilities_in(draft: Draft, lines: list[Line], fields: dict[str, str]) -> list[str]:
    """Return the named abilities that bear on a fight, and such sentences from any prose.

    One that is named for an attack always does, unless that attack can hold all that it says.
    """
    abilities = []
    attacks = _stems(f"{fields.get('attacks', '')} {fields.get('damage', '')}")
    for line in lines:
        if special := _SPECIAL.search(line.text[:_LONGEST]):
            abilities += [special[0]] * (special[1].lower() not in ("nil", "none"))
        elif _is_stats(line) or _AC.search(line.text[:_FAR_IN]):
            continue
        elif _NAMED_ABILITY.match(line.text):
            name, _, text = line.text.partition(": ")
            if attacks.isdisjoint(_stems(name)):
                abilities += [line.text] * bool(_IN_A_FIGHT.search(line.text))
            elif not _read_shot(draft, name, text[:_LONGEST]):
                abilities.append(line.text)
        else:
            sentences = re.split(r"(?<=\.) (?<!vs\. )(?=[A-Z])", line.text)
            abilities += [" ".join(filter(_A_RULE.search, sentences))]
    return abilities


def _is_stats(line: Line) -> bool:
    label = _LABEL.match(line.text)
    return bool(label and not line.level and (":" in label[0] or not line.text.endswith(".")))


def _has_labels(line: Line) -> bool:
    return len(re.findall(r"[,;] [A-Z]{2}\w{0,3} ", line.text[:_LONGEST])) > 1


def _fields(lines: list[Line]) -> dict[str, str]:
    fields: dict[str, str] = {}
    text = "".join(f"{'; ' if _LABEL.match(it.text) else ' '}{it.text[:_LONGEST]}" for it in lines)
    text = _MODIFIERS.sub("", text)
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


def _read_armor(draft: Draft, fields: dict[str, str], text: str) -> bool:
    """Return whether it is given only as a number that counts upwards, as in Basic Fantasy."""
    found = re.match(r"(-?\d{1,3})(?: ?[\[/] ?(-?\d{1,3}))?", fields["AC"])
    is_basic_fantasy = "No. of Attacks" in text and "Save As" in text
    if not found:
        draft.set_stat("AC", "0")
        draft.warnings.append("it has no armour class, so its AC is 0")
        return is_basic_fantasy
    first, second = int(found[1]), int(found[2] or 0)
    if found[2] and ("[" in found[0] or first + second in (19, 20)):
        draft.set_stat("AC", str(max(first, second) if first > 9 or second > 10 else second))
        return False
    is_old = "THAC0" in fields or bool(re.search(r"(?i)# ?AT", text))
    downwards = first < 10 + is_old and not is_basic_fantasy and (is_old or "HD" in fields)
    draft.set_stat("AC", str(19 - first if downwards else first))
    if downwards:
        draft.warnings.append(f"AC {first} counts downwards, so it is {19 - first} here")
    return not downwards


def _read_hit_dice(draft: Draft, fields: dict[str, str]) -> int:
    """Return how many it has."""
    text = fields.get("HD", "")
    found = re.match(r"(\d{1,2})(?: ?([-+]) ?(\d{1,2})\b)?", text)
    dice, sign, extra = (int(found[1]), found[2] or "", int(found[3] or 0)) if found else (1, "", 0)
    fixed = re.match(r"\d{1,4}", fields.get("HP", "")) or re.match(r"\d{1,4}(?= ?h[pi])", text)
    printed = _PRINTED.search(text)
    each = _FOR_EACH_DIE.search(text)
    if re.match(r"\d+ (?:to|/) \d", text) or (sign == "-" and extra > dice):
        sign, extra = "", 0
        draft.warnings.append(f"its hit dice vary, so the lowest, {dice}, is used")
    if rolled := re.match(rf"(?:\S+ \()?({DICE})", text):
        hp = rolled[1]
    elif text.startswith(("1/2", "½")):
        hp = "1d4"
    else:
        hp = f"{dice}d8{sign}{extra or ''}"
        hp = f"max(1, {hp})" if sign == "-" and extra >= dice else hp
    if each:
        hp = str(dice * int(each[1]))
    if not draft.set_stat("HP", stated[0] if (stated := fixed or printed) else hp):
        draft.warnings.append("its hit points were not understood")
    draft.hp_dice = hp if (fixed and "HP" in fields and text) or (printed and not fixed) else ""
    _read_bonus(draft, fields, dice, has_more=sign == "+")
    return dice


def _read_bonus(draft: Draft, fields: dict[str, str], hit_dice: int, *, has_more: bool) -> None:
    thac0, hd = fields.get("THAC0", ""), fields.get("HD", "")
    stated = re.search(r"[\[(]([-+]?\d{1,2})[\])]", thac0) or re.search(r"\((\+\d{1,2})\)", hd)
    if stated := stated or re.match(r"([-+]?\d{1,2})\b", fields.get("bonus", "")):
        draft.set_stat("attack", stated[1])
    elif needed := re.match(r"\d{1,2}\b", thac0):
        draft.set_stat("attack", str(19 - int(needed[0])))
    elif _UNDER_ONE_DIE.match(hd):
        draft.set_stat("attack", "0")
    elif hd and has_five_saves(fields.get("save", "")):
        rank = hit_dice + has_more  # The attack table of Old-School Essentials
        draft.set_stat("attack", str(max(0, min(rank - 1, 3 + rank // 2, 14))))
    elif hd:
        # One for each hit die up to 8, and then more slowly, as Basic Fantasy has it.
        draft.set_stat("attack", str(min(hit_dice, 4 + hit_dice // 2)))
