"""A fighter as a file, whose fields are those of a fighter in a fight's record."""

from dataclasses import dataclass

from bot.cogs.fighter.card import fighter_card
from bot.cogs.fighter.sheets import SHEETS
from bot.core.messages import Reply
from bot.core.text import bold, clip
from rules.mma.builds import FIGHT_CLUB, least_skill_points
from rules.mma.sheet import Sheet
from rules.mma.tables import STATS
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json
from storage.engine.database import Session
from storage.features.fighters import (
    FIGHTERS,
    Career,
    FighterSheet,
    GameFighter,
    change_career,
    load_fighter,
)
from storage.viewer import Viewer

_SCORE_FIELDS = {*STATS, "skills"}
_KNOWN_FIELDS = {"name", "side", "build", "skill_points", *_SCORE_FIELDS, *Career.model_fields}


@dataclass(frozen=True, slots=True)
class Imported:
    name: str
    built: FighterSheet
    career: Career
    npc: bool
    rebuilt: bool
    """Whether a free build had to become one that a player may have."""


def write(fighter: GameFighter) -> Json:
    built = fighter.built
    return {
        "build": built.build,
        **({"skill_points": built.skill_points} if built.build == "campaign" else {}),
        **built.sheet.model_dump(mode="json", include=_SCORE_FIELDS),
        **fighter.career.model_dump(mode="json", exclude_defaults=True),
    }


def read(fields: Json, *, name: str | None, npc: bool) -> Imported:
    """A sheet that names no build, or one that its owner cannot have, gets the one that fits."""
    fields = {key: value for key, value in fields.items() if value is not None}
    if unknown := next((key for key in fields if key not in _KNOWN_FIELDS), None):
        raise Refusal(f"a fighter has no field called “{clip(unknown, 40)}”")
    name = name or fields.get("name")
    if not isinstance(name, str):
        raise Refusal("it gives no name, so add the name option")
    with refusing_invalid():
        sheet = Sheet.model_validate(fields)
        career = Career.model_validate(fields)
        sheet = Sheet(body=sheet.body, ref=sheet.ref, cool=sheet.cool, skills=sheet.skills)
        build = fields.get("build", "campaign" if "skill_points" in fields else None)
        rebuilt = build == "free" and not npc
        if build is None or rebuilt:
            build = "free" if npc else "campaign" if FIGHT_CLUB.faults(sheet) else "fight_club"
        points = fields.get("skill_points", least_skill_points(sheet)) if build == "campaign" else 0
        built = FighterSheet(sheet=sheet, build=build, skill_points=points)
    built.budget.check(sheet)
    return Imported(name, built, career, npc, rebuilt)


async def store(session: Session, viewer: Viewer, file: Imported, *, overwrite: bool) -> Reply:
    character = await SHEETS.claim(session, viewer, file.name, npc=file.npc, overwrite=overwrite)
    await FIGHTERS.put(session, character.id, file.built)
    notes = [f"Imported {bold(character.name)}."]
    if file.rebuilt:
        notes.append("Free builds are for NPCs, so this one has the build that fits it.")
    if viewer.may_referee:
        given = {field: getattr(file.career, field) for field in file.career.model_fields_set}
        await change_career(session, viewer.game.id, character.id, **given)
    elif file.career != Career():
        notes.append("Wounds, gear, training and handedness belong to a game, so they stay behind.")
    fighter = await load_fighter(session, viewer.game.id, character)
    if fighter.training_left < 0:
        raise Refusal("That file has more advances than its earned_points can buy.")
    return Reply(" ".join(notes), [fighter_card(fighter)])
