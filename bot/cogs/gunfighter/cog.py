"""The `/gunfighter` commands."""

from dataclasses import replace
from typing import Literal

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.gunfighter import builder, card, end_night
from bot.cogs.gunfighter.book import QSLS, described
from bot.cogs.gunfighter.card import PANEL
from bot.cogs.gunfighter.sheets import SHEETS
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import Choices, choices, command, suggesting
from bot.core.text import bold, subtext
from bot.core.transactions import changing
from bot.play.character_panel import WHOSE, CharacterEdit, take_back
from bot.play.characters import find_character
from bot.play.editing import PieceEdit, delete_piece, editing, log_change
from bot.play.percentile import signed
from rules.kit import gunfighter as rules
from rules.kit.gunfighter import LEARNABLE, MAX_AIM, Gunfighter, Qsl, Source
from rules.kit.marksmanship import Gun, with_penalty
from rules.names import clean_name, find_named
from rules.refusal import Refusal
from storage.characters import characters_for, require_control
from storage.engine.database import Session
from storage.features.gunfighters import BOOKS, GUNFIGHTERS, GUNS, TRAININGS
from storage.viewer import Viewer

_Modifier = Range[int, -builder.MAX_MODIFIER, builder.MAX_MODIFIER]
_Penalty = Range[int, -30, 30]


async def _move_names(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, LEARNABLE.values())


async def _own_names(session: Session, viewer: Viewer) -> list[str]:
    return [it.name for it in await characters_for(session, viewer, own=True)]


async def _qsl_names(session: Session, viewer: Viewer) -> list[str]:
    return list((await BOOKS.value_in(session, viewer.game.id)).highest_qsls)


async def _penalty_names(session: Session, viewer: Viewer) -> list[str]:
    return [it.name for it in (await BOOKS.value_in(session, viewer.game.id)).penalties]


class GunfighterCommands(
    commands.GroupCog, name="gunfighter", description="Gunfighters who learn moves"
):
    @command("Make a character a gunfighter, or correct their INT")
    @app_commands.describe(
        name="One of your characters, or a new name; a GM's new name is an NPC",
        intelligence="Their INT",
    )
    @app_commands.autocomplete(name=suggesting(_own_names))
    async def create(
        self,
        interaction: Interaction,
        name: str,
        intelligence: Range[int, 1, rules.MAX_INTELLIGENCE],
    ) -> None:
        async with changing(interaction) as (session, viewer):
            own = await characters_for(session, viewer, own=True)
            character = await find_character(session, viewer, name, own, create=True)
            if character.owner_id not in (None, viewer.user_id):
                raise Refusal(
                    f"That is a member, who must write their own sheet. For an NPC of that name, "
                    f"type “{character.name} (NPC)”."
                )
            await SHEETS.log(session, viewer, character, "saving")
            await GUNFIGHTERS.put(session, character.id, Gunfighter(intelligence))
            training = (await TRAININGS.load(session, viewer, character)).value
            await TRAININGS.put(session, viewer.game.id, character.id, training)
            sheet = await PANEL.draw(session, viewer, character)
        await (whisper if character.is_npc else announce)(interaction, sheet)

    @command("See a gunfighter's moves and ISF, with buttons to shoot and learn")
    @app_commands.describe(character=WHOSE)
    @app_commands.autocomplete(character=PANEL.suggest)
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        await PANEL.show(interaction, character)

    @command("Build a shot from the moves that a gunfighter knows")
    @app_commands.describe(
        character=WHOSE,
        weapon="The one last used if left out",
        aim="In action counts; 1 if left out",
        range_modifier="From the GM",
    )
    @app_commands.autocomplete(character=PANEL.suggest, weapon=suggesting(GUNS.names))
    async def shot(
        self,
        interaction: Interaction,
        character: str | None = None,
        weapon: str = "",
        aim: Range[int, 1, MAX_AIM] = 1,
        range_modifier: _Modifier = 0,
    ) -> None:
        async with changing(interaction) as (session, viewer):
            shooter = await PANEL.find(session, viewer, character)
            require_control(viewer, shooter)
            panel = await builder.begin(session, viewer, shooter, weapon, aim, range_modifier)
        await whisper(interaction, panel)

    @command("Roll to learn a move")
    @app_commands.describe(
        move="Which",
        chance="The Learning Chance that the GM gives, from 1 to 100",
        source="From a teacher if left out",
        character=WHOSE,
    )
    @app_commands.autocomplete(move=_move_names, character=PANEL.suggest)
    async def learn(
        self,
        interaction: Interaction,
        move: str,
        chance: int,
        source: Source = "teacher",
        character: str | None = None,
    ) -> None:
        key = find_named(move, LEARNABLE, LEARNABLE.__getitem__, noun="move")
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            await card.learn(edit, interaction.client.dice, key, source, chance)

    @command("Set a Qualified Skill Level, which buys off a penalty")
    @app_commands.describe(
        skill="Which penalty",
        level="Each level cancels one point; 0 removes it",
        points="All the Learning Points spent on this QSL so far",
        character=WHOSE,
    )
    @app_commands.autocomplete(skill=suggesting(_qsl_names), character=PANEL.suggest)
    async def qsl(
        self,
        interaction: Interaction,
        skill: str,
        level: int,
        points: Range[int, 0, rules.MAX_POINTS] | None = None,
        character: str | None = None,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            if not QSLS.of(edit.viewer.game):
                raise Refusal("QSLs are switched off here. The GM can change that: /game settings.")
            highest = (await BOOKS.value_in(edit.session, edit.viewer.game.id)).highest_qsls
            held = [it.name for it in edit.value.qsls if it.name not in highest]
            name = find_named(skill, [*highest, *held], noun="QSL")
            qsl = Qsl(name, level, edit.value.qsl(name).points if points is None else points)
            news = f"🎯 {edit.name} has QSL {level} in {bold(name)}."
            edit.change(rules.qualify(edit.value, qsl, highest.get(name, 0)), "a QSL", news)

    @command("GM: end the game night, and work out everyone's ISF", name="end-night")
    async def end_night(self, interaction: Interaction) -> None:
        await end_night.end_night(interaction)

    @command("Take back the last learning roll, QSL, change of moves or night's end")
    async def undo(self, interaction: Interaction) -> None:
        await take_back(interaction, TRAININGS)

    @command("GM: enter a weapon's aim times, or correct them")
    @app_commands.describe(
        name="Players can see it and use it",
        kind="Which one-handed penalty it takes",
        aim_table="The modifier for 1 AC, 2 AC… up to its limit, with commas between",
        folding_stock="It can be fired with the stock folded",
    )
    @app_commands.autocomplete(name=suggesting(GUNS.names))
    async def weapon(
        self,
        interaction: Interaction,
        name: str,
        kind: Literal["pistol", "rifle"],
        aim_table: str,
        folding_stock: bool = False,
    ) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("enter weapons")
            table = rules.read_numbers(aim_table, "An aim table", MAX_AIM)
            gun = Gun(clean_name(name, limit=50), kind, table, folding_stock)
            await GUNS.put(session, viewer.game.id, gun, name=gun.name)
            await log_change(session, viewer, GUNS.format.name, f"defining {gun.name}", public=True)
        steps = " · ".join(f"{ac} AC {signed(it)}" for ac, it in enumerate(table, 1))
        await whisper(interaction, f"{bold(gun.name)} is ready to shoot.\n{subtext(steps)}")

    @command("GM: delete a weapon", name="delete-weapon")
    @app_commands.describe(weapon="Which")
    @app_commands.autocomplete(weapon=suggesting(GUNS.names))
    async def delete_weapon(self, interaction: Interaction, weapon: str) -> None:
        await delete_piece(interaction, GUNS, weapon)

    @command("GM: see or enter the figures that come from your book")
    @app_commands.describe(
        off_hand="The accuracy penalty for the off hand",
        off_hand_time="The action counts that the off hand adds to aiming",
        sling="The modifier for using a sling",
        moving="The modifier for moving and shooting in one action",
        learning_points="The total for skill level 1, 2, 3…, with commas between",
    )
    async def figures(
        self,
        interaction: Interaction,
        off_hand: _Penalty | None = None,
        off_hand_time: Range[int, 0, MAX_AIM] | None = None,
        sling: _Modifier | None = None,
        moving: _Modifier | None = None,
        learning_points: str = "",
    ) -> None:
        async with editing(
            interaction, PieceEdit(BOOKS, gm_only="enter the book's figures")
        ) as edit:
            old = edit.value
            book = replace(
                old,
                off_hand_penalty=old.off_hand_penalty if off_hand is None else abs(off_hand),
                off_hand_time=old.off_hand_time if off_hand_time is None else off_hand_time,
                sling=old.sling if sling is None else sling,
                moving=old.moving if moving is None else moving,
            )
            if learning_points:
                book = replace(book, level_costs=rules.read_level_costs(learning_points))
            edit.change(book, "entering the book's figures")
        await whisper(interaction, described(book))

    @command("GM: add a penalty of your own that QSLs can buy off")
    @app_commands.describe(name="Such as Darkness", size="Such as 4 for −4; 0 removes it")
    @app_commands.autocomplete(name=suggesting(_penalty_names))
    async def penalty(self, interaction: Interaction, name: str, size: _Penalty) -> None:
        async with editing(interaction, PieceEdit(BOOKS, gm_only="add penalties")) as edit:
            edit.change(with_penalty(edit.value, clean_name(name, limit=40), size), "a penalty")
        await whisper(interaction, described(edit.value))

    @command("List this server's gunfighters", name="list")
    async def list_sheets(self, interaction: Interaction) -> None:
        await SHEETS.send_list(interaction)

    @command("Delete a gunfighter's sheet")
    @app_commands.describe(name="Which")
    @app_commands.autocomplete(name=SHEETS.suggest_own)
    async def delete(self, interaction: Interaction, name: str) -> None:
        await SHEETS.ask_to_delete(interaction, name)
