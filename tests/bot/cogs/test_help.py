import re
from pathlib import Path

from discord import app_commands

import bot
from bot.cogs.help.cog import contents_of


def title_of(answer):
    return answer.message.embeds[0].title


async def test_help_is_private_and_its_pages_cover_every_command(table):
    front = await table.spectator.run("help")
    assert front.private
    pages = ""
    for title in await table.spectator.suggestions("help", "topic"):
        pages += (await table.spectator.pick(front, title, menu="Read")).text
    names = [
        command.qualified_name
        for command in table.bot.tree.walk_commands()
        if isinstance(command, app_commands.Command) and command.name != "help"
    ]
    assert [name for name in names if f"`/{name}`" not in pages] == []


async def test_a_command_gives_its_options_and_a_group_its_page(table):
    assert "`channel` (required)" in (await table.alice.run("help", topic="/game link")).text
    page = await table.alice.run("help", topic="/character")
    assert "Characters" in title_of(page)
    assert "Press the slot" in (await table.alice.pick(page, "Cast a spell", menu="How")).text


async def test_a_question_is_answered_with_the_steps(table):
    wanted = {
        "loot": "**Items**",
        "gold": "**Items**",
        "attack": "Press your weapon",
        "how to attack": "Press your weapon",
        "hand over": "**Hand that to**",
        "trade": "**Hand that to**",
        "give": "**Hand that to**",
        "secret roll": "visibility:gm",
        "How do I become the DM?": "/game gm",
        "initative": "/initiative start",
        "exploding tens": "/game settings",
    }
    for question, step in wanted.items():
        answer = await table.alice.run("help", topic=question)
        assert step in answer.message.embeds[0].description, question


async def test_suggestions_and_the_menu_lead_to_the_other_answers(table):
    first, second, *_ = await table.alice.suggestions("help", "topic", "give")
    answer = await table.alice.run("help", topic="give")
    assert title_of(answer).endswith(first)
    assert title_of(await table.alice.pick(answer, second, menu="Other")).endswith(second)


async def test_a_question_with_no_answer_brings_the_front_page(table):
    for question in ("knitting", "?", "*" * 6000):
        answer = await table.alice.run("help", topic=question)
        assert "I found nothing" in answer.text
        assert "/screen" in answer.text


async def test_every_article_is_found_by_its_title(table):
    contents = contents_of(table.bot)
    assert [each.title for each in contents.articles if len(each.title) > 100] == []
    assert [
        each.title for each in contents.articles if contents.search(each.title)[0] != each
    ] == []


async def test_help_names_only_commands_and_controls_that_exist(table):
    commands = [
        each.qualified_name
        for each in table.bot.tree.walk_commands()
        if isinstance(each, app_commands.Command)
    ]
    how_tos = [each.text for each in contents_of(table.bot).articles if each.kind == "how-to"]
    text = "\n".join([(await table.alice.run("help")).text, *how_tos])
    quoted = re.findall(r"`/([a-z -]+?)(?: \w+:[^`]*)?`", text)
    assert len(quoted) > 100
    assert set(quoted) - set(commands) == set()

    source = "".join(path.read_text("utf-8") for path in Path(bot.__file__).parent.rglob("*.py"))
    labels = set(re.findall(r"\*\*(.+?)\*\*", "\n".join(how_tos)))
    composed = {"+1 turn", "+1 hour", "Lock", "Choke"}
    assert [label for label in labels - composed if f'"{label}' not in source] == []


async def test_a_refusal_names_the_way_forward(table):
    grimoire = await table.alice.run("gear give", item="grimoire", character="Ann")
    assert "/study start" in grimoire.text
    assert "/fighter create" in (await table.gm.run("handedness", player=table.alice)).text
    await table.alice.press(await table.alice.run("fighter create", name="Kim"), "Save")
    assert "for **Kim**" in (await table.gm.run("handedness", player=table.alice)).text
