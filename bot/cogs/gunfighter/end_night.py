"""The end of a game night, when every gunfighter's ISF is worked out again."""

from bot.cogs.gunfighter.book import QSLS
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.text import MESSAGE_LIMIT, bold, fit_lines
from bot.core.transactions import changing
from rules.kit import gunfighter as rules
from rules.refusal import Refusal
from storage.features.gunfighters import BOOKS, GUNFIGHTERS, TRAININGS


async def end_night(interaction: Interaction) -> None:
    public: list[str] = []
    secret: list[str] = []
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("end the night")
        book = await BOOKS.value_in(session, viewer.game.id)
        costs = book.level_costs if QSLS.of(viewer.game) else ()
        rested = {}
        for character, stored in await TRAININGS.in_game(session, viewer):
            if sheet := await GUNFIGHTERS.get(session, character.id):
                rested[character] = rules.end_night(stored.value, costs)
                old, new = (
                    sheet.value.intelligence + training.isf_bonus
                    for training in (stored.value, rested[character])
                )
                isf = f"{old} → **{new}**" if new != old else str(old)
                (secret if character.is_npc else public).append(f"{bold(character.name)} {isf}")
        if not rested:
            raise Refusal("This game has no gunfighters yet.")
        await TRAININGS.record(session, viewer, "the night's end", rested, public=bool(public))
    if public:
        await announce(interaction, fit_lines(["🌙 The night ends. ISF:", *public], MESSAGE_LIMIT))
    if secret:
        await whisper(interaction, fit_lines(["🌙 The NPCs' ISF:", *secret], MESSAGE_LIMIT))
