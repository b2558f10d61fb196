async def test_odds_give_a_chart_and_the_chance_of_a_target(new_table):
    answer = await new_table.alice.run("odds", dice="4d6k3", target=15)
    assert "**23.15%** to roll 15 or more\nAverage 12.24, 3 to 18" in answer.text
    assert "Exact odds" in answer.text
    assert "tallest bar is 13" in answer.text
    assert (await answer.message.attachments[0].read()).startswith(b"\x89PNG")
    assert not answer.private


async def test_odds_of_rolling_under_in_private(new_table):
    answer = await new_table.alice.run("odds", dice="3d6", target=10, roll_under=True, private=True)
    assert "**50%** to roll 10 or less" in answer.text
    assert answer.private


async def test_costly_odds_say_that_they_are_estimated(new_table):
    answer = await new_table.alice.run("odds", dice="1000d100!k500", target=1)
    assert "Estimated from" in answer.text
    assert "**100%**" in answer.text


async def test_odds_are_for_one_roll(new_table):
    answer = await new_table.alice.run("odds", dice="6x 4d6k3")
    assert answer.private
    assert "such as 4d6kh3" in answer.text


async def test_a_step_roll_is_public_with_its_chance(new_table):
    new_table.dice.load(5, 6)
    answer = await new_table.alice.run("step", skill=5, penalty=2, label="Climb")
    assert "**Success**: **5** on a d12, needing 5 or less\n-# 41.67% chance" in answer.text
    await new_table.bob.press(answer, "Roll Again")
    assert "**Failure**: **6** on a d12" in new_table.spectator.sees()
