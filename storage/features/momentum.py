"""A game's scene: a momentum pool for each character, and what else lasts between clashes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from rules.clash.arithmetic import dice_count
from rules.clash.heroes import MAX_POOL
from rules.clash.state import Clash
from rules.clash.system import CLASH
from rules.names import name_key
from rules.refusal import Refusal
from storage.documents.pieces import PieceStore, drop_history
from storage.engine.database import Session
from storage.features.fights import Fight, recent_fights
from storage.features.seats import Seat
from storage.viewer import Game

MAX_POOLS = 25
SCENE_MODES = ("challenge", "open")
"""Spars and exhibitions are practice: they take nothing from the scene and leave nothing in it."""
OUTLASTED = "outlasted_scene"
"""The key in `Seat.settled` of a fighter whose dice went to no pool, since the scene had ended."""
_MOST_REMEMBERED = 200


@dataclass(frozen=True, slots=True)
class Pool:
    name: str
    owner_user_id: int | None
    dice: int = 0
    character_id: int | None = None
    """None for someone with no saved character, such as a ready-made hero or a copy."""

    @property
    def owner_id(self) -> int | None:
        return self.owner_user_id

    def is_for(self, other: "Pool", gm_ids: Collection[int] = ()) -> bool:
        """A pool that a GM began under a bare name goes to whoever has that name."""
        if self.character_id and other.character_id:
            return self.character_id == other.character_id
        owned = self.owner_id == other.owner_id or (
            self.owner_id in gm_ids and not self.character_id
        )
        return owned and name_key(self.name) == name_key(other.name)


@dataclass(frozen=True, slots=True)
class Pools:
    pools: tuple[Pool, ...] = ()
    changed_by_user_id: int | None = None

    def stored(self, game: Game, holder: Pool) -> Pool | None:
        fitting = (it for gms in ((), game.gm_ids) for it in self.pools if it.is_for(holder, gms))
        return next(fitting, None)

    def dice_of(self, game: Game, holder: Pool) -> int:
        return (self.stored(game, holder) or Pool("", None)).dice

    def with_dice(self, game: Game, holder: Pool, dice: int) -> "Pools":
        old, new = self.stored(game, holder), replace(holder, dice=dice)
        if old is None:
            return replace(self, pools=(*self.pools, new))
        new = replace(new, character_id=new.character_id or old.character_id)
        return replace(self, pools=tuple(new if it is old else it for it in self.pools))


@dataclass(frozen=True, slots=True)
class Carried:
    name: str
    user_id: int | None
    energy_spent: int = 0


@dataclass(frozen=True, slots=True)
class Scene:
    cast: tuple[Carried, ...] = ()
    """A clash that outlasts its scene finds none of its fighters here, and leaves nothing."""
    scenery: tuple[str, ...] | None = None
    """None until it is set, or the scene's first clash brings some."""
    scenery_changes: int = 0
    """How often it has been set in this game. An undo tells that from an ending by this."""

    def carried_by(self, seat: Seat) -> Carried | None:
        return next(
            (it for it in self.cast if (it.user_id, it.name) == (seat.user_id, seat.name)), None
        )

    def joined_by(self, newcomers: Iterable[Carried]) -> "Scene":
        known = {(it.user_id, it.name) for it in self.cast}
        cast = (*self.cast, *(it for it in newcomers if (it.user_id, it.name) not in known))
        return replace(self, cast=cast[-_MOST_REMEMBERED:])

    def ended(self) -> "Scene":
        return Scene(scenery_changes=self.scenery_changes)

    def with_scenery(self, scenery: tuple[str, ...] | None) -> "Scene":
        return replace(self, scenery=scenery, scenery_changes=self.scenery_changes + 1)

    def after(self, clash: Clash) -> "Scene":
        scenery = self.scenery and tuple(it for it in self.scenery if it not in clash.wrecked)
        return replace(self, scenery=scenery)


def _scenery_alone(restored: Scene, now: Scene) -> Scene | None:
    """Keep what clashes have done to the cast, if it is the scenery that is undone or redone."""
    is_scenery = restored.scenery_changes != now.scenery_changes
    return replace(restored, cast=now.cast) if is_scenery else None


POOLS = PieceStore(
    "momentum.pools",
    Pools,
    noun="set of pools",
    blank=Pools,
    # Upgrading may have joined two full pools.
    limits={Pool: {"dice": (0, 10 * MAX_POOL)}},
    forget_user=lambda it, user: Pools(
        tuple(pool for pool in it.pools if pool.owner_id != user.user_id),
        user.unless_theirs(it.changed_by_user_id),
    ),
)
SCENES = PieceStore(
    "clash.scene",
    Scene,
    noun="scene",
    blank=Scene,
    forget_user=lambda it, user: replace(
        it, cast=tuple(carried for carried in it.cast if carried.user_id != user.user_id)
    ),
    on_undo=lambda restored, now: _scenery_alone(restored, now) or restored.joined_by(now.cast),
    on_redo=_scenery_alone,
)


def holder_of(seat: Seat, dice: int = 0) -> Pool:
    return Pool(seat.name, seat.user_id, dice, seat.character_id)


@dataclass(frozen=True, slots=True)
class ClashHand:
    """The dice that one fighter holds in a clash that is under way, which may be none."""

    fight_id: int
    pool: Pool
    is_pooled: bool
    """Whether those dice are also in the scene's pools."""
    draws_on_pool: bool


async def hands_in_clashes(session: Session, game: Game) -> list[ClashHand]:
    """Those of the most recently active clash come first."""
    scene, hands = await SCENES.value_in(session, game.id), []
    for fight in await recent_fights(session, game.id, limit=200, unfinished=True):
        card = fight.card
        if fight.system == CLASH.name and card.state:
            fighters = CLASH.load(card.state).fighters
            held = {fighter.name: fighter.momentum for fighter in fighters if fighter.active}
            for seat in (seat for seat in card.seats if seat.name in held):
                pooled = card.mode in SCENE_MODES and bool(scene.carried_by(seat))
                pool = holder_of(seat, held[seat.name])
                hands.append(ClashHand(fight.id, pool, pooled, pooled and card.mode == "open"))
    return hands


async def dice_in_clashes(session: Session, game: Game) -> tuple[list[Pool], list[Pool]]:
    """What fighters hold in clashes that are under way: dice that are in the pools, and others."""
    hands = [hand for hand in await hands_in_clashes(session, game) if hand.pool.dice]
    pooled = [hand.pool for hand in hands if hand.is_pooled]
    return pooled, [hand.pool for hand in hands if not hand.is_pooled]


def free_dice(game: Game, pools: Pools, holder: Pool, in_clashes: Iterable[Pool]) -> int:
    """Those that no clash holds, so that no die is ever rolled twice."""
    pool = pools.stored(game, holder)
    return max(0, pool.dice - sum(it.dice for it in in_clashes if pool.is_for(it))) if pool else 0


async def require_dice_returnable(
    session: Session, game: Game, fight: Fight, earlier: Clash
) -> None:
    """Refuse to take a clash back to `earlier` if dice that it left in the pools have gone.

    A fighter leaves their dice there when they are out, or when the clash ends.
    """
    card, is_over = fight.card, fight.status == "over"
    if card.mode not in SCENE_MODES or card.state is None:
        return
    left = {
        it.name: it.momentum for it in CLASH.load(card.state).fighters if is_over or not it.active
    }
    staying = {it.name: it.momentum for it in earlier.fighters if not it.active}
    scene, pools = await SCENES.value_in(session, game.id), await POOLS.value_in(session, game.id)
    held, _ = await dice_in_clashes(session, game)
    for seat in card.seats:
        needed, holder = left.get(seat.name, 0) - staying.get(seat.name, 0), holder_of(seat)
        if needed <= 0:
            continue
        had = f"{seat.name} left this clash with {dice_count(left[seat.name])} of momentum"
        if not scene.carried_by(seat):
            if is_over and OUTLASTED not in (seat.settled or {}):
                raise Refusal(f"I cannot undo that. {had}, and the scene has ended since.")
        elif (pooled := pools.dice_of(game, holder)) < needed:
            raise Refusal(
                f"I cannot undo that. {had}, and their pool now has {dice_count(pooled)}."
            )
        elif free_dice(game, pools, holder, held) < needed:
            raise Refusal(f"I cannot undo that. {had}, which another clash now holds.")


async def add_to_pools(session: Session, game: Game, gains: Mapping[Pool, int]) -> None:
    """Follow a clash's moves. Adding what they changed keeps any dice gained outside it."""
    pools = await POOLS.value_in(session, game.id)
    for holder, gained in gains.items():
        had = pools.dice_of(game, holder)
        pools = pools.with_dice(game, holder, min(max(0, had + gained), max(had, MAX_POOL)))
    left = replace(pools, pools=tuple(it for it in pools.pools if it.dice))
    # Undoing an earlier change would take the clash's dice with it.
    await drop_history(session, (await POOLS.put(session, game.id, left)).id)
