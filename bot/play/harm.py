"""A suit that a hit has ruined, and the GM's say in that."""

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, button
from bot.core.replies import announce
from bot.core.text import bold
from bot.core.transactions import changing
from rules.kit.gear import mended
from storage.characters import Character, open_character
from storage.features.gear import LOADOUTS


def ruined_suit(wearer: Character) -> tuple[str, Control]:
    """The news, and the button with which the GM overrules it."""
    news = f"🧑‍🚀 {bold(wearer.name)}'s space suit is **ruined**."
    return news, button("Suit holds (GM)", _spare.id(wearer.id))


@action("gear.spare")
async def _spare(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("rule that a suit holds")
        wearer = await open_character(session, viewer, character_id)
        loadout = (await LOADOUTS.load(session, viewer, wearer)).value
        await LOADOUTS.record(
            session, viewer, "sparing a suit", {wearer: mended(loadout)}, public=True
        )
    await announce(interaction, f"🧑‍🚀 The GM rules that {bold(wearer.name)}'s suit holds.")
