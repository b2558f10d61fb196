"""Lines as players write them, such as `Weapons:` and `Saves:`, reworded as a sheet has them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from rules.dice.formulas import Name
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.action_text import ActionReader, describe_action, split_commas
from rules.rulebooks.belongings import coin_called
from rules.rulebooks.library import entry_of, read_trait
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import MAX_LABEL, MAX_SLOT, damage_parts, stat_key
from rules.rulebooks.stat_habits import NumberedLine, StatHabits, stat_name, usual_name

_LABELS = {
    "weapons": r"weapons?|attacks",
    "entries": r"(?:prepared |known )?spells(?: known| prepared)?|cantrips?|feats?|abilities"
    r"|(?:class )?features(?: (?:and|&) traits)?|traits|talents|fighting style"
    r"|[1-9](?:st|nd|rd|th)(?:[ -]level)?(?: spells)?|level [1-9] spells",
    "skills": r"skills|tools|skill proficiencies",
    "expertise": r"expertise",
    "saves": r"saves|saving throws",
    "slots": r"(?:spell )?slots",
    "stats": r"stats|ability scores|attributes|characteristics|profile",
    "class": r"class(?: (?:and|&) level)?",
    "Items": r"equipment|inventory|gear|trappings|possessions|money|coins|treasure",
    "Resists": r"(?:damage )?resistances?",
    "Immune": r"(?:damage |condition )?immunit(?:y|ies)",
    "Vulnerable": r"(?:damage )?vulnerabilit(?:y|ies)",
    "note": r"race|species|ancestry|subclass|background|alignment|career|languages?|senses|deity"
    r"|proficiencies|appearance|personality|ideals?|bonds?|flaws?|backstory|player|armou?r",
}
"""By what each introduces. One in capitals is a sheet's own word for the same line."""
_MOST_MAGIC = 3
"""A larger number after a weapon is its whole bonus to hit."""

_DICE = r"(?<!\w)[0-9]{0,4}d[0-9]{1,4}(?![0-9_])"
_IS_A_VALUE = re.compile(
    rf"(?:[-+]?[0-9]+|{_DICE})(?: ?[-+/] ?[0-9]+)?(?: (?:per|in|recharge) .+)?"
)
_PROPERTY = re.compile(
    r"(?:versatile|light|heavy|two-handed|thrown|ammunition|loading|bulky|melee|one target)\b.*",
    re.I,
)
_OF_A_WEAPON = re.compile(rf"[-+]|{_DICE}|(?:range|reach|to hit|damage|finesse|[0-9]+/[0-9])", re.I)
_START_OF_NUMBERS = re.compile(rf",| [-–—] | (?=[-+][0-9]|{_DICE})", re.I)
_AN_ATTACK = re.compile(
    rf"[^=]*(?:\bto hit\b|[0-9], ?{_DICE}|{_DICE}(?: ?[-+] ?[0-9]+)? [a-z]{{4,}}).*", re.I
)
_SAVE = re.compile(r"DC ([0-9]+) (\w+) (?:save|saving throw)", re.I)
_COUNT = re.compile(r"^[0-9]+ ?[x×]? | [x×] ?[0-9]+$| \([0-9]+\)$")


def is_label(text: str) -> bool:
    return bool(_introduces(text))


def entry_called(book: Rulebook, typed: str) -> str | None:
    """Return what `Has:` would take for a name such as “firebolt” or “2 Daggers”, if anything."""
    with suppress(Refusal):
        if entry_of(book, typed):
            return read_trait(book, typed)
    key, names = _letters(_COUNT.sub("", typed)), _entries_by_letters(book)
    return names.get(key) or names.get(key.removesuffix("s"))


class SheetHabits:
    """Rewords one sheet. A line that is in a sheet's own form is never touched."""

    def __init__(self, book: Rulebook, sheet_text: str, is_own_form: Callable[[str], bool]) -> None:
        self._book, self._is_own_form = book, is_own_form
        self._stats = StatHabits(book, sheet_text)
        experts = re.findall(r"(?im)^expertise ?:(.*)", sheet_text)
        self._experts = {stat_key(stat_name(name)) for line in experts for name in line.split(",")}

    def reworded(self, lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
        """A label with nothing after it goes on to the next blank line, stat or label."""
        section, last, goes_on = "", 0, False
        for number, line in lines:
            label, colon, text = (part.strip() for part in line.partition(":"))
            if number > last + 1 or self._starts_with_stat(line, section):
                section = ""
            last = number
            if goes_on or self._is_own_form(line):
                goes_on = line.endswith(",")
                yield number, line
                continue
            if colon and self._is_labelled(label, text):
                heading, section = label, label if not text or text.endswith(",") else ""
            else:
                heading, text = section, line
            try:
                found = self._under(heading, text) if heading else self._alone(line)
            except Refusal:  # The sheet's reader names the fault.
                found = [line]
            yield from ((number, each) for each in found)

    def _is_labelled(self, label: str, text: str) -> bool:
        """“Spells: 3” is a stat, and so is “Armor: 2 (mail)” where the rulebook has one."""
        kind = _introduces(label)
        if kind == "note" and stat_key(usual_name(self._book, label)) in self._book.stats:
            return False
        if name_key(label) == "spell slots":
            return True
        return bool(kind) and not _IS_A_VALUE.fullmatch(text.partition(",")[0])

    def _starts_with_stat(self, line: str, section: str) -> bool:
        name = re.split(r" ?[-+:=0-9]", line, maxsplit=1)[0]
        is_stat = stat_key(usual_name(self._book, name)) in self._book.stats
        return is_stat and _introduces(section) not in ("saves", "skills", "expertise")

    def _alone(self, line: str) -> list[str]:
        name, rest = _name_and_numbers(line)
        is_stat = stat_key(usual_name(self._book, name)) in self._book.stats
        entry = entry_of(self._book, name) if name_key(name) in self._book.library else None
        actions = entry.actions if entry and re.match(_DICE, rest) else ()
        is_weapon = any(self._book.kind_of(action).is_attack for action in actions)
        if not is_stat and rest and (is_weapon or _AN_ATTACK.fullmatch(line)):
            return [self._attack(name, rest)]
        return self._as_stats(line)

    def _under(self, label: str, text: str) -> list[str]:
        if not text:
            return []
        kind = _introduces(label)
        if kind == "note":
            return [f"Notes: {label}: {text}"]
        parts = [part.rstrip(".") for part in split_commas(text)]
        match kind:
            case "weapons" | "entries":
                return self._entries(label, parts, are_weapons=kind == "weapons")
            case "skills" | "expertise" | "saves":
                return self._trained(label, parts)
            case "slots":
                return [_slots(text)]
            case "stats":
                return self._as_stats(text)
            case "class":
                levels = sum(map(int, re.findall(r"\b[0-9]{1,2}\b", text)))
                is_wanted = levels > 0 and not self._stats.gives("Level")
                return [f"Notes: {label}: {text}", *[f"Level {levels}"] * is_wanted]
        return [f"{kind}: {', '.join(parts)}"]

    def _as_stats(self, line: str) -> list[str]:
        stats, others = [], []
        for part in split_commas(line):
            name, _, count = part.rpartition(" ")
            if count.isdecimal() and self._is_money(name.rstrip(":")):
                others.append(f"Items: {count} {name.rstrip(':')}")
                continue
            reworded, note = self._stats.reworded(part)
            stats += reworded
            others += [f"Notes: {note}"] * bool(note)
        return [*[", ".join(stats)] * bool(stats), *others]

    def _is_money(self, name: str) -> bool:
        return coin_called(self._book, name) is not None and not self._stats.is_read(name)

    def _entries(self, label: str, parts: list[str], *, are_weapons: bool) -> list[str]:
        """What the library lacks is kept as a note, unless it has the numbers of an attack."""
        things: list[str] = []
        for part in parts:
            is_more = _OF_A_WEAPON.match(part) or _PROPERTY.fullmatch(part)
            if things and is_more and not entry_called(self._book, part) and part != "Light":
                things[-1] += f", {part}"
            else:
                things.append(part)
        lines, unknown = [], []
        for thing in things:
            name, rest = _name_and_numbers(thing)
            is_magic = rest in (f"+{bonus}" for bonus in range(1, _MOST_MAGIC + 1))
            has_numbers = re.search(rf"{_DICE}|^[-+][0-9]|to hit", rest) and not is_magic
            if has_numbers and (are_weapons or _AN_ATTACK.fullmatch(thing)):
                lines.append(self._attack(name, rest))
            elif entry := entry_called(self._book, thing) or entry_called(self._book, name):
                lines.append(f"Has: {entry}")
            elif are_weapons and not self._book.library:
                lines.append(self._attack(name, ""))
            else:
                unknown.append(thing)
        note = f"Notes: {label} left to the GM: {', '.join(unknown)}"
        return [*lines, *[note] * bool(unknown)]

    def _attack(self, name: str, rest: str) -> str:
        """A weapon that the library knows keeps whatever the player has not written."""
        apart = re.sub(rf"(?i)(?:(?<=[0-9])|(?<=hit)) (?={_DICE})| (?=range|reach)", ", ", rest)
        parts = [
            part
            for part in split_commas(re.sub(rf"(?i)\({_DICE}\)|[()]", ",", apart))
            if not _PROPERTY.fullmatch(part)
        ]
        if parts and (save := _SAVE.fullmatch(parts[0])):
            kind = f"{usual_name(self._book, save[2])} save, DC {save[1]}"
            return ", ".join([f"{name}: {kind}", *parts[1:]])
        known = entry_called(self._book, name)
        entry = entry_of(self._book, known) if known else None
        if entry and entry.actions and entry.actions[0].kind:
            with suppress(Refusal):
                usual = entry.actions[0]
                own = ActionReader(self._book).overridden(usual, parts)
                if damage := own.values.get("damage"):
                    lacks_type = not damage_parts(damage)[0][1]
                    usual_type = damage_parts(usual.values.get("damage", ""))[0][1] * lacks_type
                    own.values["damage"] = f"{damage} {usual_type}".strip()
                return f"{name}: {describe_action(own)}"
        kinds = (kind.name for kind in self._book.kinds.values() if kind.is_attack)
        return ", ".join([f"{name}: {next(kinds, 'attack')}", *parts])

    def _trained(self, label: str, parts: list[str]) -> list[str]:
        """One with no number has the rulebook's own, with proficiency added."""
        kind, book = _introduces(label), self._book
        stats, unknown = [], []
        for part in re.split(r"\n|(?<=[0-9]) (?=[^\W\d])", "\n".join(parts)):
            found = re.fullmatch(r"(.*?)(?: ?:? ?([-+−]?[0-9]{1,7})%?)?", part)
            assert found
            name = usual_name(book, stat_name(found[1]))
            name = self._save_called(name) if kind == "saves" else name
            usual = book.stats.get(stat_key(name))
            base = usual.formula.typed if usual and isinstance(usual.formula, Name) else ""
            if found[2]:
                stats.append(f"{name} {found[2]}")
            elif not (usual and base and "proficiency" in book.stats):
                unknown.append(part)
            elif kind == "expertise":
                if not self._stats.gives(found[1]):
                    stats.append(f"{usual.name} = {base} + 2 * proficiency")
            elif stat_key(name) not in self._experts:
                stats.append(f"{usual.name} = {base} + proficiency")
        note = f"Notes: {label}: {', '.join(unknown)}"
        return [*[", ".join(stats)] * bool(stats), *[note] * bool(unknown)]

    def _save_called(self, name: str) -> str:
        """“D” and “Wand” are enough for the death and wands saves."""
        start = stat_key(name).removesuffix("_save")
        saves = [stat.name for key, stat in self._book.stats.items() if key.endswith("_save")]
        fitting = [save for save in saves if stat_key(save).startswith(start)]
        return fitting[0] if len(fitting) == 1 else f"{name.removesuffix('_save')}_save"


def _introduces(label: str) -> str:
    key = name_key(re.sub(r" \(.*\)$", "", label[:MAX_LABEL]))
    return next((kind for kind, words in _LABELS.items() if re.fullmatch(words, key)), "")


def _name_and_numbers(text: str) -> tuple[str, str]:
    """Split “Axe +1: +6, 1d8”, “Axe (d8)” or “Axe +6 1d8” after the name."""
    cut, numbers = re.search(r":| (?=\()", text), _START_OF_NUMBERS.search(text)
    if cut is None or (
        numbers and not re.fullmatch(r"(?: \+[1-3])?", text[numbers.start() : cut.start()])
    ):
        cut = numbers
    if cut is None:
        return text, ""
    rest = text[cut.end() :].strip()
    return text[: cut.start()].strip(), rest[1:-1] if re.fullmatch(r"\(.*\)", rest) else rest


def _slots(text: str) -> str:
    """Read “4/3/2”, “4, 3, 2” or “1st 4, 2nd 3”."""
    named = re.findall(r"([1-9])(?:st|nd|rd|th)(?: level)?\W*([0-9]{1,2})\b", text)
    counts = named or list(enumerate(re.findall(r"\b[0-9]{1,2}\b", text)[:MAX_SLOT], 1))
    if not counts:
        raise Refusal("No slots are given.")
    return ", ".join(f"Slots{level} {count}/{count}" for level, count in counts)


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name_key(name))


@lru_cache(maxsize=16)
def _entries_by_letters(book: Rulebook) -> dict[str, str]:
    return {_letters(name): name for name, _ in book.library.values()}
