"""Draws the README's strip of pictures: `python -m tests.bot.practice.readme_strip`."""

import asyncio
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from bot.practice.table import practice_table
from tests.bot.practice.following import PICTURES_LOADED, follow_tip
from tests.bot.practice.visitor import chromium, visiting
from tests.support.table import LoadedDice

STRIP = Path(__file__).parents[3] / "docs/images/practice-table.webp"
_SCREEN, _SCALE, _GAP = {"width": 412, "height": 915}, 1.5, 24


async def photograph(visitor):
    await visitor.page.wait_for_function(PICTURES_LOADED)
    return Image.open(BytesIO(await visitor.page.screenshot()))


async def play(visitor, bot):
    bot.config.ringside_double_tap_seconds = 0
    bot.dice = LoadedDice(1)
    await visitor.begin("Hold the pass")
    for _ in range(3):
        await follow_tip(visitor)
    await visitor.press(visitor.pane.get_by_role("button", name="Hide this tip"))
    yield await photograph(visitor)

    await visitor.go_home()
    await visitor.begin("Run a dungeon crawl")
    for _ in range(2):
        await follow_tip(visitor)
    yield await photograph(visitor)

    await visitor.go_home()
    bot.dice = LoadedDice(1)
    await visitor.begin("Spar")
    await visitor.press(visitor.last.locator(".row > button").first)
    yield await photograph(visitor)


async def main():
    with TemporaryDirectory() as folder:
        async with (
            practice_table(f"sqlite:///{folder}/strip.db") as table,
            chromium() as browser,
            visiting(browser, table.url, _SCREEN, device_scale_factor=_SCALE) as visitor,
        ):
            return [picture async for picture in play(visitor, table.play.bot)]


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
