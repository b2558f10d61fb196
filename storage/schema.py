"""Every table. A module that defines one is listed here, so that migrations see it."""

from sqlmodel import SQLModel

from storage import alarms, characters, games
from storage.documents import pieces, sheets
from storage.features import club, fights, handouts, predictions
from storage.user_data import preferences

TABLE_MODULES = (
    alarms,
    characters,
    club,
    fights,
    games,
    handouts,
    preferences,
    pieces,
    predictions,
    sheets,
)
METADATA = SQLModel.metadata
