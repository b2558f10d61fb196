"""Writing and correcting a mystery through forms."""

from dataclasses import replace

from bot.cogs.mystery import buttons
from bot.cogs.mystery.mystery_edit import MysteryEdit
from bot.cogs.mystery.rendering import EMOJI
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import Field, menu_field, option, text_field
from bot.core.forms import handing_back
from bot.core.replies import show_form
from bot.core.text import digest
from bot.core.transactions import reading
from bot.play.editing import editing
from rules.mystery import editing as rules
from rules.mystery import model
from rules.mystery.model import KINDS, Clue, Lead, Mystery
from rules.names import clean_name
from storage.engine.database import Stale
from storage.features.mysteries import MYSTERIES, Case, open_case


def save_lead(edit: MysteryEdit, lead: Lead) -> None:
    verb = "Added" if lead.id == edit.mystery.next_id else "Changed"
    mystery = rules.with_lead(edit.mystery, lead)
    edit.revise(mystery, f"{verb} “{mystery.lead(lead.id).name}”.", "lead", lead.id)


def save_clue(edit: MysteryEdit, clue: Clue) -> None:
    verb = "Added" if clue.id == edit.mystery.next_id else "Changed"
    mystery = rules.with_clue(edit.mystery, clue)
    edit.revise(mystery, f"{verb} a clue at “{mystery.lead(clue.at).name}”.", "clue", clue.id)


def paragraph(label: str, key: str, value: str, limit: int, *, required: bool = False) -> Field:
    return text_field(label, key, value, limit=limit, required=required, paragraph=True)


async def _load(interaction: Interaction, case_id: int) -> Case:
    async with reading(interaction) as (session, viewer):
        return await open_case(session, viewer, case_id)


def _lead(mystery: Mystery, lead_id: int) -> Lead:
    return mystery.lead(lead_id) if lead_id else Lead(mystery.next_id, "")


def _clue(mystery: Mystery, clue_id: int, at: int) -> Clue:
    return mystery.clue(clue_id) if clue_id else Clue(mystery.next_id, at, "")


def _require_unchanged(seen: str, current: str, what: str) -> None:
    """A form carries a digest of what it showed, so that only a change to that stops it."""
    if seen and seen != current:
        raise Stale(f"Someone changed {what} while your form was open, so yours is not saved.")


def _story_digest(case: Case) -> str:
    return digest(case.name, case.value.premise, case.value.truth)


def _lead_digest(lead: Lead) -> str:
    return digest(lead.name, lead.kind, lead.start, lead.description, lead.notes)


def _clue_digest(clue: Clue) -> str:
    return digest(clue.text, clue.points_to, clue.handout, clue.at)


@buttons.EDIT_STORY.handled_by
async def _ask_for_story(interaction: Interaction, case_id: int) -> None:
    case = await _load(interaction, case_id)
    await show_form(
        interaction,
        "The story",
        _save_story.id(case_id, _story_digest(case)),
        text_field("Title", "title", case.name, limit=model.NAME_LENGTH),
        paragraph(
            "What the players are told", "premise", case.value.premise, model.DESCRIPTION_LENGTH
        ),
        paragraph("What is really going on", "truth", case.value.truth, model.TRUTH_LENGTH),
    )


@action("mystery.save_story")
async def _save_story(interaction: Interaction, case_id: int, seen: str = "") -> None:
    premise, truth = filled(interaction, "premise"), filled(interaction, "truth")
    async with (
        handing_back(interaction, "premise", "truth"),
        editing(interaction, MysteryEdit(case_id)) as edit,
    ):
        _require_unchanged(seen, _story_digest(edit.piece), "the story")
        title = clean_name(filled(interaction, "title"), limit=model.NAME_LENGTH)
        edit.piece = await MYSTERIES.rename(edit.session, edit.piece, title)
        mystery = rules.with_story(edit.mystery, premise, truth)
        edit.revise(mystery, "Changed the story.", "desk")


@buttons.EDIT_LEAD.handled_by
async def _ask_for_lead(interaction: Interaction, case_id: int, lead_id: int) -> None:
    mystery = (await _load(interaction, case_id)).value
    lead = _lead(mystery, lead_id)
    start = lead.start or not mystery.leads
    kinds = [option(it.title(), it, emoji=EMOJI[it], chosen=it == lead.kind) for it in KINDS]
    starts = [
        option("Has to find it", "hidden", chosen=not start),
        option("Knows of it from the start", "start", chosen=start),
    ]
    await show_form(
        interaction,
        "Edit a lead" if lead_id else "Add a lead",
        _save_lead.id(case_id, lead_id, _lead_digest(lead) if lead_id else ""),
        text_field("Name", "name", lead.name, limit=model.NAME_LENGTH),
        menu_field("It is a", "kind", kinds),
        menu_field("The party", "start", starts),
        paragraph(
            "What the players are told", "description", lead.description, model.DESCRIPTION_LENGTH
        ),
        paragraph("Your own notes", "notes", lead.notes, model.NOTES_LENGTH),
    )


@action("mystery.save_lead")
async def _save_lead(interaction: Interaction, case_id: int, lead_id: int, seen: str = "") -> None:
    async with (
        handing_back(interaction, "description", "notes"),
        editing(interaction, MysteryEdit(case_id)) as edit,
    ):
        lead = _lead(edit.mystery, lead_id)
        _require_unchanged(seen, _lead_digest(lead), "that lead")
        lead = replace(
            lead,
            name=filled(interaction, "name"),
            kind=next((kind for kind in KINDS if kind == filled(interaction, "kind")), "place"),
            start=filled(interaction, "start") == "start",
            description=filled(interaction, "description"),
            notes=filled(interaction, "notes"),
        )
        save_lead(edit, lead)


@buttons.EDIT_CLUE.handled_by
async def _ask_for_clue(interaction: Interaction, case_id: int, clue_id: int, at: int) -> None:
    mystery = (await _load(interaction, case_id)).value
    clue = _clue(mystery, clue_id, at)
    targets = "; ".join(mystery.lead(target).name for target in clue.points_to)
    await show_form(
        interaction,
        "Edit a clue" if clue_id else "Add a clue",
        _save_clue.id(case_id, clue_id, _clue_digest(clue) if clue_id else ""),
        paragraph("What the party finds", "text", clue.text, model.CLUE_LENGTH, required=True),
        text_field(
            "Points to",
            "points_to",
            targets,
            hint="Leads, with ; between them",
            limit=model.TARGETS_LENGTH,
            required=False,
        ),
        paragraph("A handout for them to keep", "handout", clue.handout, model.HANDOUT_LENGTH),
        text_field("Found at", "at", mystery.lead(clue.at).name, limit=model.NAME_LENGTH),
    )


@action("mystery.save_clue")
async def _save_clue(interaction: Interaction, case_id: int, clue_id: int, seen: str = "") -> None:
    async with (
        handing_back(interaction, "text", "handout"),
        editing(interaction, MysteryEdit(case_id)) as edit,
    ):
        at = edit.mystery.lead_called(filled(interaction, "at")).id
        clue = _clue(edit.mystery, clue_id, at)
        _require_unchanged(seen, _clue_digest(clue), "that clue")
        clue = replace(
            clue,
            at=at,
            text=filled(interaction, "text"),
            points_to=edit.mystery.ids_called(filled(interaction, "points_to")),
            handout=filled(interaction, "handout"),
        )
        save_clue(edit, clue)


@buttons.DELETE_LEAD.handled_by
async def _delete_lead(interaction: Interaction, case_id: int, lead_id: int) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        mystery = edit.mystery
        clues = " and its clues" if mystery.clues_at(lead_id) else ""
        receipt = f"Deleted “{mystery.lead(lead_id).name}”{clues}."
        edit.revise(rules.without_lead(mystery, lead_id), receipt, "desk")


@buttons.DELETE_CLUE.handled_by
async def _delete_clue(interaction: Interaction, case_id: int, clue_id: int) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        at = edit.mystery.lead(edit.mystery.clue(clue_id).at)
        mystery = rules.without_clue(edit.mystery, clue_id)
        edit.revise(mystery, f"Deleted a clue at “{at.name}”.", "lead", at.id)


@buttons.REMOVE_PICTURE.handled_by
async def _remove_picture(interaction: Interaction, case_id: int, clue_id: int) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        save_clue(edit, replace(edit.mystery.clue(clue_id), picture=""))
