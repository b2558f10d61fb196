"""One against one: challenges, sparring, exhibitions and rematches."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.member_menus import MemberMenu
from bot.core.members import display_name
from bot.core.replies import show_form, whisper
from bot.core.transactions import changing
from bot.fight_host import buttons
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit, commit, open_fight, read_fight
from bot.fight_host.lobby import lobbies
from bot.fight_host.lobby.entrants import EntrantPicker, free_name, refresh
from bot.fight_host.lobby.lobbies import LobbyEdit
from bot.fight_host.play.posting import set_reminder
from bot.fight_host.views.board import beaten_partner
from bot.play.characters import ready_made
from bot.play.editing import editing
from rules.fights.analyst import STRENGTHS, Strength
from rules.randomness import pick
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.engine.database import Session
from storage.features.club import Club
from storage.features.fights import Mode, Pace
from storage.features.seats import Seat
from storage.viewer import Viewer


async def challenge(
    interaction: Interaction,
    fight_type: AnyFightType,
    opponent: discord.Member,
    fighter: str = "",
    terms: Json | None = None,
    pace: Pace = "live",
) -> None:
    if opponent.id == interaction.user.id or opponent.bot:
        raise Refusal(f"Challenge another person. To fight me, use /{fight_type.command} spar.")
    async with changing(interaction) as (session, viewer):
        mine = EntrantPicker(session, viewer, fight_type, "challenge")
        theirs = EntrantPicker(session, Viewer(opponent.id, viewer.game), fight_type, "challenge")
        my_choice = await mine.named(fighter) if fighter else await mine.usual()
        their_choice = await theirs.usual()
        if my_choice is None and their_choice is not None:
            second = await theirs.player_seat(their_choice, opponent, [])
            first = _copy_for(interaction.user, second)
        else:
            first = await mine.player_seat(my_choice or mine.default, interaction.user, [])
            second = _copy_for(opponent, first)
            if their_choice is not None:
                second = await theirs.player_seat(their_choice, opponent, [first])
        hosted = await lobbies.open_lobby(
            session, viewer, interaction, fight_type, "challenge", [first, second],
            terms=terms, awaiting=opponent.id, pace=pace,
        )  # fmt: skip
        lobbies.require_playable(hosted)
        notes = [
            "" if fighter else await mine.stand_in_note(first),
            await theirs.stand_in_note(second),
        ]
    await lobbies.post_lobby(interaction, hosted, notes)


async def spar(
    interaction: Interaction,
    fight_type: AnyFightType,
    fighter: str,
    against: str,
    strength: Strength | None,
    terms: Json | None = None,
) -> None:
    async with changing(interaction) as (session, viewer):
        picker = EntrantPicker(session, viewer, fight_type, "spar")
        player = await picker.player_seat(
            await picker.chosen_or_usual(fighter), interaction.user, []
        )
        club, first = Club(session, viewer.game.guild_id, fight_type.system.name), None
        if not against and not await club.has_won(viewer.user_id):
            first = fight_type.matchmaker.beginners_opponent
        if first:
            (partner,) = await picker.npc_seats(ready_made(first), 1, [player])
            partner.autopilot = strength or "novice"
        else:
            partner = await _npc(interaction, picker, against, strength or "veteran", [player])
        hosted = await _begin(interaction, picker, [player, partner], terms)
    await lobbies.start_at_once(interaction, hosted)


async def exhibition(
    interaction: Interaction, fight_type: AnyFightType, red: str, blue: str, strength: Strength
) -> None:
    async with changing(interaction) as (session, viewer):
        picker = EntrantPicker(session, viewer, fight_type, "exhibition")
        first = await _npc(interaction, picker, red, strength, [])
        second = await _npc(interaction, picker, blue, strength, [first])
        hosted = await _begin(interaction, picker, [first, second])
    await lobbies.start_at_once(interaction, hosted)


@buttons.ACCEPT.handled_by
async def _accept(interaction: Interaction, fight_id: int, revision: int) -> None:
    hosted, _ = await read_fight(interaction, fight_id)
    if hosted.fight.status == "lobby" and hosted.fight.revision != revision:
        await lobbies.redraw_lobby(interaction, hosted)
        await whisper(interaction, "The terms have just changed. Look them over, and press again.")
        return
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        lobbies.require_lobby(hosted)
        _own_seat(hosted, interaction)
        if edit.viewer.user_id != hosted.card.awaiting_user_id:
            raise Refusal("Those are your terms, so it is for your opponent to accept them.")
        hosted.require_current(revision)
        await lobbies.begin(edit.session, interaction, hosted)
    await lobbies.start_from_card(interaction, hosted, f"Accepted. The {hosted.noun} is on!")


@buttons.TOGGLE_TERM.handled_by
async def _toggle_term(interaction: Interaction, fight_id: int, key: str) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        _await_the_other(edit)
        house_rules = edit.hosted.card.terms["house_rules"]
        house_rules[key] = not house_rules.get(key)


@buttons.TOGGLE_PACE.handled_by
async def _toggle_pace(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        _await_the_other(edit)
        card = edit.hosted.card
        lobbies.set_pace(card, "slow" if card.pace == "live" else "live")
        await set_reminder(edit.session, edit.hosted)


@buttons.PICK_FIGHTER.handled_by
async def _offer_fighters(interaction: Interaction, fight_id: int) -> None:
    hosted, fighters = await lobbies.fighter_menu(interaction, fight_id)
    _own_seat(hosted, interaction)
    title = f"Change {hosted.fight_type.fighter_noun}"
    await show_form(interaction, title, _swap_fighter.id(fight_id), fighters)


@action("fight.swap_fighter")
async def _swap_fighter(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, LobbyEdit(fight_id)) as edit:
        hosted, seats = edit.hosted, edit.hosted.card.seats
        place = seats.index(_own_seat(hosted, interaction))
        choice = await edit.picker.picked(filled(interaction, "fighter"))
        seats[place] = await edit.picker.player_seat(choice, interaction.user, [seats[1 - place]])
        hosted.card.title = lobbies.billing(seats)
        if seats[place].irregular:
            _await_the_other(edit)
        lobbies.require_playable(hosted)


@buttons.REMATCH.handled_by
async def _rematch(interaction: Interaction, fight_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        old = await open_fight(session, viewer, fight_id)
        seats = old.card.seats[:2]
        players = [seat.user_id for seat in seats if seat.user_id]
        if players and viewer.user_id not in players:
            raise Refusal(f"Only those who fought can ask for a rematch. Try /{old.noun} spar.")
        hosted = await stage(
            session,
            viewer,
            interaction,
            old.fight_type,
            seats,
            old.card.terms,
            old.card.pace,
            previous_id=fight_id,
        )
    await present(interaction, hosted)


@buttons.HARDER.handled_by
async def _harder(interaction: Interaction, fight_id: int) -> None:
    """After the first opponent comes an even match, whom the autopilot plays better each time."""
    async with changing(interaction) as (session, viewer):
        old = await open_fight(session, viewer, fight_id)
        fight_type = old.fight_type
        player, partner = old.seat_of(viewer.user_id), beaten_partner(old)
        if player is None or partner is None:
            raise Refusal(f"That is for whoever won. Try /{old.noun} spar.")
        if partner.style and partner.style == fight_type.matchmaker.beginners_opponent:
            picker = lobbies.picker_for(session, viewer, old)
            partner = await _npc(interaction, picker, "", "novice", [player])
        else:
            partner.autopilot = STRENGTHS[STRENGTHS.index(partner.autopilot or "novice") + 1]
        seats = [player, partner]
        hosted = await stage(
            session, viewer, interaction, fight_type, seats, old.card.terms, previous_id=fight_id
        )
    await present(interaction, hosted)


async def stage(
    session: Session,
    viewer: Viewer,
    interaction: Interaction,
    fight_type: AnyFightType,
    pair: Sequence[Seat],
    terms: Json | None = None,
    pace: Pace = "live",
    *,
    previous_id: int | None = None,
) -> HostedFight:
    """A bout between two known fighters. It begins at once unless another player must accept."""
    seats = [
        replace(
            seat, autopilot=None if seat.user_id else seat.autopilot or "veteran", hurried=False
        )
        for seat in pair
    ]
    players = [seat.user_id for seat in seats if seat.user_id]
    mode: Mode = "challenge" if len(players) == 2 else "spar" if players else "exhibition"
    await refresh(session, viewer.game, fight_type, mode, seats)
    if mode != "challenge":
        picker = EntrantPicker(session, viewer, fight_type, mode)
        return await _begin(interaction, picker, seats, terms, previous_id)
    other = next(user_id for user_id in players if user_id != viewer.user_id)
    return await lobbies.open_lobby(
        session, viewer, interaction, fight_type, "challenge", seats,
        terms=terms, awaiting=other, pace=pace, previous_id=previous_id,
    )  # fmt: skip


async def present(interaction: Interaction, hosted: HostedFight) -> None:
    """Post a bout that `stage` set up."""
    if hosted.fight.status == "lobby":
        await lobbies.post_lobby(interaction, hosted)
    else:
        await lobbies.start_at_once(interaction, hosted)


async def _begin(
    interaction: Interaction,
    picker: EntrantPicker,
    seats: list[Seat],
    terms: Json | None = None,
    previous_id: int | None = None,
) -> HostedFight:
    session, fight_type = picker.session, picker.fight_type
    hosted = await lobbies.open_lobby(
        session, picker.viewer, interaction, fight_type, picker.mode, seats,
        terms=terms, previous_id=previous_id,
    )  # fmt: skip
    hosted.begin(interaction.client.dice)
    await commit(interaction.client, session, hosted)
    return hosted


async def _npc(
    interaction: Interaction,
    picker: EntrantPicker,
    typed: str,
    strength: Strength,
    others: list[Seat],
) -> Seat:
    if typed:
        choice = await picker.named(typed, npcs=True)
    else:
        choice = ready_made(pick(interaction.client.dice, picker.fight_type.rivals))
    (seat,) = await picker.npc_seats(choice, 1, others)
    seat.autopilot = strength
    return seat


def _copy_for(user: discord.abc.User, seat: Seat) -> Seat:
    name = free_name(display_name(user), [seat])
    style = seat.style or f"copy of {seat.name}"
    return replace(seat, name=name, side=name, user_id=user.id, character_id=None, style=style)


def _own_seat(hosted: HostedFight, interaction: Interaction) -> Seat:
    seat = hosted.seat_of(interaction.user.id)
    if seat is None:
        raise Refusal(f"That is between the two of them. /{hosted.noun} challenge starts your own.")
    return seat


def _await_the_other(edit: LobbyEdit) -> None:
    """Whoever changes the terms has accepted them, so the other side must."""
    hosted, own = edit.hosted, _own_seat(edit.hosted, edit.interaction)
    hosted.card.awaiting_user_id = next((it for it in hosted.player_ids if it != own.user_id), None)


def challenge_menu(name: str, fight_type: AnyFightType) -> MemberMenu:
    return MemberMenu(name, lambda interaction, member: challenge(interaction, fight_type, member))
