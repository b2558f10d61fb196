"""The GM's calls for a check or a saving throw, with the results that each has gathered."""

from dataclasses import dataclass, replace

from rules.combat.calling import CalledRoll
from storage.documents.formats import FormerUser
from storage.documents.pieces import PieceStore

MAX_CALLED = 25


@dataclass(frozen=True, slots=True)
class Called:
    character_id: int
    user_id: int | None
    name: str
    told: tuple[str, ...] = ()
    """The result, in Markdown that the table may read. It is empty until they have rolled."""


@dataclass(frozen=True, slots=True)
class RollCall:
    roll: CalledRoll
    called: tuple[Called, ...]
    reason: str = ""

    @property
    def waiting(self) -> list[Called]:
        return [each for each in self.called if not each.told]

    def with_result(self, character_id: int | None, told: tuple[str, ...]) -> "RollCall":
        called = (
            replace(each, told=told) if each.character_id == character_id else each
            for each in self.called
        )
        return replace(self, called=tuple(called))


def _forget_user(call: RollCall, user: FormerUser) -> RollCall:
    return replace(call, called=tuple(each for each in call.called if each.user_id != user.user_id))


ROLL_CALLS = PieceStore(
    "roll_call",
    RollCall,
    noun="call for a roll",
    limit=30,
    audience="gm",
    outbox_alarm="roll_call.show",
    limits={
        RollCall: {"called": (0, MAX_CALLED)},
        CalledRoll: {"modifier": (-1000, 1000), "edge": (-1, 1)},
    },
    forget_user=_forget_user,
)
