"""Typed lines: how they are read, why they are refused, and what is suggested for them."""

import re

import pytest

from bot.practice.activities import ACTIVITIES, begin
from bot.practice.command_line import read
from bot.practice.option_values import value_of
from bot.practice.suggestions import suggest
from rules.refusal import Refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_line_is_read_as_the_manual_writes_it(practice):
    play, world = practice.play, practice.play.world
    for text, wanted in {
        "/roll 4d6kh3": {"dice": "4d6kh3"},
        "  /Roll dice: 1d20+5 adv # Stealth": {"dice": "1d20+5 adv # Stealth"},
        "/initiative add name:3 Wolf hidden:True": {"name": "3 Wolf", "hidden": True},
        "/initiative add 3 Wolf Hidden: no speed:-2 hp:": {
            "name": "3 Wolf",
            "hidden": False,
            "speed": -2,
        },
        "/npc save name:Wolf rolls:Bite: 1d20+4; Damage: 2d4": {
            "name": "Wolf",
            "rolls": "Bite: 1d20+4; Damage: 2d4",
        },
        '/npc save name:"The speed:9 demon" hp:3': {"name": "The speed:9 demon", "hp": "3"},
        "/fight challenge bob": {"opponent": world.seat("Bob")},
        "/encounter start Rain average:2.5 clock:Real Minutes": {
            "name": "Rain",
            "average": 2.5,
            "clock": "real minutes",
        },
        "/table import file:a b.txt": {"file": ("a b.txt", b"x")},
    }.items():
        assert wanted == {
            it.option.name: value_of(world, world.seat("GM"), it.option, it.text, {"a b.txt": b"x"})
            for it in read(play.commands, text).parts
        }


async def test_a_bad_line_gets_its_reason_and_posts_nothing(practice):
    play, world = practice.play, practice.play.world
    for text, reason in {
        "/": "Type / to list them",
        "/rol 1d6": "Did you mean /roll?",
        " /fihgt spar": "Did you mean /fight spar?",
        "/fight": "needs a second word",
        "/roll": "needs “dice”",
        "/roll dice:": "needs “dice”",
        "/roll dice:1d6 dice:1d8": "“dice” is there twice",
        "/initiative next please": "no option for “please”",
        "/initiative add name:Wolf hiden: True": "Did you mean “hidden”?",
        "/initiative add name:Wolf secret:True": "no option “secret”. Its options are name,",
        "/initiative add name:Wolf hidden:maybe": "must be True or False, not “maybe”",
        "/encounter tick amount:two": "must be a whole number",
        "/encounter tick amount:0": "must be at least 1",
        "/encounter start Rain average:nan": "“average” must be",
        "/fight challenge Zed": "@Alice, @Bob, @GM or @Spectator",
        "/game link gm-notes": "must be #table,",
        "/table import file:lost.txt": "needs a file",
        "x" * 2001: "not 2,001",
    }.items():
        with pytest.raises(Refusal, match=re.escape(reason)):
            await play.send(world.seat("Alice"), world.table, text, {})
    assert not world.table.channel.history()


async def test_suggestions_go_from_commands_to_options_to_values(practice):
    play, world = practice.play, practice.play.world

    async def offered(text, seat="GM"):
        offer = await suggest(world, play.commands, world.seat(seat), world.table, text)
        return [it.text for it in offer.items]

    await play.run(world.seat("GM"), world.table, "/encounter start Ambush", {})
    assert len(await offered("/")) == len(play.commands)
    assert await offered("/fight cha") == ["/fight challenge opponent:"]
    assert await offered("/fight challenge opponent:b") == ["/fight challenge opponent:@Bob "]
    assert await offered("/encounter stop ") == ["/encounter stop name:"]
    assert await offered("/npc add name:3 Wolf hi") == ["/npc add name:3 Wolf hidden:"]
    assert await offered("/encounter stop name:") == ["/encounter stop name:Ambush "]
    assert await offered("/encounter stop name:", "Alice") == []


async def test_every_activity_can_be_begun_twice(practice):
    play, world = practice.play, practice.play.world
    for activity in ACTIVITIES * 2:
        before = set(play.invocations)
        await begin(play, activity)
        lines = [play.invocations[each].line for each in set(play.invocations) - before]
        assert any(line.startswith(activity.shows) for line in lines)
        assert world.history(world.seat(activity.seat), activity.room_in(world).table)
