"""An evening with a GM, two players and a spectator, who then look everywhere for its secrets."""

import json
import re

from discord import AppCommandOptionType, app_commands

from tests.support.random_tables import saved
from tests.support.table import controls_of, text_of
from tests.support.trackers import acting, board, board_text

SECRETS = {
    "a timer": "Basilisk",
    "a countdown": r"\b7,?777\b",
    "a hidden combatant": "Wraith",
    "a hidden condition": "Invisible",
    "hidden hit points": r"\b5,?959\b",
    "a saved creature": "Lich",
    "a secret roll": r"\b864,?209\b",
    "an unshared table": "Traitors",
    "an unshared entry": "bishop",
}
# Every secret name holds this, so a look-up that ignored the viewer would find one.
GUESS = "Umbr"
TABLE_TOOLS = ("initiative", "npc", "encounter", "supply", "table", "cooker", "roll", "odds")


def commands_of(table):
    return [it for it in table.bot.tree.walk_commands() if isinstance(it, app_commands.Command)]


async def read(messages):
    """All that a client receives, with the ids of controls and the contents of files."""
    parts = []
    for message in messages:
        parts += [text_of(message), json.dumps(controls_of(message))]
        parts += [(await file.read()).decode(errors="replace") for file in message.attachments]
    return "\n".join(parts)


def secrets_in(text):
    return {kind for kind, pattern in SECRETS.items() if re.search(pattern, text, re.IGNORECASE)}


async def in_secret(person, command, **options):
    """Others can read the options of a command unless its own answer is private."""
    answer = await person.run(command, **options)
    assert answer.result.response.ephemeral, f"/{command} was answered in public"
    return answer


async def prepare(table):
    gm = table.gm
    await saved(table, "d2 Road\n1. 2d4 Wolf\n2. A pedlar")
    traitors = ("Umbral Traitors.txt", b"The bishop\nThe bishop's cook")
    await gm.press(await in_secret(gm, "table import", file=traitors), "Save, hidden")
    await in_secret(gm, "npc save", name="Wolf", speed=12, hp="11")
    await in_secret(gm, "npc save", name="Umbral Lich", hp="5959", rolls="Drain: 3d6")
    table.dice.load(3, 7)
    await in_secret(gm, "encounter start", name="Night", table="Road")
    await in_secret(gm, "encounter start", name="Umbral Basilisk", unit="hours", table="Traitors")
    await in_secret(gm, "encounter delay", name="Umbral Basilisk", amount=7770)
    await in_secret(gm, "encounter start", name="Basilisk's mate", clock="real minutes", die="d4")


async def travel(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await bob.press(await alice.run("supply add", name="Torches"), "Use")
    await bob.run("handedness", count=2)
    await alice.run("step", skill=5, penalty=1)
    await bob.run("cooker cook", item="Boot")
    await in_secret(gm, "table roll", name="Traitors")
    await in_secret(gm, "npc roll", name="Lich", roll="Drain")
    table.dice.load(864_209)
    await in_secret(gm, "roll", dice="d1000000", visibility="private")
    await in_secret(alice, "roll", dice="d20 # pickpocket", visibility="gm")

    seen = table.spectator.sees()
    await table.env.advance_time(3600)
    assert "Basilisk's mate" in text_of(gm.actor.user.dm_channel.history()[0])
    await in_secret(gm, "encounter stop", name="Basilisk's mate")
    table.dice.load(9, 1, 1, 2)
    encounter = await in_secret(gm, "encounter tick", amount=8)
    assert table.spectator.sees() == seen
    await gm.press(await gm.press(encounter, "Reveal"), "Add to tracker")
    assert "3 Wolf" in table.spectator.sees()


async def fight(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await alice.fill(await alice.press(board(table), "Join"), name="Ana", speed="15", hp="20")
    await bob.run("initiative join", name="Bo", speed=9)
    await in_secret(gm, "initiative add", name="2 Umbral Wraith", speed=14, hp="30", hidden=True)
    await in_secret(gm, "initiative add", name="Ogre", hp="6000", hide_hp=True)
    await in_secret(gm, "npc add", name="Lich", hidden=True)
    await gm.press(board(table), "Next")
    hit = await alice.run(
        "maneuver", maneuver="knock down", attack="1d4+20", to_hit=15, damage="1d8", npc="Wolf 1"
    )
    assert not hit.private
    for command, options in [
        ("damage", {"name": "Wolf 1", "amount": "4"}),
        ("damage", {"name": "Ogre", "amount": "42"}),
        ("heal", {"name": "Ogre", "amount": "1"}),
        ("condition", {"name": "Wraith 1", "condition": "Invisible", "rounds": 3}),
        ("edge", {"name": "Wraith 1", "edge": "Invisible", "bonus": 1}),
        ("edit", {"name": "Wraith 2", "speed": 2}),
        ("remove", {"name": "Wraith 2"}),
        ("undo", {}),
        ("hide", {"name": "Wolf 3"}),
        ("reveal", {"name": "Wolf"}),
    ]:
        await in_secret(gm, f"initiative {command}", **options)
    await alice.press(board(table), "Next")
    await table.restart()
    assert acting(table) == "Wolf 1"
    assert "**Wolf 1** · hurt" in board_text(table)
    assert "6 combatants" in board_text(table)


async def suggested_to(table, person):
    found = []
    for command in commands_of(table):
        for option in command.parameters:
            if option.autocomplete:
                found += await person.suggestions(command.qualified_name, option.display_name)
    return "\n".join(found)


async def pry(table, person):
    """Every table tool and export, tried with a guess at the secret names."""
    # Joining takes the guess as a name, which would then be found in place of any secret.
    for command in sorted(commands_of(table), key=lambda it: it.name == "join"):
        name = command.qualified_name
        if not name.startswith(TABLE_TOOLS) and name not in ("game export", "privacy"):
            continue
        needed = [it for it in command.parameters if it.required or it.name == "name"]
        await person.run(name, **{it.display_name: _value(it) for it in needed})
    for name in ("table export", "initiative details"):
        await person.run(name)


def _value(option):
    if option.choices:
        return option.choices[0].value
    return GUESS if option.type is AppCommandOptionType.string else 1


async def test_nothing_that_a_player_or_spectator_can_see_holds_a_secret(table):
    await prepare(table)
    await travel(table)
    await fight(table)
    for command in ("initiative details", "encounter status", "table export"):
        await in_secret(table.gm, command)
    # The search is sound: it finds every one of them in what the GM saw.
    assert secrets_in(await read(table.gm.history())) == set(SECRETS)
    assert "a hidden combatant" in secrets_in(await suggested_to(table, table.gm))

    assert secrets_in(await suggested_to(table, table.alice)) == set()
    await table.spectator.press(board(table), "Details")
    await pry(table, table.alice)
    for person in (table.alice, table.bob, table.spectator):
        assert secrets_in(await read(person.history())) == set()
    assert "pickpocket" not in table.bob.sees()
