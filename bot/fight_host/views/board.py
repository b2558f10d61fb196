"""Draws the board: how the fight stands, its picture, and the controls for whoever is up."""

from dataclasses import replace

from bot.core import colours
from bot.core.base import Bot
from bot.core.controls import Control, Row, button
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of
from bot.core.text import bold, clip, fit_lines, listed, mention, plain
from bot.fight_host import buttons, settings
from bot.fight_host.fight_type import Turn
from bot.fight_host.hosted import HostedFight
from bot.fight_host.odds import win_chances_job
from bot.fight_host.pace import timestamp
from bot.fight_host.views.story import PROMPT
from bot.pictures.frame import percent
from bot.pictures.picture import Picture
from bot.pictures.views import Scoreboard
from rules.fights.analyst import STRENGTHS
from storage.engine import workers
from storage.features.seats import Seat

_BOARD_TEXT_LIMIT = 3000
_CLOSE = 0.1


async def draw_board(bot: Bot, hosted: HostedFight, *, may_attach: bool) -> Reply:
    """A busy bot leaves out the win chances or the picture, so that the board is not late."""
    chances = picture = None
    if hosted.up and hosted.with_odds:
        chances = await bot.optional_odds.make(win_chances_job(hosted))
    if may_attach and settings.PICTURES.of(hosted.game):
        up = hosted.up.name if hosted.up else None
        score = Scoreboard(hosted.standing.round, up, chances, hosted.winner)
        if drawing := hosted.fight_type.presenter.drawing(hosted.state, score):
            picture = await bot.optional_pictures.make(drawing)
    return replace(_board(hosted, chances, picture), rows=await controls(hosted))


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
    if rows and fight_type.presenter.is_cornered(hosted.state):
        extras.insert(0, give_up_button(hosted))
    return [*rows, extras]


def give_up_button(hosted: HostedFight) -> Control:
    label = hosted.fight_type.presenter.give_up_label
    return button(label, buttons.GIVE_UP.id(hosted.fight.id), "danger")


def after_the_fight(hosted: HostedFight) -> Row:
    fight_id = hosted.fight.id
    row = [button("Export", buttons.EXPORT.id(fight_id))]
    if hosted.card.mode != "open":
        row.insert(0, button("Rematch", buttons.REMATCH.id(fight_id), "primary"))
    if beaten_partner(hosted):
        row.insert(0, button("Harder opponent", buttons.HARDER.id(fight_id), "success"))
    return row


def beaten_partner(hosted: HostedFight) -> Seat | None:
    """The autopilot's fighter in a spar that it lost, unless it was playing its best."""
    if hosted.card.mode != "spar" or hosted.winner is None:
        return None
    beaten = (it for it in hosted.card.seats[:2] if it.side != hosted.winner and not it.user_id)
    return next((it for it in beaten if it.autopilot != STRENGTHS[-1]), None)


def verdict(hosted: HostedFight) -> str:
    """How a finished fight ended, in plain text."""
    standing = hosted.standing
    if hosted.card.called_off:
        return f"Called off in round {standing.round}"
    if standing.winner is None:
        return f"A draw in round {standing.round}"
    how = hosted.fight_type.presenter.how_won(hosted.state)
    winners = [it.name for it in standing.fighters if it.side == standing.winner]
    won = f"{winners[0]} wins" if len(winners) == 1 else f"Victory for {standing.winner}"
    return " ".join(filter(None, [won, how, f"in round {standing.round}"]))


def chances_line(chances: dict[str, float]) -> str:
    leading = sorted(chances.items(), key=lambda pair: -pair[1])[:4]
    return " · ".join(f"{plain(clip(side, 32))} **{percent(chance)}**" for side, chance in leading)


def who_leads(hosted: HostedFight, chances: dict[str, float]) -> str:
    """A plain sentence that says why, too."""
    leader, second, *_ = sorted(chances, key=lambda side: -chances[side])
    if chances[leader] - chances[second] < _CLOSE:
        return "It is too close to call."
    reasons = hosted.fight_type.presenter.why_leading(hosted.state, leader)[:2]
    return f"The odds favour {leader}: {listed(reasons) or 'the match-up suits them'}."


def _board(hosted: HostedFight, chances: dict[str, float] | None, picture: Picture | None) -> Reply:
    """A picture takes the place of the words, and is drawn wider outside an embed."""
    fight_type, standing, seat = hosted.fight_type, hosted.standing, hosted.up
    presenter = fight_type.presenter
    uploads = [Upload("board.png", picture.png, picture.alt)] if picture else []
    if picture and seat:
        prompt = _prompt(hosted)
        return Reply(
            prompt and f"{prompt} {presenter.caption(hosted.state)}".strip(), uploads=uploads
        )

    lines = [] if picture else [fit_lines(presenter.board(hosted.state), _BOARD_TEXT_LIMIT)]
    if chances:
        lines.append(f"Chance to win: {chances_line(chances)}")
    if seat:
        title = f"{fight_type.emoji} Round {standing.round} · {clip(seat.name, 60)} is up"
        return Reply(_prompt(hosted), [embed_of(title, lines, colours.PLAY)])
    # Inline code wraps on a phone, which a footer does not.
    lines.append(f"The dice's seed: `{hosted.card.seeds[-1].secret}`")
    embed = embed_of(f"🏁 {verdict(hosted)}", lines, colours.RESULT, pictures=uploads)
    return Reply(embeds=[embed], uploads=uploads)


def _prompt(hosted: HostedFight) -> str:
    seat = hosted.up
    if seat is None or seat.autopilot:
        return ""
    players = [seat.user_id] if seat.user_id else hosted.game.gm_ids
    who = listed([mention(user_id) for user_id in players], "or") or "A GM (see `/game gm`)"
    goes_by_own_name = seat.user_id and seat.style
    role = "" if goes_by_own_name else f" as {bold(seat.name, 60)}"
    deadline = hosted.card.deadline if hosted.card.pace == "slow" else None
    return f"{PROMPT} {who}, your move{role}{f', due {timestamp(deadline)}' if deadline else ''}."
