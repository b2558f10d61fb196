"""Each thing on the first screen, played to its end, all but one of them at 360 px."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.fight_host.play import posting
from bot.play import forecasts
from rules.autopilot import forecast
from storage.games import change_setting, find_game
from tests.bot.practice.following import PICTURES_LOADED, follow_tip
from tests.bot.practice.visitor import PHONE, WIDE, visiting

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def visitor(request, practice, browser):
    world = practice.play.world
    async with world.env.bot.database.write(world.guild.id) as session:
        await change_setting(
            session, await find_game(session, world.table.id), "mma.round_limit", 3
        )
    async with visiting(browser, practice.url, getattr(request, "param", PHONE)) as visitor:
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
        await expect(visitor.pane.locator(".tip")).to_contain_text("It is over")
        await visitor.page.go_back()
        await expect(visitor.pane).to_have_attribute("data-at", "start")

    await visitor.begin("Watch an exhibition")
    await expect(visitor.messages).to_contain_text("Spectator used /fight exhibition")
    await expect(visitor.button("Export")).to_be_in_viewport()
    await expect(visitor.last.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)


@pytest.mark.parametrize("visitor", [WIDE], indirect=True)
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
            await make_a_move(visitor.neighbour if up == "Alice" else visitor)
            newest = max(it.id for it in practice.play.world.table.channel.threads[0].history())
            await expect(visitor.last).to_have_attribute("data-id", str(newest))

        await expect(spectator.button("Rematch")).to_be_in_viewport()
        await expect(spectator.box).to_have_value("Go on, Bo")


async def play_by_the_tips(visitor, results):
    """Follow them to the end. After a tip that has a key of `results`, its value is in view."""
    unseen = set(results)
    while tip := await follow_tip(visitor):
        for words in (words for words in results if words in tip):
            unseen.discard(words)
            lines = visitor.messages.locator("p, .title").filter(
                has_text=re.compile(results[words])
            )
            await visitor.page.wait_for_function(PICTURES_LOADED)
            await expect(lines.last).to_be_in_viewport(ratio=0.95)
    assert not unseen


async def test_hold_the_pass_is_played_to_its_end_and_starts_afresh(visitor):
    await visitor.begin("Hold the pass")
    picture = visitor.last.get_by_role("img", name="Map")
    await expect(picture).to_be_in_viewport()
    assert (await picture.bounding_box())["width"] > 300  # However tall it is.
    results = {
        "Next: begin": "Wren to play",
        "Sling": "Wren: Sling → ",
        "Sabre": "Wren: Sabre → ",
        "to confirm": "Initiative is over",
        "remembered": "Warlord",
    }
    await play_by_the_tips(visitor, results)

    await visitor.go_home()
    await visitor.begin("Hold the pass")
    await expect(visitor.last).to_contain_text("Wren · Pass · 34/34 HP")
    await expect(visitor.messages).not_to_contain_text("Sabre")


async def test_the_crawl_is_played_to_its_end(visitor, monkeypatch):
    monkeypatch.setattr(forecasts, "SECONDS", dict.fromkeys(forecasts.SECONDS, 60))
    monkeypatch.setattr(forecast, "MOST_FIGHTS", dict.fromkeys(forecast.MOST_FIGHTS, 10))
    await visitor.begin("Run a dungeon crawl")
    results = {
        "+1 turn": "Crypt Hounds follow|Barrow Corpses climb",
        "Forecast": r"The party wins \S+%\. Played",
        "Reveal": "The table has been told",
        "Add to tracker": r"\d × .* join",
        "Party": "The party joins",
        "any hero": "(Mira|Borin): .* → ",
        "Play NPCs": "(Bite|Slam) → |(Mira|Borin) (is missed|takes|down)",
        "to confirm": "Initiative is over",
        "Experience and loot": r"Mira: \d+ XP.*silver ring",
        "Rest…": "Mira: ",
        "what happened": "The party rested",
    }
    await play_by_the_tips(visitor, results)

    await visitor.sit("Alice")
    await expect(visitor.messages).to_contain_text("The rewards")
    await expect(visitor.pane).not_to_contain_text(re.compile("Wandering|Forecast|crawl-notes"))
