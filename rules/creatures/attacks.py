"""Attacks in brief: "2 × claw (1d4)", "Club d6+3", or "2 claws" beside a damage of "1-4/1-4"."""

import re
from dataclasses import replace

from rules.creatures.draft import DAMAGE_TYPES, DICE
from rules.rulebooks.sheet import Action

_AMOUNT = rf"(?:(?<![a-z]){DICE}|\d{{1,2}}-\d{{1,3}}\b)"
_APART = re.compile(r"(?:[,;/]| or | and |\]| \+ (?=\d+ ))(?![^()]{0,80}\))")
_NAMED = re.compile(
    r"(?:(\d{1,2})\b ?[x×]? ?)?(.*?)(?: ?[x×] ?(\d{1,2}))?(?: ([-+]\d{1,2})(?: to hit)?)?"
)
_LONGEST = 500


def read_attacks(text: str, damages: str = "") -> list[Action]:
    """Those that have damage, which is in `damages` if it is listed apart from them."""
    parts = [it.strip(" [.") for it in _APART.split(text[:_LONGEST]) if it.strip(" [.")]
    if damages:
        return _merged(_paired([_named(it) for it in parts], damages[:_LONGEST]))
    actions = []
    for part in parts:
        if amount := re.search(
            rf"{_AMOUNT}|(?<=\()\d{{1,3}}(?=\)| hp| \+)|(?<=\()(?=(?:by )?weapon)", part
        ):
            action = _named(part[: amount.start()].rstrip(" (:") or part[amount.end() :])
            kind = re.match(rf" ({DAMAGE_TYPES})\b", part[amount.end() :].lower())
            damage = {"damage": _dice(amount[0]) + (kind[0] if kind else "")} if amount[0] else {}
            actions.append(replace(action, values=action.values | damage))
    return _merged(actions)


def _named(text: str) -> Action:
    found = _NAMED.fullmatch(" ".join(re.sub(r"\([^()]*\)", " ", text).split()))
    assert found
    bonus = {"bonus": found[4].removeprefix("+")} if found[4] else {}
    name = re.split(r" \+|\+ ", found[2])[0]
    return Action(name, "attack", bonus, times=int(found[1] or found[3] or 1))


def _paired(attacks: list[Action], damages: str) -> list[Action]:
    """Each damage goes to the attack that it names, or else to the next in order."""
    waiting = [it for it in attacks for _ in range(min(it.times, 20))] or [Action("", "attack")]
    pieces = [it for it in _APART.split(damages) if re.match(rf" ?\d|.*{_AMOUNT}", it)]
    if not pieces and "weapon" in damages.lower():
        pieces = [""]
    one_each = len(pieces) == len(waiting)
    actions: list[Action] = []
    for index, piece in enumerate(pieces):
        stems = {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", piece.lower())}
        fitting = [
            it for it in attacks if stems & {w.removesuffix("s") for w in it.name.lower().split()}
        ]
        named = max(fitting, key=lambda it: sum(s in it.name.lower() for s in stems), default=None)
        in_order = replace(waiting[index], times=1) if one_each else None
        attack = named or in_order or (attacks[index:] or [Action("", "attack")])[0]
        amount = re.search(_AMOUNT, piece) or re.search(r"\d{1,3}", piece)
        damage = {"damage": _dice(amount[0])} if amount else {}
        if not (named and any(it.name == named.name for it in actions)):
            actions.append(replace(attack, values=attack.values | damage))
    return actions


def _merged(actions: list[Action]) -> list[Action]:
    merged: list[Action] = []
    for action in actions:
        if merged and (merged[-1].name, merged[-1].values) == (action.name, action.values):
            merged[-1] = replace(action, times=merged[-1].times + action.times)
        else:
            merged.append(action)
    return merged


def _dice(amount: str) -> str:
    """Old modules write damage as its range: 2-8 is 2d4, and 2-7 is 1d6+1."""
    if not re.fullmatch(r"\d+-\d+", amount):
        return amount.replace(" ", "")
    low, high = map(int, amount.split("-"))
    fits = [
        (abs(low - count), count, sides)
        for sides in (6, 4, 8, 10, 12, 20, 3)
        for count in range(1, low + 2)
        if count * (sides - 1) == high - low
    ]
    _, count, sides = min(fits, default=(0, 1, high - low + 1))
    return f"{count}d{sides}" + (f"{low - count:+}" if low != count else "")
