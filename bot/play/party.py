"""How the players' characters stand, for the GM's screen and the recap."""

from bot.core.text import bold, plain
from bot.play.participants import Participant, Participants
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.viewer import Viewer


async def party_lines(
    session: Session, viewer: Viewer, people: Participants | None = None
) -> list[str]:
    """Everyone who has a sheet in the game, or a place on its tracker."""
    people = people or await Participants.load(session, viewer.game)
    tracker = people.tracker
    party = [Participant.of(it) for it in tracker.combatants.values() if it.owner_id]
    placed = {it.character_id for it in party}
    absent = [
        it for it, _ in await SHEETS.in_game(session, viewer.as_table()) if it.id not in placed
    ]
    await people.read(session, (it.id for it in absent))
    party += [await people.with_character(session, it) for it in absent]
    lines = []
    for who in (it for it in party if viewer.is_gm or not it.is_hidden):
        sheet = people.sheet(who)
        track_name = tracker.track or "HP"
        facts = []
        if (track := sheet.track(track_name)) and (viewer.is_gm or not who.is_secret):
            facts.append(f"{track} {track_name}")
        if people.is_down(who):
            facts.append("down")
        facts += sheet.conditions
        lines.append(" · ".join([bold(who.name), *map(plain, facts)]))
    return lines
