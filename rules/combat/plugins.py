"""How a smaller system, such as ray guns or tactics, takes part in an action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from rules.combat.blows import Blow
from rules.combat.events import Resolved
from rules.combat.state import Combatant
from rules.rulebooks.compiled import Matchup, Move
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.model import Grade, Outcome
from rules.rulebooks.rolling import Roller
from rules.rulebooks.working import WorkingStep
from rules.sums import Part, total

if TYPE_CHECKING:
    from rules.combat.decisions import Act
    from rules.combat.fight import Fight

Conduct = Literal[
    "",
    "rushes",
    "waits",
    "lures",
    "flanks",
    "volleys",
    "climbs",
    "relays",
    "snatches",
    "skirmishes",
    "creeps",
]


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
    facts: dict[str, int] = field(default_factory=dict)
    """Numbers that stand in for what `this.` names."""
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

    actor: Combatant
    move: Move
    target: Combatant
    blow: Blow
    outcome: Outcome
    matchup: Matchup
    roller: Roller
    """These two can give any of its values, for a trigger that answers it."""
    is_miss: bool = False
    """Whether its outcome is a miss that does nothing."""
    own_changes: tuple[tuple[str, int], ...] = ()
    report: Resolved | None = None
    """None in a fight that nobody will read."""
    waits: bool = False
    adds: int = 0
    blocks: int = 0
    """What it does to the roll that set it off."""
    sequels: "Sequence[Rolled]" = ()


class Plugin:
    """Belongs to a whole fight, or to one act. Each hook does nothing unless it is overridden."""

    is_rehearsed = False
    """Whether it takes part in simulated fights, which one that keeps anything must not."""

    def bookmark(self) -> Callable[[], None]:
        """Return a function that takes back whatever it keeps of a decision that is given up."""
        return lambda: None

    def moves(self, fight: "Fight", actor: Combatant) -> Sequence[Move]:
        """Return actions that the combatant has beside their sheet's."""
        return ()

    def conduct(self, fight: "Fight", actor: Combatant) -> Conduct:
        """Return how the autopilot is to play someone, if not in its usual way."""
        return ""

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
