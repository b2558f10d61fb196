"""Rolling on a table, and showing the players a result that was rolled in private."""

import discord

from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, embed_of, update_controls, whisper
from bot.core.slash import download
from bot.core.text import DESCRIPTION_LIMIT, clip, mention, plain, width
from bot.core.transactions import changing, reading
from bot.play.editing import log_change
from bot.play.last_rolls import note_unlogged_roll
from rules.refusal import Refusal
from rules.tables.drawing import Draw
from rules.tables.readers import MAX_FILE_BYTES
from storage.documents.log import note_roll
from storage.engine import workers
from storage.features.random_tables import TABLES, LinkedTables

_FILENAME = "result.txt"


@action("table.roll")
async def roll(
    interaction: Interaction, table_id: int, times: int, private: bool, modifier: int = 0
) -> None:
    async with reading(interaction) as (session, viewer):
        table = await TABLES.open(session, viewer, table_id)
        reach = await LinkedTables.load(session, viewer, [table])
    note_unlogged_roll(interaction)
    dice = interaction.client.dice
    draws = await workers.GENERAL.run(
        lambda: [reach.draw(table.name, dice, modifier) for _ in range(times)]
    )
    if reach.changed:
        async with changing(interaction) as (session, viewer):
            await reach.save(session)
            note_roll(session)
            public = not (private or reach.holds_secrets)
            await log_change(session, viewer, "table", f"a draw from {table.name}", public=public)

    embed, uploads = _result(table.name, draws)
    again = button("Roll again", roll.id(table_id, times, private, modifier), emoji="🎲")
    if private or reach.holds_secrets:
        embed.colour = discord.Colour(colours.SECRET)
        controls = [
            button("Reveal", reveal.id(table_id, times, private, modifier), "primary"),
            again,
        ]
        await whisper(interaction, Reply(embeds=[embed], rows=[controls], uploads=uploads))
    else:
        who = f"{mention(viewer.user_id)} rolled"
        await announce(interaction, Reply(who, [embed], [[again]], uploads))


def _result(name: str, draws: list[Draw]) -> tuple[discord.Embed, list[Upload]]:
    """The description holds the results alone, so that Reveal can post it and name no table."""
    if len(draws) == 1:
        whole, shown = draws[0].text, plain(draws[0].text[: 2 * DESCRIPTION_LIMIT])
    else:
        whole = "\n\n".join(draw.text for draw in draws)
        shown = "\n".join(f"• {plain(draw.text[: 2 * DESCRIPTION_LIMIT])}" for draw in draws)
    notes = list(dict.fromkeys(note for draw in draws for note in draw.notes))
    uploads = []
    if width(shown) > DESCRIPTION_LIMIT:
        uploads.append(Upload(_FILENAME, whole.encode()))
        notes.append("The whole result is in the file.")
    embed = embed_of(name, shown, colours.TABLE)
    working = clip(" | ".join(_working(draw) for draw in draws), 600)
    return embed.set_footer(text="\n".join([working, *notes])), uploads


def _working(draw: Draw) -> str:
    first, *others = draw.picks
    return " · ".join(
        [
            f"{first.die}{f' {first.modifier:+}' if first.modifier else ''} → {first.total}",
            *(f"{pick.table}: {pick.die} → {pick.total}" for pick in others),
            *(f"{formula} → {total}" for formula, total in draw.rolls),
        ]
    )


@action("table.reveal")
async def reveal(
    interaction: Interaction, table_id: int, times: int, private: bool, modifier: int = 0
) -> None:
    # Only its roller can see the pressed message, so the message itself can be the record.
    message = interaction.message
    if message is None or not message.embeds:
        raise Refusal("That result is gone. Roll again.")
    uploads = [
        Upload(_FILENAME, await download(file, MAX_FILE_BYTES)) for file in message.attachments
    ]
    embed = discord.Embed(description=message.embeds[0].description, colour=colours.RESULT)
    again = button("Roll again", roll.id(table_id, times, private, modifier), emoji="🎲")
    await update_controls(interaction, [[again]])
    who = f"{mention(interaction.user.id)} reveals"
    await announce(interaction, Reply(who, [embed], uploads=uploads))
