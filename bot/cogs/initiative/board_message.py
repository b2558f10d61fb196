"""The board as a message: the news, the order, its picture and its controls."""

from collections.abc import Collection

from bot.cogs.initiative.gm_controls import PLAY_NPCS
from bot.cogs.initiative.latest import latest_embed, latest_lines
from bot.cogs.initiative.offers import offer
from bot.cogs.initiative.rendering import board_embed, turn_call
from bot.cogs.initiative.spectators import CATCH_UP, board_picture
from bot.cogs.initiative.tracker_edit import TrackerEdit, to_ping
from bot.core.actions import Action
from bot.core.base import Bot
from bot.core.controls import ROW_LENGTH, Row, button
from bot.core.messages import Reply
from bot.core.text import MESSAGE_LIMIT, fit_lines
from bot.play.fights import load_fight
from rules.autopilot import script
from rules.combat.view import View, view_of
from storage.features.combat import StoredFight
from storage.viewer import Game

# Their handlers post boards, so they are in modules that import this one.
NEXT: Action[[int]] = Action("initiative.next", plays=True)
BACK: Action[[int]] = Action("initiative.back", plays=True)
DELAY: Action[[int]] = Action("initiative.delay", plays=True)
CLEAR_FALLEN: Action[[]] = Action("initiative.clear_fallen")
ASK_TO_END: Action[[]] = Action("initiative.ask_to_end")
AWARD: Action[[]] = Action("initiative.award")
JOIN, PARTY = "initiative.join", "initiative.party"
HIT_POINTS, DETAILS = "initiative.hit_points", "initiative.details"

NEWS_LIMIT = MESSAGE_LIMIT - 500
_PLAIN_NEWS = "⏱️ The order of play:"


def controls(view: View, stored: StoredFight) -> list[Row]:
    waiting = view.acting is None
    offered, together = offer(stored)
    # Also while an offer waits, as its answer may leave the board as it is.
    can_pilot = script.is_up(stored.fight)
    is_decided = len({line.side for line in view.lines if line.is_standing}) < 2
    has_fallen = any(line.down and line.owner_id is None for line in view.lines)
    has_losses = not all(line.is_standing for line in view.lines)
    play = button("Play NPCs", PLAY_NPCS.id(stored.game.id, view.revision), "success")
    turn = [
        *[play] * can_pilot,
        button("Next" if view.round else "Next: begin", NEXT.id(view.revision), "primary"),
        button("Back", BACK.id(view.revision), disabled=waiting),
        button("Delay", DELAY.id(view.revision), disabled=waiting),
        *together,
        *[button("End fight", ASK_TO_END.id(), "danger")]
        * bool(view.round and is_decided and has_losses),
    ]
    table = [
        button("Join", JOIN, "success"),
        button("Damage / heal", HIT_POINTS) if view.round else button("Party", PARTY),
        button("Details", DETAILS),
        *[button("Catch me up", CATCH_UP)] * bool(view.round),
        *[button("Clear fallen", CLEAR_FALLEN.id())] * has_fallen,
    ]
    # What has no room on a crowded board is under Details too.
    return [*offered, turn[:ROW_LENGTH], (turn[ROW_LENGTH:] + table)[:ROW_LENGTH]]


def momentum_on_board(stored: StoredFight) -> dict[str, int]:
    seen = stored.tracker.seen() if stored.pools.pools else []
    return {each.name: dice for each in seen if (dice := stored.momentum(each))}


async def stored_board(bot: Bot, game: Game, news: list[str], *, pinging: bool = True) -> Reply:
    async with bot.database.read() as session:
        stored = await load_fight(session, game)
        view = view_of(stored.fight)
        pings = await to_ping(session, game, view) if pinging else []
    return await _board(bot, stored, view, news, pings, [], calling=True)


async def board_after(bot: Bot, edit: TrackerEdit, *, calling: bool = False) -> Reply:
    calling = calling or edit.after.revision != edit.before.revision or not edit.news
    latest = latest_lines(edit)
    return await _board(
        bot, edit.stored, edit.after, edit.news, edit.pings, latest, calling=calling
    )


async def _board(
    bot: Bot,
    stored: StoredFight,
    view: View,
    news: list[str],
    pings: Collection[int],
    latest: list[str],
    *,
    calling: bool,
) -> Reply:
    call = turn_call(view, stored.game.gm_ids)[0] if calling else ""
    text = f"{fit_lines(news, NEWS_LIMIT)}\n{call}".strip() or _PLAIN_NEWS
    if view.ended:
        award = [button("Experience and loot (GM)", AWARD.id())] if stored.tracker.spoils else []
        return Reply(text, rows=[award] if award else ())
    momentum = momentum_on_board(stored)
    uploads = await board_picture(bot, stored.game, view)
    embed = board_embed(view, momentum)
    for upload in uploads:
        embed.set_image(url=upload.url)  # Or Discord would put it above the order.
    # A phone shows the end of the newest message, so the result goes next to the buttons.
    ending = [latest_embed(latest, view)] if latest or (view.refereed and view.acting) else []
    return Reply(text, [embed, *ending], controls(view, stored), uploads, pings)
