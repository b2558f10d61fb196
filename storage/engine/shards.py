"""Which servers one process looks after, when several processes share a database."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, true

# Discord's rule: a server belongs to the shard given by its id's timestamp, modulo the count.
_TIMESTAMP_UNIT = 2**22


@dataclass(frozen=True, slots=True)
class Shards:
    ids: tuple[int, ...] = (0,)
    count: int = 1

    @property
    def are_all(self) -> bool:
        return len(self.ids) == self.count

    def serve(self, guild_id: int) -> bool:
        return guild_id // _TIMESTAMP_UNIT % self.count in self.ids

    def where(self, guild_id_column: Any) -> ColumnElement[bool]:
        """`serve` as a condition for a query."""
        if self.are_all:
            return true()
        shard: ColumnElement[int] = guild_id_column // _TIMESTAMP_UNIT % self.count
        return shard.in_(self.ids)


ALL_SHARDS = Shards()
