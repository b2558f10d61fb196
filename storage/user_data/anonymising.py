"""Taking one user's id and names out of what they share with others, so that play can go on."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from rules.fights.system import AnySystem, Line
from rules.initiative.state import Combatant
from rules.names import name_key, unused_name
from rules.saved_files import Json
from storage.documents.references import records_in, rewritten, with_ids
from storage.features.fights import FightDetails, Move, Seat, StoredMove
from storage.features.reruns import Rerun

T = TypeVar("T")

# Where a setup, a decision or one of their fighters holds the name of a fighter or a side.
_NAMING_KEYS = ("name", "side", "by", "target", "fighter", "partner")
_RULING = "A ruling by someone who has since erased their data."


class Anonymiser:
    """For one piece or fight. Whatever the user played in it goes by the alias from now on."""

    def __init__(self, user_id: int, alias: str, value: Any) -> None:
        self._user_id = user_id
        named = [it for it in records_in(value) if isinstance(getattr(it, "name", None), str)]
        taken = {name_key(it.name) for it in named}
        self.aliases: dict[str, str] = {}
        for record in filter(self._is_theirs, named):
            if record.name not in self.aliases:
                self.aliases[record.name] = unused_name(alias, taken)
                taken.add(name_key(self.aliases[record.name]))
        self._names = _any_of(it.name for it in named)

    def value(self, value: T) -> T:
        return rewritten(value, self._record)

    def fight(
        self, system: AnySystem, card: FightDetails, log: list[StoredMove]
    ) -> tuple[FightDetails, dict[int, Move]]:
        """The fight's card and moves, as if it had been played under the alias all along."""
        rerun = Rerun(system)
        moves = {it.id: rerun.follow(self._move(it.move), undone=it.undone) for it in log}
        card = self.value(card)
        card.state = None if rerun.state is None else system.save(rerun.state)
        if card.mode == "open":
            card.title = self._text(card.title)
        elif self.aliases:
            card.title = " vs ".join(seat.name[:48] for seat in card.seats)
        return card, moves

    def _is_theirs(self, record: Any) -> bool:
        return self._user_id in (getattr(record, it, None) for it in ("user_id", "owner_user_id"))

    def _record(self, record: Any) -> Any:
        if isinstance(record, Seat):
            side, target = self._name(record.side), self._name(record.last_target)
            record = replace(record, side=side, last_target=target, style=self._text(record.style))
        if self._is_theirs(record) and hasattr(record, "name"):
            record = replace(record, name=self.aliases[record.name])
            if isinstance(record, Seat):
                record = replace(record, character_id=None, autopilot="veteran")
            elif isinstance(record, Combatant):
                # With no owner it would count as one of the foes.
                stats = replace(record.stats, side=record.side)
                record = replace(record, kind=record.name, stats=stats)
        return with_ids(record, self._id)

    def _id(self, target: str, number: int) -> int | None:
        return None if (target, number) == ("user", self._user_id) else number

    def _move(self, move: Move) -> Move:
        ruled = move.by_user_id == self._user_id and move.decision is None
        lines = [
            Line(
                _RULING if ruled and it.text else self._text(it.text),
                self._text(it.arithmetic),
                it.tone,
            )
            for it in move.lines
        ]
        setup, decision = (it and self._written(it) for it in (move.setup, move.decision))
        move = replace(move, lines=lines, setup=setup, decision=decision)
        anonymous: Move = with_ids(move, self._id)
        return anonymous

    def _written(self, written: Json) -> Json:
        changed = {key: self._name(written[key]) for key in _NAMING_KEYS if key in written}
        if isinstance(written.get("fighter"), dict):
            changed["fighter"] = self._written(written["fighter"])
        if "fighters" in written:
            changed["fighters"] = [self._written(it) for it in written["fighters"]]
        return written | changed

    def _name(self, name: T) -> T | str:
        return self.aliases.get(name, name) if isinstance(name, str) else name

    def _text(self, text: str) -> str:
        return self._names.sub(lambda found: self._name(found[0]), text)


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    """Whole names, the longest first, so that “Ann” leaves “Ann 2” and “Anna” alone."""
    longest_first = sorted(set(names), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
