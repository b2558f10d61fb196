"""Gunfighters, their training, the GM's figures and shots that are being built."""

from dataclasses import dataclass

from rules.kit.gunfighter import MAX_AIM, Gunfighter, Qsl, Training
from rules.kit.marksmanship import Aiming, Book, Gun
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore, SheetStore


@dataclass(frozen=True, slots=True)
class ShotDraft:
    character_id: int
    gun: str
    aiming: Aiming


GUNFIGHTERS = SheetStore("gunfighter", Gunfighter)


TRAININGS = ProgressStore(
    "gunfighter", Training, limits={Training: {"aim": (1, MAX_AIM)}, Qsl: {"level": (0, 1000)}}
)


GUNS = PieceStore(
    "gunfighter.weapon",
    Gun,
    noun="weapon",
    hint="The GM enters each one's aim times with /gunfighter weapon.",
    limit=25,
)


BOOKS = PieceStore("gunfighter.book", Book, noun="set of figures", blank=Book)


SHOT_DRAFTS = PieceStore("gunfighter.shot", ShotDraft, noun="shot", limit=50)
