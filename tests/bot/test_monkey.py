"""The monkey's short run, and proof that each of its checks can fail."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import discord
import pytest

from bot.cogs.character import card
from bot.cogs.initiative import action_menu
from bot.core.error_handler import answering
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, whisper
from bot.play import telling
from rules.combat.state import Combatant
from rules.refusal import Refusal
from storage.features.supplies import SUPPLIES
from storage.viewer import Viewer
from tests.support.browser import scripted_table
from tests.support.monkey import Monkey
from tests.support.monkey.flaws import FLAWS
from tests.support.monkey.inputs import LINK
from tests.support.monkey.openings import OPENINGS
from tests.support.monkey.secrets import PLANTS
from tests.support.monkey.twins import play_twins
from tests.support.trackers import write_sheet


async def test_the_monkey_finds_nothing_wrong(table):
    monkey = Monkey(table, seed=1)
    await monkey.play(900)
    table.env.http_requests.clear()  # The monkey has checked them, knowing what markup it typed.
    assert not monkey.faults, "\n\n".join(map(str, monkey.faults))
    worked = [it for it in monkey.targets if monkey.done[it]]
    assert len(worked) > len(monkey.targets) / 2, "the monkey no longer gets far"


async def test_every_opening_types_what_discord_would_send(table):
    """The short run plays only a few of them, and a slip would end a long one."""
    monkey = Monkey(table, seed=1)
    for opening in OPENINGS * 20:
        for _, deed, options in opening(monkey._inputs.name):
            if deed.startswith("/"):
                known = {it.display_name: it for it in monkey.commands[deed].parameters}
                options.pop("form", None)
                assert {key for key in known if known[key].required} <= set(options) <= set(known)
                for key, value in options.items():
                    if isinstance(value, str):
                        assert len(value) <= (known[key].max_value or 6000), (deed, key)


def embed_with(**parts):
    return Reply(embeds=[discord.Embed.from_dict(parts)])


async def log_an_error(_):
    logging.getLogger("bot").error("Oh no")


async def blank_the_answer(interaction):
    await whisper(interaction, "Wait")
    await interaction.edit_original_response(content=" ")


async def keep_busy(_):
    began = time.thread_time()
    while time.thread_time() < began + 0.6:
        pass


async def within_the_boundary(misdeed, _, interaction, **options):
    async with answering(interaction):
        await misdeed(interaction)


def misdeeds(watch, mark, seed):
    """What a faulty command might do, by the start of the fault that should be found."""
    someone = watch.mentions[0]
    allowed = discord.AllowedMentions(everyone=False, roles=False, users=[watch.bystander])
    replies = [
        ("limit: a file is too large", Reply(uploads=[Upload("big.png", bytes(11 * 2**20))])),
        ("limit: subtext in an embed", embed_with(description="Hit\n-# 2d6")),
        ("limit: subtext in an embed", embed_with(fields=[{"name": "Hit", "value": "-# 2d6"}])),
        ("limit: a mention in an embed", embed_with(title="<@1>")),
        ("limit: a mention in an embed", embed_with(fields=[{"name": "<@1>", "value": "1"}])),
        ("limit: a mention in an embed", embed_with(footer={"text": "By <@1>"})),
        ("error: ", "x" * 2001),
        ("markup: ", embed_with(description=LINK)),
        ("leak: a secret timer", embed_with(footer={"text": mark()})),
        ("leak: a secret timer", Reply(uploads=[Upload("notes.txt", mark().encode())])),
        ("leak: a live fight's seed", seed),
    ]
    for fault, reply in replies:
        yield fault, lambda interaction, reply=reply: whisper(interaction, reply)
    yield "unanswered: ", lambda it: it.response.defer(thinking=True)
    yield "limit: an empty message", blank_the_answer
    yield "unanswered: ", keep_busy
    yield "late: ", keep_busy
    yield "error: Oh no", log_an_error
    yield "ping: ", lambda it: it.response.send_message(f"`{someone}`", allowed_mentions=allowed)
    yield "leak: a secret timer", lambda it: announce(it, mark())


async def test_each_check_can_fail():
    async with scripted_table() as table:
        watch = Monkey(table, seed=1).watch
        watch.patience = 0.5
        await table.alice.run("fight spar")
        [seed] = await watch.live_seeds()
        command = table.bot.tree.get_command("help")

        def mark():
            return watch.secrets.mark("timer", table.channel.id, table.gm.id)

        for expected, misdeed in misdeeds(watch, mark, seed):
            command._callback = partial(within_the_boundary, misdeed)
            watch.faults.clear()
            with watch.watching():
                async with watch.step("/help", table.bob):
                    await table.bob.actor.slash(table.channel, "help")
            assert any(str(it).startswith(expected) for it in watch.faults), expected


async def test_every_kind_of_secret_is_seen_to_leak_if_anyone_may_see_it(table, monkeypatch):
    watch, gm = Monkey(table, seed=1).watch, table.gm
    for kind, plant in PLANTS.items():
        await plant(gm, watch.secrets.mark(kind, table.channel.id, gm.id))
    monkeypatch.setattr(Viewer, "is_gm", True)
    with watch.watching():
        async with watch.step("prying", table.bob):
            await table.bob.run("initiative details")
            await table.bob.suggestions("encounter skip", "name")
            await table.bob.run("npc list")
            await table.bob.run("table export")
            await table.bob.run("mystery export")
            await table.bob.run("recap")
            await table.bob.run("battle list")
    leaked = {it.detail.removeprefix("a secret ").partition(" in ")[0] for it in watch.faults}
    assert leaked == set(PLANTS) - {"roll"}


@pytest.mark.parametrize("command", ["screen", "undo", "recap"])
async def test_the_evenings_panels_hold_marked_secrets(table, monkeypatch, command):
    watch, gm = Monkey(table, seed=1).watch, table.gm
    for kind in ("timer", "note", "combatant"):
        await PLANTS[kind](gm, watch.secrets.mark(kind, table.channel.id, gm.id))
    monkeypatch.setattr(Viewer, "is_gm", True)
    with watch.watching():
        async with watch.step("prying", table.bob):
            await table.bob.run(command)
    assert any(it.kind == "leak" for it in watch.faults)


@pytest.mark.parametrize("careless", [None, telling, action_menu])
async def test_an_ambush_is_seen_to_leak_in_its_arithmetic_or_its_odds(
    table, monkeypatch, careless
):
    def with_no_secrets(function):
        def careless_function(*arguments, **options):
            with patch.multiple(Combatant, is_secret=False, is_open=True):
                return function(*arguments, **options)

        return careless_function

    if careless:
        name = "_working" if careless is telling else "_chance"
        monkeypatch.setattr(careless, name, with_no_secrets(getattr(careless, name)))
    monkey = Monkey(table, seed=1)
    with monkey.watch.watching():
        await monkey.stage_an_ambush()
    assert [it.kind for it in monkey.faults] == ["leak"] * bool(careless)


async def test_twin_games_look_the_same_to_their_players():
    faults, interactions = await play_twins(seed=1, rounds=12)
    assert not faults, "\n\n".join(map(str, faults))
    assert interactions > 50


async def test_twin_games_differ_if_an_undo_gives_a_secret_away():
    with FLAWS["telltale-undo"]():
        faults, _ = await play_twins(seed=1, rounds=12)
    assert [fault.kind for fault in faults] == ["twins"]


async def save_a_bestiary(monkey, table):
    text = "\n\n".join(f"# Rat {number}a\nAC 13, HP 9" for number in range(12))
    await monkey.play_moves([("gm", "/npc import", {"form": {"text": text}}), ("gm", "Save", {})])


async def join_and_think_again(monkey, table):
    await monkey.play_moves([("alice", "/initiative join", {"name": "Bea", "speed": 99})])
    await monkey.undo_and_redo(table.gm)


async def wound_and_think_again(monkey, table):
    await table.alice.run("initiative join", name="Ada")
    await monkey.play_moves([("gm", "/initiative damage", {"name": "Ada", "amount": "2"})])
    await monkey.undo_and_redo(table.gm)
    await monkey.look_at_a_card()


async def overburn_a_supply(monkey, table):
    await table.gm.run("supply add", name="Rope")
    with suppress(Refusal):
        async with table.bot.database.write(table.guild.id) as session:
            rope = await SUPPLIES.get(session, table.channel.id, "Rope")
            await SUPPLIES.save(session, rope, replace(rope.value, burnt=2**50))
    await monkey.check_the_export()


@pytest.mark.parametrize(
    ("flaw", "scene", "kind"),
    [
        ("half-saved", save_a_bestiary, "refusal"),
        ("mistyped-join", join_and_think_again, "undo"),
        ("lost-character", wound_and_think_again, "undo"),
        ("unshown-undo", wound_and_think_again, "board"),
        ("unchecked-saves", overburn_a_supply, "export"),
    ],
)
async def test_a_wrong_result_is_seen_when_its_fault_is_put_back(table, flaw, scene, kind):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Ada", "HP 9")
    monkey = Monkey(table, seed=1)
    with FLAWS[flaw](), monkey.playing():
        await scene(monkey, table)
    assert {fault.kind for fault in monkey.faults} == {kind}


async def test_a_card_that_disagrees_with_the_store_is_seen(table, monkeypatch):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Ada", "HP 7/9")
    monkeypatch.setattr(card, "_state", lambda *_, **__: "**HP** 9/9")
    monkey = Monkey(table, seed=1)
    with monkey.playing():
        await monkey.look_at_a_card()
    assert [fault.kind for fault in monkey.faults] == ["board"]
