"""What follows a commit: NPCs move, the story and the new board are posted, and that is noted."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, link_to, post_direct
from bot.core.clock import now
from bot.core.error_handler import unattended
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import bold, mention, plain, subtext
from bot.core.transactions import here
from bot.fight_host import loading, pace, settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.play import autopilot, threads
from bot.fight_host.reminders import to_ping
from bot.fight_host.views import story
from bot.fight_host.views.board import draw_board
from bot.fight_host.views.results import post_result, withdraw_result
from storage.alarms import Alarm, set_alarm
from storage.engine.database import Session, Stale
from storage.features.fights import CARRY_ON_ALARM, give_up_showing, mark_shown

IDLE_ALARM = "fight.idle"

EXHIBITION_PACE_SECONDS = 6
_JUST_ACTIVE_SECONDS = 60


async def show_move(interaction: Interaction, hosted: HostedFight) -> None:
    """After a press on the board: that message becomes the account, and a new board follows."""
    assert interaction.message is not None
    account = story.paragraphs(hosted.untold)
    hosted.fight.channel_id = here(interaction)
    rewritten = story.ending_in([*story.told_in(interaction.message), *account], Reply())
    # An account that will not fit under the earlier story is told with the next board.
    fits = len(rewritten) == 1 or not rewritten[1].embeds
    async with unattended("showing a move"):
        if fits:
            told = rewritten[0]
            await update(interaction, told if told.text or told.embeds else subtext("…"))
            hosted.untold = []
        else:
            await update(
                interaction, story.ending_in(story.told_in(interaction.message), Reply())[0]
            )
        if hosted.fight.message_id == interaction.message.id:
            hosted.fight.message_id = None
    await carry_on(interaction.client, hosted, interaction)


async def show_opening(interaction: Interaction, hosted: HostedFight, message_id: int) -> None:
    """Open the fight's thread under the message that announced it, and post the first board."""
    hosted.fight.message_id = None
    # That message has shown the promise. After a crash, it comes with the first board instead.
    hosted.untold = [it for it in hosted.untold if it != hosted.card.seeds[0].promise]
    note = await threads.open_thread(interaction, hosted, message_id)
    preface = [note] if note else []
    if hosted.fight.channel_id != here(interaction) and hosted.player_ids:
        # A mention is what adds someone to a thread.
        preface.append(subtext("Fighting: " + " ".join(map(mention, hosted.player_ids))))
    await carry_on(interaction.client, hosted, interaction, preface, hosted.player_ids)
    await threads.take_over_thread(interaction, hosted)


async def show_again(interaction: Interaction, fight_id: int) -> None:
    """Post the board afresh, with any moves that were never shown."""
    async with interaction.client.database.read() as session:
        hosted = await with_untold(session, fight_id)
    if hosted:
        await carry_on(interaction.client, hosted, interaction)


async def carry_on(
    bot: Bot,
    hosted: HostedFight,
    interaction: Interaction | None = None,
    preface: Sequence[str] = (),
    summoned: Collection[int] = (),
) -> None:
    """Bring the channel up to date with a fight that has been committed."""
    fight = hosted.fight
    old_board = (fight.channel_id, fight.message_id)
    try:
        await autopilot.play_npcs(bot, hosted)
        may_attach = threads.may_attach(bot, hosted, interaction)
        board = await draw_board(bot, hosted, may_attach=may_attach)
        board = replace(board, pings=await _to_ping(bot, hosted, interaction, summoned))
        messages = story.ending_in([*preface, *story.paragraphs(hosted.untold)], board)
        await threads.deliver(bot, hosted, messages, interaction)
    except Stale:
        # Someone else's change came first, and it brings the next board.
        return

    if fight.status == "live" and fight.result_message_id:
        async with unattended("withdrawing a result"):
            await withdraw_result(bot, hosted)
    if fight.status == "over" and fight.shown_revision < fight.revision:
        async with unattended("posting a result"):
            await post_result(bot, hosted, interaction)
    await bot.database.write_with_others(hosted.game.guild_id, partial(_note_shown, hosted))
    if interaction and not interaction.response.is_done():
        link = link_to(hosted.game.guild_id, fight.channel_id, fight.message_id)
        async with unattended("pointing to a board"):
            await whisper(interaction, f"The board is at {link}")
    if old_board[1] and old_board[1] != fight.message_id:
        await threads.disarm(bot, old_board[0], old_board[1])


async def on_carry_on_alarm(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        hosted = await with_untold(session, alarm.subject_id)
    if hosted is None:
        return
    if hosted.fight.shown_revision < hosted.fight.revision or (hosted.up and hosted.up.autopilot):
        try:
            await carry_on(bot, hosted)
        except Unreachable as obstacle:
            await _give_up(bot, hosted, obstacle)


async def _give_up(bot: Bot, hosted: HostedFight, obstacle: Unreachable) -> None:
    async with bot.database.write(hosted.game.guild_id) as session:
        await give_up_showing(session, hosted.fight.id)
    if opener_id := hosted.card.opener_user_id:
        waiting = f"{bold(hosted.card.title)} in <#{hosted.game.id}> is saved, but has stopped."
        advice = f"{plain(str(obstacle))} `/{hosted.noun} board` in that game takes it up again."
        await post_direct(bot, opener_id, f"{waiting} {advice}")


async def with_untold(session: Session, fight_id: int) -> HostedFight | None:
    hosted = await loading.load(session, fight_id)
    if hosted is None or hosted.state is None:
        return None
    await loading.gather_untold(session, hosted)
    return hosted


async def _to_ping(
    bot: Bot, hosted: HostedFight, interaction: Interaction | None, summoned: Collection[int]
) -> list[int]:
    user_ids, seat = set(summoned), hosted.up
    if seat and not seat.autopilot and now() - seat.active_at > _JUST_ACTIVE_SECONDS:
        user_ids.update([seat.user_id] if seat.user_id else hosted.game.gm_ids)
    if interaction and not summoned:
        user_ids.discard(interaction.user.id)
    if not user_ids:
        return []
    async with bot.database.read() as session:
        return await to_ping(session, hosted.game.guild_id, user_ids)


async def _note_shown(hosted: HostedFight, session: Session) -> None:
    seat = hosted.up
    if not await mark_shown(session, hosted.fight) or seat is None:
        return
    if seat.autopilot:
        await _wake_in(session, hosted, CARRY_ON_ALARM, EXHIBITION_PACE_SECONDS)
    elif hosted.card.pace == "slow":
        await set_reminder(session, hosted)
    elif hosted.card.mode != "spar":
        await _wake_in(session, hosted, IDLE_ALARM, 60 * settings.IDLE_MINUTES.of(hosted.game))


async def set_reminder(session: Session, hosted: HostedFight) -> None:
    if (due_at := pace.next_reminder(hosted.card)) is not None:
        await set_alarm(session, Alarm(IDLE_ALARM, hosted.fight.id, hosted.game.guild_id, due_at))


async def _wake_in(session: Session, hosted: HostedFight, kind: str, seconds: float) -> None:
    await set_alarm(session, Alarm(kind, hosted.fight.id, hosted.game.guild_id, now() + seconds))
