"""The two usual sides, under whichever of their names someone typed."""

from rules.names import name_key

PARTY, ENEMIES = "Party", "Enemies"
_USUAL = {"party": PARTY, "the party": PARTY, "players": PARTY, "enemies": ENEMIES, "foes": ENEMIES}


def side_name(typed: str) -> str:
    return _USUAL.get(name_key(typed), typed)


def side_key(typed: str) -> str:
    """What two names for one side share."""
    return name_key(side_name(typed))
