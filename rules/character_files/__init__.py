"""Reads a player's character from another site's file."""

from rules.character_files.links import refuse_link

__all__ = ["refuse_link"]
