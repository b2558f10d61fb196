"""Pictures for messages: pure functions from small frozen values to a `Picture`.

They call neither Discord nor the database, and are safe to run on a worker.
"""

from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.picture import Picture

__all__ = ["MARGIN", "WIDTH", "Canvas", "Picture"]
