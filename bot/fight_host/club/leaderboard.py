"""The server's ratings and records."""

from bot.core.base import Interaction
from bot.core.replies import announce
from bot.core.text import mention, subtext
from bot.core.transactions import reading
from bot.fight_host.fight_type import AnyFightType
from rules.refusal import Refusal
from storage.features.club import Record, records

_SHOWN = 15
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


async def show_leaderboard(
    interaction: Interaction, fight_type: AnyFightType, user_id: int
) -> None:
    """The leaders, and this user's own record wherever they stand."""
    async with reading(interaction) as (session, viewer):
        ranked = await records(session, viewer.game.guild_id, fight_type.system.name)
    if not ranked:
        raise Refusal(f"Nobody here is rated yet. Finish a /{fight_type.command} challenge.")
    lines = [
        _line(rank, record)
        for rank, record in enumerate(ranked, start=1)
        if rank <= _SHOWN or record.user_id == user_id
    ]
    if all(record.user_id != user_id for record in ranked):
        lines.append(f"{mention(user_id)} has no rated {fight_type.command} yet.")
    heading = f"### {fight_type.emoji} Leaderboard"
    small_print = subtext("Challenges are rated, unless a move is undone or a GM steps in.")
    await announce(interaction, "\n".join([heading, *lines, small_print]))


def _line(rank: int, record: Record) -> str:
    drawn = f", {record.draws} drawn" if record.draws else ""
    tally = f"{record.wins} won, {record.losses} lost{drawn}"
    place = _MEDALS.get(rank, f"`{rank:>2}`")
    return f"{place} **{record.rating:.0f}** {mention(record.user_id)} · {tally}"
