"""The sums behind a roll, written out so that anyone can check them."""

from rules.mma.contests import Contest
from rules.mma.events import Checked, CheckKind, Moved, Parts, Roll, Wounded, sum_of
from rules.mma.tables import RANGE_NUMBERS, spoken

_CHECK_NAMES: dict[CheckKind, str] = {
    "stun": "To avoid a stun",
    "death": "To stay alive",
    "recovery": "To come round",
    "neck": "To survive the lock",
    "choke": "To survive the choke",
}
_PLAIN_WORDS = {
    "REF": "reflexes",
    "half Strike": "skill",
    "half Kick": "skill",
    "half Takedown": "skill",
    "dirty": "dirty shot",
}
_HALF_A_DIE = "ceil(1d6/2)"


def added(parts: Parts) -> str:
    """Named numbers as they follow a die: ` + reflexes 5 − dirty shot 5`."""
    return "".join(
        f" {'−' if value < 0 else '+'} {_PLAIN_WORDS.get(name, name)} {abs(value)}"
        for name, value in parts
    )


def of_roll(roll: Roll) -> str:
    return f"rolled {_faces(roll.faces)}{added(roll.parts)} = {_signed(roll.total)}"


def of_contest(moved: Moved, attack: Roll) -> str:
    if distance := moved.decision.range:
        needed = f"{RANGE_NUMBERS[distance]} at {spoken(distance)} range"
        return f"Attack: {of_roll(attack)}, needing {needed}"
    assert moved.defence is not None
    tie = "; a tie goes to the defender" if attack.total == moved.defence.total else ""
    return f"Attack: {of_roll(attack)}\nDefence: {of_roll(moved.defence)}{tie}"


def of_prospect(contest: Contest) -> str:
    """A contest that has yet to be rolled."""
    if contest.defence is None:
        return f"d10{added(contest.attack)}, needing {contest.to_beat + 1}"
    return f"d10{added(contest.attack)} against d10{added(contest.defence)}"


def of_wound(wound: Wounded) -> str:
    parts = _telling((*wound.parts, ("armour", -wound.armor)))
    sums = _damage_roll(wound) + added(parts)
    if not wound.amount:
        return f"Damage: {sums}, so no wound"
    left = wound.rolled + sum_of(parts)
    if wound.doubled:
        left *= 2
        sums += f", doubled to {left}"
    sums += added(_telling((("toughness", -wound.btm),)))
    result = f"= {wound.amount}" if left - wound.btm == wound.amount else "leaves the minimum, 1"
    return f"Damage: {sums} {result} {'lethal' if wound.lethal else 'non-lethal'}"


def of_check(check: Checked) -> str:
    (stat, score), *penalties = check.parts
    target, less = sum_of(check.parts), added(_telling(tuple(penalties)))
    working = f" ({stat} {score}{less})" if less else ""
    text = f"rolled {check.face}, needing {_signed(target)} or less{working}"
    saved = ", but a 1 always passes" if check.passed and check.face > target else ""
    return f"{_CHECK_NAMES[check.kind]}: {text}{saved}"


def _damage_roll(wound: Wounded) -> str:
    rolled, total = f"rolled {_faces(wound.faces)}", _signed(wound.rolled)
    if not wound.faces:
        return total
    if str(wound.dice) == _HALF_A_DIE:
        return f"{rolled}, halved to {total}"
    return rolled if sum(wound.faces) == wound.rolled else f"{rolled}, so {wound.dice} is {total}"


def _faces(faces: tuple[int, ...]) -> str:
    return " + ".join(map(str, faces))


def _telling(parts: Parts) -> Parts:
    return tuple(part for part in parts if part[1])


def _signed(number: int) -> str:
    return str(number).replace("-", "−")
