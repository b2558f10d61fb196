"""The `/initiative` commands. Any that can name something hidden answers privately."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.initiative import joining, operations
from bot.cogs.initiative.board import (
    answer_in_private,
    answer_in_public,
    answer_in_thread,
)
from bot.cogs.initiative.joining import STAT_OPTIONS
from bot.cogs.initiative.panel import send_panel
from bot.cogs.initiative.tracker_edit import TrackerEdit, copies_called, may_play, named
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import command, suggesting
from bot.core.text import MESSAGE_LIMIT, bold, clip, listed
from bot.core.transactions import changing, reading
from bot.play.characters import npc_names, resolve
from bot.play.editing import editing, log_change
from bot.play.fights import load_fight
from rules.combat.decisions import Revise
from rules.refusal import Refusal
from rules.rulebooks.model import OrderOfPlay
from storage.documents.log import note_unlogged
from storage.engine.database import Session
from storage.features.trackers import TRACKER_ENTRIES, TRACKERS
from storage.viewer import Viewer


@suggesting
async def _own_combatants(session: Session, viewer: Viewer) -> list[str]:
    tracker = await TRACKERS.value_in(session, viewer.game.id)
    seen = tracker.seen(secrets=viewer.may_see("gm"))
    return [each.label for each in seen if may_play(viewer, tracker, each)]


@suggesting
async def _combatants_in_view(session: Session, viewer: Viewer) -> list[str]:
    return [it.name for it in (await TRACKERS.value_in(session, viewer.game.id)).seen()]


@suggesting
async def _hidden_combatants(session: Session, viewer: Viewer) -> list[str]:
    tracker = await TRACKERS.value_in(session, viewer.game.id)
    return [it.label for it in tracker.seen(secrets=viewer.may_see("gm")) if it.hidden]


@suggesting
async def _own_entries(session: Session, viewer: Viewer) -> list[str]:
    return [it.name for it in await joining.saved_entries(session, viewer)]


_MODE_OPTIONS = {
    "mode": "How the order is decided",
    "dice": "In the rolled modes, what everyone adds their speed to; at first 1d20",
}
_WHO = "The combatant"
_WHO_OR_ALL = "The combatant, or a plural such as Goblins for them all"
_HIDE_HP = "Keep its hit points from the players"


class InitiativeCommands(commands.GroupCog, name="initiative", description="The turn tracker"):
    @command("Post a tracker for everyone to join, in the rulebook's order or another")
    @app_commands.describe(**_MODE_OPTIONS, thread="Play the fight in a thread of its own")
    async def start(
        self,
        interaction: Interaction,
        mode: OrderOfPlay | None = None,
        dice: str | None = None,
        thread: bool = False,
    ) -> None:
        answer = answer_in_thread if thread else answer_in_public
        async with editing(interaction, TrackerEdit(opening=True), answer) as edit:
            operations.start(edit, mode, dice)

    @command("Take your place in the order; I remember your numbers for next time")
    @app_commands.describe(name="Your character; your own name if left out", **STAT_OPTIONS)
    @app_commands.autocomplete(name=_own_entries)
    async def join(
        self,
        interaction: Interaction,
        name: str | None = None,
        speed: int | None = None,
        hp: str | None = None,
        roll: str | None = None,
        tiebreak: int | None = None,
        side: str | None = None,
        last: bool | None = None,
    ) -> None:
        if all(option is None for option in (name, speed, hp, roll, tiebreak, side, last)):
            async with reading(interaction) as (session, viewer):
                is_new = await joining.played_with_sheet(session, viewer) is None
                stored = await load_fight(session, viewer.game) if is_new else None
                ways = stored and await joining.ways_to_join(session, viewer, stored)
            if ways:
                await whisper(interaction, ways)
                return
        async with editing(interaction, TrackerEdit(opening=True), answer_in_public) as edit:
            if name is None and (
                played := await joining.played_with_sheet(edit.session, edit.viewer)
            ):
                name = played.name
            if name is None:
                saved = await joining.saved_entries(edit.session, edit.viewer)
                name = saved[0].name if len(saved) == 1 else interaction.user.display_name
            character = await joining.join(
                edit, name, speed=speed, hp=hp, roll=roll, tiebreak=tiebreak, side=side, last=last
            )
        await joining.offer_sheet(interaction, edit, character)

    @command("Add combatants, saved or made up on the spot")
    @app_commands.describe(
        name="A name, with a number if you like: 6 Goon, 2d4 Wolf",
        count="How many",
        hidden="Keep them from the players until you reveal them",
        hide_hp=_HIDE_HP,
        player="Who plays them; the GM if left out",
        **STAT_OPTIONS,
    )
    @app_commands.autocomplete(name=npc_names)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        speed: int | None = None,
        hp: str | None = None,
        count: int | None = None,
        hidden: bool = False,
        hide_hp: bool | None = None,
        roll: str | None = None,
        tiebreak: int | None = None,
        side: str | None = None,
        last: bool | None = None,
        player: discord.Member | None = None,
    ) -> None:
        async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
            await joining.add_combatants(
                edit,
                name,
                count,
                owner_id=player.id if player else None,
                hidden=hidden,
                hide_hp=hide_hp,
                speed=speed,
                hp=hp,
                roll=roll,
                tiebreak=tiebreak,
                side=side,
                last=last,
            )

    @command("Post the tracker again, here")
    async def show(self, interaction: Interaction) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            edit.show = True
            if edit.tracker.ended:
                raise Refusal("Everyone in the tracker is hidden. See /initiative details.")

    @command("See the whole order in private, with controls for your combatants")
    async def details(self, interaction: Interaction) -> None:
        await send_panel(interaction)

    @command("End the current turn", name="next")
    async def next_turn(self, interaction: Interaction) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            operations.next_turn(edit)

    @command("Go back one turn")
    async def back(self, interaction: Interaction) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            operations.back(edit)

    @command("Put off the current turn until later in the round")
    @app_commands.describe(after="Whom to wait for; everyone if left out")
    @app_commands.autocomplete(after=_combatants_in_view)
    async def delay(self, interaction: Interaction, after: str | None = None) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            operations.delay(edit, after)

    @command("Take away hit points")
    @app_commands.describe(name=_WHO, amount="A number or dice, with any type of damage: 4d6 fire")
    @app_commands.autocomplete(name=_own_combatants)
    async def damage(self, interaction: Interaction, name: str, amount: str) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            await operations.hurt(edit, [edit.find(name)], amount)

    @command("Give back hit points")
    @app_commands.describe(name=_WHO, amount="A number or dice")
    @app_commands.autocomplete(name=_own_combatants)
    async def heal(self, interaction: Interaction, name: str, amount: str) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            await operations.hurt(edit, [edit.find(name)], amount, healing=True)

    @command("Put a condition on a combatant, or clear one")
    @app_commands.describe(
        name=_WHO_OR_ALL,
        condition="Such as Stunned",
        rounds="How many of their turns it lasts; 0 clears it; no end if left out",
        whose="Count this combatant's turns instead",
        at_start="End as the turn starts, and not as it ends",
        save="End on a save at the end of each of their turns, as in CON save, DC 13",
    )
    @app_commands.autocomplete(name=_own_combatants, whose=_combatants_in_view)
    async def condition(
        self,
        interaction: Interaction,
        name: str,
        condition: str,
        rounds: int | None = None,
        whose: str = "",
        at_start: bool = False,
        save: str = "",
    ) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            operations.set_condition(
                edit,
                edit.find_all(name),
                condition,
                rounds,
                whose=whose,
                at_start=at_start,
                save=save,
            )

    @command("Give a combatant a named bonus to speed")
    @app_commands.describe(name=_WHO, edge="Such as Quick thinking", bonus="0 takes it away")
    @app_commands.autocomplete(name=_own_combatants)
    async def edge(self, interaction: Interaction, name: str, edge: str, bonus: int) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            combatant = edit.find(name)
            operations.revise(edit, Revise(combatant, combatant.stats.with_edge(edge, bonus)))

    @command("Change a combatant's speed, hit points, side or name")
    @app_commands.describe(
        name=_WHO,
        rename="A new name",
        temporary="Temporary points, which are lost first",
        hide_hp=_HIDE_HP,
        **STAT_OPTIONS,
    )
    @app_commands.autocomplete(name=_own_combatants)
    async def edit(
        self,
        interaction: Interaction,
        name: str,
        speed: int | None = None,
        hp: str | None = None,
        hide_hp: bool | None = None,
        roll: str | None = None,
        tiebreak: int | None = None,
        side: str | None = None,
        last: bool | None = None,
        rename: str | None = None,
        temporary: app_commands.Range[int, 0, 999_999] | None = None,
    ) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            combatant = edit.find(name)
            if all(
                it is None
                for it in (speed, hp, hide_hp, roll, tiebreak, side, last, rename, temporary)
            ):
                raise Refusal("Give something to change, such as speed or hp.")
            if hide_hp is not None:
                operations.set_secrecy(edit, combatant, "hidden" if hide_hp else "shown")
            stats = combatant.stats.changed(
                speed=speed, roll=roll, tiebreak=tiebreak, side=side, last=last
            )
            operations.revise(edit, Revise(combatant, stats, hp, temporary, rename))

    @command("Take a combatant out of the order")
    @app_commands.describe(name=_WHO)
    @app_commands.autocomplete(name=_own_combatants)
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            operations.remove(edit, [edit.find(name)])

    @command("Hide an NPC from the players")
    @app_commands.describe(name=_WHO_OR_ALL)
    @app_commands.autocomplete(name=_combatants_in_view)
    async def hide(self, interaction: Interaction, name: str) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            edit.viewer.require_gm("hide a combatant")
            seen = edit.tracker.seen()
            operations.set_hidden(edit, copies_called(name, seen) or [named(name, seen)], True)

    @command("Show the players a hidden combatant")
    @app_commands.describe(name=_WHO_OR_ALL)
    @app_commands.autocomplete(name=_hidden_combatants)
    async def reveal(self, interaction: Interaction, name: str) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_private) as edit:
            edit.viewer.require_gm("reveal a combatant")
            hidden = [each for each in edit.tracker.combatants.values() if each.hidden]
            copies = copies_called(name, hidden)
            copies = [each for each in copies if each.is_standing] or copies
            operations.set_hidden(edit, copies or [named(name, hidden, "hidden combatant")], False)

    @command("Bring in the party, or save the players now in the order as the party")
    @app_commands.describe(action="Bringing it in if left out")
    async def party(
        self, interaction: Interaction, action: Literal["join", "save"] = "join"
    ) -> None:
        if action == "save":
            async with changing(interaction) as (session, viewer):
                viewer.require_referee("save the party")
                party = await joining.save_party(session, viewer)
                await log_change(session, viewer, "party", "saving the party")
            names = listed([bold(it.name) for it in party.members])
            await whisper(
                interaction, clip(f"Saved for the **Party** button: {names}.", MESSAGE_LIMIT)
            )
            return
        async with editing(interaction, TrackerEdit(opening=True), answer_in_public) as edit:
            await joining.bring_party(edit)

    @command("Change how the order is decided; nobody gains or loses a turn")
    @app_commands.describe(**_MODE_OPTIONS)
    async def mode(
        self, interaction: Interaction, mode: OrderOfPlay, dice: str | None = None
    ) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            operations.change_mode(edit, mode, dice)

    @command("Say who plays your characters while you are away")
    @app_commands.describe(
        to="The autopilot if left out", friend="Another player, in place of that"
    )
    async def lend(
        self,
        interaction: Interaction,
        to: Literal["the autopilot", "the GM", "nobody: I am back"] | None = None,
        friend: discord.Member | None = None,
    ) -> None:
        if to and friend:
            raise Refusal("Give a friend or one of the choices, not both.")
        if friend and friend.bot:
            raise Refusal("That is not a person. Leave the friend out for the autopilot.")
        async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
            game, borrower_id = edit.viewer.game, friend.id if friend else None
            if to == "the GM" and not game.gm_ids:
                raise Refusal("This game has no GM. Lend them to a friend or the autopilot.")
            borrowers = {
                "the GM": next(iter(game.gm_ids), 0),
                "nobody: I am back": interaction.user.id,
            }
            operations.lend(edit, borrowers.get(to or "", borrower_id))

    @command("Take back the last change to the tracker")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
            await operations.undo(edit)

    @command("End the fight and clear the tracker")
    async def end(self, interaction: Interaction) -> None:
        async with editing(interaction, TrackerEdit(), answer_in_public) as edit:
            operations.end(edit)

    @command("Forget the numbers that one of your characters joins with")
    @app_commands.describe(name="Your character")
    @app_commands.autocomplete(name=_own_entries)
    async def forget(self, interaction: Interaction, name: str) -> None:
        async with changing(interaction) as (session, viewer):
            saved = await joining.saved_entries(session, viewer)
            character = resolve(viewer, name, saved, noun="character of yours")
            await TRACKER_ENTRIES.remove(session, character)
            note_unlogged(session, f"forgetting {character.name}'s numbers")
        await whisper(interaction, f"I forgot the numbers that {bold(character.name)} joins with.")
