"""Running a forecast on its worker, in short batches, so that servers take turns."""

from time import perf_counter

from bot.core.actions import Action
from rules.autopilot.forecast import Forecast, Question, play_for
from storage.engine import workers

# Their handlers are in `bot.cogs.battle`, which imports the cogs that show them.
FORECAST: Action[[int, str, int, str]] = Action("battle.forecast")
"""The game, the sort of thing that is forecast, its number, and the handle of a creature."""
START_FOR_CARD: Action[[int, int]] = Action("battle.start_for_card")
"""The game, and an encounter that names a prepared battle."""

SECONDS: dict[Question, float] = {"chance": 2, "numbers": 4.5, "tactics": 2.5}
"""The time that each question gets, with its waits for the worker."""
_BATCH_SECONDS = 0.4


async def work_on(forecast: Forecast, question: Question, seconds: float | None = None) -> Forecast:
    """Return the forecast after at least one batch."""
    seconds = SECONDS[question] if seconds is None else seconds
    until, wants_more = perf_counter() + seconds, True
    while wants_more:
        batch = min(seconds, _BATCH_SECONDS)
        forecast, wants_more = await workers.FORECASTS.run(
            play_for, forecast, question, batch, perf_counter
        )
        wants_more &= perf_counter() < until
    return forecast
