"""A form with every kind of field, from a feature that only this test adds."""

import pytest
from discord import SelectOption, ui
from discord.ext import commands
from playwright.async_api import expect

from bot import app
from bot.core.base import Feature, Interaction
from bot.core.controls import as_modal
from bot.core.slash import command
from tests.bot.practice.visitor import PHONE, visiting

pytestmark = pytest.mark.asyncio(loop_scope="module")


class Survey(commands.Cog):
    @command("Open a form")
    async def survey(self, interaction: Interaction) -> None:
        radios = ui.RadioGroup(custom_id="one")
        radios.add_option(label="left")
        radios.add_option(label="right")
        options = [SelectOption(label=it) for it in ("<red>", "green", "blue")]
        fields = {
            "Map": ui.FileUpload(custom_id="file"),
            "Agreed": ui.Checkbox(custom_id="tick"),
            "Friend": ui.UserSelect(custom_id="who"),
            "Colours": ui.Select(custom_id="many", options=options, max_values=2),
            "Hand": radios,
        }
        labels = [ui.Label(text=text, component=it) for text, it in fields.items()]
        await interaction.response.send_modal(as_modal("Survey", "survey", labels))


FEATURE = Feature([Survey])


@pytest.fixture(autouse=True)
def with_the_survey(monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, __name__))


async def test_a_refused_form_keeps_its_answers_and_then_sends_them(practice, browser):
    world, sent = practice.play.world, []

    async def note(interaction):
        sent.extend(it["component"] for it in interaction.data.get("components", ()))

    world.env.bot.add_listener(note, "on_interaction")
    async with visiting(browser, practice.url, PHONE) as visitor:
        form = visitor.page.get_by_role("dialog", name="Survey")
        await visitor.send("/survey")
        file = {"name": "map.txt", "mimeType": "text/plain", "buffer": b"X"}
        await form.get_by_label("Map").set_input_files(file)
        await form.get_by_label("Friend").select_option("Bob")
        for label in ("Agreed", "<red>", "green", "blue", "right"):
            await form.get_by_label(label).check()
        await visitor.press(form.get_by_role("button", name="Submit"))
        await expect(form.get_by_role("alert")).to_contain_text("“Colours” takes 1 to 2")

        await form.get_by_label("green").uncheck()
        await visitor.press(form.get_by_role("button", name="Submit"))
        await expect(form).to_be_hidden()

    files, *rest = [it.get("values", it.get("value")) for it in sent]
    assert len(files) == 1
    assert rest == [True, [str(world.seat("Bob").id)], ["<red>", "blue"], "right"]
