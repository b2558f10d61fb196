"""A game's supply dice."""

from dataclasses import replace

from rules.encounters.game_time import MAX_AMOUNT, GameTime, Span
from rules.encounters.supplies import GONE, LADDER, Supply, burn
from rules.randomness import Dice
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session
from storage.outbox import show_at
from storage.viewer import Game, Viewer

SUPPLIES = PieceStore(
    "supply",
    Supply,
    noun="supply",
    hint="Add one with /supply add.",
    limit=50,
    outbox_alarm="supply.burnt",
    limits={Span: {"amount": (1, MAX_AMOUNT)}, Supply: {"burnt": (0, 2**49)}},
    is_valid=lambda it: it.full in LADDER and it.sides in (*LADDER, GONE),
    on_import=lambda supply: replace(supply, news_message_id=None, used_at=0),
    on_undo=lambda restored, _: replace(restored, news=""),
)


def name_of(piece: Piece[Supply]) -> str:
    return piece.value.label or piece.name


async def supplies_of(session: Session, viewer: Viewer) -> list[Piece[Supply]]:
    """The viewer's own first."""
    tracked = await SUPPLIES.visible(session, viewer)
    return sorted(tracked, key=lambda it: it.owner_id != viewer.user_id)


async def burn_supplies(
    session: Session, game: Game, time: GameTime, rounds: int, dice: Dice, now: float, undo: str
) -> None:
    """The table is told of each one that drops a step."""
    for piece in await SUPPLIES.in_game(session, game.id):
        faces, left = burn(piece.value, time, rounds, dice)
        if dropped := left.sides != piece.value.sides:
            left = replace(left, news=f"Rolled {', '.join(map(str, faces[-20:]))}")
            left = replace(left, used_at=piece.revision + 1)
        if left != piece.value:
            piece = await SUPPLIES.save(session, piece, left, undo=undo)
        if dropped:
            await show_at(session, game, SUPPLIES, piece, now)
