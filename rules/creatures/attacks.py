"""Attacks in brief: "2 × claw (1d4)", "Club d6+3", or "2 claws" beside a damage of "1-4/1-4"."""

import re
from dataclasses import replace
from typing import NamedTuple

from rules.creatures.draft import DAMAGE_TYPES, DICE
from rules.rulebooks.sheet import Action, Gives

_AMOUNT = rf"(?:(?<![a-z]){DICE}(?: ?[x×] ?[1-9]0+\b)?|\d{{1,2}}-\d{{1,3}}\b)"
_APART = re.compile(r"(?:[,;/]| or | and |\]| \+ (?=\d+ (?!or |and )))(?![^()]{0,80}\))")
_OR = re.compile(r" or (?![^()]{0,80}\))")
_VARYING = re.compile(r"\b(\d{1,2})(?: to | or |-)\d{1,2}(?= ?[x×] )")  # Of “2 or 4 ×”, the fewest.
_NAMED = re.compile(
    r"(?:(\d{1,2})\b ?[x×]? ?)?(.*?)(?: ?[x×] ?(\d{1,2}))?"
    r"(?: ([-+]\d{1,2})(?: to hit| melee| ranged| missile(?: fire)?)?)?"
)
# A label that is repeated in its value, and the first name in “1 × talons or beak (1d2)”.
_LEFT_OUT = re.compile(r"(?i)^att?k?:? |(?<=× )[a-z]+ or (?=[a-z]+ \()")
_BONUS_INSIDE = re.compile(r" ?\(([-+]\d{1,2})(?: to hit)?[,;] ")
_FLAT = r"(?<=\()\d{1,3}(?=\)| ?hp| \+| or \d+ ?hp)|(?<=\()(?=(?:by )?weapon)"
_NATURAL = re.compile(r"\d{1,2} ?[x×] (?:bite|claw|gore|horn|hoof|tail|fist|sting|beak|talon)s?")
_HARMLESS = re.compile(
    r"\d{1,2} ?[x×] (?:bite|claw|sting|tentacle|touch|tongue|feeler)s? \((?!see)[a-z ]+\)"
)
_SHOT = re.compile(
    r"(?i)\b(?:(?:\w*bow|sling|javelin|dart|boulder|rock|spike|blowgun)s?|spit|thrown|hurled)\b"
)
_RIDER = r"(?:\+|plus|and|\() ?(poison|paralysis)\b(?! gas| breath)"
_RIDERS = {"poison": ("death", "Poisoned"), "paralysis": ("paralysis", "Paralysed")}
_LONGEST = 500


class _Listed(NamedTuple):
    choice: int
    """Attacks with the same number are made together."""
    attack: Action
    words: str = ""
    """Those that give its damage."""


def read_attacks(
    text: str, damages: str = "", *, hit_dice: int = 1, riders: bool = False
) -> list[list[Action]]:
    """Return each choice of attacks that are made together, with `times` for how many of each.

    Only attacks with damage are given. It is in `damages` if it is listed apart from them.
    With `riders`, poison and paralysis are old-school saves that follow a hit.
    """
    text = _BONUS_INSIDE.sub(r" \1 (", _LEFT_OUT.sub("", text[:_LONGEST]))
    text = re.sub(
        r"\b([1-9])(d\d+) per HD", lambda dice: f"{min(int(dice[1]) * hit_dice, 99)}{dice[2]}", text
    )
    parts = [
        (choice, part.strip(" [."))
        for choice, words in enumerate(_OR.split(_VARYING.sub(r"\1", text[:_LONGEST])))
        for part in _APART.split(words)
        if part.strip(" [.")
    ]
    if damages:
        named = [_Listed(choice, _named(part)) for choice, part in parts]
        listed = _paired(named, damages[:_LONGEST])
    else:
        found = ((choice, _with_damage(part), part) for choice, part in parts)
        listed = [_Listed(choice, attack, part) for choice, attack, part in found if attack]
    for_all = re.search(rf"(?:, |all ){_RIDER}", damages[:_LONGEST])
    choices: dict[int, list[Action]] = {}
    for choice, attack, words in listed:
        if riders and (rider := re.search(_RIDER, words) or for_all):
            save, condition = _RIDERS[rider[1]]
            values = {"save": f"target.{save}_save"}
            attack = replace(attack, follow_up=Action("", "save", values, gives=Gives(condition)))
        choices.setdefault(choice, []).append(attack)
    return list(choices.values())


def dice_in(text: str) -> list[str]:
    """Return each amount in a line of attacks, as a sheet would have it."""
    text = re.sub(r"\b[1-9]d\d+ per HD", "", _VARYING.sub(r"\1", text[:_LONGEST]))
    return list(map(_dice, re.findall(_AMOUNT, text)))


def as_named(attack: Action) -> Action:
    """Make a shot of an attack whose name says that it is one, such as a bow or a boulder."""
    is_shot = attack.kind == "attack" and _SHOT.search(attack.name)
    return replace(attack, values={**attack.values, "ranged": "1"}) if is_shot else attack


def _with_damage(part: str) -> Action | None:
    if not (amount := re.search(f"{_AMOUNT}|{_FLAT}", part)):
        if _HARMLESS.fullmatch(part):
            return replace(_named(part), values={"damage": "0", "least": "0"})
        return _named(part) if _NATURAL.fullmatch(part) else None
    if part[amount.end() :].startswith(" hull"):
        return None
    action = _named(
        part[: amount.start()].rstrip(" (:").rpartition(": ")[2] or part[amount.end() :]
    )
    kind = re.match(rf" ({DAMAGE_TYPES})\b", part[amount.end() :].lower())
    damage = {"damage": _dice(amount[0]) + (kind[0] if kind else "")} if amount[0] else {}
    if (
        re.search(r"\((?:close/)?(?:near|far)\)|\d (?:ranged|missile)\b", part)
        and "close/" not in part
    ):
        damage["ranged"] = "1"
    return replace(action, values=action.values | damage)


def _named(text: str) -> Action:
    found = _NAMED.fullmatch(" ".join(re.sub(r"\([^()]*\)", " ", text).split()))
    assert found
    bonus = {"bonus": found[4].removeprefix("+")} if found[4] else {}
    name = re.split(r" \+|\+ ", found[2])[0]
    return Action(name, "attack", bonus, times=int(found[1] or found[3] or 1))


def _paired(attacks: list[_Listed], damages: str) -> list[_Listed]:
    """Give each damage to the attack that it names, or else to the next in order."""
    blows = [
        _Listed(choice, replace(attack, times=1))
        for choice, attack, _ in attacks
        for _ in range(min(attack.times, 20))
    ]
    parts = _APART.split(damages)
    pieces = [piece for piece in parts if re.match(rf" ?\d|.*{_AMOUNT}", piece)]
    if "/" in damages and len(pieces) < len(parts) == len(attacks):
        # In “4 limbs/1 mouth” beside “Grab/3d6”, the limbs do no damage.
        attacks = [attack for attack, part in zip(attacks, parts, strict=True) if part in pieces]
        blows = attacks
    if not pieces and "weapon" in damages.lower():
        pieces = [""]
    in_order = blows if len(pieces) == len(blows) else attacks
    if len(attacks) == 1 and len(pieces) > 1 and _OR.search(damages):
        in_order = [_Listed(choice, attacks[0].attack) for choice in range(len(pieces))]
    paired: list[_Listed] = []
    for index, piece in enumerate(pieces):
        named = _named_in(piece, attacks)
        # A damage that no attack is left for is a choice of its own, unless none were listed.
        spare = _Listed(-index if attacks or "/" not in damages else 0, Action("", "attack"))
        choice, attack, _ = named or (in_order[index] if index < len(in_order) else spare)
        amount = re.search(_AMOUNT, piece) or re.search(r"\d{1,3}", piece)
        damage = {"damage": _dice(amount[0])} if amount else {}
        if not (named and any(earlier.attack.name == attack.name for earlier in paired)):
            paired.append(_Listed(choice, replace(attack, values=attack.values | damage), piece))
    return paired


def _named_in(piece: str, attacks: list[_Listed]) -> _Listed | None:
    """Return the attack that shares the most words with a damage, as in “1d4 claw”."""
    stems = {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", piece.lower())}

    def shared(listed: _Listed) -> int:
        return sum(word.removesuffix("s") in stems for word in listed.attack.name.lower().split())

    return max(filter(shared, attacks), key=shared, default=None)


def _dice(amount: str) -> str:
    """Old modules write damage as its range: 2-8 is 2d4, and 2-7 is 1d6+1."""
    if not re.fullmatch(r"\d+-\d+", amount):
        return re.sub("[x×]", "*", amount.replace(" ", ""))
    low, high = map(int, amount.split("-"))
    fits = [
        (abs(low - count), count, sides)
        for sides in (6, 4, 8, 10, 12, 20, 3)
        for count in range(1, low + 2)
        if count * (sides - 1) == high - low
    ]
    _, count, sides = min(fits, default=(0, 1, high - low + 1))
    return f"{count}d{sides}" + (f"{low - count:+}" if low != count else "")
