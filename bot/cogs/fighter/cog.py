"""The `/fighter` commands."""

from functools import partial
from typing import cast

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs.encounter import TimersEdit, pass_time, send_cards
from bot.cogs.fighter import builder, files, gear, healing, training
from bot.cogs.fighter.card import BUILD_NAMES, fighter_card
from bot.cogs.fighter.fighter_edit import FighterEdit
from bot.cogs.fighter.sheets import SHEETS
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import announce, whisper
from bot.core.slash import command, suggesting
from bot.core.text import mention
from bot.core.transactions import changing, reading
from bot.play.editing import editing
from rules.encounters.game_time import Span
from rules.mma.builds import MAX_SKILL_POINTS
from rules.mma.ready_made import ALL_ROUNDER, ARMOR, READY_MADE, WEAPONS
from rules.mma.sheet import MAX_ARMOR
from rules.mma.tables import WeaponKind
from rules.mma.wounds import MAX_DAMAGE
from rules.refusal import Refusal
from storage.characters import require_control
from storage.engine.database import Session
from storage.features.fighters import CAREERS, BuildKind, GameFighter, load_fighter
from storage.viewer import Viewer

_Player = discord.Member | None

_NAME = "The fighter; yours if you have only one"
_PLAYER = "Whose fighter, if the name alone does not say"
_NPC = "For the GM: make it one of this game's NPCs"
_MAX_HOURS = 10_000


async def _weapon_names(session: Session, viewer: Viewer) -> list[str]:
    careers = [
        it for who, it in await CAREERS.in_game(session, viewer) if viewer.controls(who.owner_id)
    ]
    own = [weapon for career in careers for weapon in gear.carried(career.value)]
    return [weapon.name for weapon in (*WEAPONS, *own)]


class FighterCommands(commands.GroupCog, name="fighter", description="Martial-arts fighters"):
    @command("Build a fighter, starting from a ready-made one")
    @app_commands.describe(
        name="What to call them; your own name if left out",
        start_from="The ready-made fighter to start from",
        build="The budget; Fight Club if left out, or free for an NPC",
        skill_points="For a campaign build: each buys 3 technique points; 10 if left out",
        npc=_NPC,
    )
    @app_commands.choices(
        start_from=[Choice(name=it.name, value=it.name) for it in READY_MADE],
        build=[Choice(name=name, value=str(kind)) for kind, name in BUILD_NAMES.items()],
    )
    async def create(
        self,
        interaction: Interaction,
        name: str | None = None,
        start_from: str = ALL_ROUNDER.name,
        build: str | None = None,
        skill_points: Range[int, 0, MAX_SKILL_POINTS] | None = None,
        npc: bool = False,
    ) -> None:
        kind = cast(BuildKind | None, build)
        await builder.build_new(interaction, name, start_from, kind, skill_points, npc=npc)

    @command("See the ready-made fighters, and make one yours", name="ready-made")
    async def ready_made(self, interaction: Interaction) -> None:
        await whisper(interaction, builder.catalogue())

    @command("Change a fighter's name, build or scores")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=SHEETS.suggest_own)
    async def edit(self, interaction: Interaction, name: str | None = None) -> None:
        await builder.edit_existing(interaction, name)

    @command("List this server's fighters, yours first", name="list")
    async def list_(self, interaction: Interaction) -> None:
        await SHEETS.send_list(
            interaction, "For fighters that need no building: /fighter ready-made"
        )

    @command("See a fighter's sheet, with their wounds and gear in this game")
    @app_commands.describe(name=_NAME, public="Show it to the whole channel", player=_PLAYER)
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def show(
        self,
        interaction: Interaction,
        name: str | None = None,
        public: bool = False,
        player: _Player = None,
    ) -> None:
        fighter, _ = await _named(interaction, name, player)
        owner_id = fighter.character.owner_id
        reply = Reply(f"{mention(owner_id)}'s fighter" if owner_id else "", [fighter_card(fighter)])
        await (announce if public else whisper)(interaction, reply)

    @command("Spend a campaign fighter's new skill points or, as the GM, award some")
    @app_commands.describe(
        name=_NAME, points="For the GM: skill points to award, or take back", player=_PLAYER
    )
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def train(
        self,
        interaction: Interaction,
        name: str | None = None,
        points: Range[int, -MAX_SKILL_POINTS, MAX_SKILL_POINTS] | None = None,
        player: _Player = None,
    ) -> None:
        if points:
            async with editing(interaction, FighterEdit(name, player)) as edit:
                training.award(edit, points)
            return
        fighter, viewer = await _named(interaction, name, player)
        require_control(viewer, fighter.character)
        await whisper(interaction, training.opening_panel(viewer, fighter))

    @command("Rest: each hour heals 1 non-lethal damage")
    @app_commands.describe(
        hours="How long", name=_NAME, everyone="For the GM: every player's fighter", player=_PLAYER
    )
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def rest(
        self,
        interaction: Interaction,
        hours: Range[int, 1, _MAX_HOURS],
        name: str | None = None,
        everyone: bool = False,
        player: _Player = None,
    ) -> None:
        if not everyone:
            async with editing(interaction, FighterEdit(name, player)) as edit:
                healing.rest(edit, hours)
            return
        if name or player:
            raise Refusal("Rest either everyone or one fighter, not both.")
        async with editing(interaction, TimersEdit("rest everyone")) as timers:
            news = await healing.rest_everyone(timers.session, timers.viewer, hours)
            pass_time(timers, hours, "hour", Span(1, "hour"), stopping=False)
        await announce(interaction, news)
        await send_cards(interaction, timers.encounters)

    @command("For the GM: treat lethal damage, a broken limb or a blinded eye")
    @app_commands.describe(
        name="The fighter",
        what="What to treat; everything if left out",
        points="How much lethal damage to remove; all of it if left out",
        player=_PLAYER,
    )
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def treat(
        self,
        interaction: Interaction,
        name: str,
        what: healing.Treatment | None = None,
        points: Range[int, 1, MAX_DAMAGE] | None = None,
        player: _Player = None,
    ) -> None:
        what = what or ("lethal damage" if points else "everything")
        async with editing(interaction, FighterEdit(name, player)) as edit:
            healing.treat(edit, what, points)

    @command("For the GM: set a fighter's wounds outside a fight")
    @app_commands.describe(
        name="The fighter",
        lethal="Their new total of lethal damage",
        nonlethal="Their new total of non-lethal damage",
        injury="A limb to break or an eye to blind",
        player=_PLAYER,
    )
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def wound(
        self,
        interaction: Interaction,
        name: str,
        lethal: Range[int, 0, MAX_DAMAGE] | None = None,
        nonlethal: Range[int, 0, MAX_DAMAGE] | None = None,
        injury: healing.Injury | None = None,
        player: _Player = None,
    ) -> None:
        async with editing(interaction, FighterEdit(name, player)) as edit:
            healing.wound(edit, lethal, nonlethal, injury)

    @command("Take up, stow or drop a weapon for this game's brawls")
    @app_commands.describe(
        weapon="A ready-made weapon, or the name of your own",
        name=_NAME,
        carry="Where it goes; in hand if left out",
        kind="For your own weapon: how it is used",
        damage="For your own weapon: its damage roll, such as 2d6+1",
        skill="The skill that it uses, if not the usual one",
        player=_PLAYER,
    )
    @app_commands.autocomplete(weapon=suggesting(_weapon_names), name=SHEETS.suggest_any)
    async def weapon(
        self,
        interaction: Interaction,
        weapon: str,
        name: str | None = None,
        carry: gear.Carry = "in hand",
        kind: WeaponKind | None = None,
        damage: str | None = None,
        skill: str | None = None,
        player: _Player = None,
    ) -> None:
        async with editing(interaction, FighterEdit(name, player)) as edit:
            gear.carry_weapon(
                edit, gear.described_weapon(edit.value, weapon, kind, damage, skill), carry
            )

    @command("Put on or take off armour for this game's brawls")
    @app_commands.describe(
        piece="Ready-made armour to add, or none to take it all off",
        name=_NAME,
        location="With points: one location to set",
        points="The armour at that location; 0 removes it",
        player=_PLAYER,
    )
    @app_commands.choices(piece=[Choice(name=it, value=it) for it in (*ARMOR, gear.NO_ARMOR)])
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def armour(
        self,
        interaction: Interaction,
        piece: str | None = None,
        name: str | None = None,
        location: gear.Place | None = None,
        points: Range[int, 0, MAX_ARMOR] | None = None,
        player: _Player = None,
    ) -> None:
        async with editing(interaction, FighterEdit(name, player)) as edit:
            gear.wear_armor(edit, piece, location, points)

    @command("Delete one of your fighters")
    @app_commands.describe(name="The fighter")
    @app_commands.autocomplete(name=SHEETS.suggest_own)
    async def delete(self, interaction: Interaction, name: str) -> None:
        await SHEETS.ask_to_delete(interaction, name)

    @command("Save a fighter as a file")
    @app_commands.describe(name=_NAME, player=_PLAYER)
    @app_commands.autocomplete(name=SHEETS.suggest_any)
    async def export(
        self, interaction: Interaction, name: str | None = None, player: _Player = None
    ) -> None:
        fighter, _ = await _named(interaction, name, player)
        await whisper(interaction, SHEETS.as_file(fighter.character, files.write(fighter)))

    @command("Load a fighter from a file", name="import")
    @app_commands.describe(
        file="A file from /fighter export",
        name="What to call them; the file's name for them if left out",
        overwrite="Replace your fighter of the same name",
        npc=_NPC,
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: str | None = None,
        overwrite: bool = False,
        npc: bool = False,
    ) -> None:
        imported = await SHEETS.from_file(file, partial(files.read, name=name, npc=npc))
        async with changing(interaction) as (session, viewer):
            reply = await files.store(session, viewer, imported, overwrite=overwrite)
        await whisper(interaction, reply)


async def _named(
    interaction: Interaction, name: str | None, player: _Player
) -> tuple[GameFighter, Viewer]:
    async with reading(interaction) as (session, viewer):
        character = await SHEETS.single_out(session, viewer, name, player.id if player else None)
        return await load_fighter(session, viewer.game.id, character), viewer
