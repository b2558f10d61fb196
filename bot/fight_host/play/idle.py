"""Reminds whoever is awaited. The others may then skip them or claim a forfeit; a lobby lapses."""

from collections.abc import Iterable

from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, link_to, post
from bot.core.clock import now
from bot.core.controls import Row, button
from bot.core.messages import Reply
from bot.core.replies import update
from bot.core.text import bold, clip, mention, plain, subtext
from bot.fight_host import loading, pace, settings
from bot.fight_host.club.scoring import is_rated
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit
from bot.fight_host.lobby import lobbies
from bot.fight_host.odds import win_chances_job
from bot.fight_host.play.posting import carry_on, set_reminder
from bot.fight_host.play.turns import giving_up
from bot.fight_host.reminders import reminder, to_ping
from bot.fight_host.views.board import who_leads
from bot.play.editing import editing
from rules.fights.highlights import Step
from rules.refusal import Refusal
from storage.alarms import Alarm
from storage.engine import workers
from storage.features.fights import amend_details, moves_of
from storage.features.seats import Seat

_LATEST_COMMITS = 3


async def on_alarm(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        hosted = await loading.load(session, alarm.subject_id)
    if hosted is None:
        return
    fight, card, seat = hosted.fight, hosted.card, hosted.up
    waiting = seat and not seat.autopilot and fight.shown_revision == fight.revision
    if fight.status != "lobby" and not waiting:
        return
    due_at = pace.next_reminder(card)
    if seat and card.pace == "live":
        await _warn(bot, hosted, seat)
    elif due_at and due_at > now() + 1:
        async with bot.database.write(alarm.guild_id) as session:
            await set_reminder(session, hosted)
    elif due_at and card.pace == "slow" and not card.reminders:
        await _remind(bot, hosted)
    elif seat is None:
        await lobbies.lapse(bot, fight.id, alarm.guild_id)
    elif due_at:
        others = [it for it in hosted.player_ids if it != seat.user_id]
        text = f"⏳ {' '.join(map(mention, others))}, {bold(seat.name)} has missed the deadline."
        pings = await _pings(bot, hosted, others)
        await _offer(bot, hosted, Reply(text, rows=[_ways_on(hosted)], pings=pings))
        await _note_sent(bot, hosted, due_at)


async def _warn(bot: Bot, hosted: HostedFight, seat: Seat) -> None:
    """At the live pace."""
    absent = [seat.user_id] if seat.user_id else []
    who = " ".join([bold(seat.name), *(f"({mention(user_id)})" for user_id in absent)])
    wait = settings.IDLE_MINUTES.choices[settings.IDLE_MINUTES.of(hosted.game)]
    text = f"⏳ {who} has not moved for {wait}."
    deadline = hosted.card.deadline or now() + pace.AFTER_A_WARNING
    if is_rated(hosted) and deadline > now():
        until = f"{pace.timestamp(deadline, 't')} ({pace.timestamp(deadline)})"
        text += "\n" + subtext(f"A win after a skip or a forfeit is unrated until {until}.")
    pings = await _pings(bot, hosted, absent)
    await _offer(bot, hosted, Reply(text, rows=[_ways_on(hosted)], pings=pings))
    await _note_sent(bot, hosted, deadline)


async def _remind(bot: Bot, hosted: HostedFight) -> None:
    """At the slow pace. If the bot has been down, they still get their full notice."""
    fight, card, seat = hosted.fight, hosted.card, hosted.up
    period = pace.SLOW_MOVE if seat else pace.TO_BEGIN["slow"]
    deadline = max(card.deadline or 0, now() + pace.notice(period))
    user_id = (seat.user_id if seat else card.awaiting_user_id) or 0
    link = link_to(hosted.game.guild_id, fight.channel_id, fight.message_id)
    when = pace.timestamp(deadline)
    if seat:
        text = f"[your move]({link}) is due {when}. {await _catch_up(bot, hosted)}"
    else:
        text = f"[a challenge]({link}) awaits your answer, and lapses {when}."
    pings = await _pings(bot, hosted, [user_id])
    await _offer(bot, hosted, reminder(f"{mention(user_id)}, {text}", pings))
    await _note_sent(bot, hosted, deadline)


async def _catch_up(bot: Bot, hosted: HostedFight) -> str:
    async with bot.database.read() as session:
        since = hosted.fight.revision - _LATEST_COMMITS
        log = await moves_of(session, hosted.fight.id, after_revision=since)
    moves = [it.move for it in log if it.move.decision and not it.undone]
    round_ = hosted.standing.round
    last = Step(round_, 1, {}, moves[-1].lines).headline if moves else "Nobody has moved yet."
    sentences = [f"It is round {round_}.", last]
    if hosted.with_odds:
        chances = await workers.AUTOPILOT.run(win_chances_job(hosted))
        sentences.append(who_leads(hosted, chances))
    return plain(clip(" ".join(sentences), 600))


async def _pings(bot: Bot, hosted: HostedFight, user_ids: Iterable[int]) -> list[int]:
    async with bot.database.read() as session:
        return await to_ping(session, hosted.game.guild_id, user_ids)


def _ways_on(hosted: HostedFight) -> Row:
    fight = hosted.fight
    return [
        button("Skip their turn", _move_on.id(fight.id, fight.revision, False), "primary"),
        button("Forfeit", _move_on.id(fight.id, fight.revision, True), "danger"),
    ]


async def _note_sent(bot: Bot, hosted: HostedFight, deadline: float) -> None:
    async with bot.database.write(hosted.game.guild_id) as session:
        current = await loading.load(session, hosted.fight.id)
        if current and current.fight.revision == hosted.fight.revision:
            current.card.deadline, current.card.reminders = deadline, hosted.card.reminders + 1
            await amend_details(session, current.fight)
            if current.card.pace == "slow":
                await set_reminder(session, current)


async def _offer(bot: Bot, hosted: HostedFight, offer: Reply) -> None:
    fight = hosted.fight
    nonce = f"idle{fight.id}.{fight.revision}.{hosted.card.reminders}"
    try:
        await post(bot, fight.channel_id, offer, nonce=nonce)
    except Unreachable:
        if fight.channel_id == fight.origin_channel_id:
            raise
        await post(bot, fight.origin_channel_id, offer, nonce=nonce)


@action("fight.move_on")
async def _move_on(interaction: Interaction, fight_id: int, revision: int, forfeit: bool) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        viewer, hosted = edit.viewer, edit.hosted
        hosted.require_current(revision)
        seat = hosted.up
        assert seat is not None
        if not (hosted.seat_of(viewer.user_id) or hosted.is_referee(viewer)):
            raise Refusal(f"Only those in the {hosted.noun}, or a GM, can do that.")
        if seat.user_id == viewer.user_id:
            raise Refusal("It is your own move: make it on the board.")
        if hosted.card.deadline is None or now() < hosted.card.deadline - 1:
            for other in hosted.card.seats:
                other.hurried |= other is not seat
        if forfeit:
            hosted.note(f"{seat.name} has walked away, and forfeits.")
        decision = giving_up(hosted, seat) if forfeit else hosted.system.forgone(hosted.state)
        hosted.decide(decision, viewer.user_id)
    done = "claimed a forfeit from" if forfeit else "skipped"
    await update(interaction, f"⏳ {mention(viewer.user_id)} {done} {bold(seat.name)}.")
    await carry_on(interaction.client, hosted, interaction)
