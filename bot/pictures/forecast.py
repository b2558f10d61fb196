"""A battle's forecast: the chance of winning, how long it lasts, and who is likely to fall."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from bot.core.text import counted
from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.frame import INNER, brief, percent
from bot.pictures.lettering import text_width
from bot.pictures.palette import Colour, mix
from bot.pictures.picture import Picture, fits_alt_text
from bot.pictures.sides import drawn_name
from rules.fights.simulation import MAX_ROUNDS

_CHANCE_HEIGHT, _ROUNDS_HEIGHT = 104, 96
_TITLE, _ROW = 22, 24
_MOST_HEROES, _MOST_IN_ONE_COLUMN, _MOST_IN_TWO_COLUMNS = 30, 3, 14
_FEWEST_BARS, _MOST_BARS, _MOST_WIDE_BARS, _TALLEST_BAR = 6, 16, 8, 48
_DRAW_COLUMN = 40
_EASY, _FAIR = 0.85, 0.575
"""Halfway between the party's chances in an easy, a fair and a deadly fight."""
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

    A `margin` of 0.03 is ±3 points. `rounds` counts the fights by how many rounds they took, with
    draws at `MAX_ROUNDS`. `falls` has each hero's chance of going down.
    """
    total = sum(rounds.values())
    ended = {length: fights for length, fights in rounds.items() if fights and length < MAX_ROUNDS}
    draws = total - sum(ended.values())
    ranked = sorted(falls, key=lambda fall: -fall[1])
    shown = ranked[:_MOST_HEROES]
    columns = 1 + (len(shown) > _MOST_IN_ONE_COLUMN) + (len(shown) > _MOST_IN_TWO_COLUMNS)
    falls_top = _CHANCE_HEIGHT + _ROUNDS_HEIGHT * bool(total)
    bottom = falls_top + _TITLE * bool(shown) + _ROW * math.ceil(len(shown) / columns)
    more = _others(ranked[_MOST_HEROES:])
    canvas = Canvas(bottom + 16 * bool(more) + 6)
    _draw_chance(canvas, chance, margin, side, total)
    told = f"Forecast. {brief(side)}: {_estimate(chance)} chance of winning, {_error(margin)}."
    if total:
        _draw_rounds(canvas, ended, draws)
        told += f" Length: {_length(ended, draws)}."
    if shown:
        _draw_falls(canvas, shown, columns, falls_top)
        canvas.text(MARGIN, bottom + 7, more, 11, palette.MUTED)
        tellings = (f"{told} {_tell_falls(ranked, named)}" for named in range(len(shown), 0, -1))
        told = next(filter(fits_alt_text, tellings), told)
    return canvas.picture(told)


def histogram(rounds: Mapping[int, int]) -> list[RoundsBar]:
    """Share fights among a few even bars. One more takes any rare, very long fights."""
    last = quantile(rounds, _TAIL)
    spans = (span for span in (3, 5, 10) if last <= span * _MOST_WIDE_BARS)
    span = 1 if last <= _MOST_BARS else next(spans, 20)
    edges = [1 + index * span for index in range(max(math.ceil(last / span), _FEWEST_BARS) + 1)]
    edges = [edge for edge in edges if edge < MAX_ROUNDS] + [MAX_ROUNDS] * (edges[-1] >= MAX_ROUNDS)
    if max(rounds) >= edges[-1]:
        edges.append(max(rounds) + 1)
    counts = Counter[int]()
    for length, fights in rounds.items():
        counts[max(bisect(edges, length) - 1, 0)] += fights
    return [
        RoundsBar(low, high - 1, counts[index]) for index, (low, high) in enumerate(pairwise(edges))
    ]


def _tell_falls(ranked: Sequence[tuple[str, float]], named: int) -> str:
    listed = ", ".join(f"{brief(name)} {_estimate(risk)}" for name, risk in ranked[:named])
    return f"Chance of falling: {listed}. {_others(ranked[named:])}".rstrip()


def _others(ranked: Sequence[tuple[str, float]]) -> str:
    return f"And {len(ranked)} more, at up to {max(ranked[0][1], 0.01):.0%}." if ranked else ""


def _estimate(chance: float) -> str:
    """Write a chance that was sampled, and so is never certain."""
    return percent(min(max(chance, _DOUBT), 1 - _DOUBT))


def _error(margin: float) -> str:
    return f"±{counted(max(1, round(margin * 100)), 'point')}"


def quantile(rounds: Mapping[int, int], share: float) -> int:
    numbers, wanted = sorted(rounds), share * sum(rounds.values())
    so_far = accumulate(rounds[number] for number in numbers)
    return next(number for number, total in zip(numbers, so_far, strict=True) if total >= wanted)


def _usual(rounds: Mapping[int, int]) -> tuple[int, int]:
    """Return the first and last rounds of the middle four fifths of the fights."""
    return quantile(rounds, 0.1), quantile(rounds, 0.9)


def _length(ended: Mapping[int, int], draws: int) -> str:
    if not ended:
        return f"all drawn after {MAX_ROUNDS} rounds"
    low, high = _usual(ended)
    usual = f"{low} to " * (low < high) + counted(high, "round")
    share = draws / (draws + sum(ended.values()))
    if share >= 0.5:
        return f"{percent(share)} drawn, or else {usual}"
    return f"usually {usual}" + f", {percent(share)} drawn" * bool(draws)


def _difficulty(chance: float) -> Colour:
    return palette.GREEN if chance >= _EASY else palette.AMBER if chance >= _FAIR else palette.RED


def _danger(risk: float) -> Colour:
    return palette.GREEN if risk < 1 / 3 else palette.AMBER if risk < 2 / 3 else palette.RED


def _draw_title(canvas: Canvas, y: float, title: str, note: str = "") -> None:
    canvas.text(MARGIN, y, title.upper(), 11, palette.MUTED, bold=True)
    canvas.text(WIDTH - MARGIN, y, note, 11, palette.MUTED, align="right")


def _draw_chance(canvas: Canvas, chance: float, margin: float, side: str, fights: int) -> None:
    sample = counted(fights, "simulated fight") if fights else ""
    _draw_title(canvas, 17, "Forecast", sample)
    colour = _difficulty(chance)
    x = MARGIN + canvas.text(MARGIN, 51, _estimate(chance), 38, colour, bold=True) + 10
    room = WIDTH - MARGIN - x
    canvas.text(x, 42, drawn_name(side), 14, bold=True, width=room)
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


def _draw_rounds(canvas: Canvas, ended: Mapping[int, int], draws: int) -> None:
    """Chart the fights that ended, with the draws in a bar apart so that they squash nothing."""
    _draw_title(canvas, _CHANCE_HEIGHT + 8, "Length", _length(ended, draws))
    lengths = ended or {MAX_ROUNDS - 1: 0}
    bars, (low, high) = histogram(lengths), _usual(lengths)
    width, floor = INNER - _DRAW_COLUMN * bool(draws), _CHANCE_HEIGHT + _TITLE + _TALLEST_BAR
    step, most = width / len(bars), max(draws, *(bar.fights for bar in bars))

    def draw_bar(x: float, across: float, fights: int, colour: Colour) -> None:
        height = max(_TALLEST_BAR * fights / most, 1.5) if fights else 0
        canvas.box(x + 1, floor - height, across - 2, height, colour, 2)

    span, free_from = bars[0].last - bars[0].first, float(WIDTH)
    # From the right, so that the open-ended bar always has its number.
    for index, bar in reversed(list(enumerate(bars))):
        x, is_usual = MARGIN + index * step, bar.first <= high and bar.last >= low
        draw_bar(x, step, bar.fights, mix(palette.TRACK, palette.BLUE, 1 if is_usual else 0.35))
        label = f"{bar.first}–{bar.last}" if bar.first < bar.last else str(bar.first)
        label = f"{bar.first}+" if bar.last - bar.first > span else label
        centre, half = x + step / 2, text_width(label, 10) / 2
        if centre + half <= free_from:
            canvas.text(centre, floor + 11, label, 10, palette.MUTED, align="centre")
            free_from = centre - half - 2
    canvas.box(MARGIN, floor + 1, width, 1, palette.TRACK)
    if draws:
        across = _DRAW_COLUMN - 12
        x = WIDTH - MARGIN - across
        draw_bar(x, across, draws, palette.VIOLET)
        canvas.box(x, floor + 1, across, 1, palette.TRACK)
        canvas.text(x + across / 2, floor + 11, "draw", 10, palette.VIOLET, align="centre")


def _draw_falls(
    canvas: Canvas, falls: Sequence[tuple[str, float]], columns: int, top: float
) -> None:
    _draw_title(canvas, top + 8, "Chance of falling")
    size, gap = (12, 16) if columns < 3 else (10, 9)
    width, rows = (INNER + gap) / columns - gap, math.ceil(len(falls) / columns)
    for index, (name, risk) in enumerate(falls):
        column, row = divmod(index, rows)
        x, y = MARGIN + column * (width + gap), top + _TITLE + row * _ROW
        taken = canvas.text(x + width, y + 6, _estimate(risk), size, bold=True, align="right")
        canvas.text(x, y + 6, drawn_name(name), size, width=width - taken - 4)
        canvas.box(x, y + 14, width, 4, palette.TRACK, 2)
        canvas.box(x, y + 14, width * min(max(risk, 0.015), 0.985), 4, _danger(risk), 2)
