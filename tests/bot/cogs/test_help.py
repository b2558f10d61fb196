from discord import app_commands


async def test_help_is_private_and_its_pages_cover_every_command(table):
    front = await table.spectator.run("help")
    assert front.private
    pages = ""
    for title in await table.spectator.suggestions("help", "topic"):
        pages += (await table.spectator.pick(front, title)).text
    names = [
        command.qualified_name
        for command in table.bot.tree.walk_commands()
        if isinstance(command, app_commands.Command) and command.name != "help"
    ]
    assert [name for name in names if f"`/{name}`" not in pages] == []


async def test_a_command_finds_its_page(table):
    assert "Your game" in (await table.alice.run("help", topic="/game link")).text
    assert "no page on" in (await table.alice.run("help", topic="knitting")).text


async def test_what_people_want_to_do_finds_a_page(table):
    wanted = {
        "character": "/character",
        "loot": "/character",
        "attack": "/character",
        "recap": "/recap",
    }
    for word, command in wanted.items():
        assert command in (await table.alice.run("help", topic=word)).text
