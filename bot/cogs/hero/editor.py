"""The forms in which a hero is written. What was typed is kept until it is right."""

from dataclasses import replace

from bot.cogs.hero.card import FORMS, hero_card
from bot.cogs.hero.sheets import HEROES, judge
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button, menu_field, option, text_field
from bot.core.forms import Overtaken
from bot.core.messages import Reply
from bot.core.replies import show_form, update, whisper
from bot.core.transactions import changing, reading
from bot.play.sheet_commands import CharacterSheet
from rules.clash.heroes import Hero
from rules.clash.sheets import read_hero, write_lines
from rules.saved_files import Json
from rules.typed_numbers import whole_number
from storage.characters import rename_character, require_author
from storage.engine.database import Session
from storage.features.heroes import BUDGETS, HERO_DRAFTS, EditedSheet, HeroDraft
from storage.viewer import Viewer


async def open_form(interaction: Interaction, draft: HeroDraft) -> None:
    forms = [
        option("None", "none", chosen=draft.form not in FORMS),
        *(option(form.title(), form, FORMS[form], chosen=form == draft.form) for form in FORMS),
    ]
    target = draft.target
    await show_form(
        interaction,
        "Edit your hero" if target.character_id else "A new hero",
        _submit.id(target.character_id or 0, target.revision, target.npc),
        text_field("Name", "name", draft.name),
        text_field(
            "Traits, one a line, with knacks after a colon",
            "traits",
            draft.traits,
            hint="Boxing d10: Haymaker, Jab\nFast On Her Feet d8\nPerceptive d8",
            limit=4000,
            paragraph=True,
        ),
        text_field(
            "External traits, which can be taken away",
            "external",
            draft.external,
            hint="Grandfather's Gloves d6",
            limit=1000,
            required=False,
            paragraph=True,
        ),
        text_field(
            "Powers: name (Energy cost): bonus",
            "powers",
            draft.powers,
            hint="Dragon Breath (2): 2d6",
            limit=1000,
            required=False,
            paragraph=True,
        ),
        menu_field("Form", "form", forms, required=False),
    )


async def open_editor(interaction: Interaction, entry: CharacterSheet[Hero]) -> None:
    hero, target = entry.sheet, EditedSheet(entry.character.id, entry.revision)
    await open_form(
        interaction, HeroDraft(target, hero.name, *write_lines(hero), hero.form or "none")
    )


async def editable_card(session: Session, viewer: Viewer, entry: CharacterSheet[Hero]) -> Reply:
    card = hero_card(entry.sheet, await judge(session, viewer, entry))
    buttons = [
        button("Edit", _edit.id(entry.character.id), "primary"),
        button("Speed, Energy, weapon", _edit_details.id(entry.character.id)),
    ]
    return Reply(embeds=[card], rows=[buttons])


async def _own_entry(session: Session, viewer: Viewer, character_id: int) -> CharacterSheet[Hero]:
    entry = await HEROES.open(session, viewer, character_id)
    require_author(viewer, entry.character)
    return entry


@action("hero.edit")
async def _edit(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        entry = await _own_entry(session, viewer, character_id)
    await open_editor(interaction, entry)


@action("hero.submit")
async def _submit(interaction: Interaction, character_id: int, revision: int, npc: bool) -> None:
    typed = (filled(interaction, key) for key in ("name", "traits", "external", "powers", "form"))
    draft = HeroDraft(EditedSheet(character_id or None, revision, npc), *typed)
    fields = draft.fields()
    hero = read_hero(fields)
    async with changing(interaction) as (session, viewer):
        entry = await _save(session, viewer, draft.target, hero, fields)
        reply = await editable_card(session, viewer, entry)
    await (update if interaction.message else whisper)(interaction, reply)


async def _save(
    session: Session, viewer: Viewer, target: EditedSheet, hero: Hero, fields: Json
) -> CharacterSheet[Hero]:
    if target.character_id is None:
        energy = (await BUDGETS.value_in(session, viewer.game.id)).energy
        hero = hero.model_copy(update={"energy": energy})
        return await HEROES.add(session, viewer, hero, npc=target.npc)
    entry = await _own_entry(session, viewer, target.character_id)
    hero = entry.sheet.model_copy(update={field: getattr(hero, field) for field in fields})
    character = await rename_character(session, viewer, entry.character, hero.name)
    if entry.revision != target.revision:
        raise _overtaken(character.name, _submit.id(character.id, entry.revision, target.npc))
    stored = await HEROES.sheets.put(session, character.id, hero, revision=target.revision)
    await HEROES.log(session, viewer, character, "editing")
    return CharacterSheet(character, hero, stored.revision)


def _overtaken(name: str, custom_id: str) -> Overtaken:
    return Overtaken(f"{name} changed while the form was open. Save again to overwrite.", custom_id)


@action("hero.reopen")
async def _reopen(interaction: Interaction, draft_id: int) -> None:
    """For the Fix it buttons that earlier releases posted."""
    async with reading(interaction) as (session, viewer):
        draft = (await HERO_DRAFTS.open(session, viewer, draft_id)).value
        if draft.target.character_id:
            entry = await _own_entry(session, viewer, draft.target.character_id)
            draft = replace(draft, target=replace(draft.target, revision=entry.revision))
    await open_form(interaction, draft)


@action("hero.details")
async def _edit_details(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        entry = await _own_entry(session, viewer, character_id)
    hero = entry.sheet
    weapons = [
        option("No", "no", chosen=not hero.deadly),
        option("Yes", "yes", "Hurts more under the deadly weapons house rule", chosen=hero.deadly),
    ]
    await show_form(
        interaction,
        hero.name,
        _submit_details.id(character_id, entry.revision),
        text_field("Speed: the highest goes first", "speed", str(hero.speed), limit=3),
        text_field("Energy: pays for powers", "energy", str(hero.energy), limit=2),
        menu_field("Carries a deadly weapon", "deadly", weapons, required=False),
    )


@action("hero.submit_details")
async def _submit_details(interaction: Interaction, character_id: int, revision: int = 0) -> None:
    details = {
        key: whole_number(filled(interaction, key), f"the {key}") for key in ("speed", "energy")
    }
    details["deadly"] = filled(interaction, "deadly") == "yes"
    async with changing(interaction) as (session, viewer):
        entry = await _own_entry(session, viewer, character_id)
        if revision not in (0, entry.revision):
            raise _overtaken(entry.character.name, _submit_details.id(character_id, entry.revision))
        hero = read_hero(entry.sheet.model_dump() | details)
        await HEROES.sheets.put(session, character_id, hero, revision=entry.revision)
        await HEROES.log(session, viewer, entry.character, "editing")
        reply = await editable_card(session, viewer, replace(entry, sheet=hero))
    await update(interaction, reply)
