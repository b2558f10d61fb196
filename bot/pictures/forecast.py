"""A battle's forecast: the chance of winning, how long it lasts, and who is likely to fall."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.frame import INNER, brief, percent
from bot.pictures.lettering import legible, text_width
from bot.pictures.palette import Colour, mix
from bot.pictures.picture import Picture

_CHANCE_HEIGHT, _ROUNDS_HEIGHT = 104, 96
_TITLE, _ROW = 22, 25
_MOST_HEROES, _MOST_IN_ONE_COLUMN = 12, 3
_FEWEST_BARS, _MOST_BARS, _TALLEST_BAR = 6, 20, 48
_TAIL = 0.99
_DOUBT = 0.001


class RoundsBar(NamedTuple):
    first: int
    last: int
    fights: int


def draw_forecast(
    chance: float,
    margin: float,
    rounds: Mapping[int, int],
    falls: Sequence[tuple[str, float]],
    side: str = "The party",
) -> Picture:
    """Draw the results of simulated fights.

    A `margin` of 0.03 is ±3 points. `rounds` counts the fights that ended in each round, and
    `falls` has each hero's chance of going down.
    """
    rounds = {number: fights for number, fights in sorted(rounds.items()) if fights > 0}
    ranked = sorted(falls, key=lambda fall: -fall[1])
    shown, left_out = ranked[:_MOST_HEROES], ranked[_MOST_HEROES:]
    columns = 1 if len(shown) <= _MOST_IN_ONE_COLUMN else 2
    falls_top = _CHANCE_HEIGHT + _ROUNDS_HEIGHT * bool(rounds)
    bottom = falls_top + _TITLE * bool(shown) + _ROW * math.ceil(len(shown) / columns)
    canvas = Canvas(bottom + 16 * bool(left_out) + 6)
    _draw_chance(canvas, chance, margin, side, sum(rounds.values()))
    told = [f"Forecast. {brief(side)}: {_estimate(chance)} chance of winning, {_error(margin)}."]
    if rounds:
        _draw_rounds(canvas, rounds)
        told.append(f"Length: {_usual_length(rounds)}.")
    if shown:
        _draw_falls(canvas, shown, columns, falls_top)
        listed = ", ".join(f"{brief(name)} {_estimate(risk)}" for name, risk in shown)
        told.append(f"Chance of falling: {listed}.")
    if left_out:
        more = f"And {len(left_out)} more, at {_estimate(left_out[0][1])} or less."
        canvas.text(MARGIN, bottom + 7, more, 11, palette.MUTED)
        told.append(more)
    return canvas.picture(" ".join(told))


def histogram(rounds: Mapping[int, int]) -> list[RoundsBar]:
    """Share fights among a few even bars. The last also takes any rare, very long fights."""
    first, last = min(rounds), _quantile(rounds, _TAIL)
    span = 1 if last - first < _MOST_BARS else 2 if last - first < 2 * _MOST_BARS - 1 else 5
    start = 1 if last <= _MOST_BARS * span else first - (first - 1) % span
    count = max((last - start) // span + 1, _FEWEST_BARS)
    edges = [start + index * span for index in range(count + 1)]
    if max(rounds) >= edges[-1]:
        edges.append(max(rounds) + 1)
    return [
        RoundsBar(low, high - 1, sum(rounds.get(number, 0) for number in range(low, high)))
        for low, high in pairwise(edges)
    ]


def _estimate(chance: float) -> str:
    """Write a chance that was sampled, and so is never certain."""
    return percent(min(max(chance, _DOUBT), 1 - _DOUBT))


def _error(margin: float) -> str:
    points = max(1, round(margin * 100))
    return f"±{points} point{'s' * (points != 1)}"


def _quantile(rounds: Mapping[int, int], share: float) -> int:
    numbers, wanted = sorted(rounds), share * sum(rounds.values())
    so_far = accumulate(rounds[number] for number in numbers)
    return next(number for number, total in zip(numbers, so_far, strict=True) if total >= wanted)


def _usual(rounds: Mapping[int, int]) -> tuple[int, int]:
    """Return the first and last rounds of the middle four fifths of the fights."""
    return _quantile(rounds, 0.1), _quantile(rounds, 0.9)


def _usual_length(rounds: Mapping[int, int]) -> str:
    low, high = _usual(rounds)
    return "usually " + f"{low} to " * (low < high) + f"{high} round{'s' * (high != 1)}"


def _danger(risk: float) -> Colour:
    return palette.GREEN if risk < 1 / 3 else palette.AMBER if risk < 2 / 3 else palette.RED


def _draw_title(canvas: Canvas, y: float, title: str, note: str = "") -> None:
    canvas.text(MARGIN, y, title.upper(), 11, palette.MUTED, bold=True)
    canvas.text(WIDTH - MARGIN, y, note, 11, palette.MUTED, align="right")


def _draw_chance(canvas: Canvas, chance: float, margin: float, side: str, fights: int) -> None:
    sample = f"{fights:,} simulated fight{'s' * (fights != 1)}" if fights else ""
    _draw_title(canvas, 17, "Forecast", sample)
    colour = _danger(1 - chance)
    x = MARGIN + canvas.text(MARGIN, 51, _estimate(chance), 38, colour, bold=True) + 10
    room = WIDTH - MARGIN - x
    canvas.text(x, 42, legible(side, "This side"), 14, bold=True, width=room)
    canvas.text(x, 60, f"chance to win, {_error(margin)}", 12, palette.MUTED, width=room)
    low, middle, high = (
        MARGIN + INNER * min(max(share, 0.01), 0.99)
        for share in (chance - margin, chance, chance + margin)
    )
    canvas.box(MARGIN, 79, INNER, 10, palette.TRACK, 3)
    canvas.box(MARGIN, 79, middle - MARGIN, 10, mix(palette.TRACK, colour, 0.8), 3)
    canvas.box(low, 83.25, high - low, 1.5, palette.TEXT)
    for end in (low, high):
        canvas.box(end - 0.75, 76, 1.5, 16, palette.TEXT)


def _draw_rounds(canvas: Canvas, rounds: Mapping[int, int]) -> None:
    _draw_title(canvas, _CHANCE_HEIGHT + 8, "Length", _usual_length(rounds))
    bars, (low, high) = histogram(rounds), _usual(rounds)
    step, floor = INNER / len(bars), _CHANCE_HEIGHT + _TITLE + _TALLEST_BAR
    most, span = max(bar.fights for bar in bars), bars[0].last - bars[0].first
    free_from = WIDTH + 0.0
    # From the right, so that the open-ended bar always has its number.
    for index, bar in reversed(list(enumerate(bars))):
        x, height = MARGIN + index * step, max(_TALLEST_BAR * bar.fights / most, 1.5)
        is_usual = bar.first <= high and bar.last >= low
        colour = palette.BLUE if is_usual else mix(palette.TRACK, palette.BLUE, 0.35)
        if bar.fights:
            canvas.box(x + 1, floor - height, step - 2, height, colour, 2)
        label = f"{bar.first}–{bar.last}" if span else str(bar.first)
        label = f"{bar.first}+" if bar.last - bar.first > span else label
        half = text_width(label, 10) / 2
        centre = min(max(x + step / 2, half + 4), WIDTH - half - 4)
        if centre + half <= free_from:
            canvas.text(centre, floor + 11, label, 10, palette.MUTED, align="centre")
            free_from = centre - half - 6
    canvas.box(MARGIN, floor + 1, INNER, 1, palette.TRACK)


def _draw_falls(
    canvas: Canvas, falls: Sequence[tuple[str, float]], columns: int, top: float
) -> None:
    _draw_title(canvas, top + 8, "Chance of falling")
    width, rows = (INNER + 16) / columns - 16, math.ceil(len(falls) / columns)
    for index, (name, risk) in enumerate(falls):
        column, row = divmod(index, rows)
        x, y = MARGIN + column * (width + 16), top + _TITLE + row * _ROW
        taken = canvas.text(x + width, y + 6, _estimate(risk), 12, bold=True, align="right")
        canvas.text(x, y + 6, legible(name, f"Hero {index + 1}"), 12, width=width - taken - 6)
        canvas.box(x, y + 14, width, 5, palette.TRACK, 2)
        canvas.box(x, y + 14, width * min(max(risk, 0.015), 0.985), 5, _danger(risk), 2)
