"""Brings heroes into clashes, with whatever the scene has left them."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from bot.cogs.clash import house_rules
from bot.cogs.clash.scenes import save_scene, scene_of
from bot.cogs.hero.sheets import HEROES, judge
from bot.core.text import clip, listed
from bot.fight_host.fight_type import Build, Matchmaker
from bot.fight_host.house_rules import unusual_rules
from rules.clash import ready_made
from rules.clash.arithmetic import dice_count
from rules.clash.decisions import AddFighter, Decision
from rules.clash.heroes import Entrant, Hero
from rules.clash.state import Clash
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json
from storage.characters import Character
from storage.engine.database import Session
from storage.features.fights import FightDetails, Mode, Seat
from storage.viewer import Game, Viewer

# Sparring and exhibitions are practice: they take nothing from the scene and leave nothing in it.
_IN_THE_SCENE = ("challenge", "open")


def _written(hero: Hero) -> Json:
    return hero.model_dump(mode="json", exclude_defaults=True, exclude={"name"})


def _traits(hero: Hero) -> str:
    return ", ".join(f"{trait} d{die}" for trait, die in hero.traits.items())


def _ready_made(hero: Hero) -> Build:
    irregular = "" if hero in ready_made.HEROES else "a villain, built to no budget."
    return Build(_written(hero), _traits(hero), irregular)


class ClashMatchmaker(Matchmaker[Clash, Decision]):
    sheet_kind = HEROES.sheets.kind
    ready_made: ClassVar = {hero.name: _ready_made(hero) for hero in ready_made.READY_MADE}

    def terms(self, game: Game, mode: Mode) -> Json:
        """With no scenery listed a simulation could wreck some on every turn."""
        scenery = list(ready_made.SCENERY[0])
        return {"house_rules": house_rules.house_rules_of(game), "scenery": scenery}

    async def build_of(
        self, session: Session, viewer: Viewer, character: Character, mode: Mode
    ) -> Build:
        entry = await HEROES.entry(session, character)
        if mode not in _IN_THE_SCENE:
            return Build(_written(entry.sheet))
        verdict = await judge(session, viewer, entry)
        excess = f"over budget: {'; '.join(verdict.excesses)}." if verdict.excesses else ""
        if excess and mode == "open":
            raise Refusal(
                f"{character.name} is {excess} Use /hero edit, or ask the GM for /hero budget."
            )
        powers = [power for power in entry.sheet.powers if power not in verdict.unapproved]
        return Build(_written(entry.sheet.model_copy(update={"powers": powers})), irregular=excess)

    def describe(self, sheet: Json) -> str:
        hero = Hero.model_validate({**sheet, "name": "hero"})
        details = [f"{trait} d{die}" for trait, die in hero.external.items()]
        details += [power.name for power in hero.powers]
        details += filter(None, [hero.form, self.kit_of(sheet)])
        return f"{clip(_traits(hero), 400)}\n{clip(' · '.join(details), 200)}"

    def kit_of(self, sheet: Json) -> str:
        return f"{dice_count(sheet['momentum'])} of momentum" if sheet.get("momentum") else ""

    def notes(self, card: FightDetails) -> list[str]:
        notes = []
        if scenery := card.terms.get("scenery"):
            notes.append(f"Scenery to wreck: {listed(scenery)}.")
        if unusual := unusual_rules(house_rules.ALL, card.terms["house_rules"]):
            notes.append(f"House rules: {', '.join(unusual)}.")
        return notes

    def late_entry(self, entrant: Json) -> Decision:
        with refusing_invalid():
            return AddFighter(Entrant.model_validate(entrant))

    async def set_stage(self, session: Session, game: Game, card: FightDetails) -> None:
        stock = ready_made.SCENERY[zlib.crc32(card.interaction.encode()) % len(ready_made.SCENERY)]
        if card.mode not in _IN_THE_SCENE:
            card.terms["scenery"] = list(stock)
            return
        scene = await scene_of(session, game.id)
        scenery = stock if scene.scenery is None else scene.scenery
        card.terms["scenery"] = list(scenery)
        for seat in card.seats:
            seat.sheet = scene.carried_by(seat).written_on(seat.sheet)
        scene = replace(scene.joined_by(card.seats), scenery=scenery)
        await save_scene(session, game.id, scene)

    async def settle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: Clash
    ) -> None:
        if mode in _IN_THE_SCENE:
            scene = await scene_of(session, game.id)
            await save_scene(session, game.id, scene.after(state, seats))
