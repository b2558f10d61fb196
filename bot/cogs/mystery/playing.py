"""Beginning a mystery, revealing its parts and taking them back."""

from bot.cogs.mystery import buttons
from bot.cogs.mystery.buttons import Page
from bot.cogs.mystery.editing import MysteryEdit, changing_mystery
from bot.core.actions import chosen
from bot.core.base import Interaction
from rules.mystery import play


async def set_found(
    change: MysteryEdit, clue_id: int, found: bool, page: Page, number: int
) -> None:
    mystery = change.mystery
    at = mystery.lead(mystery.clue(clue_id).at).name
    rule, verb = (play.reveal_clue, "Revealed") if found else (play.hide_clue, "Took back")
    await change.save(rule(mystery, clue_id), f"{verb} a clue at “{at}”.", page, number)


async def set_known(change: MysteryEdit, lead_id: int, known: bool) -> None:
    name = change.mystery.lead(lead_id).name
    rule, verb = (play.reveal_lead, "Revealed") if known else (play.hide_lead, "Hid")
    await change.save(rule(change.mystery, lead_id), f"{verb} “{name}”.", "lead", lead_id)


@buttons.BEGIN.handled_by
async def _begin(interaction: Interaction, case_id: int) -> None:
    async with changing_mystery(interaction, case_id) as change:
        await change.save(play.begin(change.mystery), "Began the mystery.", "desk")


@buttons.PICK_TO_REVEAL.handled_by
async def _pick_to_reveal(interaction: Interaction, case_id: int, page: Page, number: int) -> None:
    async with changing_mystery(interaction, case_id) as change:
        await set_found(change, int(chosen(interaction)[0]), True, page, number)


@buttons.SET_FOUND.handled_by
async def _set_found(interaction: Interaction, case_id: int, clue_id: int, found: bool) -> None:
    async with changing_mystery(interaction, case_id) as change:
        await set_found(change, clue_id, found, "clue", clue_id)


@buttons.SET_KNOWN.handled_by
async def _set_known(interaction: Interaction, case_id: int, lead_id: int, known: bool) -> None:
    async with changing_mystery(interaction, case_id) as change:
        await set_known(change, lead_id, known)


@buttons.UNDO.handled_by
async def _undo(
    interaction: Interaction, case_id: int, revision: int, page: Page, number: int
) -> None:
    async with changing_mystery(interaction, case_id) as change:
        change.case.require_revision(
            revision,
            "The mystery has changed since that card. /mystery undo takes back the latest.",
        )
        await change.undo()
        change.then = page, number
