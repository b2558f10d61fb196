"""What a game's GM has copied from the book: weapons, penalties and Learning Points."""

from dataclasses import replace

from bot.core.settings import switch
from bot.core.text import plain, subtext
from bot.play.percentile import GROUP, signed
from rules.kit.gunfighter import MAX_AIM, Training
from rules.kit.marksmanship import Book
from storage.engine.database import Session
from storage.features.gunfighters import GUNS
from storage.viewer import Game, Viewer

QSLS = switch(
    "gunfighter.qsls",
    GROUP,
    "Qualified Skill Levels",
    "Gunfighters can buy off penalties, and raise ISF above INT + 10",
    default=True,
)


def in_force(training: Training, game: Game) -> Training:
    """QSLs are kept while they are switched off, but do not count."""
    return training if QSLS.of(game) else replace(training, qsls=())


async def aim_limit(session: Session, viewer: Viewer) -> int:
    guns = await GUNS.visible(session, viewer)
    return max((len(gun.value.aim_table) for gun in guns), default=MAX_AIM)


def described(book: Book) -> str:
    off_hand = None if book.off_hand_penalty is None else -book.off_hand_penalty
    figures = {"Off-hand": off_hand, "Sling": book.sling, "Move and shoot": book.moving}
    figures |= {it.name: -it.value for it in book.penalties}
    lines = [
        f"{plain(name)}: **{'not set' if figure is None else signed(figure)}**"
        for name, figure in figures.items()
    ]
    lines[0] += f", and +{book.off_hand_time} AC to aim"
    costs = ", ".join(map(str, book.level_costs)) or "not set"
    return "\n".join([*lines, subtext(f"Learning Points for skill level 1, 2, 3…: {costs}")])
