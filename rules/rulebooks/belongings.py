"""What a character carries: items, each known by its own name, and coins that make change."""

import re
from dataclasses import replace

from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.rulebooks.model import Coin, Rulebook, nearest
from rules.rulebooks.sheet import MAX_LABEL, MAX_NUMBER, Item, Sheet
from rules.tables.creatures import plurals
from rules.typed_numbers import whole_number

_COUNTED = re.compile(r"([0-9]+)(?: ?[x×]? |(?=(?:[a-z]p|gc|ss)$))(.+)", re.I)
_OF_A_COIN = re.compile(r"(?: pieces?| coins?)?\.?$")


def read_item(typed: str) -> Item:
    if found := _COUNTED.fullmatch(typed.strip()):
        count = whole_number(found[1], "a count", (1, MAX_NUMBER))
        return Item(clean_name(found[2], limit=MAX_LABEL), count)
    return Item(clean_name(typed, limit=MAX_LABEL))


def describe_item(book: Rulebook, item: Item) -> str:
    """A single coin has its count, as other single things have not."""
    return f"{item.count} {item.name}" if coin_called(book, item.name) else str(item)


def coin_called(book: Rulebook, typed: str) -> Coin | None:
    bare = _OF_A_COIN.sub("", name_key(typed))
    for coin in book.coins:
        if any(is_same_thing(bare, name) for name in (coin.name, *coin.other_names)):
            return coin
    return None


def is_same_thing(one: str, other: str) -> bool:
    """Return whether two names are the same, but for one being the other's plural."""
    one, other = name_key(one), name_key(other)
    is_word = min(len(one), len(other)) > 1
    return one == other or (is_word and (one in plurals(other) or other in plurals(one)))


def gain(book: Rulebook, sheet: Sheet, item: Item) -> Sheet:
    """Return the sheet with an item added to any of the same that it has."""
    held = _held(book, sheet, item.name)
    return sheet.with_item(held[0].name if held else item.name, item.count)


def part_with(book: Rulebook, sheet: Sheet, item: Item) -> tuple[Sheet, Item]:
    """Return the sheet without an item, and the item as the sheet called it."""
    held = _held(book, sheet, item.name)
    taken = replace(item, name=held[0].name) if held else item
    if coin := coin_called(book, item.name):
        return _paid(book, sheet, coin, taken), taken
    if not held:
        hint = nearest(item.name, (carried.name for carried in sheet.items))
        raise Refusal(f"{sheet.name} carries nothing called “{item.name}”.{hint}")
    return sheet.with_item(taken.name, -item.count), taken


def in_coins(book: Rulebook, worth: int, below: Coin) -> list[Item]:
    """Return an amount as change, in coins that are worth less than the one that was broken."""
    change = []
    for coin in book.coins:
        if coin.is_change and coin.worth < below.worth and worth >= coin.worth:
            count, worth = divmod(worth, coin.worth)
            change.append(Item(coin.name, count))
    return change


def _held(book: Rulebook, sheet: Sheet, name: str) -> list[Item]:
    """Return what the sheet has of a thing, with the exact name first."""
    if coin := coin_called(book, name):
        held = [item for item in sheet.items if coin_called(book, item.name) == coin]
    else:
        held = [item for item in sheet.items if is_same_thing(item.name, name)]
    return sorted(held, key=lambda item: name_key(item.name) != name_key(name))


def _paid(book: Rulebook, sheet: Sheet, coin: Coin, price: Item) -> Sheet:
    """Pay in that coin, then in smaller ones, and then break the least that covers the rest."""
    purse = [(item, kind) for item in sheet.items if (kind := coin_called(book, item.name))]
    owed = price.count * coin.worth
    if sum(item.count * kind.worth for item, kind in purse) < owed:
        coins = ", ".join(describe_item(book, item) for item, _ in purse)
        has = f"only {coins}" if purse else "no coins"
        raise Refusal(f"{sheet.name} cannot pay {price.count} {price.name}, and has {has}.")
    smaller = sorted((pair for pair in purse if pair[1].worth <= coin.worth), key=_dearest_first)
    larger = sorted((pair for pair in purse if pair[1].worth > coin.worth), key=_dearest_first)
    spent: list[tuple[Item, Coin]] = []
    for item, kind in (*smaller, *reversed(larger)):
        if owed > 0:
            count = min(item.count, -(-owed // kind.worth))
            spent.append((Item(item.name, count), kind))
            owed -= count * kind.worth
    for item, kind in reversed(spent):  # Small coins stay if the one that was broken covers them.
        kept = min(item.count, -owed // kind.worth)
        sheet, owed = sheet.with_item(item.name, kept - item.count), owed + kept * kind.worth
    for item in in_coins(book, -owed, spent[-1][1]):
        sheet = gain(book, sheet, item)
    return sheet


def _dearest_first(pair: tuple[Item, Coin]) -> int:
    return -pair[1].worth
