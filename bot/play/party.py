"""How the players' characters stand, for the GM's screen and the recap."""

from bot.core.text import bold, plain
from bot.play.fights import load_fight
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.combat import StoredFight
from storage.viewer import Viewer


async def party_lines(
    session: Session, viewer: Viewer, stored: StoredFight | None = None
) -> list[str]:
    """Return a line for everyone who has a sheet in the game, or a place on its tracker."""
    stored = stored or await load_fight(session, viewer.game)
    party = [each for each in stored.tracker.combatants.values() if each.owner_id]
    characters = await SHEETS.characters(session, viewer.as_table())
    await stored.read(session, (character.id for character in characters))
    party += [await stored.character(session, character) for character in characters]
    lines = []
    for who in dict.fromkeys(party):
        facts = []
        if who.points and (viewer.is_gm or who.is_open):
            facts.append(f"{who.points_in_force} {who.profile.first_track}")
        facts += ["down"] * who.is_down
        facts += dict.fromkeys(held.label for held in who.conditions)
        lines.append(" · ".join([bold(who.name), *map(plain, facts)]))
    return lines
