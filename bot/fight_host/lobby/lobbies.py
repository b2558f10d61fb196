"""What every way of starting a fight shares: opening, posting, starting and cancelling it."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.core.base import Bot, Interaction
from bot.core.channels import post, retire, rewrite
from bot.core.clock import now
from bot.core.controls import Field, menu_field
from bot.core.replies import announce, update
from bot.core.text import clip, mention, subtext
from bot.core.transactions import here, reading
from bot.fight_host import buttons, loading
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit
from bot.fight_host.lobby.cards import closed_card, lobby_card
from bot.fight_host.lobby.entrants import EntrantPicker, refresh
from bot.fight_host.pace import TO_BEGIN
from bot.fight_host.play.posting import set_reminder, show_opening
from bot.play.editing import editing
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents.log import note_unlogged
from storage.engine.database import Session
from storage.features.fights import (
    FightDetails,
    Mode,
    Pace,
    add_fight,
    mark_shown,
    recent_fights,
    thread_origin,
)
from storage.features.seats import Seat
from storage.viewer import Viewer

MAX_UNFINISHED_PER_OPENER = 25


class LobbyEdit(FightEdit):
    """A change to a fight that has not begun, after which its card is redrawn."""

    async def load(self) -> None:
        await super().load()
        require_lobby(self.hosted)
        self.picker = picker_for(self.session, self.viewer, self.hosted)

    async def answer(self) -> None:
        await redraw_lobby(self.interaction, self.hosted)


def picker_for(session: Session, viewer: Viewer, hosted: HostedFight) -> EntrantPicker:
    return EntrantPicker(session, viewer, hosted.fight_type, hosted.card.mode)


async def fighter_menu(
    interaction: Interaction, fight_id: int, *, npcs: bool = False
) -> tuple[HostedFight, Field]:
    """For a form that a lobby's card opens: the user's fighters, or the host's NPCs."""
    async with reading(interaction) as (session, viewer):
        hosted = await loading.open_fight(session, viewer, fight_id)
        require_lobby(hosted)
        if npcs:
            require_host(hosted, viewer, "add NPCs")
        own = None if npcs else hosted.seat_of(viewer.user_id)
        options = await picker_for(session, viewer, hosted).options(npcs=npcs, chosen=own)
    return hosted, menu_field("Who" if npcs else "Fight as", "fighter", options)


async def open_lobby(
    session: Session,
    viewer: Viewer,
    interaction: Interaction,
    fight_type: AnyFightType,
    mode: Mode,
    seats: Sequence[Seat],
    *,
    title: str = "",
    terms: Json | None = None,
    awaiting: int | None = None,
    pace: Pace = "live",
    previous_id: int | None = None,
) -> HostedFight:
    """`terms` are laid over the game's own, and their `house_rules` over its house rules."""
    unfinished = await recent_fights(session, viewer.game.id, limit=200, unfinished=True)
    for fight in unfinished:
        if previous_id and fight.card.previous_fight_id == previous_id:
            raise Refusal(
                f"The next {fight_type.command}, {fight.card.title}, is already "
                f"{'on offer' if fight.status == 'lobby' else 'on'}. "
                f"/{fight_type.command} board shows it."
            )
    opened = sum(it.card.opener_user_id == viewer.user_id for it in unfinished)
    if opened >= MAX_UNFINISHED_PER_OPENER:
        raise Refusal(
            f"You have {MAX_UNFINISHED_PER_OPENER} unfinished fights in this game. "
            f"Finish one, or use /{fight_type.command} end."
        )
    usual, terms = fight_type.matchmaker.terms(viewer.game, mode), terms or {}
    terms = usual | terms | {"house_rules": usual["house_rules"] | terms.get("house_rules", {})}
    card = FightDetails(mode, title or billing(seats), viewer.user_id, list(seats), terms, awaiting)
    card.interaction, card.previous_fight_id = str(interaction.id), previous_id
    set_pace(card, pace)
    await fight_type.matchmaker.set_stage(session, viewer.game, card)
    system, place = fight_type.system.name, here(interaction)
    # From another fight's thread, the result goes back to the channel as that fight's did.
    in_thread = isinstance(interaction.channel, discord.Thread)
    origin_id = await thread_origin(session, place) if in_thread else None
    note_unlogged(session, f"opening {card.title}", public=True)
    fight = await add_fight(
        session, viewer.game.id, system, place, card, now(), origin_id=origin_id
    )
    hosted = HostedFight(fight, viewer.game)
    if mode in ("challenge", "open"):
        await set_reminder(session, hosted)
    return hosted


def set_pace(card: FightDetails, pace: Pace) -> None:
    card.pace, card.deadline, card.reminders = pace, now() + TO_BEGIN[pace], 0


async def begin(session: Session, interaction: Interaction, hosted: HostedFight) -> None:
    """Begin a fight that has waited in its lobby, while others may have ended."""
    # A challenge is fought with the sheets on its card, which are what was agreed.
    if hosted.card.mode == "open":
        await refresh(session, hosted.game, hosted.fight_type, "open", hosted.card.seats)
    await hosted.fight_type.matchmaker.set_stage(session, hosted.game, hosted.card)
    hosted.begin(interaction.client.dice)


def billing(seats: Sequence[Seat]) -> str:
    return " vs ".join(clip(seat.name, 48) for seat in seats)


def require_lobby(hosted: HostedFight) -> None:
    if hosted.fight.status == "cancelled":
        raise Refusal(f"That {hosted.noun} was called off before it began.")
    if hosted.fight.status != "lobby":
        raise Refusal(f"That {hosted.noun} has already begun. /{hosted.noun} board shows it.")


def require_playable(hosted: HostedFight) -> None:
    """Refuses now what the rules would refuse at the start."""
    hosted.system.begin(hosted.setup, RandomDice.seeded(0))


def require_host(hosted: HostedFight, viewer: Viewer, doing: str) -> None:
    if not viewer.controls(hosted.card.opener_user_id):
        raise Refusal(f"Only whoever opened this {hosted.noun}, or a GM, can {doing}.")


async def post_lobby(
    interaction: Interaction, hosted: HostedFight, notes: Sequence[str] = ()
) -> None:
    """Post the card, with any lines of Markdown above it, in place of any earlier one."""
    card = await lobby_card(interaction.client, hosted)
    card = replace(card, text="\n".join(filter(None, [card.text, *notes])))
    message_id = await announce(interaction, card)
    await _replace_card(interaction.client, hosted, here(interaction), message_id)


async def post_lobby_apart(bot: Bot, hosted: HostedFight, channel_id: int) -> None:
    message_id = await post(bot, channel_id, await lobby_card(bot, hosted))
    await _replace_card(bot, hosted, channel_id, message_id)


async def _replace_card(bot: Bot, hosted: HostedFight, channel_id: int, message_id: int) -> None:
    fight = hosted.fight
    old = (fight.channel_id, fight.message_id)
    fight.channel_id, fight.message_id = channel_id, message_id
    async with bot.database.write(hosted.game.guild_id) as session:
        await mark_shown(session, fight)
    await retire(bot, *old)


async def redraw_lobby(interaction: Interaction, hosted: HostedFight) -> None:
    """After a press on the card, or in a form that it opened."""
    await update(interaction, await lobby_card(interaction.client, hosted))


async def start_at_once(interaction: Interaction, hosted: HostedFight) -> None:
    """Announce a fight that began in the same commit that opened it."""
    message_id = await announce(interaction, closed_card(hosted, ""))
    await show_opening(interaction, hosted, message_id)


async def start_from_card(interaction: Interaction, hosted: HostedFight, news: str) -> None:
    assert interaction.message is not None
    await update(interaction, closed_card(hosted, news))
    await show_opening(interaction, hosted, interaction.message.id)


async def cancel(interaction: Interaction, fight_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        viewer, hosted = edit.viewer, edit.hosted
        require_lobby(hosted)
        declined = viewer.user_id == hosted.card.awaiting_user_id
        if hosted.card.mode == "challenge" and hosted.seat_of(viewer.user_id):
            # In a tournament, it is they who are now holding up the match.
            hosted.card.awaiting_user_id = viewer.user_id
        else:
            require_host(hosted, viewer, "call it off")
        hosted.fight.status = "cancelled"
    fight = hosted.fight
    news = f"{mention(viewer.user_id)} {'declined' if declined else 'called it off'}."
    card = closed_card(hosted, news)
    if interaction.message:
        await update(interaction, card)
    else:
        await announce(interaction, card)
        await retire(interaction.client, fight.channel_id, fight.message_id)


buttons.CANCEL.handled_by(cancel)
buttons.DECLINE.handled_by(cancel)


async def lapse(bot: Bot, fight_id: int, guild_id: int) -> None:
    async with bot.database.write(guild_id) as session:
        hosted = await loading.load(session, fight_id)
        if hosted is None or hosted.fight.status != "lobby":
            return
        hosted.fight.status = "cancelled"
        await loading.commit(bot, session, hosted)
    if hosted.fight.message_id:
        card = closed_card(hosted, subtext("Lapsed: it was not begun in time."))
        await rewrite(bot, hosted.fight.channel_id, hosted.fight.message_id, card)
