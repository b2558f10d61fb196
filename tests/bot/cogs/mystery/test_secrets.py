"""Nothing unfound reaches a player."""

import re

from tests.support.mysteries import picture
from tests.support.table import Table, controls_of, text_of

KNOWN = """\
# Ashes
> The mill burnt.
## The mill (start)
> A ruin.
- A gold chain -> The mayor
  > For loyal service.
## The mayor (person)
> Stout.
"""
WITH_SECRETS = """\
# Ashes
> The mill burnt.
Secret truth.
## Secret cellar
> Secret description.
- Secret stain -> The mayor; The mill
## The mayor (person)
> Stout.
Secret notes.
- Secret letter -> Secret cellar
  > Secret handout.
## The mill (start)
> A ruin.
- Secret trapdoor -> Secret cellar; The mayor
- A gold chain -> The mayor
  > For loyal service.
"""
GUESS = "cret"


async def play(table, source):
    await table.gm.run("mystery import", file=("secret.md", source.encode()))
    await table.gm.run("mystery attach", clue="chain", picture=("secret.png", picture()))
    await table.gm.run("mystery reveal", clue="chain")


async def whole(message):
    """With its files and what its menus send, and without the ids of messages and pieces."""
    values = [it["value"] for menu in controls_of(message) for it in menu.get("options", ())]
    ids = [re.sub(r":\d+", "", it["custom_id"], count=1) for it in controls_of(message)]
    return text_of(message), values, ids, [await file.read() for file in message.attachments]


async def all_that_a_player_can_get(table):
    alice, seen = table.alice, []
    seen += [await whole(it) for it in alice.history() if it.embeds]
    for command in table.bot.tree.get_command("mystery").commands:
        options = {
            it.name: GUESS if it.type.name == "string" else ("a.png", picture())
            for it in command.parameters
            if it.required
        }
        name = command.qualified_name
        seen.append(await whole((await alice.run(name, **options)).message))
        for option in (it.name for it in command.parameters if it.autocomplete):
            seen.append(await alice.suggestions(name, option))
            seen.append((await alice.run(name, **options | {option: GUESS})).text)
    for lead in ("mill", "mayor"):
        seen.append(await whole((await alice.run("mystery board", lead=lead)).message))
    seen.append(await whole((await alice.run("mystery handout", name="chain")).message))
    return seen


async def test_a_player_cannot_tell_a_game_with_secrets_from_one_without(table):
    await play(table, KNOWN)
    other = Table(table.env)
    await table.env.settle()
    await other.gm.run("game gm")
    await play(other, WITH_SECRETS)
    await other.gm.run("mystery attach", clue="letter", picture=("b.png", picture("blue")))
    await other.gm.run("mystery draw", lead="mill")
    await other.gm.run("mystery new", title="Secret sequel")

    seen = await all_that_a_player_can_get(other)
    assert seen == await all_that_a_player_can_get(table)
    assert "For loyal service" in str(seen)
    assert "web.png" in str(seen)
    assert "secret" not in str(seen).lower()


async def test_a_gm_who_steps_down_can_use_none_of_their_cards(table):
    gm = table.gm
    await play(table, WITH_SECRETS)
    cards = [
        await gm.run("mystery open"),
        await gm.run("mystery open", lead="mill"),
        await gm.run("mystery clue", lead="mill", text="Secret", picture=("a.png", picture())),
        await gm.run("mystery draw", lead="mill"),
        await gm.run("mystery delete", mystery="Ashes"),
    ]
    await table.join("mod", manage_channels=True).run("game gm", change="hand over")
    for card in cards:
        for control in controls_of(card):
            if "label" in control:
                answer = await gm.press(card, control["label"])
            else:
                answer = await gm.pick(
                    card, control["options"][0]["label"], menu=control["placeholder"]
                )
            assert re.match("Only the GM|That drawn clue is gone", answer.text), control
