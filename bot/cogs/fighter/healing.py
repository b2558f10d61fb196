"""Between brawls: rest, the GM's treatment, and wounds that came from somewhere else."""

from typing import Literal

from bot.cogs.fighter.card import health
from bot.core.text import MESSAGE_LIMIT, bold, counted, fit_lines
from rules.mma.tables import EYES, MOST_LETHAL_SURVIVED, Eye, Limb, spoken
from rules.mma.wounds import UNHURT, Wounds
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.fighters import CAREERS, Career, GameFighter, change_career
from storage.viewer import Viewer

Injury = Literal["right arm", "left arm", "right leg", "left leg", "right eye", "left eye"]
Treatment = Literal["everything", "lethal damage", Injury, "paralysis or death"]

_LIMBS: tuple[Limb, ...] = ("right_arm", "left_arm", "right_leg", "left_leg")


async def rest(session: Session, viewer: Viewer, fighter: GameFighter, hours: int) -> str:
    name, wounds = fighter.character.name, fighter.career.wounds
    if fighter.career.dead:
        raise Refusal(f"{name} is dead in this game. The GM can undo that with /fighter treat.")
    change = await _change(session, viewer, fighter, wounds=wounds.rested(hours))
    return f"{bold(name)} rests for {counted(hours, 'hour')}. {change}"


async def rest_everyone(session: Session, viewer: Viewer, hours: int) -> str:
    viewer.require_gm("rest everyone")
    lines = [f"The players' fighters rest for {counted(hours, 'hour')}."]
    for character, stored in await CAREERS.in_game(session, viewer.as_table()):
        if stored.value.wounds and not stored.value.dead:
            rested = stored.value.wounds.rested(hours)
            career = await change_career(session, viewer.game.id, character.id, wounds=rested)
            lines.append(f"{bold(character.name)}: {health(career)}")
    return fit_lines(lines, MESSAGE_LIMIT)


async def treat(
    session: Session, viewer: Viewer, fighter: GameFighter, what: Treatment, points: int | None
) -> str:
    viewer.require_gm("treat a fighter")
    if points is not None and what != "lethal damage":
        raise Refusal("Points apply only to lethal damage.")
    career = _treated(fighter.career, what, points)
    if career == fighter.career:
        name = fighter.character.name
        raise Refusal(f"There is nothing of that kind to treat. {name}: {health(career)}.")
    change = await _change(session, viewer, fighter, wounds=career.wounds, fate=career.fate)
    return f"{bold(fighter.character.name)} is treated. {change}"


async def wound(
    session: Session,
    viewer: Viewer,
    fighter: GameFighter,
    lethal: int | None,
    nonlethal: int | None,
    injury: Injury | None,
) -> str:
    viewer.require_gm("set a fighter's wounds")
    if lethal is None and nonlethal is None and injury is None:
        raise Refusal("Give lethal, nonlethal or injury.")
    old, (limbs, eyes) = fighter.career.wounds, _parts(injury)
    wounds = Wounds(
        lethal=old.lethal if lethal is None else lethal,
        nonlethal=old.nonlethal if nonlethal is None else nonlethal,
        broken=old.broken + limbs,
        blinded=old.blinded + eyes,
    )
    change = await _change(session, viewer, fighter, wounds=wounds)
    return f"The GM sets the wounds of {bold(fighter.character.name)}. {change}"


def _treated(career: Career, what: Treatment, points: int | None) -> Career:
    wounds, fate = career.wounds, career.fate
    if what == "everything":
        wounds, fate = UNHURT, None
    elif what == "paralysis or death":
        wounds, fate = wounds.treated(max(0, wounds.lethal - MOST_LETHAL_SURVIVED)), None
    elif what == "lethal damage":
        wounds = wounds.treated(points or wounds.lethal)
    else:
        wounds = wounds.treated(0, *_parts(what))
    return career.model_copy(update={"wounds": wounds, "fate": fate})


def _parts(injury: Injury | None) -> tuple[tuple[Limb, ...], tuple[Eye, ...]]:
    limbs = tuple(limb for limb in _LIMBS if spoken(limb) == injury)
    return limbs, tuple(eye for eye in EYES if f"{eye} eye" == injury)


async def _change(session: Session, viewer: Viewer, fighter: GameFighter, **fields: object) -> str:
    """The old state is told too, so that a slip can be put right."""
    career = await change_career(session, viewer.game.id, fighter.character.id, **fields)
    before, after = health(fighter.career), health(career)
    return f"Still {after}." if before == after else f"Now {after}.\n-# Before: {before}"
