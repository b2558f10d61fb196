"""The adapters of `storage.compat` that need Discord."""

from types import SimpleNamespace
from typing import Any, cast

from bot.cogs.gear import firing
from bot.cogs.initiative import TrackerEdit
from bot.core.base import Interaction
from bot.core.replies import Reply
from bot.fight_host import commands
from bot.fight_host.hosted import HostedFight
from bot.fight_host.odds import review_job
from rules.fights.highlights import Highlights
from rules.randomness import Dice
from storage.characters import Character
from storage.documents.log import note_roll
from storage.engine.database import Session
from storage.features.fights import StoredMove
from storage.features.gear import FireOrder
from storage.viewer import Viewer


class FightCommands(commands.FightCommands):
    """A subclass used to name its `FightType` as `discipline`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "discipline" in vars(cls):
            cls.fight_type = vars(cls)["discipline"]


async def fire(
    session: Session,
    viewer: Viewer,
    dice: Dice,
    shooter: Character,
    order: FireOrder,
    skill: int | None = None,
) -> Reply:
    """A shot in the caller's transaction, made as if from a direct message."""
    edit = TrackerEdit(optional=True)
    edit.interaction = cast(Interaction, SimpleNamespace(guild_id=None, message=None))
    edit.session, edit.viewer, edit.dice = session, viewer, dice
    await edit.load()
    account = await firing.fire(edit, shooter, order, skill)
    await edit.save()
    note_roll(session)
    return account


def review(hosted: HostedFight, log: list[StoredMove]) -> Highlights:
    return review_job(hosted, log)()
