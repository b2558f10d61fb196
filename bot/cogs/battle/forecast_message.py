"""A forecast in words and as a picture, with a press for each number and tactic that it offers."""

from typing import NamedTuple

from bot.cogs.initiative import handle_of
from bot.cogs.tactics import chance_text
from bot.core import colours
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, Row, button, menu, option
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of
from bot.core.text import bold, clip, counted, fit_lines, listed, plain
from bot.pictures.forecast import draw_forecast, quantile
from bot.pictures.frame import percent
from rules.autopilot.forecast import Forecast, Question
from rules.autopilot.sizing import LEVELS
from rules.fights.simulation import MAX_ROUNDS
from rules.sides import ENEMIES, PARTY
from storage.engine import workers

# Their handlers are in the module that imports this one.
VARY: Action[[int, str, int]] = Action("battle.vary")
TAKE_NUMBER: Action[[int, str, int, str, int]] = Action("battle.number")
"""The subject, the handle of a creature, and how many of it."""
TAKE_TACTIC: Action[[int, str, str]] = Action("battle.tactic")
"""The game, the tactic's key and the side."""

_STILL_TO_DO = {
    "chance": "Playing on…",
    "numbers": "Trying other numbers…",
    "tactics": "Trying tactics…",
}
_FIELD = 1000
_TACTICS_OFFERED = 3


class Subject(NamedTuple):
    game_id: int
    sort: str
    """“fight”, “card”, or a key of `STORES`."""
    number: int
    """The fight's, or else the piece's id."""


async def told(forecast: Forecast, subject: Subject, next_question: Question | None) -> Reply:
    """The picture waits until the chance has been refined, and the controls until all is done."""
    side, uploads = "The party" if forecast.side == PARTY else forecast.side, []
    if next_question != "chance":
        figures = forecast.chance, forecast.margin, forecast.lengths, forecast.falls, side
        picture = await workers.PICTURES.run(draw_forecast, *figures)
        uploads = [Upload("forecast.png", picture.png, picture.alt)]
    embed = embed_of("🔮 Forecast", _headlines(forecast, side), colours.SECRET, pictures=uploads)
    falls = ", ".join(f"{plain(name)} {_estimate(chance)}" for name, chance in forecast.falls)
    sections = {
        "Chance of falling": [clip(falls, _FIELD)],
        f"How many of {forecast.kind}": _numbers(forecast),
        f"Tactics, by the chance of {forecast.foes}": _tactics(forecast),
        "Left out": [clip(plain(text), 300) for text in forecast.left_out],
    }
    for title, lines in sections.items():
        if lines:
            embed.add_field(
                name=clip(plain(title), 200), value=fit_lines(lines, _FIELD), inline=False
            )
    played = f"Played {counted(forecast.tally.fights, 'time')} by the autopilot, on both sides."
    # A phone shows the end of the message, where the headline is out of sight.
    wins = f"{clip(side, 60)} wins {_estimate(forecast.chance)}."
    embed.set_footer(text=f"{wins} {played} {_STILL_TO_DO.get(next_question or '', '')}".strip())
    return Reply("", [embed], [] if next_question else _controls(forecast, subject), uploads)


def _estimate(chance: float) -> str:
    """No number of trials makes a thing certain."""
    return percent(min(max(chance, 0.001), 0.999))


def _headlines(forecast: Forecast, side: str) -> list[str]:
    ended = {length: count for length, count in forecast.lengths.items() if length < MAX_ROUNDS}
    low, middle, high = (quantile(ended or {MAX_ROUNDS: 1}, share) for share in (0.1, 0.5, 0.9))
    lines = [
        f"{plain(side)} wins **{_estimate(forecast.chance)}** of the time, give or take "
        f"{counted(max(round(100 * forecast.margin), 1), 'point')}.",
        f"It takes about **{counted(middle, 'round')}**"
        + (f", and usually {low} to {high}." if low < high else "."),
    ]
    if (drawn := forecast.tally.share(forecast.tally.draws)) >= 0.05:
        lines.append(f"Nobody wins {percent(drawn)} of the time.")
    return lines


def _numbers(forecast: Forecast) -> list[str]:
    def wins(count: int) -> str:
        return f"the party wins {chance_text(*forecast.against(count))}"

    sizes, counts = forecast.sizing.sizes(), [size.number for size in forecast.sizing.curve()]
    lines = [
        f"{level.capitalize()}: **{count}**{', as now' * (count == forecast.sizing.start)}, "
        f"and {wins(count)}"
        for level, (count, _) in sizes.items()
    ]
    if len(counts) > 1 and (lacking := [level for level in LEVELS if level not in sizes]):
        lines.append(f"No number that I tried is {listed(lacking, 'or')}.")
        if not sizes:
            lines += [f"Against {count}, {wins(count)}." for count in counts[:3]]
    return lines


def _tactics(forecast: Forecast) -> list[str]:
    if not (ranking := forecast.ranking):
        return []
    now = forecast.tactic.name if forecast.tactic else "no tactic"
    chance = forecast.tally.share(forecast.tally.wins[forecast.foes])
    lines = [
        f"{bold(each.tactic.name)} {chance_text(each.chance, each.margin)}" for each in ranking
    ]
    return [*lines, f"As they are, with {now}: {chance:.0%}"]


def _controls(forecast: Forecast, subject: Subject) -> list[Row]:
    kind, handle = clip(forecast.kind, 40), handle_of(forecast.kind)
    numbers = [
        button(f"{level.capitalize()}: {count} × {kind}", TAKE_NUMBER.id(*subject, handle, count))
        for level, (count, _) in forecast.sizing.sizes().items()
        if count != forecast.sizing.start
    ]
    side = "" if forecast.foes == ENEMIES else forecast.foes
    tactics = [
        button(tactic.name, TAKE_TACTIC.id(subject.game_id, tactic.key, side), "primary")
        for tactic, chance, _ in forecast.ranking[:_TACTICS_OFFERED]
        if tactic != forecast.tactic
        if chance >= forecast.tally.share(forecast.tally.wins[forecast.foes])
    ]
    others = [option(name, handle_of(name)) for name in forecast.kinds if name != forecast.kind]
    vary = [menu("How many of…", VARY.id(*subject), others[:MENU_LIMIT])] if others else []
    return [numbers, tactics, vary]
