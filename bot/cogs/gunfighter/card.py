"""A gunfighter's sheet as a card, and the changes that its controls and the commands share."""

from dataclasses import replace
from typing import cast

from bot.cogs.gunfighter.book import aim_limit, in_force
from bot.cogs.gunfighter.builder import open_builder
from bot.cogs.gunfighter.sheets import SHEETS
from bot.core import colours
from bot.core.actions import action, chosen, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import Row, button, menu, menu_field, option
from bot.core.forms import number, number_field
from bot.core.messages import Reply
from bot.core.replies import embed_of, show_form
from bot.core.text import bold, counted, plain, subtext
from bot.play import percentile
from bot.play.character_panel import CharacterEdit, CharacterPanel, peek, title_of
from bot.play.editing import editing
from rules.kit import gunfighter as rules
from rules.kit.gunfighter import AIM, LEARNABLE, MAX_AIM, MOVES, Source, Training
from rules.kit.marksmanship import SAL
from rules.randomness import Dice
from storage.characters import Character
from storage.documents.sheets import Revised
from storage.engine.database import Session
from storage.features.gunfighters import GUNFIGHTERS, TRAININGS
from storage.viewer import Viewer

_SOURCES = {"teacher": "from a teacher", "combat": "in combat", "practice": "by practice"}


class _GunfighterPanel(CharacterPanel[Training]):
    noun = "gunfighter"
    hint = "Make one with /gunfighter create."
    sheet_kind = GUNFIGHTERS.kind

    async def card(
        self, session: Session, viewer: Viewer, character: Character, stored: Revised[Training]
    ) -> Reply:
        sheet = (await SHEETS.entry(session, character)).sheet
        training = in_force(stored.value, viewer.game)
        embed = embed_of(
            title_of(character),
            _lines(sheet.intelligence, training),
            colours.SECRET if character.is_npc else colours.TABLE,
        )
        rows = _controls(character.id, training, await aim_limit(session, viewer))
        return Reply(embeds=[embed], rows=rows)


PANEL = _GunfighterPanel(TRAININGS)


def _lines(intelligence: int, training: Training) -> list[str]:
    isf = intelligence + training.isf_bonus
    lines = [
        f"INT {intelligence} · **ISF {isf}** · SAL {SAL} · aims up to {training.aim} AC",
        f"**Moves:** {', '.join(MOVES[it] for it in training.moves) or 'none yet'}",
    ]
    if training.qsls:
        levels = ", ".join(f"{plain(it.name)} {it.level}" for it in training.qsls)
        spent = counted(sum(it.points for it in training.qsls), "Learning Point")
        lines.append(f"**QSLs:** {levels} ({spent})")
    if training.under_orders:
        lines.append("📣 Under orders: may kneel or go prone")
    if rules.isf_bonus(training) > training.isf_bonus:
        lines.append("*ISF rises when the GM ends the night.*")
    return lines


def _controls(character_id: int, training: Training, longest_aim: int) -> list[Row]:
    buttons = [
        button("Shot", open_builder.id(character_id), "primary"),
        button("Set moves…", _ask_moves.id(character_id)),
    ]
    if training.under_orders or not {"kneel", "prone"}.issubset(training.moves):
        label = "End order (GM)" if training.under_orders else "Ordered down (GM)"
        buttons.append(button(label, _order.id(character_id, not training.under_orders)))
    moves = [option(_name_of(it, training), it) for it in rules.unlearned(training, longest_aim)]
    return [buttons, [menu("Roll to learn…", _ask_chance.id(character_id), moves)] if moves else []]


def _name_of(move: str, training: Training) -> str:
    return f"Aim for {training.aim + 1} AC" if move == AIM else LEARNABLE[move]


async def learn(
    edit: CharacterEdit[Training], dice: Dice, move: str, source: Source, chance: int
) -> None:
    longest_aim = await aim_limit(edit.session, edit.viewer)
    training, rolled = rules.learn(dice, edit.value, move, source, chance, longest_aim)
    verb = "learns" if rolled.passed else "fails to learn"
    news = f"🎯 {edit.name} {verb} {bold(_name_of(move, edit.value))} {_SOURCES[source]}."
    working = subtext(f"Learning Chance: {percentile.rolled(rolled)}")
    edit.change(training, "a learning roll", f"{news}\n{working}", rolled=True)


@action("gunfighter.ask_chance")
async def _ask_chance(interaction: Interaction, character_id: int) -> None:
    training = (await peek(interaction, TRAININGS, character_id)).value
    move = chosen(interaction)[0]
    sources = [
        option(_SOURCES[it].capitalize(), it, chosen=it == "teacher")
        for it in rules.sources_for(training, move)
    ]
    await show_form(
        interaction,
        f"Learn: {_name_of(move, training)}",
        _learn.id(character_id, move),
        number_field("Learning Chance, from the GM", "chance", hint="1 to 100"),
        menu_field("How", "source", sources),
    )


@action("gunfighter.learn")
async def _learn(interaction: Interaction, character_id: int, move: str) -> None:
    source = cast(Source, filled(interaction, "source"))
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        chance = number(interaction, "chance", 1, 100)
        await learn(edit, interaction.client.dice, move, source, chance)


@action("gunfighter.ask_moves")
async def _ask_moves(interaction: Interaction, character_id: int) -> None:
    stored = await peek(interaction, TRAININGS, character_id)
    training = stored.value
    moves = [option(name, key, chosen=key in training.moves) for key, name in MOVES.items()]
    await show_form(
        interaction,
        "Set moves, with no roll",
        _set_moves.id(character_id, stored.revision),
        menu_field("Known moves", "moves", moves, required=False, most=len(moves)),
        number_field("Longest aim, in AC", "aim", training.aim),
    )


@action("gunfighter.moves")
async def _set_moves(interaction: Interaction, character_id: int, revision: int = -1) -> None:
    edit = CharacterEdit(PANEL, character_id, None if revision < 0 else revision)
    async with editing(interaction, edit):
        aim = number(interaction, "aim", 1, MAX_AIM)
        training = replace(rules.knowing(edit.value, filled_all(interaction, "moves")), aim=aim)
        news = f"📋 {edit.name} now knows {counted(training.move_count, 'move')}, set with no roll."
        edit.change(training, "setting moves", news)


@action("gunfighter.order")
async def _order(interaction: Interaction, character_id: int, down: bool) -> None:
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        edit.viewer.require_gm("rule on an order")
        news = f"📣 {edit.name} is {'ordered down' if down else 'no longer under orders'}."
        edit.change(replace(edit.value, under_orders=down), "an order", news)
