"""Heroes' sheets and drafts, a game's budget for them, and the powers that its GM has approved."""

from dataclasses import dataclass

from rules.clash.budget import Budget
from rules.clash.heroes import Hero
from rules.clash.powers import Power
from rules.clash.sheets import read_lines
from rules.saved_files import Json
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore, SheetStore


@dataclass(frozen=True, slots=True)
class Approval:
    """Whole powers, so that changing a cost or a bonus needs approval again."""

    powers: tuple[Power, ...] = ()


HERO_SHEETS = SheetStore("hero", Hero)
APPROVALS = ProgressStore("hero", Approval)


BUDGETS = PieceStore("hero.budget", Budget, noun="budget", blank=Budget)


@dataclass(frozen=True, slots=True)
class EditedSheet:
    """Which sheet a form writes: an existing character's, or with no id a new one."""

    character_id: int | None = None
    revision: int = 0
    npc: bool = False


@dataclass(frozen=True, slots=True)
class HeroDraft:
    target: EditedSheet
    name: str = ""
    traits: str = ""
    external: str = ""
    powers: str = ""
    form: str = "none"

    def fields(self) -> Json:
        form = None if self.form in ("", "none") else self.form
        lines = read_lines(self.traits, self.external, self.powers)
        return {"name": self.name, "form": form, **lines}


HERO_DRAFTS = PieceStore("hero.draft", HeroDraft, noun="draft", limit=50)
