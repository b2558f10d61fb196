"""Rolls dice and tells the result in Markdown that fits a message."""

from collections.abc import Sequence
from itertools import groupby

from bot.core.text import MESSAGE_LIMIT, bold, clip, plain, subtext, width
from rules.dice import Expression, Request, Roll
from rules.dice.pool import Dropped
from rules.dice.scanner import MAX_LENGTH
from rules.randomness import Dice
from storage.features.rolls import Report

# The rest of a message is for who rolled, and for notes on secrecy or on the attached file.
_ROOM = MESSAGE_LIMIT - 250
_NOTES_ROOM = 300
_TOTALS_ROOM = 650

Rolled = Sequence[tuple[Request, Sequence[Roll]]]


def roll_and_report(requests: Sequence[Request], dice: Dice, name: str = "") -> Report:
    rolled = [(it, [it.expression.roll(dice) for _ in range(it.repeats)]) for it in requests]
    title = [bold(name)] if name else []
    notes = dict.fromkeys(note for request in requests for note in request.expression.notes)
    footer = [subtext(clip(" · ".join(notes), _NOTES_ROOM))] if notes else []
    # Each die is at least one character, so a huge roll is never laid out in vain.
    if sum(len(roll.faces) for _, rolls in rolled for roll in rolls) <= _ROOM:
        whole = "\n".join([*title, *_in_full(rolled), *footer])
        if width(whole) <= _ROOM:
            return Report(whole)
    return Report("\n".join([*title, *_totals(rolled), *footer]), _as_text(rolled))


def _working(roll: Roll) -> str:
    """The dice and the total, with dropped dice struck through."""
    runs = ((kind, plain("".join(run))) for kind, run in groupby(roll.pieces, type))
    pieces = (f"~~{text}~~" if kind is Dropped else text for kind, text in runs)
    return f"{clip(''.join(pieces), _ROOM)} = **{roll.total:,}**"


def _in_full(rolled: Rolled) -> list[str]:
    lines = []
    for request, rolls in rolled:
        if request.label:
            lines.append(bold(request.label, MAX_LENGTH))
        for roll in rolls:
            remarks = (_working(roll), request.verdict(roll.total))
            lines.append(" · ".join(filter(None, remarks)) + _natural(request.expression, roll))
        if len(rolls) > 1:
            lines.append(subtext(f"together {sum(roll.total for roll in rolls):,}"))
    return lines


def _natural(expression: Expression, roll: Roll) -> str:
    """Points out the 20 or the 1 on a lone d20."""
    lone = [
        value
        for pool, value in expression.naturals(roll)
        if pool.die.sides == 20
        and pool.count - pool.scoring.dropped == 1
        and pool.scoring.success is None
    ]
    return f" · natural {lone[0]}" if lone in ([1], [20]) else ""


def _totals(rolled: Rolled) -> list[str]:
    room = (_ROOM - _NOTES_ROOM - _TOTALS_ROOM - 150) // len(rolled)
    return [
        clip(plain(_heading(request)), room)
        + " = "
        + " · ".join(f"**{roll.total:,}**{_mark(request, roll)}" for roll in rolls)
        for request, rolls in rolled
    ]


def _mark(request: Request, roll: Roll) -> str:
    return "" if request.target is None else "✓" if roll.total >= request.target else "✗"


def _heading(request: Request) -> str:
    versus = "" if request.target is None else f" vs {request.target}"
    repeats = f"{request.repeats}x " if request.repeats > 1 else ""
    return f"{request.label}{': ' if request.label else ''}{repeats}{request.expression}{versus}"


def _as_text(rolled: Rolled) -> str:
    lines = []
    for request, rolls in rolled:
        lines += [_heading(request), *request.expression.notes]
        lines += [f"{roll.total} = {roll.breakdown}" for roll in rolls] + [""]
    return "\n".join(lines)
