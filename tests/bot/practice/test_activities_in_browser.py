"""Each thing on the first screen, played to its end on a phone and on a wide screen."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.fight_host.play import posting
from storage.games import change_setting, find_game
from tests.bot.practice.visitor import PHONE, WIDE, visiting

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(params=[PHONE, WIDE], ids=["phone", "wide"], loop_scope="module")
async def visitor(request, practice, browser):
    world = practice.play.world
    async with world.env.bot.database.write(world.guild.id) as session:
        await change_setting(
            session, await find_game(session, world.table.id), "mma.round_limit", 3
        )
    async with visiting(browser, practice.url, request.param) as visitor:
        yield visitor


async def is_over(visitor):
    return await visitor.button("Rematch").count()


async def make_a_move(visitor):
    move = visitor.last.locator(".row > button:enabled").first
    await expect(move).to_be_in_viewport(ratio=1)
    await visitor.press(move)


async def test_sparring_clashing_and_watching(visitor, monkeypatch):
    monkeypatch.setattr(posting, "EXHIBITION_PACE_SECONDS", 0.05)
    await expect(visitor.pane.locator(".activities button").last).to_be_in_viewport(ratio=1)
    await expect(visitor.pane.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)

    for title, command in [("Spar", "/fight spar"), ("Kung-fu clash", "/clash spar")]:
        await visitor.begin(title)
        await expect(visitor.here).to_contain_text(" vs ")
        await expect(visitor.messages).to_contain_text(f"Alice used {command}")
        while not await is_over(visitor):
            await make_a_move(visitor)
        await expect(visitor.button("Rematch")).to_be_in_viewport()
        await visitor.go_home()

    await visitor.begin("Watch an exhibition")
    await expect(visitor.messages).to_contain_text("Spectator used /fight exhibition")
    await expect(visitor.button("Export")).to_be_in_viewport()
    await expect(visitor.last.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)


async def test_a_challenge_is_watched_in_its_thread(visitor, practice, browser):
    async with visiting(browser, practice.url, visitor.page.viewport_size) as spectator:
        await spectator.sit("Spectator")
        await visitor.begin("Challenge a friend")
        await visitor.press(visitor.button("Accept"))
        await expect(spectator.channel("Alice vs Bob").get_by_label("unread")).to_be_visible()
        await spectator.open("Alice vs Bob")
        await spectator.box.fill("Go on, Bo")

        while not await is_over(visitor):
            up = re.search(r"(Alice|Bob), your move", await visitor.last.inner_text())[1]
            if visitor.touch:
                await visitor.sit(up)
            await make_a_move(visitor.neighbour if up == "Alice" and not visitor.touch else visitor)
            newest = max(it.id for it in practice.play.world.table.channel.threads[0].history())
            await expect(visitor.last).to_have_attribute("data-id", str(newest))

        await expect(spectator.button("Rematch")).to_be_in_viewport()
        await expect(spectator.box).to_have_value("Go on, Bo")


async def test_the_dungeon_crawl_keeps_its_timers_secret(visitor):
    player = visitor if visitor.touch else visitor.neighbour

    async def players_see():
        await player.sit("Alice")
        await expect(player.channel("gm-notes")).to_have_count(0)
        text = await player.pane.inner_text()
        await visitor.sit("GM")
        return text

    await visitor.begin("Run a dungeon crawl")
    await visitor.press(visitor.button("Tick 1 turn"))
    creature = re.search("Skeleton|Wol|Ghoul", await visitor.last.inner_text())[0]
    assert not re.search(f"{creature}|Wandering", await players_see())
    await visitor.press(visitor.button("Add to tracker"))
    await expect(player.messages).to_contain_text(re.compile(f"{creature}\\w* 2"))

    await visitor.open("gm-notes")
    await visitor.open("table")
    while "Round 2" not in await visitor.messages.inner_text():
        await visitor.press(visitor.button(re.compile("^Next")))
    await expect(visitor.channel("gm-notes").get_by_label("unread")).to_be_visible()
    assert "roof" not in await players_see()
    await visitor.open("gm-notes")
    await visitor.press(visitor.button("Reveal", exact=True))
    await visitor.open("table")
    await player.sit("Alice")
    await expect(player.last).to_contain_text("The roof cracks")
