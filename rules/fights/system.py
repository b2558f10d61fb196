"""The interface behind which a fight's rules are hosted, logged, undone, exported and replayed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from rules.randomness import Dice
from rules.saved_files import Json

State = TypeVar("State")
Decision = TypeVar("Decision")
Event = TypeVar("Event")

MAX_FIGHTERS = 20

Tone = Literal["plain", "hit", "miss", "decisive", "showpiece", "referee", "round"]


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence or two of commentary, and the sums behind it. Both are plain text."""

    text: str
    arithmetic: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Contender:
    name: str
    side: str
    in_fight: bool


@dataclass(frozen=True, slots=True)
class Standing:
    """As much of a fight's state as its host needs to know."""

    round: int
    fighters: tuple[Contender, ...]
    decider: Contender | None
    """Whoever decides next, which in a clash may be the defender. None once the fight is over."""
    winner: str | None

    @property
    def over(self) -> bool:
        return self.decider is None


class System(ABC, Generic[State, Decision, Event]):
    """The rules of one kind of fight. It holds no state itself; bad input raises `Refusal`."""

    name: ClassVar[str]
    """The `system` field of its records."""
    can_kill: ClassVar[bool] = False
    """Whether a fighter's state in its summary can be "dead"."""
    name_fields: ClassVar = ("name", "side", "by", "target", "fighter", "fighters", "partner")
    """The keys under which its records hold a fighter, or the name of a fighter or a side."""

    @abstractmethod
    def begin(self, setup: Json, dice: Dice) -> tuple[State, list[Event]]:
        """Check `setup`, a record less its dice and steps, and play up to the first decision."""

    @abstractmethod
    def legal(self, state: State) -> list[Decision]:
        """What the decider may choose: empty only when the fight is over."""

    @abstractmethod
    def apply(self, state: State, decision: Decision, dice: Dice) -> list[Event]:
        """Check a decision and play on to the next one, changing `state` in place.

        Besides the legal list, it takes the out-of-turn decisions: conceding and the GM's.
        A decision that is refused leaves the state as it was.
        """

    @abstractmethod
    def standing(self, state: State) -> Standing: ...

    @abstractmethod
    def concession(self, state: State, fighter: str) -> Decision:
        """The decision by which the named fighter gives up, on turn or not."""

    def forgone(self, state: State) -> Decision:
        """The decision taken for a decider who has walked away and is being skipped."""
        return self.legal(state)[0]

    @abstractmethod
    def tell(self, state: State, events: Sequence[Event], variety: int) -> list[Line]:
        """Commentary on the events that led to `state`. `variety` picks among the phrasings."""

    def summary(self, state: State) -> Json:
        """What `ringside replay --json` prints and a step's `expect` is checked against."""
        standing = self.standing(state)
        return {"round": standing.round, "over": standing.over, "winner": standing.winner}

    @abstractmethod
    def save(self, state: State) -> Json: ...

    @abstractmethod
    def load(self, saved: Json) -> State: ...

    @abstractmethod
    def write_decision(self, state: State, decision: Decision) -> Json:
        """`by`, `move` and the move's own fields, for a decision about to be applied."""

    @abstractmethod
    def read_decision(self, state: State, written: Json) -> Decision:
        """The inverse of `write_decision`. Keys that it does not know are ignored."""

    # The host knows nothing of a decision's insides but what these three tell it.

    def target_of(self, decision: Decision) -> str | None:
        """The fighter at whom it is aimed; by default its `target`, if it has one."""
        return getattr(decision, "target", None)

    def is_ruling(self, written: Json) -> bool:
        """Whether a written decision is the GM's; by default, its move starts with `gm_`."""
        return str(written.get("move")).startswith("gm_") or not written.get("by")

    def renamed(self, written: Json, names: Mapping[str, str]) -> Json:
        """A setup or a written decision with these names replaced, wherever `name_fields` say."""

        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(changed, value))
            return (
                self.renamed(value, names) if isinstance(value, dict) else names.get(value, value)
            )

        return written | {key: changed(written[key]) for key in self.name_fields if key in written}

    # A record's step is one decision unless a system overrides these three.

    def play_step(self, state: State, step: Json, dice: Dice) -> list[Event]:
        """Apply one step of a record."""
        return self.apply(state, self.read_decision(state, step), dice)

    def as_steps(self, decisions: Sequence[Json]) -> list[Json]:
        """A record's steps, from written decisions that each carry their `dice`."""
        return list(decisions)

    def between_steps(self, state: State) -> bool:
        """False while a step that takes several decisions is half made."""
        return True


AnySystem = System[Any, Any, Any]
