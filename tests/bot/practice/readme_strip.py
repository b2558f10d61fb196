"""Draws the README's strip of pictures: `python -m tests.bot.practice.readme_strip`."""

import asyncio
import re
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from bot.practice.table import practice_table
from tests.bot.practice.visitor import chromium, visiting

STRIP = Path(__file__).parents[3] / "docs/images/practice-table.webp"
_SCREEN, _SCALE, _GAP = {"width": 390, "height": 780}, 1.5, 24
_LOADED = "() => [...document.images].every((it) => it.complete)"


async def photograph(visitor):
    await visitor.page.wait_for_function(_LOADED)
    return Image.open(BytesIO(await visitor.page.screenshot()))


async def play(visitor):
    yield await photograph(visitor)

    await visitor.begin("Spar")
    await visitor.press(visitor.last.locator(".row > button").first)
    # A typical board: not a finished bout, or one against someone too dazed to defend.
    while await visitor.last.get_by_role("button", name=re.compile("Rematch|100%")).count():
        await visitor.go_home()
        await visitor.begin("Spar")
        await visitor.press(visitor.last.locator(".row > button").first)
    yield await photograph(visitor)

    await visitor.go_home()
    await visitor.begin("Run a dungeon crawl")
    await visitor.press(visitor.button("Tick 1 turn"))
    yield await photograph(visitor)


async def main():
    with TemporaryDirectory() as folder:
        async with (
            practice_table(f"sqlite:///{folder}/strip.db") as table,
            chromium() as browser,
            visiting(browser, table.url, _SCREEN, device_scale_factor=_SCALE) as visitor,
        ):
            return [it async for it in play(visitor)]


def strip_of(pictures):
    width, height = pictures[0].size
    rounded = Image.new("L", (width, height))
    ImageDraw.Draw(rounded).rounded_rectangle((0, 0, width - 1, height - 1), 20, fill=255)
    strip = Image.new("RGBA", ((width + _GAP) * len(pictures) - _GAP, height))
    for number, picture in enumerate(pictures):
        strip.paste(picture, (number * (width + _GAP), 0), rounded)
    return strip


if __name__ == "__main__":
    strip_of(asyncio.run(main())).save(STRIP, quality=90)
