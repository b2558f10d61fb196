"""Stats as players copy them from paper, reworded as a sheet has them."""

import re
from collections.abc import Iterable, Iterator

from rules.dice.formulas import parse_formula
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import stat_key

NumberedLine = tuple[int, str]

_OTHER_NAMES = {
    "STR": "strength",
    "DEX": "dexterity",
    "CON": "constitution",
    "INT": "intelligence",
    "WIS": "wisdom",
    "CHA": "charisma",
    "WIL": "willpower will",
    "HP": "hit_points hit_point hit_protection",
    "AC": "armor_class armour_class",
    "Armor": "armour",
    "Armour": "armor ap",
    "Level": "lvl",
    "XP": "experience experience_points exp",
    "proficiency": "proficiency_bonus prof pb",
    "spell_DC": "spell_save_dc save_dc",
    "spell_attack": "spell_attack_bonus",
    "attack": "attack_bonus",
    "WS": "weapon_skill",
    "BS": "ballistic_skill",
    "Strength": "sb s",
    "Toughness": "tb t",
    "Wounds": "w hp hit_points",
    "Initiative": "init i ag agi",
    "Attacks": "a",
}
"""What else each stat is called. Where a sheet has two of these, the first is meant."""
_TENS = ("s", "t")
"""These are percentages in later editions of Warhammer, and their tens are what counts."""

_CLASSES = (
    "artificer|barbarian|bard|cleric|druid|fighter|magic-user|monk|paladin|ranger|rogue|sorcerer"
    "|thief|warlock|wizard"
)
_LONGEST = 300
_NAME = r"[^\W\d](?:[^\W\d]|[ '’.-]){0,60}?"
_NUMBER = r"[-+−]?[0-9]+(?: ?/ ?[0-9]+)?"
_ASIDE = r"(?: ?%| ?(?:ft|feet)\.?| ?\([^()]*\))?"
_PAIR = re.compile(rf"({_NAME}) ?[:=]? ?({_NUMBER}){_ASIDE}(?: \| | |\.?$)")
_LEVEL = re.compile(
    rf"(?:level|lvl) ([0-9]+) ({_NAME})|((?:{_NAME} )?(?:{_CLASSES})) (?:level )?([0-9]+)", re.I
)
_NUMBER_FIRST = re.compile(rf"({_NUMBER}) ?({_NAME})")
_SLOTS = re.compile(r"(slots[1-9]):? ([0-9]+)", re.I)
_HIT_DICE = re.compile(
    r"hit di(?:c?e):? ([0-9]{0,2}d[0-9]{1,2}(?: ?[+/] ?[0-9]{1,2}d[0-9]{1,2})*)", re.I
)
_CASTING = re.compile(r"(?:spell ?)?casting (?:ability|stat)(?::| is)? ?([^\W\d]+)\.?", re.I)
_CLASS_LINE = re.compile(r"(?im)^class(?: (?:and|&) level)? ?:")
_BOTH_WAYS = re.compile(
    r"(?i)(AC|armou?r class|THAC0):? ?(-?[0-9]{1,2})(?: ?\[([-+]?[0-9]{1,2})\])?"
)
_FROM_DESCENDING = 19
"""Less an armour class or a THAC0 that counts down, this gives the one that counts up."""
_WORST_DESCENDING, _WORST_ASCENDING = 10, 7
_BOTH_ENDS = re.compile(r"([0-9]+) (?:(?:out )?of ([0-9]+)|\(max(?:imum)?\.?:? ([0-9]+)\))", re.I)
_CURRENT_ASIDE = re.compile(r"([0-9]+) \(current(?:ly)?:? ([0-9]+)\)", re.I)
_MODIFIER_FIRST = re.compile(r"([^\W\d]+):? [-+−][0-9]{1,2} \(([0-9]{1,2})\)")
_RULE = re.compile(r"[-|:+ ]+|(?:main|secondary|starter) profile:?", re.I)
_CELL = re.compile(r"[-+−]?[0-9]+%?|[-–—]")


def without_tables(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """Join each row of names to the row of numbers under it, on the line of the numbers."""
    held: NumberedLine | None = None
    for number, line in lines:
        if _RULE.fullmatch(line):
            continue
        if held and (stats := _joined(held[1], line)):
            yield number, stats
            held = None
            continue
        yield from filter(None, [held])
        held = number, line
    yield from filter(None, [held])


def _joined(above: str, below: str) -> str:
    names, cells = (
        re.findall(r"[^\s|,]+", re.sub(r"\(.{0,4}\)", "", row)) for row in (above, below)
    )
    if len(names) < 3 or len(names) != len(cells) or not all(map(str.isalpha, names)):
        return ""
    if not all(map(_CELL.fullmatch, cells)):
        return ""
    pairs = zip(names, cells, strict=True)
    return ", ".join(f"{name} {cell.rstrip('%')}" for name, cell in pairs if cell not in "-–—")


def stat_name(typed: str) -> str:
    """Return a name such as “Thieves' Tools” or “Lore (Law)” as a formula can use it."""
    bare = re.sub(r"(?<=\w)['’.]", "", typed.strip())
    return "_".join(re.sub(r"(?<=\w)-(?=\w)|\((?=\w+[\w ]*\)$)|(?<=\w)\)$", " ", bare).split())


def usual_name(book: Rulebook, typed: str) -> str:
    """Return the rulebook's name for a stat such as “Dexterity”, or else the name as it is."""
    key = stat_key(typed)
    if key in book.stats:
        return typed
    if (save := re.fullmatch(r"([^_]+)_sav(?:e|ing_throw)", key)) and (
        stat_key(name := f"{usual_name(book, save[1])}_save") in book.stats
    ):
        return book.stats[stat_key(name)].name
    known = (name for name in _OTHER_NAMES if stat_key(name) in book.stats)
    return next((name for name in known if key in _OTHER_NAMES[name].split()), typed)


def is_from_paper(text: str) -> bool:
    """Return whether a text names a class on a line of its own, as only a player's sheet does."""
    return bool(re.search(r"(?im)^(?:character )?name ?:", text) and _CLASS_LINE.search(text))


def without_abilities(book: Rulebook, text: str) -> str:
    """Read “Stealth (Dex) +4”, as a printed sheet labels a skill."""

    def kept(aside: re.Match[str]) -> str:
        return "" if _modifier_of(book, aside[1]) else aside[0]

    return re.sub(r"(?<=\w) \(([^\W\d]{3,12})\)", kept, text)


def _modifier_of(book: Rulebook, ability: str) -> str:
    """Return the stat that is an ability's modifier, or "" if the word is no ability."""
    modifier = book.stats.get(stat_key(f"{usual_name(book, ability)}_mod"))
    return modifier.name if modifier else ""


class StatHabits:
    """Rewords the stats of one sheet."""

    def __init__(self, book: Rulebook, sheet_text: str) -> None:
        self._book, self._text = book, sheet_text
        self._read: dict[str, bool] = {}
        without_saves = re.sub(r"(?im)^sav(?:es|ing throws) ?:.*", "", sheet_text)
        self._given = {
            stat_key(name)
            for name in re.findall(r"\b([^\W\d]++)(?= ?[:=]? ?[-+]?[0-9])", without_saves)
        }

    def reworded(self, part: str) -> tuple[list[str], str]:
        """Return the stats in a part of a line, and anything in it that is only a note."""
        if "=" in part or len(part) > _LONGEST:
            return [part], ""
        part = _CURRENT_ASIDE.sub(r"\2/\1", _BOTH_ENDS.sub(r"\1/\2\3", part))
        part = _MODIFIER_FIRST.sub(self._score, without_abilities(self._book, part))
        casting = _CASTING.fullmatch(part) if "spell_mod" in self._book.stats else None
        if casting and (modifier := _modifier_of(self._book, casting[1])):
            return [f"spell_mod = {modifier}"], ""
        if (older := _BOTH_WAYS.fullmatch(part)) and (upwards := self._counted_upwards(older)):
            return [upwards], ""
        if level := _LEVEL.fullmatch(part):
            return [f"Level {level[1] or level[4]}"], level[2] or level[3]
        if slots := _SLOTS.fullmatch(part):
            return [f"{slots[1]} {slots[2]}/{slots[2]}"], ""
        if (die := _HIT_DICE.fullmatch(part)) and "hit_die" in self._book.stats:
            commonest = max(
                re.findall("([0-9]*)[dD]([0-9]+)", die[1]), key=lambda d: int(d[0] or 1)
            )
            return [f"Hit_die {commonest[1]}"], ""
        if (first := _NUMBER_FIRST.fullmatch(part)) and stat_key(
            name := usual_name(self._book, first[2])
        ) in (*self._book.stats, "xp"):
            return [f"{name} {first[1]}"], ""
        pairs = _pairs(part)
        if not pairs or (len(pairs) > 1 and _is_formula(part.partition(" ")[2])):
            return [part], ""
        reworded = [self._stat(name, value) for name, value in pairs]
        is_as_typed = len(pairs) == 1 and part.endswith(pairs[0][1])
        if is_as_typed and reworded == pairs:
            return [part], ""
        return [" ".join(pair) for pair in reworded], ""

    def gives(self, name: str) -> bool:
        """Return whether the sheet has a number after this name."""
        return stat_key(name.rpartition(" ")[2]) in self._given

    def is_read(self, name: str) -> bool:
        """Return whether a formula or a cost on the sheet uses a name."""
        word = re.escape(name.replace(" ", "_"))
        before = r"(?:[-+*/=<>] ?|\b(?:bonus|damage|amount|stat|skill|DC|costs [0-9]+) )"
        if name not in self._read:
            self._read[name] = bool(re.search(rf"{before}{word}\b(?! ?:? ?[0-9])", self._text))
        return self._read[name]

    def _counted_upwards(self, found: re.Match[str]) -> str:
        """Read “AC 2 [17]” or “THAC0 17”, in a rulebook that has an attack bonus instead."""
        if not {"ac", "attack"} <= self._book.stats.keys() or self.is_read("THAC0"):
            return ""
        number = found[3] or str(_FROM_DESCENDING - int(found[2]))
        if found[1].upper() == "THAC0":
            return "" if self.gives("attack") else f"attack {number}"
        has_thac0 = re.search(r"(?im)^(?!notes|reminder).*\bTHAC0\b", self._text)
        is_too_low = _CLASS_LINE.search(self._text) and int(found[2]) < _WORST_ASCENDING
        counts_down = is_too_low or (has_thac0 and int(found[2]) < _WORST_DESCENDING)
        return f"AC {number}" if found[3] or counts_down else ""

    def _is_one_of_the_saves(self, key: str) -> bool:
        """Tell “Death 9, Wands 10, Spells 12” from a lone “Spells 3”."""
        stats = self._book.stats
        saves = {each for each in self._given if f"{each}_save" in stats and each not in stats}
        return key in saves and len(saves) > 2

    def _score(self, found: re.Match[str]) -> str:
        """Read “STR +3 (16)”."""
        return f"{found[1]} {found[2]}" if _modifier_of(self._book, found[1]) else found[0]

    def _stat(self, typed: str, value: str) -> tuple[str, str]:
        """A name stays if the sheet uses it again, or also gives the stat in another way."""
        name, key = usual_name(self._book, typed), stat_key(typed)
        if name == typed:
            is_save = self._is_one_of_the_saves(key) and not self.is_read(typed)
            return f"{key}_save" if is_save else typed, value
        others = [*_OTHER_NAMES.get(name, "").split(), key]
        likelier = {stat_key(name), *others[: others.index(key)]}
        if likelier & self._given or self.is_read(typed):
            return typed, value
        if key in _TENS and value.isdecimal() and len(value) < 4 and int(value) > 10:
            value = str(int(value) // 10)
        return name, value


def _pairs(part: str) -> list[tuple[str, str]]:
    """Read “STR 16 (+3) DEX 14”, or return nothing if the part is anything else."""
    pairs, start = [], 0
    while found := _PAIR.match(part, start):
        pairs.append((found[1].strip(), found[2]))
        start = found.end()
    is_a_refill = any(name.lower() == "recharge" for name, _ in pairs[1:])
    return pairs if start == len(part) and not is_a_refill else []


def _is_formula(text: str) -> bool:
    try:
        parse_formula(text)
    except Refusal:
        return False
    return True
