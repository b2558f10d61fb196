"""Draws a roll's distribution as bars."""

from collections.abc import Sequence

from bot.pictures import MARGIN, WIDTH, Canvas, Picture
from bot.pictures.lettering import text_width
from bot.pictures.palette import BLUE, GOLD, MUTED, TRACK
from rules.dice.odds import Band, Odds, percent

_HEIGHT = 190
_TOP, _BASE = 54, 164
_LEFT, _RIGHT = MARGIN + 32, WIDTH - MARGIN
_MOST_BARS = 100
_MOST_ESTIMATED_BARS = 30
_GRID_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
_LABEL_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)


def draw_odds(title: str, odds: Odds, wanted: range = range(0)) -> Picture:
    """Results in `wanted` are picked out in gold."""
    bands = odds.bands(_MOST_ESTIMATED_BARS if odds.samples else _MOST_BARS)
    canvas = Canvas(_HEIGHT)
    canvas.text(MARGIN, 18, title, 15, bold=True)
    caption = f"estimated: {odds.summary}" if odds.samples else odds.summary
    if (each := bands[0].high - bands[0].low + 1) > 1:
        caption += f" · bars of {each:,}"
    canvas.text(MARGIN, 36, caption, 11, MUTED)
    tallest = max(bands, key=lambda band: band.chance)
    scale = (_BASE - _TOP) / tallest.chance
    _draw_grid(canvas, tallest.chance, scale)
    slot = (_RIGHT - _LEFT) / len(bands)
    bar = min(slot * 0.8, 44)
    for index, band in enumerate(bands):
        height = max(band.chance * scale, 1 if band.chance else 0)
        colour = GOLD if (band.low + band.high) // 2 in wanted else BLUE
        canvas.box(_LEFT + (index + 0.5) * slot - bar / 2, _BASE - height, bar, height, colour)
    _label_results(canvas, bands, slot)
    return canvas.picture(
        f"Bar chart of the results: {caption}. The tallest bar is {tallest}, "
        f"at {percent(tallest.chance)}."
    )


def _draw_grid(canvas: Canvas, highest: float, scale: float) -> None:
    step = next((step for step in _GRID_STEPS if highest / step < 5), _GRID_STEPS[-1])
    for line in range(int(highest / step + 1e-9) + 1):
        y = _BASE - line * step * scale
        canvas.box(_LEFT, y, _RIGHT - _LEFT, 0.5, TRACK)
        canvas.text(_LEFT - 4, y, percent(line * step), 10, MUTED, align="right")


def _label_results(canvas: Canvas, bands: Sequence[Band], slot: float) -> None:
    labels = [f"{band.low:,}" for band in bands]
    room = max(text_width(label, 10, False) for label in (labels[0], labels[-1])) + 4
    every = next(step for step in _LABEL_STEPS if step * slot >= room)
    # Round numbers are labelled where the bars allow it.
    stride = bands[1].low - bands[0].low if len(bands) > 1 else 1
    for index, band in enumerate(bands):
        x = _LEFT + (index + 0.5) * slot
        if band.low // stride % every == 0 and room / 2 <= x <= WIDTH - room / 2:
            canvas.text(x, _BASE + 12, labels[index], 10, MUTED, align="centre")
