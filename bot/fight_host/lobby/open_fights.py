"""An open fight for up to twenty: players join by button, and the host adds NPCs and starts it."""

from collections.abc import Mapping
from dataclasses import replace

import discord

from bot.core.actions import action, chosen, filled
from bot.core.base import Bot, Interaction
from bot.core.controls import Field, menu_field, option, text_field
from bot.core.replies import show_form
from bot.core.transactions import changing, reading
from bot.fight_host import buttons
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import HostedFight, entrant
from bot.fight_host.loading import FightEdit, commit, open_fight
from bot.fight_host.lobby import lobbies
from bot.fight_host.lobby.entrants import EntrantPicker, Wanted, require_room, side_named
from bot.fight_host.play.posting import carry_on
from bot.play.editing import editing
from rules.fights.analyst import Strength
from rules.names import clean_name
from rules.randomness import Dice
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
        hosted = await _open(session, viewer, interaction, fight_type, title, terms)
        hosted.card.npc_autopilot = autopilot
        await _seat_named_npcs(session, viewer, interaction.client.dice, hosted, npcs)
        await commit(interaction.client, session, hosted)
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
        hosted = await _open(session, viewer, interaction, fight_type, title)
    await _seat_named_npcs(session, viewer, interaction.client.dice, hosted, npcs, side, kit)
    await commit(interaction.client, session, hosted)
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
    await _show_newcomers(interaction, hosted)


@buttons.JOIN.handled_by
async def _join(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        if own := hosted.seat_of(edit.viewer.user_id):
            raise Refusal(f"You are in already, as {own.name}.")
        picker = EntrantPicker(edit.session, edit.viewer, hosted.fight_type, "open")
        await _seat_player(interaction, hosted, picker, await picker.chosen_or_usual(""), PARTY)
    await lobbies.redraw_lobby(interaction, hosted)


@buttons.CHANGE_ENTRY.handled_by
async def _offer_entry(interaction: Interaction, fight_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        lobbies.require_lobby(hosted)
        own = hosted.seat_of(viewer.user_id)
        options = await EntrantPicker(session, viewer, hosted.fight_type, "open").options(
            chosen=own
        )
    await show_form(
        interaction,
        f"Your {hosted.fight_type.fighter_noun}",
        _enter.id(fight_id),
        menu_field("Fight as", "fighter", options),
        text_field("Side", "side", own.side if own else PARTY, limit=40),
        *_kit_fields(hosted),
    )


@action("fight.enter")
async def _enter(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        picker = EntrantPicker(edit.session, edit.viewer, hosted.fight_type, "open")
        choice = await picker.picked(filled(interaction, "fighter"))
        side = filled(interaction, "side") or PARTY
        seat = await _seat_player(interaction, hosted, picker, choice, side)
        _equip(hosted, seat, _kit(interaction, hosted))
    await lobbies.redraw_lobby(interaction, hosted)


@buttons.LEAVE.handled_by
async def _leave(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        own = hosted.seat_of(edit.viewer.user_id)
        if own is None:
            raise Refusal("You have not joined.")
        hosted.card.seats.remove(own)
    await lobbies.redraw_lobby(interaction, hosted)


@buttons.ADD_NPCS.handled_by
async def _offer_npcs(interaction: Interaction, fight_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        lobbies.require_lobby(hosted)
        lobbies.require_host(hosted, viewer, "add NPCs")
        options = await EntrantPicker(session, viewer, hosted.fight_type, "open").options(npcs=True)
    await show_form(
        interaction,
        "Add NPCs",
        _add_npcs.id(fight_id),
        menu_field("Who", "fighter", options),
        text_field("How many", "count", "1", limit=2),
        text_field("Side", "side", ENEMIES, limit=40),
        *_kit_fields(hosted),
    )


@action("fight.npcs_chosen")
async def _add_npcs(interaction: Interaction, fight_id: int) -> None:
    count = whole_number(filled(interaction, "count") or 1, "the number of NPCs")
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        picker = EntrantPicker(edit.session, edit.viewer, hosted.fight_type, "open")
        choice = await picker.picked(filled(interaction, "fighter"), npcs=True)
        side, kit = filled(interaction, "side"), _kit(interaction, hosted)
        await _seat_npcs(hosted, picker, choice, count, side, kit)
    await lobbies.redraw_lobby(interaction, hosted)


@buttons.REMOVE_ENTRANT.handled_by
async def _remove(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        lobbies.require_host(hosted, edit.viewer, "remove someone")
        hosted.card.seats = [it for it in hosted.card.seats if it.name not in chosen(interaction)]
    await lobbies.redraw_lobby(interaction, hosted)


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


async def _open(
    session: Session,
    viewer: Viewer,
    interaction: Interaction,
    fight_type: AnyFightType,
    title: str,
    terms: Json | None = None,
) -> HostedFight:
    return await lobbies.open_lobby(
        session, viewer, interaction, fight_type, "open", [], title=clean_name(title), terms=terms
    )


async def _seat_player(
    interaction: Interaction,
    hosted: HostedFight,
    picker: EntrantPicker,
    choice: Character,
    side: str,
) -> Seat:
    """In their old place in the joining order, if they had one."""
    seats, own = hosted.card.seats, hosted.seat_of(interaction.user.id)
    others = [seat for seat in seats if seat is not own]
    require_room(others, 1)
    seat = await picker.player_seat(choice, interaction.user, others, side_named(side, others))
    hosted.card.seats = [seat if it is own else it for it in seats] if own else [*seats, seat]
    return seat


async def _seat_named_npcs(
    session: Session,
    viewer: Viewer,
    dice: Dice,
    hosted: HostedFight,
    npcs: Wanted,
    side: str = "",
    kit: Mapping[str, str] | None = None,
) -> None:
    picker = EntrantPicker(session, viewer, hosted.fight_type, "open")
    for count, choice in await picker.groups(npcs, dice):
        await _seat_npcs(hosted, picker, choice, count, side, kit or {})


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
    seat.sheet = hosted.fight_type.matchmaker.equipped(seat.sheet, kit)


def _kit_fields(hosted: HostedFight) -> list[Field]:
    return [
        menu_field(kind, kind, [option(name, name) for name in names], required=False)
        for kind, names in hosted.fight_type.matchmaker.kit.items()
    ]


def _kit(interaction: Interaction, hosted: HostedFight) -> dict[str, str]:
    picks = {kind: filled(interaction, kind) for kind in hosted.fight_type.matchmaker.kit}
    return {kind: name for kind, name in picks.items() if name}
