"""A momentum pool, drawn in text."""

_CELLS = 10


def gauge(pool: int) -> str:
    """Fills a cell for each die, and catches fire once it is full."""
    filled = min(pool, _CELLS)
    return f"{'▰' * filled}{'▱' * (_CELLS - filled)} {pool:,}{' 🔥' if pool >= _CELLS else ''}"
