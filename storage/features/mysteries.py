"""A game's mysteries. Every piece here is the GM's alone; players get only `boards`."""

from dataclasses import dataclass, replace

from rules.mystery.board import Board, Subject, board_of, news_of
from rules.mystery.model import MAX_CLUES, MAX_LEADS, MAX_TARGETS, Clue, Mystery
from rules.refusal import Refusal
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session
from storage.features.handouts import store_picture
from storage.viewer import Viewer

Case = Piece[Mystery]

_GM_ONLY = "do that; players have /mystery board and /mystery handout"
_HOW_TO_START = "Start one with /mystery new, /mystery import or /mystery example."


@dataclass(frozen=True, slots=True)
class ClueDraft:
    """A drawn clue that the GM has yet to accept."""

    mystery_piece_id: int
    at: int
    target: int = 0
    text: str = ""
    aimed: bool = False
    """Whether the GM chose the target, so that drawing another keeps it."""
    table_piece_id: int | None = None
    passed_over: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Post:
    """A public message, remembered so that it can be corrected or taken back."""

    mystery_piece_id: int
    subject: Subject


@dataclass(frozen=True, slots=True)
class _Recent:
    piece_ids: tuple[int, ...]


def _is_valid(mystery: Mystery) -> bool:
    leads = {lead.id for lead in mystery.leads}
    return all({clue.at, *clue.points_to} <= leads for clue in mystery.clues)


MYSTERIES = PieceStore(
    "mystery",
    Mystery,
    noun="mystery",
    hint=_HOW_TO_START,
    limit=12,
    limits={
        Mystery: {"leads": (0, MAX_LEADS), "clues": (0, MAX_CLUES)},
        Clue: {"points_to": (0, MAX_TARGETS)},
    },
    is_valid=_is_valid,
    # An id is never used twice, or an old button could reveal some other clue.
    on_undo=lambda restored, undone: replace(restored, next_id=undone.next_id),
)
DRAFTS = PieceStore("mystery.draft", ClueDraft, noun="drawn clue", limit=10)
POSTS = PieceStore("mystery.post", Post, noun="post", limit=100, outbox_alarm="mystery.post")
_RECENT = PieceStore("mystery.recent", _Recent, noun="list of mysteries", undoable=False)


async def open_case(session: Session, viewer: Viewer, piece_id: int = 0) -> Case:
    """With no id, the current mystery: the one that a GM last opened or changed."""
    viewer.require_gm(_GM_ONLY)
    for found_id in [piece_id] if piece_id else await _latest_first(session, viewer):
        return await MYSTERIES.open(session, viewer, found_id)
    raise Refusal(f"This game has no mystery. {_HOW_TO_START}")


async def find_case(session: Session, viewer: Viewer, title: str | None) -> Case:
    viewer.require_gm(_GM_ONLY)
    return await (MYSTERIES.find(session, viewer, title) if title else open_case(session, viewer))


async def delete_case(session: Session, case: Case) -> None:
    """What the table was told stays in its channel."""
    for post in await _posts_of(session, case):
        await POSTS.remove(session, post)
    for draft in await DRAFTS.in_game(session, case.game_id):
        if draft.value.mystery_piece_id == case.id:
            await DRAFTS.remove(session, draft)
    await MYSTERIES.remove(session, case)


async def make_current(session: Session, viewer: Viewer, case: Case) -> None:
    order = await _latest_first(session, viewer)
    recent = _Recent(tuple(dict.fromkeys([case.id, *order])))
    await _RECENT.put(session, case.game_id, recent, audience="gm")


async def boards(session: Session, viewer: Viewer) -> dict[int, Board]:
    """What the table knows of each mystery that has begun, by piece id, the latest first."""
    cases = {case.id: case for case in await MYSTERIES.in_game(session, viewer.game.id)}
    order = await _latest_first(session, viewer)
    return {it: board for it in order if (board := board_of(cases[it].name, cases[it].value))}


async def open_board(session: Session, viewer: Viewer, piece_id: int) -> Board:
    """A mystery that has not begun reads the same as one that is gone."""
    case = await MYSTERIES.with_id(session, piece_id)
    if case and case.game_id == viewer.game.id and (board := board_of(case.name, case.value)):
        return board
    raise Refusal("That board has been taken down.")


async def keep_picture(session: Session, case: Case, key: str, content: bytes) -> None:
    """Call it once the clue that shows the picture is saved."""
    cases = await MYSTERIES.in_game(session, case.game_id)
    in_use = {it.id: {clue.picture for clue in it.value.clues} for it in cases}
    await store_picture(session, case.id, key, content, in_use)


async def note_posts(
    session: Session, before: Case, after: Case, channel_id: int
) -> list[Piece[Post]]:
    """Mark what a change has to post, correct or withdraw, so that a crash cannot lose it."""
    old, new = news_of(before.value), news_of(after.value)
    due = []
    for post in await _posts_of(session, after) if old != new else ():
        was, now = old.get(post.value.subject), new.get(post.value.subject)
        if was != now and (post.message_id or now is None):
            due.append(await POSTS.save(session, post, post.value, show=True))
    for subject in (subject for subject in new if subject not in old):
        told = Post(after.id, subject)
        post = await POSTS.add(session, after.game_id, told, name=None, audience="gm")
        await POSTS.mark_shown(session, post, channel_id, None)
        due.append(await POSTS.save(session, replace(post, channel_id=channel_id), told, show=True))
    return due


async def _posts_of(session: Session, case: Case) -> list[Piece[Post]]:
    posts = await POSTS.in_game(session, case.game_id)
    return [post for post in posts if post.value.mystery_piece_id == case.id]


async def _latest_first(session: Session, viewer: Viewer) -> list[int]:
    existing = [label.id for label in await MYSTERIES.labels(session, viewer.as_gm())]
    recent = await _RECENT.get(session, viewer.game.id)
    order = dict.fromkeys([*(recent.value.piece_ids if recent else ()), *existing])
    return [piece_id for piece_id in order if piece_id in existing]
