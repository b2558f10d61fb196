"""The forms that make and edit a sheet."""

from bot.cogs.character import card
from bot.cogs.initiative import TrackerEdit, follow
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import menu_field, text_field
from bot.core.forms import handing_back
from bot.core.members import display_name
from bot.core.replies import show_form, update, whisper
from bot.core.transactions import changing, reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.sheets import (
    NEW_CHARACTER,
    ready_options,
    require_rulebook,
    rulebook_of,
    save_sheets,
    sheet_of,
)
from rules.combat.stats import MAX_NAME
from rules.dice.formulas import names_in
from rules.dice.tree import Number
from rules.names import clean_name
from rules.refusal import Refusal
from rules.rulebooks.characters import made
from rules.rulebooks.model import Rulebook
from rules.rulebooks.ready_made import ready_sheet
from rules.rulebooks.sheet import Action, Sheet, stat_key
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from storage.characters import Character, ensure_character
from storage.engine.database import Stale
from storage.features.character_sheets import SHEETS

_BOX = 4000
_MOST_AT_ONCE = 25


@NEW_CHARACTER.handled_by
async def ask_new(interaction: Interaction, npc: bool) -> None:
    async with reading(interaction) as (session, viewer):
        book = require_rulebook(await rulebook_of(session, viewer), viewer)
    if npc:
        viewer.require_gm("keep NPCs")
    hint = "Or paste a whole sheet below" if npc else "Your own, unless the sheet has one"
    ready = [] if npc else ready_options(book)
    await show_form(
        interaction,
        "New NPC" if npc else "New character",
        _create.id(npc),
        text_field("Name", "name", hint=hint, limit=MAX_NAME, required=False),
        text_field(
            "Stats, then one action on each line",
            "sheet",
            _starter(book),
            limit=_BOX,
            required=not ready,
            paragraph=True,
        ),
        *(
            [menu_field("Or take a ready-made one", "ready", ready, required=False)]
            if ready
            else []
        ),
    )


def _starter(book: Rulebook) -> str:
    """The rulebook's plain numbers, and one action to copy."""
    changed = {key for condition in book.conditions.values() for key in condition.stats}
    kind = next(iter(book.kinds.values()))
    # A switch in small letters, such as `undead 0`, is left out unless an attack reads it.
    asked = {
        stat_key(name.typed) for value in kind.takes.values() for name in names_in(value.formula)
    }
    stats = {
        it.name: str(it.formula)
        for key, it in book.stats.items()
        if isinstance(it.formula, Number)
        and key != "order"
        and (it.formula.value or key not in changed)
        and not (it.name.islower() and it.formula.value <= 1 and key not in asked)
    }
    for track in book.tracks.values():  # Their defaults are placeholders, such as 1 hit point.
        if stats.get(track) == "1":
            stats[track] = "10"
    example = next(
        (
            it.action.values
            for it in book.examples
            if it.action.kind == kind.name and it.action.values
        ),
        {},
    )
    return write_sheet(
        Sheet("", dict(list(stats.items())[:14]), actions=(Action("Weapon", kind.name, example),)),
        heading=False,
    )


@action("character.create")
async def _create(interaction: Interaction, npc: bool) -> None:
    async with handing_back(interaction, "name", "sheet"):
        async with changing(interaction) as (session, viewer):
            book = require_rulebook(await rulebook_of(session, viewer), viewer)
            name = filled(interaction, "name") or ("" if npc else display_name(interaction.user))
            name = name and clean_name(name, limit=MAX_NAME)
            sheets = _new_sheets(interaction, book, name)
            if len(sheets) > _MOST_AT_ONCE:
                raise Refusal(f"Make at most {_MOST_AT_ONCE} characters at once.")
            for sheet in sheets:
                character = await ensure_character(session, viewer, sheet.name, npc=npc)
                if await sheet_of(session, viewer, character):
                    raise Refusal(
                        f"{character.name} already has a sheet here. Use /character edit."
                    )
            first, *others = await save_sheets(
                session, viewer, book, sheets, interaction.client.dice, npc=npc
            )
            reply = await card.card_of(
                session, viewer, first, f"Saved, with {len(others)} more." if others else "Saved."
            )
        await whisper(interaction, reply)


def _new_sheets(interaction: Interaction, book: Rulebook, name: str) -> list[Sheet]:
    text, title = filled(interaction, "sheet"), filled(interaction, "ready")
    if not (text or title):
        raise Refusal("Write a sheet, or pick a ready-made character.")
    if not title:
        return read_sheets(text, book, name)
    if text and text.split() != _starter(book).split():
        raise Refusal("You have written a sheet and picked a ready-made one. Clear one of the two.")
    return [ready_sheet(book, title, name, interaction.client.dice)]


@card.EDIT.handled_by
async def ask_edit(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        book = require_rulebook(await rulebook_of(session, viewer), viewer)
        character = await open_controlled(session, viewer, character_id)
        stored = await SHEETS.load(session, viewer, character)
        sheet = await sheet_of(session, viewer, character)
    text = write_sheet(sheet, heading=False) if sheet else _starter(book)
    if len(text) > _BOX:
        raise Refusal(
            "That sheet is too long for a form. Export it, change the file and import it."
        )
    field = text_field(
        "Stats, then one action on each line", "sheet", text.strip(), limit=_BOX, paragraph=True
    )
    await show_form(interaction, character.name, _save.id(character.id, stored.revision), field)


@action("character.save")
async def _save(interaction: Interaction, character_id: int, revision: int) -> None:
    async with handing_back(interaction, "sheet"):
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            session, viewer, stored = edit.session, edit.viewer, edit.stored
            book = require_rulebook(stored.book, viewer)
            character = await open_controlled(session, viewer, character_id)
            if (await SHEETS.load(session, viewer, character)).revision != revision:
                raise Stale(
                    "The sheet has changed since that form was opened, so nothing was saved."
                )
            sheet, *others = read_sheets(filled(interaction, "sheet"), book, character.name)
            if others:
                raise Refusal("This form holds one sheet. Use /character create for others.")
            await stored.read(session, [character.id])
            sheet = sheet if character.is_npc else made(book, sheet, edit.dice)
            stored.put_sheet(character, sheet, edit.dice)
            edit.what, edit.show = f"editing {character.name}", is_up(edit, character)
        await answer(interaction, edit, character, "Saved.")


def is_up(edit: TrackerEdit, character: Character) -> bool:
    acting = edit.tracker.acting
    return acting is not None and acting.character_id == character.id


async def answer(
    interaction: Interaction, edit: TrackerEdit, character: Character, text: str = ""
) -> None:
    """The card as it now is, in place of the one that was pressed."""
    async with reading(interaction) as (session, viewer):
        reply = await card.card_of(session, viewer, character, text)
    await (update if interaction.message else whisper)(interaction, reply)
    await follow(interaction, edit)
