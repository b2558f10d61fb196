"""A game's pools, stored as one piece so that ending a scene can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from rules.clash.heroes import MAX_POOL
from rules.clash.state import Clash
from rules.names import find_named, name_key
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session
from storage.features.fights import Seat
from storage.viewer import Viewer

MAX_POOLS = 25


@dataclass(frozen=True, slots=True)
class Pool:
    name: str
    owner_user_id: int | None
    dice: Annotated[int, Field(ge=0, le=MAX_POOL)] = 0


@dataclass(frozen=True, slots=True)
class Pools:
    pools: tuple[Pool, ...] = ()
    changed_by_user_id: int | None = None

    def exactly(self, name: str) -> Pool | None:
        return next((pool for pool in self.pools if name_key(pool.name) == name_key(name)), None)

    def named(self, typed: str) -> Pool:
        hint = "Start one with /momentum gain."
        return find_named(typed, self.pools, lambda pool: pool.name, noun="pool", hint=hint)

    def only_one_of(self, user_id: int) -> Pool | None:
        own = [pool for pool in self.pools if pool.owner_user_id == user_id]
        if len(own) > 1:
            raise Refusal("There are several pools that you could mean. Name one with character:.")
        return own[0] if own else None


POOLS = PieceStore("momentum.pools", Pools, noun="set of pools")


async def pools_of(session: Session, viewer: Viewer) -> Pools:
    piece = await POOLS.get(session, viewer.game.id)
    return piece.value if piece else Pools()


async def piece_of(session: Session, viewer: Viewer) -> Piece[Pools]:
    piece = await POOLS.get(session, viewer.game.id)
    return piece or await POOLS.add(session, viewer.game.id, Pools())


async def set_pool(
    session: Session, viewer: Viewer, piece: Piece[Pools], pool: Pool, dice: int, change: str
) -> None:
    if not viewer.controls(pool.owner_user_id):
        raise Refusal(f"Only {pool.name}'s player or the GM can change that pool.")
    pools = piece.value.pools
    if pool not in pools:
        if len(pools) >= MAX_POOLS:
            raise Refusal(f"A scene holds at most {MAX_POOLS} pools. /momentum end clears them.")
        pools += (pool,)
    changed = tuple(replace(pool, dice=dice) if other == pool else other for other in pools)
    await POOLS.save(session, piece, Pools(changed, viewer.user_id), undo=change)


@dataclass(frozen=True, slots=True)
class Carried:
    name: str
    user_id: int | None
    momentum: int = 0
    energy_spent: int = 0

    def belongs_to(self, seat: Seat) -> bool:
        return (self.user_id, self.name) == (seat.user_id, seat.name)

    def written_on(self, sheet: Json) -> Json:
        """In place of whatever an earlier clash wrote there."""
        lasting = {"momentum": self.momentum, "energy_spent": self.energy_spent}
        return {key: it for key, it in (sheet | lasting).items() if it or key not in lasting}


@dataclass(frozen=True, slots=True)
class Scene:
    cast: tuple[Carried, ...] = ()
    scenery: tuple[str, ...] | None = None
    """None until it is set, or the scene's first clash brings some."""

    def carried_by(self, seat: Seat) -> Carried:
        found = (carried for carried in self.cast if carried.belongs_to(seat))
        return next(found, Carried(seat.name, seat.user_id))

    def joined_by(self, seats: Sequence[Seat]) -> "Scene":
        cast = dict.fromkeys([*self.cast, *map(self.carried_by, seats)])
        return replace(self, cast=tuple(cast)[-_MOST_REMEMBERED:])

    def after(self, clash: Clash, seats: Sequence[Seat]) -> "Scene":
        """A clash that outlasts its scene finds none of its cast here, and leaves nothing."""
        cast = list(self.cast)
        for seat in seats:
            if (before := self.carried_by(seat)) in cast:
                fighter = clash.named(seat.name)
                cast[cast.index(before)] = replace(
                    before,
                    momentum=min(fighter.momentum, MAX_POOL),
                    energy_spent=fighter.hero.energy - fighter.energy,
                )
        scenery = self.scenery and tuple(it for it in self.scenery if it not in clash.wrecked)
        return Scene(tuple(cast), scenery)


SCENES = PieceStore("clash.scene", Scene, noun="scene")


_MOST_REMEMBERED = 200
