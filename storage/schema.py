"""Every table and every kind of document, loaded so that migrations and exports see them all."""

from importlib import import_module
from pkgutil import iter_modules

from sqlmodel import SQLModel

from storage import alarms, features, games, memberships
from storage.user_data import preferences

TABLE_MODULES = (
    alarms,
    games,
    memberships,
    preferences,
    *(import_module(f"storage.features.{it.name}") for it in iter_modules(features.__path__)),
)
METADATA = SQLModel.metadata
