"""The weapons that a game knows: the four standard ones, and the GM's own."""

from bot.core.text import plain
from bot.play.editing import log_change
from rules.combat.rulings import harm_formula
from rules.kit.gear import SUIT, WEAPONS, Weapon, refit
from rules.names import name_key
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.gear import HOUSE_WEAPONS, LOADOUTS
from storage.viewer import Viewer


async def weapons_for(session: Session, viewer: Viewer) -> list[Weapon]:
    """The GM's own are secret until they are handed out."""
    return [*WEAPONS, *(it.value for it in await HOUSE_WEAPONS.visible(session, viewer))]


async def item_names(session: Session, viewer: Viewer) -> list[str]:
    return [*(it.name for it in await weapons_for(session, viewer)), SUIT]


async def define(session: Session, viewer: Viewer, weapon: Weapon) -> None:
    """Add a weapon, or correct one along with every copy that is carried."""
    if name_key(weapon.name) in map(name_key, (SUIT, *(it.name for it in WEAPONS))):
        raise Refusal(f"“{weapon.name}” is standard gear. Give yours another name.")
    harm_formula(weapon.damage)
    await HOUSE_WEAPONS.put(session, viewer.game.id, weapon, name=weapon.name, audience="gm")
    await log_change(session, viewer, HOUSE_WEAPONS.format.name, f"defining {weapon.name}")
    for character, stored in await LOADOUTS.in_game(session, viewer):
        if (refitted := refit(stored.value, weapon)) != stored.value:
            await LOADOUTS.put(session, viewer.game.id, character.id, refitted)


def described(weapon: Weapon) -> str:
    facts = [f"Range {weapon.short} / {weapon.long} / {weapon.extreme}", plain(weapon.damage)]
    if weapon.most_charges > 1:
        facts.append(f"1–{weapon.most_charges} charges, +{weapon.per_charge} for each extra")
    if weapon.laser:
        facts.append("blinds")
    return " · ".join(facts)
