"""The `/gear` commands."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.gear import card, firing, weapons
from bot.cogs.gear.card import PANEL
from bot.cogs.initiative import TrackerEdit, answer_with_account
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import command, suggesting
from bot.core.text import bold, plain, subtext
from bot.core.transactions import changing
from bot.play.character_panel import NEW_OR_KNOWN, WHOSE, CharacterEdit
from bot.play.characters import suggesting_characters
from bot.play.editing import PieceEdit, delete_piece, editing
from bot.play.targets import targets_in_view
from rules.combat.state import Combatant
from rules.kit import gear
from rules.kit.attacks import LOCATIONS, MAX_SKILL, MAX_SOAK, LocationTable
from rules.names import clean_name, find_named, name_key
from storage.characters import require_control
from storage.engine.database import Session
from storage.features.gear import HOUSE_WEAPONS, LOADOUTS, LOCATION_TABLES, FireOrder
from storage.viewer import Viewer

_STANDARD = LocationTable().tops


async def _carried_items(session: Session, viewer: Viewer) -> list[str]:
    loadouts = await LOADOUTS.in_game(session, viewer)
    own = [stored.value for character, stored in loadouts if viewer.controls(character.owner_id)]
    return [name for loadout in own for name in gear.items_of(loadout)]


async def _carried_weapons(session: Session, viewer: Viewer) -> list[str]:
    return [name for name in await _carried_items(session, viewer) if name != gear.SUIT]


async def _shooter(edit: TrackerEdit, typed: str | None) -> Combatant:
    """Return a combatant by their whole name, such as “Orc 2”, or else a character's."""
    seen = edit.tracker.seen(secrets=edit.viewer.is_gm)
    if typed and any(name_key(each.name) == name_key(typed) for each in seen):
        return await edit.cast.actor(typed)
    character = await PANEL.find(edit.session, edit.viewer, typed)
    require_control(edit.viewer, character)
    return await firing.shooter_for(edit, character)


class GearCommands(commands.GroupCog, name="gear", description="Ray guns and space suits"):
    @command("Give a character a ray gun or a space suit")
    @app_commands.describe(item="What to give", character=NEW_OR_KNOWN)
    @app_commands.autocomplete(item=suggesting(weapons.item_names), character=PANEL.suggest)
    async def give(self, interaction: Interaction, item: str, character: str | None = None) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character, create=True)) as edit:
            await card.give(edit, item)

    @command("Shoot: the hit, location, damage, eye tests and suit, in one reply")
    @app_commands.rename(distance="range")
    @app_commands.describe(
        distance="How far away the target is",
        target="A character, or any name",
        charges="How many a phaser uses, from 1 to 5; 1 if left out",
        character="Who shoots; your own character if left out",
        weapon="The one last given or fired if left out",
        skill="The shooter's skill out of 100; needed only the first time",
        modifier="Anything else that is added to the chance",
        toughness="The target's, for this shot; /gear stats keeps it",
        armour="The target's, for this shot",
        climbing="The target is climbing up to the shooter's high ground",
    )
    @app_commands.autocomplete(
        target=suggesting_characters(targets_in_view),
        character=PANEL.suggest,
        weapon=suggesting(_carried_weapons),
    )
    async def fire(
        self,
        interaction: Interaction,
        distance: Range[int, 0, firing.MAX_RANGE],
        target: Range[str, 1, 500] = "",
        charges: int = 1,
        character: str | None = None,
        weapon: str = "",
        skill: Range[int, 1, MAX_SKILL] | None = None,
        modifier: Range[int, -100, 100] = 0,
        toughness: Range[int, 0, MAX_SOAK] | None = None,
        armour: Range[int, 0, MAX_SOAK] | None = None,
        climbing: bool = False,
    ) -> None:
        order = FireOrder(weapon, distance, target, charges, modifier, toughness, armour, climbing)
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            shooter = await _shooter(edit, character)
            account = await firing.fire_by_order(edit, shooter, order, skill)
        await answer_with_account(interaction, edit, account)

    @command("See a character's gear, with buttons to fire, recharge and mend")
    @app_commands.describe(character=WHOSE)
    @app_commands.autocomplete(character=PANEL.suggest)
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        await PANEL.show(interaction, character)

    @command("Fill a character's batteries, or set one to a number")
    @app_commands.describe(
        character=WHOSE, weapon="All of them if left out", charges="Full if left out"
    )
    @app_commands.autocomplete(character=PANEL.suggest, weapon=suggesting(_carried_weapons))
    async def recharge(
        self,
        interaction: Interaction,
        character: str | None = None,
        weapon: str = "",
        charges: int | None = None,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            card.recharge(edit, weapon, charges)

    @command("Keep a character's shooting skill, Toughness and armour")
    @app_commands.describe(
        character=NEW_OR_KNOWN,
        skill="Shooting skill, out of 100",
        toughness="Comes off damage, and saves eyes from lasers",
        armour="Comes off damage",
    )
    @app_commands.autocomplete(character=PANEL.suggest)
    async def stats(
        self,
        interaction: Interaction,
        character: str | None = None,
        skill: Range[int, 1, MAX_SKILL] | None = None,
        toughness: Range[int, 0, MAX_SOAK] | None = None,
        armour: Range[int, 0, MAX_SOAK] | None = None,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character, create=True)) as edit:
            old = edit.value
            new = replace(
                old,
                skill=skill or old.skill,
                toughness=old.toughness if toughness is None else toughness,
                armour=old.armour if armour is None else armour,
            )
            await card.set_stats(edit, new, skill=skill, toughness=toughness, armour=armour)

    @command("Take a weapon or suit away from a character")
    @app_commands.describe(item="What to take", character=WHOSE)
    @app_commands.autocomplete(item=suggesting(_carried_items), character=PANEL.suggest)
    async def take(self, interaction: Interaction, item: str, character: str | None = None) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            name = find_named(item, gear.items_of(edit.value), noun="carried item")
            news = f"🎒 {edit.name} no longer has: {plain(name)}."
            edit.change(gear.take(edit.value, name), "taking gear away", news)

    @command("Take back the last shot or change of gear")
    async def undo(self, interaction: Interaction) -> None:
        await firing.undo_gear(interaction)

    @command("GM: add a weapon of your own, or correct one")
    @app_commands.describe(
        name="Players learn of it only when you hand it out",
        short="The end of short range",
        long="The end of long range",
        extreme="The end of extreme range",
        damage="Dice, such as d6+5",
        battery="The charges that it holds; it never runs out if left out",
        most_charges="The most that one shot can use; 1 if left out",
        per_charge="The damage added by each charge after the first",
        laser="A hit to the head may blind",
    )
    @app_commands.autocomplete(name=suggesting(HOUSE_WEAPONS.names))
    async def define(
        self,
        interaction: Interaction,
        name: str,
        short: Range[int, 1, firing.MAX_RANGE],
        long: Range[int, 1, firing.MAX_RANGE],
        extreme: Range[int, 1, firing.MAX_RANGE],
        damage: Range[str, 1, 40],
        battery: Range[int, 0, 999] = 0,
        most_charges: Range[int, 1, firing.MAX_CHARGES] = 1,
        per_charge: Range[int, 0, 99] = 0,
        laser: bool = False,
    ) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("define weapons")
            name, damage = clean_name(name, limit=60), " ".join(damage.split())
            weapon = gear.Weapon(
                name, short, long, extreme, damage, battery, most_charges, per_charge, laser
            )
            await weapons.define(session, viewer, weapon)
        news = f"{bold(name)} is ready for `/gear give`."
        await whisper(interaction, f"{news}\n{subtext(weapons.described(weapon))}")

    @command("GM: delete a weapon of your own; those who carry it keep theirs")
    @app_commands.describe(weapon="Which")
    @app_commands.autocomplete(weapon=suggesting(HOUSE_WEAPONS.names))
    async def delete(self, interaction: Interaction, weapon: str) -> None:
        await delete_piece(interaction, HOUSE_WEAPONS, weapon)

    @command("GM: set the highest roll for each hit location; the left leg takes the rest")
    @app_commands.describe(
        **{
            location.replace(" ", "_"): f"{top} if left out"
            for location, top in zip(LOCATIONS[:-1], _STANDARD, strict=False)
        }
    )
    async def locations(
        self,
        interaction: Interaction,
        head: int = _STANDARD[0],
        right_arm: int = _STANDARD[1],
        left_arm: int = _STANDARD[2],
        body: int = _STANDARD[3],
        right_leg: int = _STANDARD[4],
    ) -> None:
        edit = PieceEdit(LOCATION_TABLES, gm_only="change the hit locations")
        async with editing(interaction, edit):
            table = LocationTable((head, right_arm, left_arm, body, right_leg, 100))
            edit.change(table, "changing the hit locations")
        bands = zip(LOCATIONS, (0, *table.tops), table.tops, strict=False)
        listing = ", ".join(f"{low + 1}–{high} {name}" for name, low, high in bands)
        await announce(interaction, f"⚙️ Hit locations are now {listing}.")
