"""The attacks, saves and Multiattack of a fifth edition stat block."""

import re
from dataclasses import replace

from rules.creatures.draft import DAMAGE_TYPES, DICE, NUMBERS, Draft
from rules.creatures.page import Line
from rules.rulebooks.sheet import MAX_NOTES, Action, Gives, Until

_WORD = r"(?:[A-Z0-9+][\w'/-]*|of|the|and|or|with|in|to|from|a|on)"
ENTRY = re.compile(
    rf"(?!Hit:|Failure:|Success:)(?P<name>[A-Z][\w'/-]*(?:,? {_WORD}){{0,5}})"
    r"(?P<limit> \([^()]{1,80}\))?(?:\. |\.$|: (?=Melee|Ranged|The ))"
)
_LONGEST = 3_000
_ABILITY = r"(Str|Dex|Con|Int|Wis|Cha)[a-z]*"
_ATTACK = re.compile(
    r"(?P<reach>Melee or Ranged|Melee|Ranged)(?: Weapon| Spell)? Attack(?: Roll)?[:.]? ?"
    r"(?P<bonus>[-+] ?\d{1,2})\b.*?\bHit[:.] ?",
    re.IGNORECASE,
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
_HOW_MANY = re.compile(
    rf"\b({'|'.join(NUMBERS)}) (?:attacks? )?(?:with (?:its|his|her|their|the|a) )?"
    rf"((?:(?!(?:{'|'.join(NUMBERS)})\b)[\w' -])*)"
)


def read(draft: Draft, lines: list[Line], sections: re.Pattern[str]) -> None:
    multiattack, is_trait = "", True
    for text in _paragraphs(lines, sections):
        entry = ENTRY.match(text)
        if sections.fullmatch(text):
            is_trait = text.lower() == "traits"
            if text.lower() not in ("traits", "actions"):
                draft.keep(text.title())
            continue
        whole = False
        if entry and entry["name"] == "Multiattack":
            multiattack = text[:_LONGEST]
        elif entry:
            body = text[entry.end() :][:_LONGEST]
            whole = _read_entry(draft, entry["name"], body, is_trait) and not entry["limit"]
        if not whole:
            draft.keep(text)
    if multiattack and not _repeat(draft, multiattack):
        draft.warnings.append("its Multiattack was not understood, and is in its notes")


def _paragraphs(lines: list[Line], sections: re.Pattern[str]) -> list[str]:
    """Text from a PDF wraps, so a line goes on from the last unless it names something new."""
    paragraphs: list[list[str]] = []
    for line in lines:
        last = paragraphs[-1][-1][-100:] if paragraphs else ""
        is_new = ENTRY.match(line.text) and not re.search(r"(?:,|\b(?:the|of|a|and|or))$", last)
        if not last or is_new or sections.fullmatch(line.text) or sections.fullmatch(last):
            paragraphs.append([])
        elif re.search(r"[a-z]-$", last) and line.text[0].islower():
            paragraphs[-1][-1] = (paragraphs[-1][-1][:-1] + line.text)[:MAX_NOTES]
            continue
        paragraphs[-1].append(line.text)
    return [" ".join(paragraph) for paragraph in paragraphs]


def _read_entry(draft: Draft, name: str, text: str, is_trait: bool) -> bool:
    """Whether its actions say all that the text does."""
    attack = _ATTACK.search(text)
    if attack is None:
        if re.search(r"\bto hit\b|Attack Roll:", text):
            draft.warnings.append(f"{name} was not understood, and is in its notes")
        elif not is_trait:
            _read_save(draft, name, text)
        return False
    hit = re.sub(r"—or [^—]*—", " ", text[attack.end() :])  # what it deals only sometimes
    damage = _DAMAGE.match(hit)
    if not damage and re.match(r"\d", hit):
        draft.warnings.append(f"the damage of {name} was not understood, and is in its notes")
        return False
    rider = hit[damage.end() if damage else 0 :]
    values = {"bonus": str(int(attack["bonus"].replace(" ", ""))), "damage": _formula(damage)}
    if attack["reach"].lower() == "ranged":
        values["ranged"] = "1"
    has_save = _SAVE.search(rider)
    draft.actions.append(Action(name, "attack", values, gives=None if has_save else _gives(rider)))
    _read_save(draft, f"{name} effect", rider)
    is_usual = re.search(r"\d(?: to hit)?, reach 5 f\w+\.?(?:, one \w+\.)? Hit", attack[0])
    return bool(is_usual) and "—" not in text and not rider.strip(". ")


def _read_save(draft: Draft, name: str, text: str) -> None:
    if not (save := _SAVE.search(text)):
        return
    outcome = text[save.end() :].partition("Failure:")[2] or text[save.end() :]
    sentences = re.split(r"(?<=\.) ", outcome.strip(". "))
    failing = sentences[0] or "".join(sentences[1:2])
    damage, gives = _DAMAGE.search(failing), _gives(failing, repeats="repeat" in text)
    if damage or gives:
        values = {
            "save": f"target.{(save[2] or save[3]).upper()}_save",
            "DC": save[1] or save[4],
            "damage": _formula(damage),
            "half": str(
                int(bool(damage and re.search(r"(?i)half (?:as much|(?:the )?damage)", text)))
            ),
        }
        draft.actions.append(Action(name, "save", values, bool(_AREA.search(text)), gives=gives))


def _formula(damage: re.Match[str] | None) -> str:
    parts = re.findall(f"(?i){_PART}", damage[0]) if damage else []
    typed = (f"{(rolled or bare).replace(' ', '')} {kind}".strip() for rolled, bare, kind in parts)
    return " + ".join(typed).lower() or "0"


def _gives(text: str, *, repeats: bool = False) -> Gives | None:
    """Only a condition that always follows. One that comes after an "if" is the GM's to judge."""
    found = _CONDITION.search(text)
    if not found or re.search(r"(?i)\b(?:if|while|unless)\b", text[: found.start()]):
        return None
    condition, amount, unit, end, whose = found.groups("")
    if repeats:
        return Gives(condition.title(), until="saved")
    endings: dict[tuple[bool, str], Until] = {
        (True, "start"): "their start",
        (True, "end"): "their end",
        (False, "start"): "my start",
        (False, "end"): "my end",
    }
    rounds = int(amount) * (10 if unit == "minute" else 1) if amount else 0
    until = endings.get((whose in ("its", "the target's"), end), "")
    return Gives(condition.title(), str(rounds or ""), until)


def _repeat(draft: Draft, multiattack: str) -> bool:
    """Sets how often each attack is made, from "one with its bite and two with its claws"."""
    sentence = next((it for it in multiattack.lower().split(". ") if "makes" in it), "")
    counts = [(NUMBERS[number], words) for number, words in _HOW_MANY.findall(sentence)]
    attacks = {n: it for n, it in enumerate(draft.actions) if it.kind == "attack"}
    times = {
        index: count
        for count, words in reversed(counts)
        for index, attack in attacks.items()
        if re.search(rf"\b{re.escape(attack.name.lower().removesuffix('s'))}(?:e?s)?\b", words)
    }
    if not times and counts and re.match(r"(?:melee |weapon |ranged )*(?:attacks|$)", counts[0][1]):
        count, words = counts[0]
        unfit = {"melee": "1", "ranged": None}.get(words.partition(" ")[0], "")
        times = {n: count for n, it in attacks.items() if it.values.get("ranged") != unfit}
    for index, count in times.items():
        draft.actions[index] = replace(attacks[index], times=count)
    return bool(times)
