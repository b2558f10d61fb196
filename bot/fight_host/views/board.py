"""Draws the board: how the fight stands, its picture, and the controls for whoever is up."""

from dataclasses import replace

from bot.core import colours
from bot.core.base import Bot
from bot.core.controls import Row, button
from bot.core.replies import Reply, Upload, embed_of
from bot.core.text import bold, clip, fit_lines, listed, mention, plain
from bot.fight_host import buttons, settings
from bot.fight_host.fight_type import Turn
from bot.fight_host.hosted import HostedFight
from bot.fight_host.views.story import PROMPT
from bot.pictures.frame import percent
from bot.pictures.views import Scoreboard
from storage.engine import workers

_BOARD_TEXT_LIMIT = 3000
_MOST_ROWS = 5


async def draw_board(bot: Bot, hosted: HostedFight, *, may_attach: bool = True) -> Reply:
    """A busy bot leaves out the picture and the win chances, so that the board is not late."""
    with_picture = may_attach and settings.PICTURES.of(hosted.game)
    board = await bot.optional_work.make(lambda: _board(hosted, _win_chances(hosted), with_picture))
    return replace(board or _board(hosted, None, with_picture=False), rows=await controls(hosted))


async def controls(hosted: HostedFight, draft: str = "") -> list[Row]:
    if hosted.fight_type.presenter.slow_controls:
        return await workers.GENERAL.run(_controls, hosted, draft)
    return _controls(hosted, draft)


def _controls(hosted: HostedFight, draft: str) -> list[Row]:
    fight, seat = hosted.fight, hosted.up
    if seat is None:
        return [after_the_fight(hosted)]
    fight_type = hosted.fight_type
    analyst = fight_type.analyst if hosted.with_odds else None
    rows: list[Row] = []
    if seat.autopilot is None:
        turn = Turn(fight.id, fight.revision, hosted.state, seat.last_target, draft, analyst)
        rows = fight_type.presenter.controls(turn)

    extras = [button("Coach", buttons.COACH.id(fight.id), emoji="🧠")] if analyst else []
    extras.append(button("Catch me up", buttons.CATCH_UP.id(fight.id), emoji="🍿"))
    extras.append(button("More", buttons.MORE.id(fight.id)))
    if hosted.card.mode == "exhibition":
        return [*rows, extras]
    give_up = button(fight_type.presenter.give_up_label, buttons.GIVE_UP.id(fight.id), "danger")
    return (
        [*rows, extras, [give_up]] if len(rows) + 2 <= _MOST_ROWS else [*rows, [*extras, give_up]]
    )


def after_the_fight(hosted: HostedFight) -> Row:
    row = [button("Export", buttons.EXPORT.id(hosted.fight.id))]
    if hosted.card.mode != "open":
        row.insert(0, button("Rematch", buttons.REMATCH.id(hosted.fight.id), "primary"))
    return row


def verdict(hosted: HostedFight) -> str:
    """How a finished fight ended, in plain text."""
    standing = hosted.standing
    if hosted.card.called_off:
        return f"Called off in round {standing.round}"
    if standing.winner is None:
        return f"A draw in round {standing.round}"
    how = hosted.fight_type.presenter.how_won(hosted.state)
    return " ".join(filter(None, [standing.winner, "wins", how, f"in round {standing.round}"]))


def chances_line(chances: dict[str, float]) -> str:
    leading = sorted(chances.items(), key=lambda pair: -pair[1])[:4]
    return " · ".join(f"{plain(clip(side, 32))} **{percent(chance)}**" for side, chance in leading)


def _win_chances(hosted: HostedFight) -> dict[str, float] | None:
    wanted = hosted.up and hosted.with_odds
    return hosted.fight_type.autopilot.win_chances(hosted.state) if wanted else None


def _board(hosted: HostedFight, chances: dict[str, float] | None, with_picture: bool) -> Reply:
    fight_type, standing, seat = hosted.fight_type, hosted.standing, hosted.up
    lines = [fit_lines(fight_type.presenter.board(hosted.state), _BOARD_TEXT_LIMIT)]
    score = Scoreboard(standing.round, seat.name if seat else None, chances, hosted.winner)
    picture = fight_type.presenter.picture(hosted.state, score) if with_picture else None
    if chances and not picture:
        lines.append(f"Chance to win: {chances_line(chances)}")
    if seat:
        title = f"{fight_type.emoji} Round {standing.round} · {clip(seat.name, 60)} is up"
    else:
        title = f"🏁 {verdict(hosted)}"
    embed = embed_of(title, lines, colours.PLAY if seat else colours.RESULT)

    if seat is None:
        embed.set_footer(text=f"The dice's seed: {hosted.card.seeds[-1].secret}")
    uploads = []
    if picture:
        uploads.append(Upload("board.png", picture.png, picture.alt))
        embed.set_image(url=uploads[0].url)
    return Reply(_prompt(hosted), [embed], uploads=uploads)


def _prompt(hosted: HostedFight) -> str:
    seat = hosted.up
    if seat is None or seat.autopilot:
        return ""
    players = [seat.user_id] if seat.user_id else hosted.game.gm_ids
    who = listed([mention(user_id) for user_id in players], "or") or "A GM (see `/game gm`)"
    goes_by_own_name = seat.user_id and seat.style
    return f"{PROMPT} {who}, your move{'' if goes_by_own_name else f' as {bold(seat.name, 60)}'}."
