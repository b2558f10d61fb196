"""Someone at the practice table in Chromium, who uses only what is on the screen."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.browser import _OFFLINE, find_chromium

PHONE, WIDE = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
_PATIENCE = 60_000


@asynccontextmanager
async def chromium():
    assert find_chromium(), "no Chromium: put one on PATH, or name it in RINGSIDE_CHROMIUM"
    expect.set_options(timeout=_PATIENCE)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        yield browser
        await browser.close()


@asynccontextmanager
async def visiting(browser, url, screen, **options):
    """Fails on a script's error, or on a request to anywhere but the table."""
    touch = screen["width"] < 500
    async with await browser.new_context(viewport=screen, has_touch=touch, **options) as context:
        page, faults = await context.new_page(), []
        page.set_default_timeout(_PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda it: it.url.startswith(url) or faults.append(it.url))
        await page.goto(url)
        await expect(page.locator(".pane").first).to_have_attribute("data-at", "start")
        yield Visitor(page, touch)
        assert not faults


class Visitor:
    def __init__(self, page, touch, side=0):
        self.page, self.touch = page, touch
        self.pane = page.locator(".pane").nth(side)
        self.messages = self.pane.get_by_role("log")
        self.last = self.messages.locator("article").last
        self.box = self.pane.get_by_role("combobox", name="Command or message")
        self.refusal = self.pane.get_by_role("alert")
        self.channels = self.pane.get_by_role("navigation")
        self.here = self.channels.locator("[aria-current=true]")

    @property
    def neighbour(self):
        return Visitor(self.page, self.touch, side=1)

    def button(self, name, **options):
        return self.messages.get_by_role("button", name=name, **options).last

    def channel(self, name):
        return self.channels.get_by_role("button", name=name).first

    async def press(self, target):
        await (target.tap() if self.touch else target.click())
        await self.settled()

    async def settled(self):
        await self.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")

    async def begin(self, title):
        await self.press(self.pane.locator(".activities").get_by_role("button", name=title).first)

    async def sit(self, seat):
        button = self.pane.get_by_role("group", name="Seat").get_by_role("button", name=seat)
        await self.press(button)
        await expect(button).to_have_attribute("aria-pressed", "true")

    async def open(self, name):
        await self.press(self.channel(name))
        await expect(self.here).to_contain_text(name)

    async def send(self, line):
        await self.box.fill(line)
        await self.press(self.pane.get_by_role("button", name="Send", exact=True))

    async def go_home(self):
        await self.press(self.page.get_by_role("button", name="Things to do"))
