"""How the players' characters stand, for the GM's screen and the recap."""

from bot.core.text import bold, plain
from rules.initiative.conditions import in_force
from storage.engine.database import Session
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer


async def party_lines(session: Session, viewer: Viewer) -> list[str]:
    piece = await TRACKERS.get(session, viewer.game.id)
    lines = []
    for it in piece.value.seen(secrets=viewer.is_gm) if piece else ():
        if piece and it.owner_id:
            shown = it.hp is not None and (viewer.is_gm or not it.hp_hidden)
            facts = [f"{it.hp}/{it.max_hp} HP"] * shown
            facts += [plain(condition.name) for condition, _ in in_force(piece.value, it)]
            lines.append(" · ".join([bold(it.name), *facts]))
    return lines
