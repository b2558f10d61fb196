"""Mysteries to test with."""

from io import BytesIO
from random import Random

from PIL import Image

from bot.cogs.mystery import files
from rules.mystery.editing import with_clue, with_lead
from rules.mystery.model import KINDS, Clue, Lead, Mystery

EXAMPLE = files.EXAMPLE.read_bytes()

_FIRST = ["Old", "Red", "Silent", "Crooked", "Lower", "Widow's", "Brass", "Northern", "Burnt"]
_SECOND = ["mill", "ledger", "ferryman", "chapel", "locket", "magistrate", "cellar", "map", "inn"]


def picture(colour="red", kind="PNG"):
    file = BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, kind)
    return file.getvalue()


def random_mystery(leads, clues, seed=1, spread=9):
    """One that can be solved, whose clues mostly point to leads within `spread` of their own."""
    random = Random(seed)
    names = random.sample([f"{first} {second}" for first in _FIRST for second in _SECOND], leads)
    mystery = Mystery()
    for number, name in enumerate(names, 1):
        mystery = with_lead(mystery, Lead(number, name, random.choice(KINDS), start=number == 1))
    for number in range(clues):
        if number < leads - 1:
            target = number + 2
            at = random.randint(max(1, target - spread), target - 1)
        else:
            at = random.randint(1, leads)
            near = range(max(1, at - spread), min(leads, at + spread) + 1)
            target = random.choice([it for it in near if it != at])
        text = f"Trace number {number:03} of something that happened here."
        mystery = with_clue(mystery, Clue(mystery.next_id, at, text, (target,)))
    return mystery
