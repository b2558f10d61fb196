"""The builder: a private draft of a fighter, which changes nothing until it is saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import discord

from bot.cogs.fighter import card, scores
from bot.cogs.fighter.sheets import SHEETS
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import Control, button, menu, menu_field, option, text_field
from bot.core.forms import optional_number
from bot.core.messages import Reply
from bot.core.replies import show_form, update, whisper
from bot.core.text import bold, clip, plain
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing
from rules.mma.builds import BRAWLER_SKILL_POINTS, MAX_SKILL_POINTS, as_brawler, least_skill_points
from rules.mma.ready_made import READY_MADE
from rules.mma.tables import MAX_SCORE, TECHNIQUES
from rules.mma.typed_sheets import label, read_typed
from rules.names import MAX_NAME_LENGTH, clean_name, find_named, name_key, unused_name
from rules.refusal import Refusal
from storage.characters import open_character, rename_character, require_author
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.fighters import (
    FIGHTER_DRAFTS,
    FIGHTERS,
    BuildKind,
    FighterDraft,
    FighterSheet,
    change_career,
    load_fighter,
)
from storage.viewer import Viewer

_STREET_BRAWLER = "Street brawler"


async def build_new(
    interaction: Interaction,
    name: str | None,
    start: str = READY_MADE[0].name,
    build: BuildKind | None = None,
    skill_points: int | None = None,
    *,
    npc: bool = False,
) -> None:
    """Open the builder on a ready-made fighter, for the user or for one of the game's NPCs."""
    if build is None:
        build = "campaign" if skill_points is not None else "free" if npc else "fight_club"
    if skill_points is not None and build != "campaign":
        raise Refusal("Only a campaign build has skill points.")
    built = _rebuilt(FighterSheet(sheet=READY_MADE[0].sheet), build, skill_points, npc=npc)
    async with changing(interaction) as (session, viewer):
        if npc:
            viewer.require_gm("build an NPC")
        own = await SHEETS.characters(session, viewer, own=True)
        taken = {name_key(it.name) for it in own if it.is_npc == npc}
        default = unused_name(start if npc else interaction.user.display_name, taken)
        name = clean_name(name or default)
        if name_key(name) in taken:
            raise Refusal(
                f"There is already a fighter called “{name}”. Change it with /fighter edit."
            )
        draft = await _add(session, viewer, FighterDraft(name, _started_from(built, start), npc))
    await whisper(interaction, _panel(draft))


async def edit_existing(interaction: Interaction, name: str | None) -> None:
    async with changing(interaction) as (session, viewer):
        character = await SHEETS.single_out(session, viewer, name)
        require_author(viewer, character)
        stored = await SHEETS.entry(session, character)
        value = FighterDraft(
            character.name, stored.sheet, character.is_npc, character.id, stored.revision
        )
        draft = await _add(session, viewer, value)
    await whisper(interaction, _panel(draft))


def catalogue() -> Reply:
    embed = card.titled("Ready-made fighters", "Each is a complete Fight Club build.")
    for fighter in READY_MADE:
        value = f"{fighter.blurb}\n*{card.highlights(fighter.sheet)}*"
        embed.add_field(name=fighter.name, value=value, inline=False)
    return Reply(embeds=[embed], rows=[[menu("Make one yours", _adopt.id(), _ready_options())]])


async def _add(session: Session, viewer: Viewer, draft: FighterDraft) -> Piece[FighterDraft]:
    return await FIGHTER_DRAFTS.add(
        session, viewer.game.id, draft, name=None, audience="owner", owner_id=viewer.user_id
    )


async def _open(session: Session, viewer: Viewer, draft_id: int) -> Piece[FighterDraft]:
    draft = await FIGHTER_DRAFTS.open(session, viewer, draft_id)
    if draft.value.npc:
        viewer.require_gm("change an NPC")
    return draft


def _rebuilt(
    built: FighterSheet, build: BuildKind, skill_points: int | None, *, npc: bool
) -> FighterSheet:
    """The same numbers on another budget, which they may now overspend."""
    if build == "free" and not npc:
        raise Refusal("Free builds are for the GM's NPCs. Choose Fight Club or campaign.")
    if build == "fight_club":
        return FighterSheet(sheet=built.sheet.changed(weapon=None), build=build)
    if build == "free":
        return FighterSheet(sheet=built.sheet, build=build)
    points = least_skill_points(built.sheet) if skill_points is None else skill_points
    return FighterSheet(sheet=built.sheet, build=build, skill_points=points)


def _started_from(built: FighterSheet, start: str) -> FighterSheet:
    if start == _STREET_BRAWLER:
        sheet = as_brawler(built.sheet)
    else:
        sheet = find_named(start, READY_MADE, lambda it: it.name, noun="ready-made fighter").sheet
        sheet = sheet.changed(skills={**built.sheet.weapon_skills, **sheet.skills})
    return built.model_copy(update={"sheet": built.budget.trimmed(sheet)})


def _panel(piece: Piece[FighterDraft]) -> Reply:
    draft, built = piece.value, piece.value.built
    embed = card.titled(draft.name, f"{card.build_name(built)} · not saved yet")
    card.add_scores(embed, built.sheet, draft.focus)
    if weapon := built.sheet.weapon:
        embed.add_field(name="Weapon", value=plain(f"{weapon.name} ({weapon.dice})"), inline=False)
    embed.add_field(name="Points", value=_points(built), inline=False)
    embed.set_footer(text=f"{label(draft.focus)}: {scores.MEANINGS[draft.focus]}")
    top = built.budget.technique_cap if draft.focus in TECHNIQUES else MAX_SCORE
    stepper = scores.stepper(
        {key: scores.score_of(built.sheet, key) for key in scores.MEANINGS},
        draft.focus,
        range(scores.lowest(draft.focus), top + 1),
        _focus.id(piece.id),
        partial(_set_score.id, piece.id),
    )
    finish = [
        button("Save", _save.id(piece.id), "success", disabled=bool(_faults(built))),
        button("Cancel", _cancel.id(piece.id)),
    ]
    forms = [
        button("Name and build", _ask_details.id(piece.id)),
        button("Type scores", _ask_scores.id(piece.id)),
    ]
    return Reply(embeds=[embed], rows=[*stepper, [_start_menu(piece)], forms, finish])


def _faults(built: FighterSheet) -> list[str]:
    return built.budget.faults(built.sheet)


def _points(built: FighterSheet) -> str:
    """Last in the embed, so that on a phone it is on screen with the buttons."""
    budget, sheet = built.budget, built.sheet
    pools = (
        ("Stats", budget.stat_points, budget.stat_points_left(sheet)),
        ("Techniques", budget.technique_points, budget.technique_points_left(sheet)),
    )
    lines = [
        f"{name}: **{left} left** of {points}"
        if left >= 0
        else f"{name}: **{-left} over** {points}"
        for name, points, left in pools
        if left is not None
    ]
    if budget.technique_cap < MAX_SCORE:
        lines.append(f"No technique above {budget.technique_cap}.")
    if built.build == "campaign":
        lines.append("Copy stats and weapon skills from your Cyberpunk sheet.")
    if faults := _faults(built):
        lines.append(f"⚠️ {faults[0]}")
    return "\n".join(lines) or "Any values will do."


def _ready_options() -> list[discord.SelectOption]:
    return [option(fighter.name, fighter.name, fighter.blurb) for fighter in READY_MADE]


def _start_menu(piece: Piece[FighterDraft]) -> Control:
    options = _ready_options()
    if piece.value.built.build != "fight_club":
        meaning = f"What {BRAWLER_SKILL_POINTS} points of Brawling become. Keeps your stats."
        options.append(option(_STREET_BRAWLER, _STREET_BRAWLER, meaning))
    return menu("Copy a ready-made fighter", _restart.id(piece.id), options)


async def _revise(
    interaction: Interaction,
    draft_id: int,
    change: Callable[[FighterDraft], FighterDraft],
    notes: Sequence[str] = (),
) -> None:
    async with editing(interaction, PieceEdit(FIGHTER_DRAFTS, draft_id)) as edit:
        if edit.value.npc:
            edit.viewer.require_gm("change an NPC")
        edit.change(change(edit.value))
    await update(interaction, replace(_panel(edit.piece), text=clip(plain(" ".join(notes)), 1900)))


@action("fighter.adopt")
async def _adopt(interaction: Interaction) -> None:
    await build_new(interaction, None, chosen(interaction)[0])


@action("fighter.focus")
async def _focus(interaction: Interaction, draft_id: int) -> None:
    await _revise(interaction, draft_id, lambda it: replace(it, focus=chosen(interaction)[0]))


@action("fighter.score")
async def _set_score(interaction: Interaction, draft_id: int, key: str, score: int) -> None:
    def change(draft: FighterDraft) -> FighterDraft:
        sheet = draft.built.sheet.with_score(key, score)
        return replace(draft, built=draft.built.model_copy(update={"sheet": sheet}), focus=key)

    await _revise(interaction, draft_id, change)


@action("fighter.restart")
async def _restart(interaction: Interaction, draft_id: int) -> None:
    start = chosen(interaction)[0]
    await _revise(
        interaction, draft_id, lambda it: replace(it, built=_started_from(it.built, start))
    )


@action("fighter.ask_details")
async def _ask_details(interaction: Interaction, draft_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        draft = (await _open(session, viewer, draft_id)).value
    builds = [
        option(name, kind, chosen=kind == draft.built.build)
        for kind, name in card.BUILD_NAMES.items()
        if kind != "free" or draft.npc
    ]
    points = str(draft.built.skill_points) if draft.built.build == "campaign" else ""
    await show_form(
        interaction,
        "Name and build",
        _set_details.id(draft_id),
        text_field("Name", "name", draft.name, limit=MAX_NAME_LENGTH),
        menu_field("Build", "build", builds),
        text_field("Skill points, for a campaign build", "points", points, limit=3, required=False),
    )


@action("fighter.details")
async def _set_details(interaction: Interaction, draft_id: int) -> None:
    kinds = {str(it): it for it in card.BUILD_NAMES}

    def change(draft: FighterDraft) -> FighterDraft:
        name = clean_name(filled(interaction, "name"))
        points = optional_number(interaction, "points", 0, MAX_SKILL_POINTS)
        build = kinds.get(filled(interaction, "build"), draft.built.build)
        return replace(draft, name=name, built=_rebuilt(draft.built, build, points, npc=draft.npc))

    await _revise(interaction, draft_id, change)


@action("fighter.ask_scores")
async def _ask_scores(interaction: Interaction, draft_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        typed = scores.as_typed((await _open(session, viewer, draft_id)).value.built.sheet)
    label = "Change these, or paste a sheet in their place"
    field = text_field(label, "scores", typed, limit=2000, paragraph=True)
    await show_form(interaction, "Type scores", _set_scores.id(draft_id), field)


@action("fighter.scores")
async def _set_scores(interaction: Interaction, draft_id: int) -> None:
    notes: list[str] = []

    def change(draft: FighterDraft) -> FighterDraft:
        typed = read_typed(draft.built.sheet, filled(interaction, "scores"))
        sheet = typed.sheet
        notes.extend(typed.notes)
        if sheet.weapon and not draft.built.budget.armed:
            notes.append("A Fight Club build has no weapons, so that is left out.")
            sheet = sheet.changed(weapon=None)
        return replace(draft, built=draft.built.model_copy(update={"sheet": sheet}))

    await _revise(interaction, draft_id, change, notes)


@action("fighter.save")
async def _save(interaction: Interaction, draft_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await _open(session, viewer, draft_id)
        draft = piece.value
        draft.built.budget.check(draft.built.sheet)
        if draft.character_id is None:
            character = await SHEETS.claim(session, viewer, draft.name, npc=draft.npc)
        else:
            character = await open_character(session, viewer, draft.character_id)
            character = await rename_character(session, viewer, character, draft.name)
            await SHEETS.log(session, viewer, character, "editing")
        sheet = draft.built.sheet
        built = draft.built.model_copy(update={"sheet": sheet.changed(weapon=None)})
        await FIGHTERS.put(session, character.id, built, revision=draft.revision)
        if sheet.weapon:  # Gear belongs to one game, and a build to the whole server.
            await change_career(session, viewer.game.id, character.id, weapon=sheet.weapon)
        await FIGHTER_DRAFTS.remove(session, piece)
        fighter = await load_fighter(session, viewer.game.id, character)
    advice = "" if draft.npc else " Try them out with `/fight spar`."
    saved = Reply(f"Saved {bold(character.name)}.{advice}", [card.fighter_card(fighter)])
    await update(interaction, saved)


@action("fighter.cancel")
async def _cancel(interaction: Interaction, draft_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        await FIGHTER_DRAFTS.remove(session, await FIGHTER_DRAFTS.open(session, viewer, draft_id))
    await update(interaction, "Closed the builder. Nothing was changed.")
