"""Jobs for a fight's analyst, in a form that the autopilot's process can be sent.

That process keeps the match-ups that it has solved, so boards, the Coach and NPCs share them.
"""

from collections.abc import Callable
from functools import partial

from bot.fight_host.hosted import HostedFight
from rules.fights.highlights import Highlights, Played, highlights_of
from storage.features.fights import StoredMove


def win_chances_job(hosted: HostedFight) -> Callable[[], dict[str, float]]:
    return partial(hosted.fight_type.autopilot.win_chances, hosted.state)


def review_job(hosted: HostedFight, log: list[StoredMove]) -> Callable[[], Highlights]:
    moves = (it.move for it in log if not it.undone)
    played = [
        Played(written, move.faces, move.lines)
        for move in moves
        if (written := move.setup or move.decision)
    ]
    return partial(highlights_of, hosted.system, hosted.fight_type.autopilot, played)
