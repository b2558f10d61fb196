"""The players' characters: how they stand, and picking some of them in a form."""

from collections.abc import Collection

from bot.core.actions import filled_all
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Field, menu_field, option
from bot.core.text import bold, plain
from bot.play.fights import load_fight
from rules.refusal import Refusal
from storage.characters import Character
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.combat import StoredFight
from storage.viewer import Viewer


async def require_party(session: Session, viewer: Viewer) -> list[Character]:
    if party := await SHEETS.characters(session, viewer.as_table()):
        return party
    raise Refusal("No player has a sheet in this game yet.")


def party_field(label: str, party: list[Character], chosen_ids: Collection[int] = ()) -> Field:
    listed = sorted(party, key=lambda each: each.id not in chosen_ids)[:MENU_LIMIT]
    options = [option(each.name, each.id, chosen=each.id in chosen_ids) for each in listed]
    return menu_field(label, "who", options, required=False, most=MENU_LIMIT)


async def picked_party(
    interaction: Interaction, session: Session, viewer: Viewer
) -> list[Character]:
    """Return those picked in a `party_field`, or everyone if it was left blank."""
    party, picked = await require_party(session, viewer), filled_all(interaction, "who")
    found = [each for each in party if not picked or str(each.id) in picked]
    if len(found) < len(picked):
        raise Refusal("One of those characters no longer has a sheet here. Pick again.")
    return found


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
