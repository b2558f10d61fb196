"""What a character carries: items, each known by its own name, and coins that make change."""

import re
from dataclasses import replace
from fractions import Fraction

from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.rulebooks.action_text import split_commas
from rules.rulebooks.model import Coin, Rulebook, nearest
from rules.rulebooks.sheet import COUNT_LAST, MAX_LABEL, MAX_NUMBER, MEASURED_THING, Item, Sheet
from rules.tables.creatures import plurals
from rules.typed_numbers import whole_number

_COUNTED = re.compile(r"([0-9]+)(?: ?[x×]? |(?=(?:[a-z]p|gc|ss)$))(.+)", re.I)
_OF_A_COIN = re.compile(r"(?: pieces?| coins?)?\.?$")
_AND = re.compile(r" (?:and|plus|&|\+) ", re.I)
_AMOUNT = r"(?P<amount>[0-9]{1,9}(?:\.[0-9]{1,4})?|\.[0-9]{1,4})"
_COIN = r"(?P<coin>[^\W\d]+(?: [^\W\d]+){0,2})"
_SUMS = re.compile(rf"{_AMOUNT} ?{_COIN}\.? ?"), re.compile(rf"{_COIN}:? {_AMOUNT} ?")


def read_items(book: Rulebook, text: str) -> list[Item]:
    """Read a list in which coins can run together, as in “rope, 15gp 3sp” or “2.5 gp”."""
    items: list[Item] = []
    for part in split_commas(text):
        pieces = _AND.split(part)
        sums = [_coins_in(book, piece) for piece in pieces]
        others = [piece for piece, coins in zip(pieces, sums, strict=True) if coins is None]
        # In “gem worth 10 gp and 5 sp”, the silver is a part of the price.
        is_priced = any(coin_called(book, piece.rpartition(" ")[2]) for piece in others)
        if is_priced or len(others) == len(pieces):
            items.append(read_item(part))
        else:
            items += [read_item(" and ".join(others))] if others else []
            items += [item for coins in sums for item in coins or ()]
    return items


def _coins_in(book: Rulebook, text: str) -> list[Item] | None:
    """Return None if the text is anything but amounts of coins."""
    for order in _SUMS:
        if not text or order.sub("", text):
            continue
        items: list[Item] = []
        for found in order.finditer(text):
            if (coin := coin_called(book, found["coin"])) is None:
                return None
            count, part = divmod(Fraction(found["amount"]), 1)
            change = in_coins(book, int(part * coin.worth), coin)
            if sum(worth_in_coin(book, item) for item in change) != part * coin.worth:
                raise Refusal(f"No coins come to exactly {found[0].strip()}.")
            if count:
                items.append(Item(found["coin"], whole_number(count, "a count", (1, MAX_NUMBER))))
            items += change
        return items
    return None


def worth_in_coin(book: Rulebook, item: Item) -> int:
    """Return what an item comes to in the smallest coin, which is 0 for anything but coins."""
    coin = coin_called(book, item.name)
    return item.count * coin.worth if coin else 0


def read_item(typed: str) -> Item:
    if not MEASURED_THING.match(typed.strip()) and (found := _COUNTED.fullmatch(typed.strip())):
        count = whole_number(found[1], "a count", (1, MAX_NUMBER))
        return Item(clean_name(found[2], limit=MAX_LABEL), count)
    found = COUNT_LAST.fullmatch(typed.strip())
    if found and not MEASURED_THING.match(f"2 {found[1]}"):
        count = whole_number(found[2] or found[3], "a count", (1, MAX_NUMBER))
        return Item(clean_name(found[1], limit=MAX_LABEL), count)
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
    (one, _, kind), (other, _, other_kind) = (
        name_key(each).partition(" of ") for each in (one, other)
    )
    if kind != other_kind:
        return False
    is_word = min(len(one), len(other)) > 1
    return one == other or (is_word and (one in plurals(other) or other in plurals(one)))


def gain(book: Rulebook, sheet: Sheet, item: Item) -> Sheet:
    """Return the sheet with an item added to any of the same that it has."""
    held = _held(book, sheet, item.name)
    return sheet.with_item(held[0].name if held else item.name, item.count)


def with_coins(book: Rulebook, sheet: Sheet, name: str, count: int) -> Sheet:
    """Return the sheet with so many of one coin, in place of those that it has."""
    held = _held(book, sheet, name)
    for item in held:
        sheet = sheet.with_item(item.name, -item.count)
    return sheet.with_item(held[0].name if held else name, count)


def part_with(book: Rulebook, sheet: Sheet, item: Item) -> tuple[Sheet, Item]:
    """Return the sheet without an item, and the item as the sheet called it."""
    held = _held(book, sheet, item.name)
    taken = replace(item, name=held[0].name) if held else item
    if coin := coin_called(book, item.name):
        return _paid(book, sheet, coin, taken), taken
    if not held:
        for carried in sheet.items:  # Earlier releases kept “50 ft rope” as 50 of “ft rope”.
            if item.count == 1 and name_key(str(carried)) == name_key(item.name):
                return sheet.with_item(carried.name, -carried.count), item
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
