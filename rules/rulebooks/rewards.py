"""Experience and levels, and sharing out a fight's rewards."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rules.dice import parse
from rules.names import matching, name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.action_text import split_commas
from rules.rulebooks.belongings import coin_called, gain, in_coins, read_items, worth_in_coin
from rules.rulebooks.characters import has_stat, value_of
from rules.rulebooks.model import A_SLIP, Coin, Rulebook, nearest
from rules.rulebooks.sheet import Item, Sheet, Track, look_up, stat_key
from rules.typed_numbers import whole_number, without_averages

EXPERIENCE, LEVEL, NEXT_LEVEL = "XP", "Level", "next_level"
"""Stats. The last is the experience that earns the next level, or 0 if there is none."""
MAX_EXPERIENCE = 9_999_999
_MOST_LEVELS = 100

_PRINTED = re.compile(r"\bXP:? ?(?:[0-9]{1,2}/)?([0-9]{1,7})\b|\(([0-9]{1,7}) XP\b")
_CHALLENGE = re.compile(r"\b(?:Challenge(?: Rating)?|CR):? ([0-9]{1,2}(?:/[248])?)\b")
_BY_CHALLENGE = dict(
    zip(
        ("1/8", "1/4", "1/2", *map(str, range(1, 31))),
        (
            *(25, 50, 100, 200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400),
            *(10_000, 11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000, 33_000, 41_000),
            *(50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000),
        ),
        strict=True,
    )
)
"""The table of the System Reference Document, for a stat block that prints only a challenge."""
_AWARD = re.compile(r"(.*?)(?: ?xp)?( each)?", re.I)
_ROLLED = re.compile(r"(?:^|(?<= and ))[0-9]*d[0-9]+(?: ?[-+*x×] ?[0-9]+)*(?= .)", re.I)
_EACH = re.compile(r"(?!.*\bworth\b|.*(?<! and)(?<![pgesc]p) [0-9])(.+) each", re.I)
_HEADED = re.compile(r"(.{1,200}?)(?::| gets?| takes?) (.+)", re.I)
_ONLY_AN_AMOUNT = re.compile(r"(?:[\W\d]|[dkx](?![^\W\d]))+", re.I)
_ADDRESSED = re.compile(r"(.+) (?:to|for) (.+)", re.I)


@dataclass(slots=True)
class Share:
    experience: int = 0
    items: list[Item] = field(default_factory=list)
    unchanged: list[Item] = field(default_factory=list)
    """The share if no coin were changed, so that all of them add up to the loot as it was typed."""


def experience_of(book: Rulebook, sheet: Sheet) -> int:
    track = sheet.track(EXPERIENCE)
    return track.current if track else _number(book, sheet, EXPERIENCE)


def next_level_at(book: Rulebook, sheet: Sheet) -> int:
    """Return the experience that earns a level. A sheet can say it as in `XP 300/900`."""
    track = sheet.track(EXPERIENCE)
    return _number(book, sheet, NEXT_LEVEL) or (track.maximum if track else 0)


def level_earned(book: Rulebook, sheet: Sheet) -> int | None:
    """Return the level that the character has the experience for, if it is above their own.

    It is only the next, unless the rulebook gives the least experience for each level.
    """
    experience = experience_of(book, sheet)
    if not 0 < next_level_at(book, sheet) <= experience:
        return None
    level = max(_number(book, sheet, LEVEL), 1) + 1
    while stat_key(EXPERIENCE) in book.stats:
        at, after = (experience_of(book, Sheet(stats={LEVEL: str(n)})) for n in (level, level + 1))
        if not at < after <= experience or level > _MOST_LEVELS:
            break
        level += 1
    return level


def worth_of(book: Rulebook, creature: Sheet) -> int:
    """Return the experience for a creature: its own `XP`, or what its stat block printed."""
    if look_up(creature.stats, EXPERIENCE):
        return max(experience_of(book, creature), 0)
    notes = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", creature.notes)
    if printed := _PRINTED.search(notes):
        return int(printed[1] or printed[2])
    challenge = _CHALLENGE.search(notes)
    return _BY_CHALLENGE.get(challenge[1], 0) if challenge and "proficiency" in book.stats else 0


def with_share(book: Rulebook, sheet: Sheet, share: Share) -> Sheet:
    for item in share.items:
        sheet = gain(book, sheet, item)
    if not share.experience:
        return sheet
    return with_experience(book, sheet, experience_of(book, sheet) + share.experience)


def with_experience(book: Rulebook, sheet: Sheet, total: int) -> Sheet:
    total = min(total, MAX_EXPERIENCE)
    if track := sheet.track(EXPERIENCE):
        if total <= track.maximum:
            return sheet.with_track(EXPERIENCE, Track(total, track.maximum))
        if not _number(book, sheet, NEXT_LEVEL):  # A track cannot pass its maximum.
            sheet = sheet.with_stat(NEXT_LEVEL, str(track.maximum))
    return sheet.with_stat(EXPERIENCE, str(total))


def shares(
    book: Rulebook, names: Sequence[str], experience: str, loot: str, carrier: int, dice: Dice
) -> list[Share]:
    """Return a share for each name. What will not divide goes to the one at `carrier`.

    `experience` is as in “900” or “300 each”, and `loot` as in “2d6 gold, idol to Mira”.
    """
    parts = [Share(_experience_each(experience, len(names))) for _ in names]
    odd_worths = Counter[tuple[int, ...]]()
    for thing, takers in (each for line in loot.splitlines() for each in _things(line, names)):
        for_each, among = _EACH.fullmatch(thing), takers or range(len(names))
        for item in _read_loot(book, for_each[1] if for_each else thing, dice):
            each, left = ([item], []) if for_each else _divided(book, item, len(among))
            count, odd = (item.count, 0) if for_each else divmod(item.count, len(among))
            carrying = carrier if carrier in among else among[0]
            for place in among:
                parts[place].items += each
                if whole := count + odd * (place == carrying):
                    parts[place].unchanged.append(replace(item, count=whole))
            parts[carrying].items += [each for each in left if not worth_in_coin(book, each)]
            odd_worths[tuple(among)] += sum(worth_in_coin(book, each) for each in left)
    for places, odd_worth in odd_worths.items():  # The odd coins of several kinds may now divide.
        worth, rest = divmod(odd_worth, len(places))
        for place in places:
            own = worth + rest * (place == (carrier if carrier in places else places[0]))
            parts[place].items += in_coins(book, own, Coin("", own + 1))
    for share in parts:  # Like goes with like, as it will on the sheet.
        share.items = list(with_share(book, Sheet(), Share(items=share.items)).items)
    return parts


def _number(book: Rulebook, sheet: Sheet, stat: str) -> int:
    with suppress(Refusal):  # A sheet from another rulebook must not stop an award.
        if has_stat(book, sheet, stat):
            return value_of(book, sheet, stat)
    return 0


def _experience_each(typed: str, among: int) -> int:
    found = _AWARD.fullmatch(" ".join(typed.replace(",", "").split()))
    assert found
    amount = whole_number(found[1] or 0, "the experience", (0, MAX_EXPERIENCE))
    return amount if found[2] else amount // among


def _things(line: str, names: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Return each thing on a line, with those whom it names, as in “Mira: idol, 5 gp”."""
    line = re.sub(r"(?i) (?:apiece|per (?:person|head|character|player))\b", " each", line)
    headed = _HEADED.fullmatch(line.strip())
    if headed and (takers := _takers(headed[1], names)):
        return [(thing, takers) for thing in split_commas(headed[2])]
    things: list[tuple[str, list[int]]] = []
    for typed in split_commas(line):
        more = _takers(typed.removeprefix("and "), names) if things and things[-1][1] else []
        found = _ADDRESSED.fullmatch(typed)
        if more:
            things[-1] = things[-1][0], list(dict.fromkeys(things[-1][1] + more))
        elif found and (takers := _takers(found[2].removesuffix(" each"), names, is_meant=True)):
            things.append((found[1] + " each" * typed.endswith(" each"), takers))
        else:
            things.append((typed, []))
    return things


def _takers(typed: str, names: Sequence[str], *, is_meant: bool = False) -> list[int]:
    """Tell “Mira and Bo” from “the crypt”. If a name `is_meant`, a misspelt one is refused."""
    if (whole := _taker(typed, names)) is not None:
        return [whole]
    listed = re.split(r",? (?:and|&) |, ", typed)
    places = [_taker(each, names) for each in listed]
    known = [place for place in places if place is not None]
    if len(known) == len(places):
        return list(dict.fromkeys(known))
    unknown = listed[places.index(None)]
    hint = nearest(unknown, (word for name in names for word in (name, *name.split())), A_SLIP)
    if known or (hint and is_meant):
        raise Refusal(f"Nobody who shares this loot is called “{unknown[:60]}”.{hint}")
    return []


def _taker(typed: str, names: Sequence[str]) -> int | None:
    """Any whole word of a name will do."""
    wanted = name_key(typed)
    fitting = [name for name in matching(wanted, names) if f" {wanted} " in f" {name_key(name)} "]
    if len(fitting) > 1 and name_key(fitting[0]) != wanted:
        raise Refusal(f"“{typed}” could be {' or '.join(fitting[:5])}. Give the whole name.")
    return names.index(fitting[0]) if fitting else None


def _read_loot(book: Rulebook, typed: str, dice: Dice) -> list[Item]:
    def count(rolled: re.Match[str]) -> str:
        return str(max(int(parse(re.sub("[xX×]", "*", rolled[0])).roll(dice).total), 1))

    bare = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", without_averages(typed))
    items = read_items(book, _ROLLED.sub(count, bare))
    for item in items:
        amount, _, coin = item.name.rpartition(" ")
        if _ONLY_AN_AMOUNT.fullmatch(amount) and coin_called(book, coin):
            raise Refusal(
                f"“{typed[:60]}” is not an amount that I can read. Try “2d6 × 10 {coin}”."
            )
    return items


def _divided(book: Rulebook, item: Item, among: int) -> tuple[list[Item], list[Item]]:
    """Return what each one gets, and what is left over. Odd coins are changed for smaller ones."""
    count, odd = divmod(item.count, among)
    each = [replace(item, count=count)] * bool(count)
    coin = coin_called(book, item.name)
    if coin is None or odd * coin.worth < among:
        return each, [replace(item, count=odd)] * bool(odd)
    worth, left = divmod(odd * coin.worth, among)
    return each + in_coins(book, worth, coin), in_coins(book, left, Coin("", left + 1))
