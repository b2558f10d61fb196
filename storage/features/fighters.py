"""MMA fighters: the build that goes everywhere with a character, and a career in each game."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field, StrictInt

from rules.mma.builds import (
    FIGHT_CLUB,
    FREE,
    MAX_SKILL_POINTS,
    TECHNIQUE_POINTS_PER_SKILL_POINT,
    Build,
    campaign,
)
from rules.mma.setup import Entrant
from rules.mma.sheet import MAX_STOWED, ArmorPoints, Frozen, Sheet, SkillScore, Weapon
from rules.mma.tables import Condition, Hand, Location, Technique
from rules.mma.wounds import UNHURT, Wounds
from rules.refusal import Refusal
from storage.characters import Character
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore, SheetStore
from storage.engine.database import Session

BuildKind = Literal["fight_club", "campaign", "free"]
Fate = Literal["dead", "paralysed"]


class FighterSheet(Frozen):
    """Stats and skills, and the budget they were bought on. Hand and gear are in the `Career`."""

    sheet: Sheet
    build: BuildKind = "fight_club"
    skill_points: StrictInt = Field(default=0, ge=0, le=MAX_SKILL_POINTS)
    """What a campaign build started with."""

    @property
    def budget(self) -> Build:
        if self.build == "campaign":
            return campaign(self.skill_points)
        return FIGHT_CLUB if self.build == "fight_club" else FREE


class Health(Frozen):
    wounds: Wounds = UNHURT
    fate: Fate | None = None

    @classmethod
    def of(cls, wounds: Wounds, state: Condition) -> "Health":
        return cls(wounds=wounds, fate=state if state in ("dead", "paralysed") else None)

    def shifted(self, old: "Health", new: "Health") -> "Health":
        """Changed by the difference between two others. A fate met elsewhere can only worsen."""
        fate = new.fate if self.fate == old.fate or new.fate == "dead" else self.fate
        return Health(wounds=self.wounds.shifted(old.wounds, new.wounds), fate=fate)


class Career(Frozen):
    """What one game has done to a fighter."""

    wounds: Wounds = UNHURT
    fate: Fate | None = None
    hand: Hand | None = None
    """None until it has been rolled, and right-handed meanwhile."""
    weapon: Weapon | None = None
    stowed: tuple[Weapon, ...] = Field(default=(), max_length=MAX_STOWED)
    armor: dict[Location, ArmorPoints] = Field(default_factory=dict)
    earned_points: StrictInt = Field(default=0, ge=0, le=MAX_SKILL_POINTS)
    """Skill points awarded in this game."""
    advances: dict[Technique, SkillScore] = Field(default_factory=dict)
    """The levels that they have bought, on top of the build's."""

    @property
    def dead(self) -> bool:
        return self.fate == "dead" or self.wounds.fatal


FIGHTERS = SheetStore("fighter", FighterSheet)
CAREERS = ProgressStore("fighter", Career)


@dataclass(frozen=True, slots=True)
class GameFighter:
    """A character's build together with their career in one game."""

    character: Character
    built: FighterSheet
    career: Career

    @property
    def technique_cap(self) -> int:
        points = min(MAX_SKILL_POINTS, self.built.skill_points + self.career.earned_points)
        return campaign(points).technique_cap

    @property
    def advances(self) -> dict[Technique, int]:
        """Those that count. Levels that a rebuild has pushed over the cap are free to respend."""
        if self.built.build != "campaign":
            return {}
        room = {it: self.technique_cap - self.built.sheet.skill(it) for it in self.career.advances}
        kept = {it: min(levels, room[it]) for it, levels in self.career.advances.items()}
        return {technique: levels for technique, levels in kept.items() if levels > 0}

    @property
    def training_left(self) -> int:
        bought = TECHNIQUE_POINTS_PER_SKILL_POINT * self.career.earned_points
        return bought - sum(self.advances.values())

    @property
    def fresh_sheet(self) -> Sheet:
        """With advances and the rolled hand, but no gear."""
        base = self.built.sheet
        trained = {it: base.skill(it) + levels for it, levels in self.advances.items()}
        return base.changed(skills={**base.skills, **trained}, hand=self.career.hand or "right")

    @property
    def armed_sheet(self) -> Sheet:
        career = self.career
        return self.fresh_sheet.changed(
            weapon=career.weapon, stowed=career.stowed, armor=career.armor
        )

    def entrant(self, side: str, *, fresh: bool) -> Entrant:
        """The record's sheet: `fresh` for a bout, or else with this game's wounds and gear."""
        name = self.character.name
        if fresh:
            return Entrant.of(self.fresh_sheet, name, side)
        if fate := "dead" if self.career.dead else self.career.fate:
            raise Refusal(f"{name} is {fate} in this game. The GM can undo that: /fighter treat.")
        return Entrant.of(self.armed_sheet, name, side, self.career.wounds)


async def load_fighter(session: Session, game_id: int, character: Character) -> GameFighter:
    built = await FIGHTERS.get(session, character.id)
    if built is None:
        raise Refusal(f"{character.name} has no fighter's sheet. Make one with /fighter create.")
    career = await CAREERS.get(session, game_id, character.id)
    return GameFighter(character, built.value, career.value if career else Career())


async def change_career(
    session: Session, game_id: int, character_id: int, **fields: object
) -> Career:
    """Replace some of a career's fields, such as `hand="left"`."""
    stored = await CAREERS.get(session, game_id, character_id)
    career = Career.model_validate({**dict(stored.value if stored else Career()), **fields})
    await CAREERS.put(session, game_id, character_id, career)
    return career


async def store_wounds(
    session: Session, game_id: int, character_id: int, wounds: Wounds, state: Condition = "active"
) -> None:
    """Replace a fighter's wounds, unless the fighter has been deleted."""
    if await FIGHTERS.get(session, character_id):
        await change_career(session, game_id, character_id, **dict(Health.of(wounds, state)))


async def shift_health(
    session: Session, game_id: int, character_id: int, old: Health, new: Health
) -> tuple[Health, Health]:
    """Apply a difference, so that other changes are kept. Gives the health before and after."""
    stored = await CAREERS.get(session, game_id, character_id)
    before = Health(wounds=stored.value.wounds, fate=stored.value.fate) if stored else Health()
    after = before.shifted(old, new)
    if after != before:
        await store_wounds(session, game_id, character_id, after.wounds, after.fate or "active")
    return before, after


@dataclass(frozen=True, slots=True)
class FighterDraft:
    name: str
    built: FighterSheet
    npc: bool
    character_id: int | None = None
    """With `revision`, the stored sheet that is being edited."""
    revision: int | None = None
    focus: str = "body"


FIGHTER_DRAFTS = PieceStore("fighter_draft", FighterDraft, noun="builder")
