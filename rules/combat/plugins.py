"""How a smaller system, such as ray guns or tactics, takes part in an action."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rules.combat.blows import Blow
from rules.combat.events import Resolved
from rules.combat.state import Combatant
from rules.rulebooks.compiled import Move
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.model import Grade
from rules.rulebooks.working import WorkingStep
from rules.sums import Part, total

if TYPE_CHECKING:
    from rules.combat.decisions import Act
    from rules.combat.fight import Fight


@dataclass(slots=True)
class Swing:
    """One action against one target, before it is rolled."""

    actor: Combatant
    target: Combatant
    move: Move
    edge: int = 0
    bonuses: list[Part] = field(default_factory=list)
    extras: list[Part] = field(default_factory=list)
    values: dict[str, int] = field(default_factory=dict)
    target_stats: dict[str, int] = field(default_factory=dict)
    grade: Grade | None = None
    """Set if other dice have settled it, so that the kind's own tests are not made."""
    steps: tuple[WorkingStep, ...] = ()
    """The working of those dice."""

    @property
    def circumstances(self) -> Circumstances:
        values, stats = tuple(self.values.items()), tuple(self.target_stats.items())
        return Circumstances(total(self.bonuses), self.edge, total(self.extras), values, stats)


@dataclass(slots=True)
class Rolled:
    """One action against one target, rolled and not yet landed."""

    target: Combatant
    blow: Blow
    own_changes: tuple[tuple[str, int], ...] = ()
    report: Resolved | None = None
    """None in a fight that nobody will read."""
    waits: bool = False


class Plugin:
    """Belongs to a whole fight, or to one act. Each hook does nothing unless it is overridden."""

    def moves(self, fight: "Fight", actor: Combatant) -> Sequence[Move]:
        """Return actions that the combatant has beside their sheet's."""
        return ()

    def check(self, fight: "Fight", actor: Combatant, move: Move, targets: int) -> None:
        """Refuse an act before anything is rolled or spent."""

    def aim(self, fight: "Fight", act: "Act", move: Move, target: Combatant) -> Combatant:
        """Return whom an action at one target really goes at."""
        return target

    def adjust(self, fight: "Fight", swing: Swing) -> None:
        """Change the circumstances. The odds use this too, so it must not roll or spend."""

    def prepare(self, fight: "Fight", swing: Swing) -> None:
        """Roll or spend whatever comes before the action's own dice."""

    def judge(self, fight: "Fight", swing: Swing, rolled: Rolled) -> None:
        """Change or hold a result before it lands."""

    def landed(self, fight: "Fight", target: Combatant, blow: Blow) -> Sequence[str]:
        """Do what follows from a blow, and return marks by which `spare` can take that back."""
        return ()

    def spare(self, fight: "Fight", target: Combatant, marks: Sequence[str]) -> None:
        """Take back what `landed` did, for a blow that has been amended to nothing."""
