"""Between brawls: rest, the GM's treatment, and wounds that came from somewhere else."""

from typing import Literal, get_args

from bot.cogs.fighter.card import health
from bot.cogs.fighter.fighter_edit import FighterEdit
from bot.core.text import MESSAGE_LIMIT, bold, counted, fit_lines
from rules.mma.tables import EYES, MOST_LETHAL_SURVIVED, Eye, Limb, spoken
from rules.mma.wounds import UNHURT, Wounds
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.fighters import CAREERS, Career
from storage.viewer import Viewer

Injury = Literal["right arm", "left arm", "right leg", "left leg", "right eye", "left eye"]
Treatment = Literal["everything", "lethal damage", Injury, "paralysis or death"]


def rest(edit: FighterEdit, hours: int) -> None:
    if edit.value.dead:
        raise Refusal(
            f"{edit.character.name} is dead in this game. The GM can undo that with /fighter treat."
        )
    edit.update("a rest", wounds=edit.value.wounds.rested(hours))
    _tell(edit, f"{edit.name} rests for {counted(hours, 'hour')}.")


async def rest_everyone(session: Session, viewer: Viewer, hours: int) -> str:
    viewer.require_gm("rest everyone")
    lines = [f"The players' fighters rest for {counted(hours, 'hour')}."]
    for character, stored in await CAREERS.in_game(session, viewer.as_table()):
        if stored.value.wounds and not stored.value.dead:
            rested = stored.value.wounds.rested(hours)
            career = stored.value.model_copy(update={"wounds": rested})
            await CAREERS.record(session, viewer, "a rest", {character: career}, public=True)
            lines.append(f"{bold(character.name)}: {health(career)}")
    return fit_lines(lines, MESSAGE_LIMIT)


def treat(edit: FighterEdit, what: Treatment, points: int | None) -> None:
    edit.viewer.require_gm("treat a fighter")
    if points is not None and what != "lethal damage":
        raise Refusal("Points apply only to lethal damage.")
    career = _treated(edit.value, what, points)
    if career == edit.value:
        raise Refusal(
            f"There is nothing of that kind to treat. {edit.character.name}: {health(career)}."
        )
    edit.update("a treatment", wounds=career.wounds, fate=career.fate)
    _tell(edit, f"{edit.name} is treated.")


def wound(
    edit: FighterEdit, lethal: int | None, nonlethal: int | None, injury: Injury | None
) -> None:
    edit.viewer.require_gm("set a fighter's wounds")
    if lethal is None and nonlethal is None and injury is None:
        raise Refusal("Give lethal, nonlethal or injury.")
    old, (limbs, eyes) = edit.value.wounds, _parts(injury)
    wounds = Wounds(
        lethal=old.lethal if lethal is None else lethal,
        nonlethal=old.nonlethal if nonlethal is None else nonlethal,
        broken=old.broken + limbs,
        blinded=old.blinded + eyes,
    )
    edit.update("setting wounds", wounds=wounds)
    _tell(edit, f"The GM sets the wounds of {edit.name}.")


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
    limbs = tuple(limb for limb in get_args(Limb) if spoken(limb) == injury)
    return limbs, tuple(eye for eye in EYES if f"{eye} eye" == injury)


def _tell(edit: FighterEdit, news: str) -> None:
    """The old state is told too, so that a slip can be put right."""
    before, after = health(edit.fighter.career), health(edit.value)
    edit.news = (
        f"{news} Still {after}." if before == after else f"{news} Now {after}.\n-# Before: {before}"
    )
