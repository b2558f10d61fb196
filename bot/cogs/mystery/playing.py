"""Beginning a mystery, revealing its parts and taking them back."""

from bot.cogs.mystery import buttons, names
from bot.cogs.mystery.buttons import Page
from bot.cogs.mystery.mystery_edit import MysteryEdit
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, option
from bot.core.messages import Reply
from bot.core.text import plain
from bot.core.transactions import reading
from bot.play.editing import editing
from rules.mystery import play
from storage.features.mysteries import open_case


def set_found(edit: MysteryEdit, clue_id: int, found: bool, page: Page, number: int) -> None:
    mystery = edit.mystery
    at = mystery.lead(mystery.clue(clue_id).at).name
    rule, verb = (play.reveal_clue, "Revealed") if found else (play.hide_clue, "Took back")
    edit.revise(rule(mystery, clue_id), f"{verb} a clue at “{at}”.", page, number)


def set_known(edit: MysteryEdit, lead_id: int, known: bool) -> None:
    name = edit.mystery.lead(lead_id).name
    rule, verb = (play.reveal_lead, "Revealed") if known else (play.hide_lead, "Hid")
    edit.revise(rule(edit.mystery, lead_id), f"{verb} “{name}”.", "lead", lead_id)


@buttons.BEGIN.handled_by
async def _begin(interaction: Interaction, case_id: int) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        edit.revise(play.begin(edit.mystery), "Began the mystery.", "desk")


@buttons.PICK_TO_REVEAL.handled_by
async def _pick_to_reveal(interaction: Interaction, case_id: int, page: Page, number: int) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        set_found(edit, int(chosen(interaction)[0]), True, page, number)


@buttons.SET_FOUND.handled_by
async def _set_found(interaction: Interaction, case_id: int, clue_id: int, found: bool) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        set_found(edit, clue_id, found, "clue", clue_id)


@buttons.SET_KNOWN.handled_by
async def _set_known(interaction: Interaction, case_id: int, lead_id: int, known: bool) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        set_known(edit, lead_id, known)


@buttons.UNDO.handled_by
async def _undo(
    interaction: Interaction, case_id: int, revision: int, page: Page, number: int
) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        edit.piece.require_revision(
            revision,
            "The mystery has changed since that card. /mystery undo takes back the latest.",
        )
        await edit.undo()
        edit.then = page, number


async def which_clue(interaction: Interaction, typed: str, found: bool) -> Reply | None:
    """A menu of the clues that the words fit, if they fit several."""
    async with reading(interaction) as (session, viewer):
        case = await open_case(session, viewer, 0)
    clues = names.clues_fitting(case.value, typed)
    if len(clues) < 2:
        return None
    options = [
        option(it.text, it.id, f"At {case.value.lead(it.at).name}") for it in clues[:MENU_LIMIT]
    ]
    prompt = "Reveal…" if found else "Take back…"
    question = f"“{plain(typed)}” fits more than one clue. Which is it?"
    return Reply(question, rows=[[menu(prompt, _pick_clue.id(case.id, found), options)]])


@action("mystery.pick_clue")
async def _pick_clue(interaction: Interaction, case_id: int, found: bool) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        clue = edit.mystery.clue(int(chosen(interaction)[0]))
        set_found(edit, clue.id, found, "lead", clue.at)
