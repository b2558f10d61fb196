"""When someone walks away, the others may skip them or claim a forfeit; an idle lobby lapses."""

from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, post
from bot.core.controls import button
from bot.core.replies import Reply, update
from bot.core.text import bold, mention
from bot.fight_host import loading, settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit
from bot.fight_host.lobby import lobbies
from bot.fight_host.play.posting import carry_on
from bot.fight_host.play.turns import giving_up
from bot.play.editing import editing
from rules.refusal import Refusal
from storage.alarms import Alarm
from storage.user_data.preferences import wants_turn_pings


async def on_alarm(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        hosted = await loading.load(session, alarm.subject_id)
        seat = hosted.up if hosted else None
        absent = [seat.user_id] if seat and seat.user_id else []
        pings = [it for it in absent if await wants_turn_pings(session, alarm.guild_id, it)]
    if hosted is None:
        return
    fight = hosted.fight
    if fight.status == "lobby":
        await lobbies.lapse(bot, fight.id, alarm.guild_id)
    elif seat and not seat.autopilot and fight.shown_revision == fight.revision:
        minutes = settings.IDLE_MINUTES.of(hosted.game)
        who = " ".join([bold(seat.name), *(f"({mention(user_id)})" for user_id in absent)])
        row = [
            button("Skip their turn", _move_on.id(fight.id, fight.revision, False), "primary"),
            button("Forfeit", _move_on.id(fight.id, fight.revision, True), "danger"),
        ]
        text = f"⏳ {who} has not moved for {settings.IDLE_MINUTES.choices[minutes]}."
        await _offer(bot, hosted, Reply(text, rows=[row], pings=pings))


async def _offer(bot: Bot, hosted: HostedFight, offer: Reply) -> None:
    fight = hosted.fight
    nonce = f"idle{fight.id}.{fight.revision}"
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
        if forfeit:
            hosted.note(f"{seat.name} has walked away, and forfeits.")
        decision = giving_up(hosted, seat) if forfeit else hosted.system.forgone(hosted.state)
        hosted.decide(decision, viewer.user_id)
    done = "claimed a forfeit from" if forfeit else "skipped"
    await update(interaction, f"⏳ {mention(viewer.user_id)} {done} {bold(seat.name)}.")
    await carry_on(interaction.client, hosted, interaction)
