"""The card's Change form: a number, or something from the library, without the whole text."""

from bot.cogs.character import card
from bot.cogs.character.editor import answer, is_up
from bot.cogs.initiative import TrackerEdit, handle_of
from bot.core.actions import action, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu_field, menu_pages, option, text_field
from bot.core.replies import show_form
from bot.core.text import clip, plain
from bot.core.transactions import reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.sheets import require_rulebook, rulebook_of, sheet_of
from rules.combat.decisions import Revise
from rules.combat.stats import MAX_NAME
from rules.names import clean_name
from rules.refusal import Refusal
from rules.rulebooks.characters import has_points, made
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_changes import changed, left_behind, removable, spells_without_slots
from storage.characters import Character, rename_character

_MOST_MENUS = 3
_MOST_FIELDS = 5


@card.CHANGE.handled_by
async def _ask(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        book = require_rulebook(await rulebook_of(session, viewer), viewer)
        character = await open_controlled(session, viewer, character_id)
        sheet = await sheet_of(session, viewer, character) or Sheet()
    hint = f"{book.first_track} 12, Level 2"
    fields = [text_field("Numbers to change", "numbers", hint=hint, limit=300, required=False)]
    if book.library:
        label, hint = "Add from the library", "Weapons, spells or features. Part of a name will do"
        fields.append(text_field(label, "add", hint=hint, limit=500, required=False))
    pages = menu_pages([option(name, handle_of(name)) for name in removable(sheet)])
    fields += [
        menu_field("Take away", f"remove{place}", options, required=False, most=MENU_LIMIT)
        for place, options in enumerate(pages[:_MOST_MENUS])
    ]
    is_author = viewer.is_gm if character.is_npc else character.owner_id == viewer.user_id
    if is_author and len(fields) < _MOST_FIELDS:
        fields.append(text_field("A new name", "name", limit=MAX_NAME, required=False))
    await show_form(interaction, character.name, _change.id(character_id), *fields)


@action("character.changed")
async def _change(interaction: Interaction, character_id: int) -> None:
    numbers, added = filled(interaction, "numbers"), filled(interaction, "add")
    handles = [each for at in range(_MOST_MENUS) for each in filled_all(interaction, f"remove{at}")]
    new_name = filled(interaction, "name")
    if not (numbers or added or handles or new_name):
        raise Refusal("Give a number, as in “AC 17”, or something to add or take away.")
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        book = require_rulebook(edit.stored.book, edit.viewer)
        character = await open_controlled(edit.session, edit.viewer, character_id)
        await edit.stored.read(edit.session, [character.id])
        old = edit.stored.sheet(character)
        removed = [name for name in removable(old) if handle_of(name) in handles]
        sheet = changed(book, old, numbers, added, removed)
        if has_points(book, sheet) and not character.is_npc:
            sheet = made(book, sheet, edit.dice)
        edit.stored.put_sheet(character, sheet, edit.dice)
        edit.what, edit.show = f"editing {character.name}", is_up(edit, character)
        if new_name:
            character = await _rename(edit, character, new_name, only=sheet == old)
    gained = [trait for trait in sheet.traits if trait not in old.traits]
    news = [f"Saved, with {', '.join(gained)}." if gained else "Saved."]
    news += [
        f"{name} needs a slot: change a number, as in “Slots{level} 2”."
        for name, level in spells_without_slots(book, sheet).items()
        if name in gained
    ]
    if fixed := left_behind(book, old, sheet):
        news.append(
            f"These have not followed. If they should, change them yourself: {', '.join(fixed)}."
        )
    await answer(interaction, edit, character, clip(plain(" ".join(news)), 1500))


async def _rename(edit: TrackerEdit, character: Character, typed: str, *, only: bool) -> Character:
    """An NPC's copies in a fight keep the names that the players know them by."""
    name = clean_name(typed, limit=MAX_NAME)
    renamed = await rename_character(edit.session, edit.viewer, character, name)
    if renamed != character:
        edit.what = f"{'' if only else 'editing and '}renaming {character.name} to {renamed.name}"
        await edit.log()
    for combatant in [] if character.is_npc else edit.stored.copies_of(character):
        edit.play(Revise(combatant, name=name))
        edit.show = True
    return renamed
