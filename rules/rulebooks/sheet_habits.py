"""Lines as players write them, such as `Weapons:` and `Saves:`, reworded as a sheet has them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from rules.dice.formulas import Name
from rules.names import name_key
from rules.refusal import Faults, Refusal
from rules.rulebooks.action_text import ActionReader, describe_action, split_commas
from rules.rulebooks.belongings import coin_called
from rules.rulebooks.library import entry_of, read_trait
from rules.rulebooks.model import CHECK, Rulebook
from rules.rulebooks.sheet import MAX_LABEL, Action, Condition, damage_parts, stat_key
from rules.rulebooks.slot_habits import reworded_slots
from rules.rulebooks.stat_habits import (
    NumberedLine,
    StatHabits,
    stat_name,
    usual_name,
    without_abilities,
)

_LABELS = {
    "weapons": r"weapons?|attacks",
    "entries": r"(?:prepared |known )?spells(?: known| prepared)?|cantrips?|feats?|abilities"
    r"|(?:class )?features(?: (?:and|&) traits)?|traits|talents|fighting style"
    r"|[1-9](?:st|nd|rd|th)(?:[ -]level)?(?: spells)?|level [1-9] spells",
    "skills": r"skills|tools|skill proficiencies",
    "expertise": r"expertise",
    "saves": r"saves|saving throws|saving throw proficiencies",
    "slots": r"(?:spell |pact (?:magic )?)?slots",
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
_LEAST_PROFICIENCY = 2
_TOOLS = {"thieves_tools": ("Thieves_Tools", "DEX_mod")}
"""Those that a rulebook does not list, and that always go with one ability."""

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
    rf"[^=]*(?:\bto hit\b|[0-9], ?{_DICE}| [-+][0-9]+ \(?{_DICE}"
    rf"|{_DICE}(?: ?[-+] ?[0-9]+)? [a-z]{{4,}}).*",
    re.I,
)
_SAVE = re.compile(r"DC ([0-9]+) (\w+) (?:save|saving throw)", re.I)
_PLUS = re.compile(rf"(.+) \+([1-{_MOST_MAGIC}])")
_FLAT_DAMAGE = re.compile(rf"{_DICE}(?: ?([-+]) ?([0-9]{{1,3}})\b)?", re.I)
_EXPERT = re.compile(r" \((?:expert(?:ise)?|e)\)|(?<=[^\W\d])\*", re.I)
_BETWEEN_NAMES = re.compile(r"(?:^| )(?:and|&) | ?/ ?", re.I)
_PERCENT = re.compile(r"([^\W\d][^:=0-9]{0,50}?):? ([0-9]{1,3}) ?%")
_SKILLED = re.compile(rf"{_PERCENT.pattern}[ ,(]+(?:damage:? )?({_DICE}[^()]*)\)?", re.I)
_PLUS_FIRST = re.compile(rf"^(\+[1-{_MOST_MAGIC}]) ([^\W\d][^,:(]*?)(?=$|[,:]| \()")
_AUTHOR = re.compile(r"\w+['’]s (.+)")
_COUNT = re.compile(r"^[0-9]+ ?[x×]? | [x×] ?[0-9]+$| \([0-9]+\)$")


def is_label(text: str) -> bool:
    return bool(_introduces(text))


def entry_called(book: Rulebook, typed: str) -> str | None:
    """Return what `Has:` would take for a name such as “firebolt” or “2 Daggers”, if anything."""
    with suppress(Refusal):
        if entry_of(book, typed):
            return read_trait(book, typed)
    key, names = _letters(_COUNT.sub("", typed)), _entries_by_letters(book)
    return names.get(key) or names.get(key.removesuffix("s")) or _without_author(book, typed)


def stacking_condition(book: Rulebook, typed: str) -> Condition | None:
    """Read “Exhaustion 2”, which looks like a stat."""
    found = re.fullmatch(r"([^:=]+?):? ([0-9]{1,3})", typed)
    rule = book.condition_rule(found[1]) if found else None
    return Condition(rule.name, int(found[2])) if found and rule and rule.stacks else None


def _without_author(book: Rulebook, typed: str) -> str | None:
    """The library has “Melf's Acid Arrow” as Acid Arrow, and “Bigby's Hand” as Arcane Hand."""
    authored = _AUTHOR.fullmatch(typed)
    for spelling in (authored[1], f"Arcane {authored[1]}") if authored else ():
        name = _entries_by_letters(book).get(_letters(spelling))
        entry = entry_of(book, name) if name else None
        if entry and any(action.level is not None for action in entry.actions):
            return name
    return None


class _Unclear(Refusal):
    """A line that the sheet's reader would take, but not as it is meant."""


class SheetHabits:
    """Rewords one sheet. A line that is in a sheet's own form is never touched."""

    def __init__(self, book: Rulebook, sheet_text: str, is_own_form: Callable[[str], bool]) -> None:
        self._book, self._is_own_form = book, is_own_form
        self._stats = StatHabits(book, sheet_text)
        self.classes = ""
        """What the lines so far say of the character's classes."""
        experts = re.findall(r"(?im)^expertise ?:(.*)", sheet_text)
        self._experts = {stat_key(stat_name(name)) for line in experts for name in line.split(",")}

    def reworded(self, lines: Iterable[NumberedLine], faults: Faults) -> Iterator[NumberedLine]:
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
            if text and _introduces(heading) == "slots":
                slots: list[str] = []
                with faults.noting(number):
                    slots.append(reworded_slots(text))
                yield from ((number, each) for each in slots)
                continue
            try:
                found = self._under(heading, text) if heading else self._alone(line)
            except _Unclear as unclear:
                with faults.noting(number):
                    raise Refusal(str(unclear)) from None
                continue
            except Refusal:  # The sheet's reader names the fault.
                found = [line]
            yield from ((number, each) for each in found)

    def _is_labelled(self, label: str, text: str) -> bool:
        """“Spells: 3” is a stat, and so is “Armor: 2 (mail)” where the rulebook has one."""
        kind = _introduces(label)
        if kind == "note" and stat_key(usual_name(self._book, label)) in self._book.stats:
            return False
        if kind == "slots" and name_key(label) != "slots":
            return True
        return bool(kind) and not _IS_A_VALUE.fullmatch(re.split(r",(?![0-9]{3}\b)", text)[0])

    def _starts_with_stat(self, line: str, section: str) -> bool:
        if _introduces(section) == "slots" and re.match(r"(?i)level [1-9] ?[:(=]", line):
            return False
        name = re.split(r" ?[-+:=0-9]", line, maxsplit=1)[0]
        is_stat = stat_key(usual_name(self._book, name)) in self._book.stats
        return is_stat and _introduces(section) not in ("saves", "skills", "expertise")

    def _alone(self, line: str) -> list[str]:
        if skilled := self._skilled_attack(line):
            return [skilled]
        name, rest = _name_and_numbers(line)
        is_stat = stat_key(usual_name(self._book, name)) in self._book.stats
        base = plus[1] if (plus := _PLUS.fullmatch(name)) else name
        entry = entry_of(self._book, base) if name_key(base) in self._book.library else None
        actions = entry.actions if entry and re.match(rf"(?:[-+][0-9]+ \(?)?{_DICE}", rest) else ()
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
            case "stats":
                return self._as_stats(text)
            case "class":
                self.classes = text
                levels = sum(map(int, re.findall(r"\b[0-9]{1,2}\b", text)))
                is_wanted = levels > 0 and not self._stats.gives("Level")
                return [f"Notes: {label}: {text}", *[f"Level {levels}"] * is_wanted]
        if name_key(label).startswith("condition"):  # There, it is not the type of damage.
            parts = ["poisoned" if name_key(part) == "poison" else part for part in parts]
        return [f"{kind}: {', '.join(parts)}"]

    def _as_stats(self, line: str) -> list[str]:
        stats, others = [], []
        for part in split_commas(line):
            name, _, count = part.rpartition(" ")
            if count.isdecimal() and self._is_money(name.rstrip(":")):
                others.append(f"Items: {count} {name.rstrip(':')}")
                continue
            if line_of_its_own := self._percent_check(part) or self._stacking_condition(part):
                others.append(line_of_its_own)
                continue
            reworded, note = self._stats.reworded(part)
            stats += reworded
            self.classes = note or self.classes
            others += [f"Notes: {note}"] * bool(note)
        return [*[", ".join(stats)] * bool(stats), *others]

    def _skilled_attack(self, text: str) -> str:
        """Read “Revolver 40% 1d10”, where an attack is rolled under a skill."""
        found, attack = _SKILLED.fullmatch(text), self._book.kinds.get("attack")
        if not (found and attack and "skill" in attack.takes):
            return ""
        return f"{found[1]}: attack, skill {found[2]}, damage {found[3]}"

    def _percent_check(self, part: str) -> str:
        """Read “Open Locks 35%”, where other checks are not rolled on d100."""
        found, check = _PERCENT.fullmatch(part), self._book.kinds.get(CHECK)
        if not (found and check and "percent" in check.takes):
            return ""
        return f"{found[1]}: {CHECK}, percent {found[2]}, free"

    def _stacking_condition(self, part: str) -> str:
        held = stacking_condition(self._book, part)
        return f"Conditions: {held.label}" if held and held.value else ""

    def _is_money(self, name: str) -> bool:
        return coin_called(self._book, name) is not None and not self._stats.is_read(name)

    def _entries(self, label: str, parts: list[str], *, are_weapons: bool) -> list[str]:
        """What the library lacks is kept as a note, unless it has the numbers of an attack."""
        things: list[str] = []
        for part in map(self._with_plus_last, parts):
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
            if skilled := self._skilled_attack(thing):
                lines.append(skilled)
            elif has_numbers and (are_weapons or _AN_ATTACK.fullmatch(thing)):
                lines.append(self._attack(name, rest))
            elif entry := entry_called(self._book, thing) or entry_called(self._book, name):
                lines.append(f"Has: {entry}")
            elif are_weapons and not self._book.library:
                lines.append(self._attack(name, ""))
            else:
                unknown.append(thing)
        note = f"Notes: {label} left to the GM: {', '.join(unknown)}"
        return [*lines, *[note] * bool(unknown)]

    def _with_plus_last(self, part: str) -> str:
        """Tell “+1 Longsword” from “+1 to hit”."""
        found = _PLUS_FIRST.match(part)
        is_magic = found and entry_called(self._book, found[2])
        return _PLUS_FIRST.sub(r"\2 \1", part) if is_magic else part

    def _attack(self, name: str, rest: str) -> str:
        """A weapon that the library knows keeps whatever the player has not written."""
        rest = re.sub(rf"(?i)(?: damage)?,? plus (?={_DICE})", "+", rest)
        apart = re.sub(rf"(?i)(?:(?<=[0-9])|(?<=hit)) (?={_DICE})| (?=range|reach)", ", ", rest)
        bare = re.sub(rf"(?i)\({_DICE}\)", ",", apart)  # As for a weapon in two hands.
        if entry_called(self._book, name) or re.search(_DICE, bare):
            apart = bare
        listed = split_commas(re.sub(r"[()]", ",", apart))
        parts = [part for part in listed if not _PROPERTY.fullmatch(part)]
        if parts and (save := _SAVE.fullmatch(parts[0])):
            kind = f"{usual_name(self._book, save[2])} save, DC {save[1]}"
            return ", ".join([f"{name}: {kind}", *parts[1:]])
        name, parts = self._with_plus_placed(name, parts)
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
                return f"{name}: {describe_action(_with_value_written(own))}"
        attack = next((kind for kind in self._book.kinds.values() if kind.is_attack), None)
        if attack and "bonus" in attack.takes and not _gives_bonus(parts):
            plus, flat = _PLUS.fullmatch(name), _flat_damage(parts)
            if "proficiency" in self._book.stats and (flat or plus):
                parts = [f"bonus proficiency{flat or int(plus[2] if plus else 0):+}", *parts]
            elif plus:
                parts = [f"bonus {attack.takes['bonus'].text} + {plus[2]}", *parts]
        return ", ".join([f"{name}: {attack.name if attack else 'attack'}", *parts])

    def _with_plus_placed(self, name: str, parts: list[str]) -> tuple[str, list[str]]:
        """Tell magic, as in “Mace +1 (1d6+4)”, from a bonus to hit, as in “Dagger +3 (1d4+1)”.

        Magic adds to the damage too, and a whole bonus is above the damage's by the proficiency.
        """
        if "proficiency" not in self._book.stats or (flat := _flat_damage(parts)) is None:
            return name, parts
        if plus := _PLUS.fullmatch(name):
            if not _gives_bonus(parts) and int(plus[2]) - flat >= _LEAST_PROFICIENCY:
                return plus[1], [f"+{plus[2]}", *parts]
        elif (plus := _PLUS.fullmatch(f"{name} {parts[0]}")) and int(plus[2]) <= flat:
            return plus[0], parts[1:]
        return name, parts

    def _trained(self, label: str, parts: list[str]) -> list[str]:
        """One with no number has the rulebook's own, with proficiency added."""
        kind, book = _introduces(label), self._book
        checks = list(filter(None, map(self._percent_check, parts)))
        stats, unknown, parts = [], [], [each for each in parts if not self._percent_check(each)]
        listed = without_abilities(book, "\n".join(n for it in parts for n in self._names_in(it)))
        for part in filter(None, re.split(r"\n|(?<=[0-9]) (?=[^\W\d])", listed)):
            is_expert = kind == "expertise" or _EXPERT.search(part)
            found = re.fullmatch(r"(.*?)(?: ?:? ?([-+−]?[0-9]{1,7})%?)?", _EXPERT.sub("", part))
            assert found
            name = usual_name(book, stat_name(found[1]))
            name = self._save_called(name) if kind == "saves" else name
            usual, base = self._untrained(name)
            if kind == "skills" and (found[2] or "").startswith("+") and self._rolls_under():
                raise _Unclear(
                    f"{found[1]} is rolled under, so give its whole number, or write "
                    f"“{name} = Int {found[2]}” with the stat that it adds to."
                )
            if found[2]:
                stats.append(f"{name} {found[2]}")
            elif not (base and "proficiency" in book.stats):
                unknown.append(part)
            elif is_expert:
                if not self._stats.gives(found[1]):
                    stats.append(f"{usual} = {base} + 2 * proficiency")
            elif stat_key(name) not in self._experts:
                stats.append(f"{usual} = {base} + proficiency")
        note = f"Notes: {label}: {', '.join(unknown)}"
        return [*[", ".join(stats)] * bool(stats), *checks, *[note] * bool(unknown)]

    def _names_in(self, part: str) -> list[str]:
        """Split “STR and CON”, but not one name with one number, as in “Hide and Sneak 40”."""
        names = list(filter(None, _BETWEEN_NAMES.split(part)))
        is_numbered = [bool(re.search("[0-9]", name)) for name in names]
        is_known = [
            not {stat_key(name), stat_key(self._save_called(name))}.isdisjoint(self._book.stats)
            for name in (stat_name(re.sub(r"[ :]*[-+−]?[0-9]+%?$", "", each)) for each in names)
        ]
        return names if all(is_numbered) or not any(is_numbered) or all(is_known) else [part]

    def _rolls_under(self) -> bool:
        check = self._book.kinds.get(CHECK)
        return bool(check and "needed" in check.rolls)

    def _untrained(self, name: str) -> tuple[str, str]:
        """Return a skill's usual spelling, and the stat that it is for someone untrained."""
        if usual := self._book.stats.get(stat_key(name)):
            return usual.name, usual.formula.typed if isinstance(usual.formula, Name) else ""
        tool, base = _TOOLS.get(stat_key(name), (name, ""))
        is_free = stat_key(base) in self._book.stats and not self._stats.gives(
            name.replace("_", " ")
        )
        return tool, base * is_free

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


def _gives_bonus(parts: list[str]) -> bool:
    return any(re.match(r"(?i)[-+][0-9]|bonus(?! action)|to hit", part) for part in parts)


def _flat_damage(parts: list[str]) -> int | None:
    """Return what is added to a weapon's dice, or None if it has no dice."""
    found = _FLAT_DAMAGE.search(", ".join(parts))
    return int("".join(found.groups("0"))) if found else None


def _with_value_written(action: Action) -> Action:
    """A sheet's own action has no entry to take its value from."""
    more = f" + {action.value}" * bool(action.value)
    values = {name: text.replace(" + this.value", more) for name, text in action.values.items()}
    return replace(action, values=values)


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name_key(name))


@lru_cache(maxsize=16)
def _entries_by_letters(book: Rulebook) -> dict[str, str]:
    return {_letters(name): name for name, _ in book.library.values()}
