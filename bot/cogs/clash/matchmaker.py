"""Brings heroes into clashes, with whatever the scene has left them."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from bot.cogs.clash import house_rules
from bot.cogs.hero import HEROES, judge
from bot.core.text import clip, listed
from bot.fight_host.fight_type import Build, Matchmaker
from bot.fight_host.house_rules import unusual_rules
from rules.clash import ready_made
from rules.clash.arithmetic import dice_count
from rules.clash.decisions import AddFighter, Decision
from rules.clash.heroes import MAX_POOL, Entrant, Hero
from rules.clash.state import Clash
from rules.clash.system import CLASH
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json
from storage.characters import Character
from storage.engine.database import Session
from storage.features.fights import Fight, FightDetails, Mode
from storage.features.momentum import (
    OUTLASTED,
    POOLS,
    SCENE_MODES,
    SCENES,
    Carried,
    Scene,
    add_to_pools,
    dice_in_clashes,
    free_dice,
    holder_of,
    require_dice_returnable,
)
from storage.features.seats import Seat
from storage.viewer import Game, Viewer

_HEROES = [hero.name for hero in ready_made.HEROES]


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
    evenly_matched: ClassVar = _HEROES
    beginners_opponent = "Temple Thug"

    def terms(self, game: Game, mode: Mode) -> Json:
        # With no scenery listed, a simulation could wreck some on every turn.
        scenery = list(ready_made.SCENERY[0])
        return {"house_rules": house_rules.house_rules_of(game), "scenery": scenery}

    async def build_of(
        self, session: Session, viewer: Viewer, character: Character, mode: Mode
    ) -> Build:
        entry = await HEROES.entry(session, character)
        verdict = await judge(session, viewer, entry)
        over_budget = verdict.excesses and mode in SCENE_MODES
        excess = f"over budget: {'; '.join(verdict.excesses)}." if over_budget else ""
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
        if card.mode not in SCENE_MODES:
            card.terms["scenery"] = list(stock)
            return
        scene = await SCENES.value_in(session, game.id)
        pools = await POOLS.value_in(session, game.id)
        held, _ = await dice_in_clashes(session, game)
        scenery = stock if scene.scenery is None else scene.scenery
        card.terms["scenery"] = list(scenery)
        for seat in card.seats:
            carried, free = scene.carried_by(seat), free_dice(game, pools, holder_of(seat), held)
            lasting = {
                # A challenge is rated, so dice that anyone can give themselves stay out of it.
                "momentum": min(free, MAX_POOL) if card.mode == "open" else 0,
                "energy_spent": carried and min(carried.energy_spent, seat.sheet.get("energy", 0)),
            }
            seat.sheet = {
                k: it for k, it in (seat.sheet | lasting).items() if it or k not in lasting
            }
        scene = scene.joined_by(Carried(seat.name, seat.user_id) for seat in card.seats)
        await SCENES.put(session, game.id, replace(scene, scenery=scenery))

    async def follow(
        self, session: Session, game: Game, card: FightDetails, before: Json | None
    ) -> None:
        if card.mode not in SCENE_MODES:
            return
        old, new = (_momentum(card, state) for state in (before, card.state))
        if changed := [seat for seat in card.seats if old[seat.name] != new[seat.name]]:
            scene = await SCENES.value_in(session, game.id)
            gains = {
                holder_of(it): new[it.name] - old[it.name] for it in changed if scene.carried_by(it)
            }
            if gains:
                await add_to_pools(session, game, gains)

    async def require_undoable(
        self, session: Session, game: Game, fight: Fight, earlier: Clash
    ) -> None:
        await require_dice_returnable(session, game, fight, earlier)

    async def settle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: Clash
    ) -> None:
        if mode in SCENE_MODES:
            scene = _with_energy_spent(await SCENES.value_in(session, game.id), state, seats, 1)
            await SCENES.put(session, game.id, scene.after(state))
            for seat in seats:
                seat.settled = None if scene.carried_by(seat) else {OUTLASTED: True}

    async def unsettle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: Clash
    ) -> None:
        scene = await SCENES.value_in(session, game.id)
        if mode in SCENE_MODES and any(map(scene.carried_by, seats)):
            if scene.scenery is not None:
                scenery = tuple(dict.fromkeys([*scene.scenery, *state.wrecked]))
                scene = replace(scene, scenery=scenery)
            await SCENES.put(session, game.id, _with_energy_spent(scene, state, seats, -1))


def _with_energy_spent(scene: Scene, clash: Clash, seats: Sequence[Seat], sign: int) -> Scene:
    """Adds only what this clash spent, so that what another spent meanwhile is kept."""
    total = {it.name: it.hero.energy - it.energy for it in clash.fighters}
    spent = {
        scene.carried_by(seat): total[seat.name] - seat.sheet.get("energy_spent", 0)
        for seat in seats
        if seat.name in total
    }
    cast = (
        replace(it, energy_spent=max(0, it.energy_spent + sign * spent.get(it, 0)))
        for it in scene.cast
    )
    return replace(scene, cast=tuple(cast))


def _momentum(card: FightDetails, state: Json | None) -> dict[str, int]:
    """By name. Anyone who is not in this state has what they came with."""
    brought = {seat.name: seat.sheet.get("momentum", 0) for seat in card.seats}
    return brought | {it.name: it.momentum for it in (CLASH.load(state).fighters if state else ())}
