"""A battle file: a rulebook, an order of play, each side's groups, and their sheets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from rules.combat.roster import MAX_COMBATANTS
from rules.combat.stats import MAX_TAG
from rules.groups import read_group
from rules.names import clean_name, name_key
from rules.randomness import RandomDice, RecordingDice
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import expanded
from rules.rulebooks.model import OrderOfPlay, Rulebook, nearest
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import read_sheets
from rules.sides import side_key, side_name
from rules.typed_numbers import whole_number

MAX_CHARACTERS = 500_000

_HEADED = re.compile(r"([^:;,]{1,40}?) ?: ?(.*)")
_ORDERS = ("holds", "uses", "attacks", "flees at half", "hidden", "from round", "plays novice")
_NO_ZONES = "Zones cannot be simulated yet. Leave them out, and everyone fights in one place."


@dataclass(frozen=True, slots=True)
class StandingOrders:
    uses: str = ""
    attacks: str = ""
    flees_at_half: bool = False
    hidden: bool = False
    from_round: int = 0


@dataclass(frozen=True, slots=True)
class BattleGroup:
    line: int
    side: str
    members: tuple[tuple[int, Sheet], ...]
    """Each creature, with how many there are."""
    orders: StandingOrders


@dataclass(frozen=True, slots=True)
class Battle:
    name: str
    book: Rulebook
    mode: OrderOfPlay
    groups: tuple[BattleGroup, ...]


def is_battle(text: str) -> bool:
    return bool(re.search(r"(?im)^\W*(?:battle|rulebook|party|enemies)\W*:", text[:20_000]))


def read_battle(text: str, sheets: Sequence[Sheet] = (), book: Rulebook | None = None) -> Battle:
    """`sheets` are for those whom the file has none for. A `book` replaces the one it names."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"A battle file can have at most {MAX_CHARACTERS:,} characters.")
    lines = text.splitlines()
    start = next((n for n, line in enumerate(lines) if line.lstrip().startswith("#")), len(lines))
    settings, listed = _sorted_lines(lines[:start])
    number, named = settings.get("rulebook", (1, ""))
    with placed(f"Line {number}"):
        if not (book or named):
            raise Refusal("Name the rulebook, as in “Rulebook: d20”.")
        book = book or shipped(named)
    own = read_sheets("\n" * start + "\n".join(lines[start:]), book) if lines[start:] else []
    known = {name_key(sheet.name): sheet for sheet in (*sheets, *own)}
    groups = []
    for number, side, line in listed:
        with placed(f"Line {number}"):
            groups.append(_group(number, side, line, known, book))
            if sum(count for group in groups for count, _ in group.members) > MAX_COMBATANTS:
                raise Refusal(f"A battle holds at most {MAX_COMBATANTS} combatants.")
    if len({side_key(group.side) for group in groups}) < 2:
        raise Refusal("A battle needs two sides, as in “Party: Mira” and “Enemies: 3 Goblin”.")
    return Battle(settings.get("battle", (0, ""))[1], book, _mode(settings, book), tuple(groups))


def _sorted_lines(
    lines: list[str],
) -> tuple[dict[str, tuple[int, str]], list[tuple[int, str, str]]]:
    """Return the settings by name, and each group's line with its side. Both have line numbers."""
    settings: dict[str, tuple[int, str]] = {}
    groups: list[tuple[int, str, str]] = []
    sides: dict[str, str] = {}
    side = ""
    for number, typed in enumerate(lines, 1):
        line = " ".join(typed.replace("**", "").split()).lstrip("-*• ")
        if not line or line.startswith("```"):
            continue
        with placed(f"Line {number}"):
            if headed := _HEADED.fullmatch(line):
                key, line = name_key(headed[1]), headed[2]
                if key == "zones":
                    raise Refusal(_NO_ZONES)
                if key in ("battle", "rulebook", "order"):
                    if key in settings:
                        raise Refusal(f"{headed[1]} is given twice.")
                    settings[key] = number, line
                    continue
                name = side_name(clean_name(headed[1], limit=MAX_TAG))
                side = sides.setdefault(side_key(name), name)
            elif not side:
                raise Refusal("Name a side before its groups, as in “Enemies: 3 Goblin”.")
        if line:
            groups.append((number, side, line))
    return settings, groups


def _mode(settings: dict[str, tuple[int, str]], book: Rulebook) -> OrderOfPlay:
    number, typed = settings.get("order", (0, book.order_of_play))
    if name_key(typed) not in (modes := get_args(OrderOfPlay)):
        raise Refusal(f"Line {number}: The order is one of {', '.join(modes)}.")
    return cast(OrderOfPlay, name_key(typed))


def _group(
    number: int, side: str, line: str, known: dict[str, Sheet], book: Rulebook
) -> BattleGroup:
    names, *typed_orders = (part.strip(" .") for part in line.split(";"))
    parts = [names] if name_key(names) in known else names.split(",")
    members = tuple(_members(part.strip(), known, book) for part in parts if part.strip())
    if not members:
        raise Refusal("Name who is in this group, before the semicolon.")
    orders = StandingOrders()
    for order in (each.strip() for part in typed_orders for each in part.split(",")):
        orders = _with_order(orders, order) if order else orders
    for _, sheet in members if orders.uses else ():
        expanded(book, sheet).action(orders.uses)
    return BattleGroup(number, side, members, orders)


def _members(typed: str, known: dict[str, Sheet], book: Rulebook) -> tuple[int, Sheet]:
    names = {sheet.name: sheet for sheet in known.values()}
    dice = RecordingDice(RandomDice.seeded(0))
    count, name = read_group(typed, dice, names)
    if dice.faces:
        raise Refusal(f"Give a number of {name}, and not dice or a range.")
    if name not in names:
        if " at " in name:
            raise Refusal(_NO_ZONES)
        hint = nearest(name, names) or " Add it below, or name the file that has its stat block."
        raise Refusal(f"There is no sheet for “{name[:100]}”.{hint}")
    with placed(name):
        for action in names[name].actions:
            check_action(book, expanded(book, names[name]), action)
    shown = name if "(" in typed else name.partition(" (")[0]
    return whole_number(count, "the count", (1, MAX_COMBATANTS)), replace(names[name], name=shown)


def _with_order(orders: StandingOrders, typed: str) -> StandingOrders:
    key = name_key(typed)
    word, _, rest = typed.partition(" ")
    if key in ("holds", "plays novice"):  # Without zones nobody moves, and all are novices.
        return orders
    if key == "hidden":
        return replace(orders, hidden=True)
    if key == "flees at half":
        return replace(orders, flees_at_half=True)
    if key.startswith("from round "):
        return replace(orders, from_round=whole_number(key[11:], "the round", (1, 100)))
    if word.lower() == "uses" and rest:
        return replace(orders, uses=rest)
    if word.lower() == "attacks" and rest:
        return replace(orders, attacks=rest)
    if word.lower() in ("goes", "plays"):
        raise Refusal(
            _NO_ZONES if word.lower() == "goes" else "Only novices can play a battle yet."
        )
    hint = nearest(typed, _ORDERS) or f" The orders are {', '.join(_ORDERS)}."
    raise Refusal(f"“{typed[:60]}” is not a standing order.{hint}")
