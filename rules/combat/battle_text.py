"""A battle file: a rulebook, an order of play, zones, each side's groups, and their sheets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import cast, get_args

from rules.combat.battles import ALLIES, Battle, BattleGroup
from rules.combat.decisions import Join
from rules.combat.orders import NO_ORDERS, read_orders
from rules.combat.roster import MAX_COMBATANTS
from rules.combat.stats import MAX_NAME, MAX_TAG
from rules.combat.zones import Ground, read_ground
from rules.groups import read_group, split_list
from rules.names import clean_name, name_key
from rules.randomness import RandomDice, RecordingDice
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import expanded
from rules.rulebooks.model import OrderOfPlay, Rulebook, nearest
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from rules.sides import ENEMIES, PARTY, side_key, side_name
from rules.typed_numbers import whole_number

MAX_CHARACTERS = 500_000
MAX_GROUPS = 60
_MAX_LINE = 2000
_HEADED = re.compile(r"([^:;,]{1,40}?) ?: ?(.*)")
_AT = re.compile(r"(?:(.*) )?at (.+)", re.IGNORECASE)
_ALLIED = re.compile(r"all(?:y|ies)|friends|hirelings|retainers")
_WAVE = re.compile(r"enemy|(?:enemy )?reinforcements|(?:wave|round) \w+|\w+ wave")
_IS_LATE = re.compile(r"(?i)\bfrom round\b|\bhidden\b")
_FIRST_WAVE = ("enemy", "wave 1", "wave one", "first wave", "round 1")
_HIDE_POINTS = "hide hp"
_WHOLE_PARTY = ("", "everyone", "all", "party", "the party")

Line = tuple[int, str]


@dataclass(slots=True)
class Outline:
    """A battle file's lines, sorted by what they are for, each with its number."""

    settings: dict[str, Line] = field(default_factory=dict)
    zones: list[Line] = field(default_factory=list)
    groups: list[tuple[str, Line]] = field(default_factory=list)
    """With their sides."""
    sheets: str = ""

    def add(self, heading: str, line: Line) -> None:
        if line[1] and heading == "zones":
            self.zones.append(line)
        elif line[1]:
            self.groups.append((heading, line))
        if len(self.groups) > MAX_GROUPS:
            raise Refusal(f"A battle can have at most {MAX_GROUPS} groups.")

    def setting(self, name: str) -> Line:
        return self.settings.get(name, (1, ""))


def is_battle(text: str) -> bool:
    return bool(re.search(r"(?im)^\W*(?:battle|rulebook|party|enemies)\W*:", text[:20_000]))


def outline_of(text: str) -> Outline:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"A battle file can have at most {MAX_CHARACTERS:,} characters.")
    outline, lines, heading, sides = Outline(), text.splitlines(), "", dict[str, str]()
    is_wave = False
    for number, typed in enumerate(lines, 1):
        if typed.lstrip().startswith("#") and not outline.groups:
            typed = _as_heading(typed, is_first=not (outline.settings or heading))
        if typed.lstrip().startswith("#"):
            outline.sheets = "\n" * (number - 1) + "\n".join(lines[number - 1 :])
            break
        line = " ".join(typed.replace("**", "").split()).lstrip("-*• ")
        if not line or line.startswith("```"):
            continue
        with placed(f"Line {number}"):
            if len(line) > _MAX_LINE:
                raise Refusal(f"A line can have at most {_MAX_LINE:,} characters.")
            if headed := _HEADED.fullmatch(line):
                key, line = name_key(headed[1]), headed[2]
                if key in ("battle", "rulebook", "order"):
                    if outline.settings.setdefault(key, (number, line))[0] != number:
                        raise Refusal(f"{headed[1]} is given twice.")
                    continue
                name = side_name(clean_name(headed[1], limit=MAX_TAG))
                name = (
                    ALLIES if _ALLIED.fullmatch(key) else ENEMIES if _WAVE.fullmatch(key) else name
                )
                is_wave = bool(_WAVE.fullmatch(key)) and key not in _FIRST_WAVE
                heading = key if key == "zones" else sides.setdefault(side_key(name), name)
            elif not heading:
                raise Refusal("Name a side before its groups, as in “Enemies: 3 Goblin”.")
            if is_wave and line and not _IS_LATE.search(line):
                raise Refusal("Say when this group comes, by ending it as in “; from round 3”.")
            outline.add(heading, (number, line))
    return outline


def _as_heading(typed: str, *, is_first: bool) -> str:
    """Read a Markdown title as the battle's name. No sheet can come before the first group."""
    title = typed.strip("# \t")
    return title if ":" in title else f"Battle: {title}" if is_first else f"{title}:"


def read_battle(text: str, known: Sequence[Join] = (), book: Rulebook | None = None) -> Battle:
    """A `book` replaces the one that it names. `known` are a game's creatures and characters.

    The players' characters among them are the party, unless the file says who is. They have
    their own sheets, and anyone else has the file's if it has one.
    """
    outline = outline_of(text)
    number, named = outline.setting("rulebook")
    with placed(f"Line {number}"):
        if not (book or named):
            raise Refusal("Name the rulebook, as in “Rulebook: d20”.")
        book = book or shipped(named)
    number, name = outline.setting("battle")
    with placed(f"Line {number}"):
        name = clean_name(name, limit=MAX_NAME) if name else ""
    ground = read_ground(outline.zones, book) if outline.zones else None
    own = read_sheets(outline.sheets, book) if outline.sheets else []
    line_up = _LineUp(book, ground, [*known, *(Join(each.name, sheet=each) for each in own)])
    return Battle(name, book, _mode(outline), ground, line_up.groups(outline.groups))


def write_battle(battle: Battle, *, rulebook: str = "") -> str:
    """With the name of a `rulebook`, the file has every sheet, and needs no game."""
    settings = {"Battle": battle.name, "Rulebook": rulebook, "Order": battle.mode}
    parts = ["\n".join(f"{key}: {value}" for key, value in settings.items() if value)]
    parts += [f"Zones:\n{battle.ground}"] if battle.ground else []
    side, sheets = "", dict[str, str]()
    for group in battle.groups:
        if group.heading != side:
            parts.append(f"{(side := group.heading)}:")
        parts[-1] += f"\n{group_text(group, battle.ground)}"
        for join in group.members:
            if join.sheet and (rulebook or not join.character_id):
                sheets[join.name] = write_sheet(replace(join.sheet, name=join.name)).rstrip()
    return "\n\n".join([*parts, *sheets.values()]).lstrip() + "\n"


def group_text(group: BattleGroup, ground: Ground | None) -> str:
    names = []
    for join, after in zip(group.members, (*group.members[1:], None), strict=True):
        names.append(f"{join.count} {join.name}" if join.count > 1 else join.name)
        if ground and join.zone is not None and not (after and after.zone == join.zone):
            names[-1] += f" at {ground.zones[join.zone].name}"
    parts = [", ".join(names), str(group.orders), _HIDE_POINTS * group.hides_points]
    return "; ".join(filter(None, parts))


def _mode(outline: Outline) -> OrderOfPlay | None:
    number, typed = outline.setting("order")
    if typed and name_key(typed) not in (modes := get_args(OrderOfPlay)):
        raise Refusal(f"Line {number}: The order is one of {', '.join(modes)}.")
    return cast(OrderOfPlay, name_key(typed)) or None


def _punctuation_hint(name: str) -> str:
    with suppress(Refusal):
        read_orders(name)
        return " Put a semicolon before an order."
    return " Put commas between the members of a group." * (" and " in name)


class _LineUp:
    def __init__(self, book: Rulebook, ground: Ground | None, known: list[Join]) -> None:
        self._book, self._ground = book, ground
        self._party = [join for join in known if join.owner_id]
        self._known = {name_key(join.name): join for join in known if not join.owner_id}
        self._names = list(dict.fromkeys(join.name for join in known))

    def groups(self, lines: list[tuple[str, Line]]) -> tuple[BattleGroup, ...]:
        groups: list[BattleGroup] = []
        for side, (number, line) in lines:
            with placed(f"Line {number}"):
                groups.append(self._group(number, side, line))
                if sum(join.count for each in groups for join in each.members) > MAX_COMBATANTS:
                    raise Refusal(f"A battle holds at most {MAX_COMBATANTS} combatants.")
        if self._party and all(group.heading != PARTY for group in groups):
            groups.insert(0, BattleGroup(1, PARTY, (Join(""),), NO_ORDERS))
        groups = self._with_the_rest(groups)
        if len({side_key(group.side) for group in groups}) < 2:
            raise Refusal("A battle needs two sides, as in “Party: Mira” and “Enemies: 3 Goblin”.")
        return tuple(groups)

    def _with_the_rest(self, groups: list[BattleGroup]) -> list[BattleGroup]:
        """Put those of the party who have no place of their own where a nameless member is."""
        named = {join.name for group in groups for join in group.members if join.owner_id}
        rest, filled = [join for join in self._party if join.name not in named], []
        for group in groups:
            members: list[Join] = []
            for join in group.members:
                members += [join] if join.name else [replace(each, zone=join.zone) for each in rest]
                rest = rest if join.name else []
            filled += [replace(group, members=tuple(members))] if members else []
        return filled

    def _group(self, number: int, side: str, line: str) -> BattleGroup:
        typed, _, orders = line.partition(";")
        names, zone = self._placed(typed.strip(" ."))
        members = []
        for part in reversed(split_list(names, self._spellings(names)) or [""]):
            name, own_zone = self._placed(part)
            zone = zone if own_zone is None else own_zone
            members.append(replace(self._member(name, side), zone=zone))
        orders, hides = re.subn(rf"(?i)\b{_HIDE_POINTS}\b", "", orders)
        are_allies, joins = side == ALLIES, tuple(reversed(members))
        side = PARTY if are_allies else side
        return BattleGroup(number, side, joins, read_orders(orders), are_allies, bool(hides))

    def _spellings(self, typed: str) -> list[str]:
        """A name may have a comma in it, as in “2 Giant, Hill”."""
        count = typed.partition(" ")[0]
        return self._names + [f"{count} {name}" for name in self._names if "," in name]

    def _placed(self, typed: str) -> tuple[str, int | None]:
        """Take the zone off the end, unless that is part of a name, as in “Man at arms”."""
        found, key = _AT.fullmatch(typed), name_key(typed)
        if not found or "," in found[2]:
            return typed, None
        ending = name_key(f"at {found[2]}")
        zones = self._ground.zones if self._ground else ()
        for place, zone in enumerate(zones):
            if f" {key}".endswith(f" at {name_key(zone.name)}"):
                return typed[: -len(f"at {zone.name}")].strip(" ,"), place
        if any(name_key(name).endswith(f" {ending}") for name in self._names):
            return typed, None
        if self._ground is None:
            raise Refusal(f"There are no zones, so nobody can be at “{found[2][:60]}”.")
        return found[1] or "", self._ground.place_of(found[2])

    def _member(self, typed: str, side: str) -> Join:
        if side == PARTY and name_key(typed) in _WHOLE_PARTY and self._party:
            return Join("")
        if not typed:
            raise Refusal("Name who is in this group.")
        dice = RecordingDice(RandomDice.seeded(0))
        count, name = read_group(typed, dice, self._names)
        if dice.faces:
            raise Refusal(f"Give a number of {name}, and not dice or a range.")
        heroes = (join for join in self._party if name_key(join.name) == name_key(name))
        hero, other = next(heroes, None), self._known.get(name_key(name))
        if (join := (hero or other) if side == PARTY else (other or hero)) is None:
            where = "" if side in (PARTY, ALLIES, ENEMIES) else f", on the side called {side}"
            hint = _punctuation_hint(name) or nearest(name, self._names)
            hint = hint or " Add it below, or bring its stat block."
            raise Refusal(f"There is no sheet for “{name[:100]}”{where}.{hint}")
        with placed(name):
            for action in join.sheet.actions if join.sheet else ():
                check_action(self._book, expanded(self._book, join.sheet or Sheet()), action)
        most = 1 if join.owner_id else MAX_COMBATANTS
        shown = name if "(" in typed or join.owner_id else name.partition(" (")[0]
        return replace(join, name=shown, count=whole_number(count, "the count", (1, most)))
