"""Loading a game's fight, under its GM's settings."""

from bot.play.percentile import figures_of
from storage.engine.database import Session
from storage.features.combat import StoredFight
from storage.viewer import Game


async def load_fight(session: Session, game: Game) -> StoredFight:
    return await StoredFight.load(session, game, figures_of(game))
