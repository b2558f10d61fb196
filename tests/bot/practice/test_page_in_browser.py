"""The command box, the bot's controls and the page's care for what someone is doing."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from bot.practice.page import routes
from bot.practice.suggestions import Offer
from bot.practice.table import practice_table
from tests.bot.practice.visitor import PHONE, WIDE, visiting
from tests.support.loopback import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def say(practice, seat, line):
    world = practice.play.world
    await practice.play.send(world.seat(seat), world.table, line, {})


async def test_by_keyboard_alone(practice, browser, monkeypatch):
    async with visiting(browser, practice.url, WIDE) as visitor:
        keys, options = visitor.page.keyboard, visitor.pane.get_by_role("option")
        await keys.type("/fight sp\n")
        await expect(visitor.box).to_have_value("/fight spar ")
        await keys.type("ag")
        await keys.press("Tab")
        await expect(options.first).to_have_text("All-rounder")
        await keys.press("ArrowDown")
        await keys.press("Enter")
        await expect(visitor.box).to_have_value("/fight spar against:All-rounder ")

        await visitor.box.clear()
        await keys.type("/roll 4d6kh3 visibility:nobody\n")
        await expect(visitor.refusal).to_contain_text("“visibility” must be")
        await expect(visitor.box).to_have_value("/roll 4d6kh3 visibility:nobody")

        await visitor.box.clear()
        await keys.type("/help\n")
        await expect(visitor.last).to_contain_text("Only you can see this")
        await visitor.settled()
        for key in ("Shift+Tab", "Shift+Tab", "Enter", "Tab", "Tab"):
            await keys.press(key)
        topic = (await visitor.page.locator(".option:focus").inner_text()).split()[1]
        await keys.press("Enter")
        await expect(visitor.last.locator(".title")).to_contain_text(topic)
        await expect(visitor.last.locator("summary").last).to_be_focused()

        await keys.type("/roll 4d6kh3\n")
        await expect(visitor.last).to_contain_text("Alice used /roll 4d6kh3")
        await keys.press("ArrowUp")
        await expect(visitor.box).to_have_value("/roll 4d6kh3")

        # The list falls behind the typing, and Enter must still send what was typed.
        await visitor.box.fill("/")
        await expect(options.first).to_contain_text("/help")
        caught_up = asyncio.Event()

        async def suggest_late(*_):
            await caught_up.wait()
            return Offer()

        monkeypatch.setattr(routes, "suggest", suggest_late)
        await keys.type("roll 1d4 + 1\n")
        await expect(visitor.last).to_contain_text("Alice used /roll 1d4 + 1")
        caught_up.set()


async def test_a_gm_on_a_phone_uses_files_forms_and_direct_messages(practice, browser):
    async with visiting(browser, practice.url, PHONE) as gm:
        await gm.sit("GM")
        await gm.box.fill("/table import ")
        async with gm.page.expect_file_chooser() as choosing:
            await gm.press(gm.pane.get_by_role("button", name="Attach a file"))
        file = {"name": "my road.txt", "mimeType": "text/plain", "buffer": b"d2 Road\n1 Mud\n2 Elk"}
        await (await choosing.value).set_files(file)
        await expect(gm.box).to_have_value("/table import file:my road.txt ")
        await gm.press(gm.pane.get_by_role("button", name="Send"))
        await gm.press(gm.button("Save, hidden"))
        await gm.send("/table export Road")
        async with gm.page.expect_download() as downloading:
            await gm.press(gm.last.get_by_role("link", name="KB"))
        assert "Elk" in (await (await downloading.value).path()).read_text()
        await gm.press(gm.last.get_by_role("link", name="/table export"))
        await expect(gm.box).to_have_value("/table export Road")
        await gm.box.clear()
        await gm.press(gm.button("Hide"))
        await expect(gm.messages).not_to_contain_text("/table export")

        form = gm.page.get_by_role("dialog")
        await gm.send("/table import")
        await form.locator("textarea").fill("d2 Sea\n1 Fog\n2 Kraken")
        await gm.press(form.get_by_role("button", name="Cancel"))
        await gm.send("/table import")
        await gm.press(form.get_by_role("button", name="Submit"))
        await expect(gm.last).to_contain_text("Kraken")

        await gm.send("/game unlink gm-notes")
        await gm.send("/encounter start Ambush clock:fight rounds rule:1 in 1")
        await gm.send("/initiative add name:Wolf hidden:True speed:3")
        await gm.send("/initiative add name:Guard speed:5")
        for _ in range(3):
            await gm.send("/initiative next")
        await expect(gm.channel("DMs").get_by_label("unread")).to_be_visible()
        await gm.open("DMs")
        await gm.page.reload()
        await expect(gm.last).to_contain_text("Ambush")
        await gm.sit("Spectator")
        await expect(gm.messages).to_contain_text("Guard")
        await expect(gm.messages).not_to_contain_text(re.compile("Ambush|Wolf|Kraken"))
        await gm.sit("GM")
        await gm.open("DMs")
        await gm.press(gm.button("Reveal", exact=True))
        await expect(gm.channel("table").get_by_label("unread")).to_be_visible()


async def test_an_update_costs_neither_a_press_nor_a_readers_place(practice, browser):
    async with visiting(browser, practice.url, WIDE) as visitor:
        await visitor.send("/supply add Torches die:d20")
        await visitor.button("Use").hover()
        await visitor.page.mouse.down()
        async with visitor.page.expect_response(re.compile("/view")) as update:
            await say(practice, "Bob", "Line\n" * 60)
        await (await update.value).finished()
        await visitor.page.evaluate("() => new Promise(requestAnimationFrame)")
        await visitor.page.mouse.up()
        await until(lambda: len(practice.play.world.table.channel.history()) == 3)
        await expect(visitor.messages.locator("article")).to_have_count(3)
        await visitor.settled()

        first = visitor.messages.locator("article").first
        await first.scroll_into_view_if_needed()
        await say(practice, "Bob", "Psst")
        await expect(visitor.last).to_contain_text("Psst")
        await expect(first).to_be_in_viewport()
        await visitor.press(visitor.pane.get_by_role("button", name="New messages"))
        await expect(visitor.last).to_be_in_viewport()


async def test_it_says_when_the_table_has_stopped_and_keeps_the_line(database_url, browser):
    table = practice_table(database_url)
    async with visiting(browser, (await table.__aenter__()).url, PHONE) as visitor:
        await table.__aexit__(None, None, None)
        await expect(visitor.page.get_by_text("The practice table has stopped")).to_be_visible()
        await visitor.send("/roll 1d6")
        await expect(visitor.refusal).to_contain_text("cannot be reached")
        await expect(visitor.box).to_have_value("/roll 1d6")


async def test_the_view_stays_with_what_is_being_used(practice, browser):
    async def is_undisturbed(target):
        count = await visitor.messages.locator("article").count()
        await practice.play.send(world.seat("Bob"), place, "Line\n" * 40, {})
        await expect(visitor.messages.locator("article")).to_have_count(count + 1)
        await expect(target).to_be_in_viewport(ratio=0.95)

    world = practice.play.world
    async with visiting(browser, practice.url, PHONE) as visitor:
        await visitor.begin("Spar")
        place = world.places(world.seat("Alice"))[-1]
        await visitor.press(visitor.button("Coach"))
        await is_undisturbed(visitor.messages.get_by_text("Alice's options"))

        await visitor.go_home()
        await visitor.begin("Hold the pass")
        place = world.rooms["the-pass"].table
        await visitor.press(visitor.button("Next: begin"))
        await visitor.press(visitor.last.get_by_text("Advantage and more"))
        tick = visitor.messages.get_by_label("+4", exact=True)
        await tick.check()
        await is_undisturbed(visitor.messages.locator("details[open]"))
        await visitor.press(visitor.button("Sling"))  # With no press of Done.
        await expect(visitor.messages).to_contain_text(re.compile(r"Sling → Raider.*\+ ?4", re.S))

        await visitor.sit("GM")
        await visitor.open("table")
        await visitor.send("/mystery example")
        await visitor.press(visitor.button("Begin"))
        await expect(visitor.messages.locator(".private .rows")).to_be_in_viewport(ratio=0.95)

        await visitor.box.fill("/roll the butler did it")
        await visitor.sit("Alice")
        await expect(visitor.box).to_have_value("")
        await visitor.sit("GM")
        await expect(visitor.box).to_have_value("/roll the butler did it")
