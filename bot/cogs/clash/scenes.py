"""A game's scene: what lasts from one clash to the next, until the scene ends."""

from rules.names import clean_name, name_key
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.momentum import SCENES, Scene

MAX_SCENERY = 10
_MAX_SCENERY_LENGTH = 50


async def scene_of(session: Session, game_id: int) -> Scene:
    piece = await SCENES.get(session, game_id)
    return piece.value if piece else Scene()


async def save_scene(session: Session, game_id: int, scene: Scene) -> None:
    if piece := await SCENES.get(session, game_id):
        await SCENES.save(session, piece, scene)
    else:
        await SCENES.add(session, game_id, scene)


def read_scenery(typed: str) -> tuple[str, ...]:
    """From “the bell, the gate”, or “none”."""
    if name_key(typed) == "none":
        return ()
    names = (clean_name(it, limit=_MAX_SCENERY_LENGTH) for it in typed.split(",") if it.strip())
    pieces = tuple({name_key(name): name for name in names}.values())
    if len(pieces) > MAX_SCENERY:
        raise Refusal(f"A scene has at most {MAX_SCENERY} pieces of scenery, not {len(pieces)}.")
    return pieces
