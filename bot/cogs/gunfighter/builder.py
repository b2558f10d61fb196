"""The private shot builder, whose menus hold only what the gunfighter knows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import discord

from bot.cogs.gunfighter.book import in_force
from bot.cogs.gunfighter.sheets import SHEETS
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Row, button, menu, option
from bot.core.forms import number_field, optional_number
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of, show_form, update, whisper
from bot.core.text import bold, listed, plain
from bot.core.transactions import changing, reading
from bot.play.character_panel import open_controlled, title_of
from bot.play.editing import PieceEdit, editing
from bot.play.percentile import signed
from rules.kit import marksmanship as rules
from rules.kit.gunfighter import Training
from rules.kit.marksmanship import POSTURES, Aiming, Book, Gun
from rules.refusal import Refusal
from rules.sums import total
from storage.characters import Character
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.gunfighters import BOOKS, GUNS, SHOT_DRAFTS, TRAININGS, ShotDraft
from storage.viewer import Viewer

MAX_MODIFIER = 999


@dataclass(frozen=True, slots=True)
class _Scene:
    character: Character
    training: Training
    gun: Gun
    book: Book
    gun_names: list[str]


async def _scene(session: Session, viewer: Viewer, character: Character, gun: str) -> _Scene:
    await SHEETS.entry(session, character)
    names = await GUNS.names(session, viewer)
    if not names:
        raise Refusal("The GM has yet to enter a weapon's aim times, with /gunfighter weapon.")
    return _Scene(
        character,
        in_force((await TRAININGS.load(session, viewer, character)).value, viewer.game),
        (await GUNS.find(session, viewer, gun or names[0])).value,
        await BOOKS.value_in(session, viewer.game.id),
        names,
    )


async def begin(
    session: Session,
    viewer: Viewer,
    character: Character,
    gun: str = "",
    aim: int = 1,
    range_modifier: int = 0,
) -> Reply:
    """With no `gun`, the one in the gunfighter's last shot."""
    if not gun:
        drafts = [it.value for it in await SHOT_DRAFTS.visible(session, viewer)]
        names = await GUNS.names(session, viewer)
        used = [it.gun for it in drafts if it.character_id == character.id and it.gun in names]
        gun = used[-1] if used else ""
    scene = await _scene(session, viewer, character, gun)
    usual = rules.first_aiming(scene.training, scene.gun, scene.book)
    aiming = replace(usual, aim=aim, range_modifier=range_modifier)
    piece = await SHOT_DRAFTS.add(
        session,
        viewer.game.id,
        ShotDraft(character.id, scene.gun.name, aiming),
        name=None,
        audience="owner",
        owner_id=viewer.user_id,
    )
    return _builder(piece, scene)


def _account(scene: _Scene, aiming: Aiming) -> discord.Embed:
    shot = rules.accuracy(aiming, scene.training, scene.gun, scene.book)
    in_cover = " · from cover" if "cover" in aiming.choices else ""
    lines = [
        f"{bold(scene.gun.name)} · {shot.time} AC{in_cover}",
        *(f"`{signed(it.value):>4}` {plain(it.name)}" for it in shot.parts),
        f"**Total {total(shot.parts)}**".replace("-", "−"),
    ]
    if shot.unpriced:
        lines.append(f"*Not counted until set in /gunfighter figures: {listed(shot.unpriced)}*")
    return embed_of(title_of(scene.character), lines, colours.PLAY)


def _builder(piece: Piece[ShotDraft], scene: _Scene) -> Reply:
    aiming, training, gun = piece.value.aiming, scene.training, scene.gun
    guns = [option(it, it, chosen=it == gun.name) for it in scene.gun_names]
    aims = [
        option(f"Aim {ac} AC", ac, signed(gun.aim_table[ac - 1]), chosen=ac == aiming.aim)
        for ac in rules.aims_for(training, gun)
    ]
    postures = [
        option(
            POSTURES[it],
            it,
            "" if it in ("stand", *training.moves) else "Under orders",
            chosen=it == aiming.posture,
        )
        for it in rules.postures_for(training)
    ]
    choices = [
        option(label, key, chosen=key in aiming.choices)
        for key, label in rules.choices_for(training, gun, scene.book).items()
    ]
    rows: list[Row] = [
        [menu(prompt, does.id(piece.id), options)]
        for prompt, does, options in (
            ("Weapon", _pick_gun, guns),
            ("Aim", _pick_aim, aims),
            ("Posture", _pick_posture, postures),
        )
        if len(options) > 1
    ]
    extras = menu("Moves and penalties…", _pick_choices.id(piece.id), choices, fewest=0, most=25)
    buttons = [
        button("Fire", _fire.id(piece.id, piece.revision), "danger"),
        button("Range…", _ask_modifiers.id(piece.id)),
    ]
    return Reply(embeds=[_account(scene, aiming)], rows=[*rows, [extras], buttons])


async def _adjust(
    interaction: Interaction, draft_id: int, change: Callable[[Aiming], Aiming], gun: str = ""
) -> None:
    async with editing(interaction, PieceEdit(SHOT_DRAFTS, draft_id)) as edit:
        scene = await _scene_of(edit, gun)
        aiming = edit.value.aiming
        if gun:
            usual = rules.first_aiming(scene.training, scene.gun, scene.book)
            aiming = replace(aiming, choices=usual.choices)
        aiming = change(rules.within_reach(aiming, scene.training, scene.gun, scene.book))
        edit.change(replace(edit.value, gun=scene.gun.name, aiming=aiming))
    await update(interaction, _builder(edit.piece, scene))


async def _scene_of(edit: PieceEdit[ShotDraft], gun: str = "") -> _Scene:
    character = await open_controlled(edit.session, edit.viewer, edit.value.character_id)
    return await _scene(edit.session, edit.viewer, character, gun or edit.value.gun)


@action("gunfighter.gun")
async def _pick_gun(interaction: Interaction, draft_id: int) -> None:
    await _adjust(interaction, draft_id, lambda it: it, gun=chosen(interaction)[0])


@action("gunfighter.aim")
async def _pick_aim(interaction: Interaction, draft_id: int) -> None:
    await _adjust(interaction, draft_id, lambda it: replace(it, aim=int(chosen(interaction)[0])))


@action("gunfighter.posture")
async def _pick_posture(interaction: Interaction, draft_id: int) -> None:
    await _adjust(interaction, draft_id, lambda it: replace(it, posture=chosen(interaction)[0]))


@action("gunfighter.choices")
async def _pick_choices(interaction: Interaction, draft_id: int) -> None:
    await _adjust(interaction, draft_id, lambda it: replace(it, choices=tuple(chosen(interaction))))


@action("gunfighter.ask_modifiers")
async def _ask_modifiers(interaction: Interaction, draft_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        aiming = (await SHOT_DRAFTS.open(session, viewer, draft_id)).value.aiming
    await show_form(
        interaction,
        "Modifiers from the GM",
        _set_modifiers.id(draft_id),
        number_field("Range modifier", "range", aiming.range_modifier or None, required=False),
        number_field("Anything else", "modifier", aiming.other_modifier or None, required=False),
    )


@action("gunfighter.modifiers")
async def _set_modifiers(interaction: Interaction, draft_id: int) -> None:
    def change(aiming: Aiming) -> Aiming:
        at_range, other = (
            optional_number(interaction, key, -MAX_MODIFIER, MAX_MODIFIER) or 0
            for key in ("range", "modifier")
        )
        return replace(aiming, range_modifier=at_range, other_modifier=other)

    await _adjust(interaction, draft_id, change)


@action("gunfighter.fire")
async def _fire(interaction: Interaction, draft_id: int, revision: int) -> None:
    async with editing(interaction, PieceEdit(SHOT_DRAFTS, draft_id, revision)) as edit:
        scene = await _scene_of(edit)
        account = _account(scene, edit.value.aiming)
    await update(interaction, _builder(edit.piece, scene))
    await announce(interaction, Reply(f"💥 {bold(scene.character.name)} fires.", [account]))


@action("gunfighter.shot")
async def open_builder(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        builder = await begin(session, viewer, await open_controlled(session, viewer, character_id))
    await whisper(interaction, builder)
