"""An open fight for up to twenty: players join by button, and the host adds NPCs and starts it."""

from collections.abc import Mapping
from dataclasses import replace

import discord

from bot.core.actions import action, chosen, filled
from bot.core.base import Bot, Interaction
from bot.core.controls import Field, menu_field, option, text_field
from bot.core.replies import show_form, whisper
from bot.core.transactions import changing
from bot.fight_host import buttons
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import HostedFight, entrant
from bot.fight_host.loading import FightEdit, commit
from bot.fight_host.lobby import lobbies
from bot.fight_host.lobby.entrants import EntrantPicker, Wanted, require_room, side_named
from bot.fight_host.lobby.lobbies import LobbyEdit
from bot.fight_host.play.posting import carry_on
from bot.play.editing import editing
from rules.fights.analyst import Strength
from rules.names import clean_name
from rules.refusal import Refusal
from rules.saved_files import Json
from rules.sides import ENEMIES, PARTY
from rules.typed_numbers import whole_number
from storage.characters import Character
from storage.engine.database import Session
from storage.features.fights import recent_fights
from storage.features.seats import Seat
from storage.viewer import Viewer


async def open_fight_lobby(
    interaction: Interaction,
    fight_type: AnyFightType,
    title: str,
    npcs: Wanted = (),
    autopilot: Strength | None = None,
    terms: Json | None = None,
) -> None:
    async with changing(interaction) as (session, viewer):
        hosted = await lobbies.open_lobby(
            session, viewer, interaction, fight_type, "open", [],
            title=clean_name(title), terms=terms,
        )  # fmt: skip
        hosted.card.npc_autopilot = autopilot
        await _commit_with_npcs(session, viewer, interaction.client, hosted, npcs)
    await lobbies.post_lobby(interaction, hosted)


async def bring_in(
    interaction: Interaction,
    fight_type: AnyFightType,
    npcs: Wanted,
    *,
    title: str,
    side: str = "",
    kit: Mapping[str, str] | None = None,
) -> None:
    """Add NPCs to the game's latest open fight, begun or not, or to a new one called `title`."""
    async with changing(interaction) as (session, viewer):
        hosted = await admit_npcs(session, viewer, interaction, fight_type, npcs, title, side, kit)
    await _show_newcomers(interaction, hosted)


async def admit_npcs(
    session: Session,
    viewer: Viewer,
    interaction: Interaction,
    fight_type: AnyFightType,
    npcs: Wanted,
    title: str,
    side: str = "",
    kit: Mapping[str, str] | None = None,
) -> HostedFight:
    """The change that `bring_in` makes, inside the caller's transaction."""
    unfinished = await recent_fights(session, viewer.game.id, limit=50, unfinished=True)
    fitting = [
        fight
        for fight in unfinished
        if fight.card.mode == "open" and fight.system == fight_type.system.name
    ]
    if fitting:
        in_this_thread = [it for it in fitting if it.channel_id == interaction.channel_id]
        hosted = HostedFight((in_this_thread or fitting)[0], viewer.game)
        hosted.card.interaction = str(interaction.id)
    else:
        hosted = await lobbies.open_lobby(
            session, viewer, interaction, fight_type, "open", [], title=clean_name(title)
        )
    await _commit_with_npcs(session, viewer, interaction.client, hosted, npcs, side, kit)
    return hosted


async def show_newcomers_apart(bot: Bot, hosted: HostedFight, channel_id: int) -> None:
    """For an interaction that was answered in private. A lobby is posted in `channel_id`."""
    if hosted.fight.status == "lobby":
        await lobbies.post_lobby_apart(bot, hosted, channel_id)
    else:
        await carry_on(bot, hosted)


async def seat_late_player(
    interaction: Interaction, fight_id: int, player: discord.Member, side: str
) -> None:
    """The GM brings a player into a fight that has begun, as their usual fighter."""
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_live()
        if player.bot or hosted.seat_of(player.id) in hosted.seated:
            raise Refusal(f"{player.display_name} cannot join: they are a bot, or in it already.")
        picker = EntrantPicker(
            edit.session, Viewer(player.id, edit.viewer.game), hosted.fight_type, "open"
        )
        seats = hosted.seated
        require_room(seats, 1)
        side = side_named(side or PARTY, seats)
        seat = await picker.player_seat(await picker.chosen_or_usual(""), player, seats, side)
        await _admit(edit.session, hosted, edit.viewer, [seat])
        note = await picker.stand_in_note(seat)
    await carry_on(interaction.client, hosted, interaction, [note] if note else [])


@buttons.JOIN.handled_by
async def _join(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        if own := edit.hosted.seat_of(edit.viewer.user_id):
            raise Refusal(f"You are in already, as {own.name}.")
        seat = await _seat_player(edit, await edit.picker.chosen_or_usual(""), PARTY)
        note = await edit.picker.stand_in_note(seat)
    if note:
        await whisper(interaction, note)


@buttons.CHANGE_ENTRY.handled_by
async def _offer_entry(interaction: Interaction, fight_id: int) -> None:
    hosted, fighters = await lobbies.fighter_menu(interaction, fight_id)
    own, title = hosted.seat_of(interaction.user.id), f"Your {hosted.fight_type.fighter_noun}"
    side = text_field("Side", "side", own.side if own else PARTY, limit=40)
    kit = _kit_fields(hosted, own.kit if own else {})
    await show_form(interaction, title, _enter.id(fight_id), fighters, side, *kit)


@action("fight.enter")
async def _enter(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        choice = await edit.picker.picked(filled(interaction, "fighter"))
        seat = await _seat_player(edit, choice, filled(interaction, "side") or PARTY)
        _equip(edit.hosted, seat, _kit(interaction, edit.hosted))


@buttons.LEAVE.handled_by
async def _leave(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        own = edit.hosted.seat_of(edit.viewer.user_id)
        if own is None:
            raise Refusal("You have not joined.")
        edit.hosted.card.seats.remove(own)


@buttons.ADD_NPCS.handled_by
async def _offer_npcs(interaction: Interaction, fight_id: int) -> None:
    hosted, npcs = await lobbies.fighter_menu(interaction, fight_id, npcs=True)
    count = text_field("How many", "count", "1", limit=2)
    fields = [npcs, count, text_field("Side", "side", ENEMIES, limit=40), *_kit_fields(hosted, {})]
    await show_form(interaction, "Add NPCs", _add_npcs.id(fight_id), *fields)


@action("fight.npcs_chosen")
async def _add_npcs(interaction: Interaction, fight_id: int) -> None:
    count = whole_number(filled(interaction, "count") or 1, "the number of NPCs")
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        choice = await edit.picker.picked(filled(interaction, "fighter"), npcs=True)
        side, kit = filled(interaction, "side"), _kit(interaction, edit.hosted)
        await _seat_npcs(edit.hosted, edit.picker, choice, count, side, kit)


@buttons.REMOVE_ENTRANT.handled_by
async def _remove(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        lobbies.require_host(edit.hosted, edit.viewer, "remove someone")
        card = edit.hosted.card
        card.seats = [it for it in card.seats if it.name not in chosen(interaction)]


@buttons.START.handled_by
async def _start(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        lobbies.require_host(hosted, edit.viewer, "start it")
        if len({seat.side for seat in hosted.card.seats}) < 2:
            raise Refusal(
                "It takes two sides to fight. Add NPCs, or have someone press "
                f"“Change {hosted.fight_type.fighter_noun} or side”."
            )
        await lobbies.begin(edit.session, interaction, hosted)
    await lobbies.start_from_card(interaction, hosted, f"The {hosted.fight_type.open_noun} is on!")


async def _seat_player(edit: LobbyEdit, choice: Character, side: str) -> Seat:
    """In their old place in the joining order, if they had one."""
    card, user = edit.hosted.card, edit.interaction.user
    own = edit.hosted.seat_of(user.id)
    others = [seat for seat in card.seats if seat is not own]
    require_room(others, 1)
    seat = await edit.picker.player_seat(choice, user, others, side_named(side, others))
    card.seats = [seat if it is own else it for it in card.seats] if own else [*others, seat]
    return seat


async def _commit_with_npcs(
    session: Session,
    viewer: Viewer,
    bot: Bot,
    hosted: HostedFight,
    npcs: Wanted,
    side: str = "",
    kit: Mapping[str, str] | None = None,
) -> None:
    picker = lobbies.picker_for(session, viewer, hosted)
    for count, choice in await picker.groups(npcs, bot.dice):
        await _seat_npcs(hosted, picker, choice, count, side, kit or {})
    await commit(bot, session, hosted)


async def _seat_npcs(
    hosted: HostedFight,
    picker: EntrantPicker,
    choice: Character,
    count: int,
    side: str,
    kit: Mapping[str, str],
) -> None:
    seated = hosted.seated
    seats = await picker.npc_seats(choice, count, seated, side_named(side or ENEMIES, seated))
    for seat in seats:
        _equip(hosted, seat, kit)
        # Only a GM may press an NPC's buttons, so with no GM it would never move.
        seat.autopilot = hosted.card.npc_autopilot or (None if picker.viewer.is_gm else "veteran")
    await _admit(picker.session, hosted, picker.viewer, seats)


async def _admit(session: Session, hosted: HostedFight, viewer: Viewer, seats: list[Seat]) -> None:
    if hosted.fight.status == "lobby":
        lobbies.require_host(hosted, viewer, "add NPCs")
        hosted.card.seats += seats
        return
    hosted.require_referee(viewer, f"add to a {hosted.noun} that has begun")
    hosted.card.irregular = True
    hosted.card.seats = [*hosted.seated, *seats]
    newcomers = replace(hosted.card, seats=seats, terms=dict(hosted.card.terms))
    await hosted.fight_type.matchmaker.set_stage(session, hosted.game, newcomers)
    for seat in seats:
        hosted.decide(hosted.fight_type.matchmaker.late_entry(entrant(seat)), viewer.user_id)


async def _show_newcomers(interaction: Interaction, hosted: HostedFight) -> None:
    if hosted.fight.status == "lobby":
        await lobbies.post_lobby(interaction, hosted)
    else:
        await carry_on(interaction.client, hosted, interaction)


def _equip(hosted: HostedFight, seat: Seat, kit: Mapping[str, str]) -> None:
    seat.kit = dict(kit)
    seat.sheet = hosted.fight_type.matchmaker.equipped(seat.sheet, kit, ready_made=bool(seat.style))


def _kit_fields(hosted: HostedFight, held: Mapping[str, str]) -> list[Field]:
    return [
        menu_field(
            kind,
            kind,
            [option(name, name, chosen=held.get(kind) == name) for name in names],
            required=False,
        )
        for kind, names in hosted.fight_type.matchmaker.kit.items()
    ]


def _kit(interaction: Interaction, hosted: HostedFight) -> dict[str, str]:
    picks = {kind: filled(interaction, kind) for kind in hosted.fight_type.matchmaker.kit}
    return {kind: name for kind, name in picks.items() if name}
