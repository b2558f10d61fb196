"""Four newcomers are in the fight, at level 5, with two presses each."""

from tests.support.trackers import board, board_text

HIT_POINTS = {"Fighter 5": 44, "Rogue 5": 38, "Cleric 5": 43, "Wizard 5": 32}


async def test_four_level_five_characters_are_seated_in_two_inputs_each(table):
    await table.gm.run("game rulebook", name="d20")
    await table.gm.run("initiative start")
    players = [table.alice, table.bob, table.join("cara"), table.join("dev")]
    for player, title in zip(players, HIT_POINTS, strict=True):
        seated = await player.pick(await player.press(board(table), "Join"), title)
        assert f"**{player.name}** joins" in seated.text
    for player, points in zip(players, HIT_POINTS.values(), strict=True):
        [line] = (line for line in board_text(table).splitlines() if f"{points}/{points}" in line)
        assert player.name in line
        assert "Level 5" in (await player.run("character show")).text
