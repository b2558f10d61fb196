"""Brings fighters into bouts and brawls, and keeps the wounds of a brawl."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from bot.cogs.fight.house_rules import house_rules_of, unusual
from bot.cogs.fight.wounds import keep_wounds, take_back_wounds
from bot.fight_host.fight_type import Build, Matchmaker
from rules.mma.builds import FIGHT_CLUB, gap_warning
from rules.mma.decisions import AddFighter, AnyDecision
from rules.mma.ready_made import ARMOR, EVENLY_MATCHED, READY_MADE, ROOKIE, WEAPONS, trained_with
from rules.mma.setup import Entrant
from rules.mma.sheet import Sheet
from rules.mma.state import Fight
from rules.mma.tables import SMALL_WEAPONS, spoken
from rules.names import find_named
from rules.refusal import refusing_invalid
from rules.saved_files import Json
from storage.characters import Character
from storage.engine.database import Session
from storage.features.fighters import FIGHTERS, load_fighter
from storage.features.fights import FightDetails, Mode
from storage.features.seats import Seat
from storage.viewer import Game, Viewer

WEAPON, ARMOUR = "Weapon", "Armour"
_STOWED = ", stowed"
_WEAPONS = {weapon.name: weapon for weapon in WEAPONS}
_STOWABLE = [weapon.name + _STOWED for weapon in WEAPONS if weapon.kind in SMALL_WEAPONS]


def _written(sheet: Sheet) -> Json:
    return sheet.model_dump(mode="json", exclude_defaults=True, exclude={"name", "side"})


class MmaMatchmaker(Matchmaker[Fight, AnyDecision]):
    sheet_kind = FIGHTERS.kind
    ready_made: ClassVar = {
        it.name: Build(_written(it.sheet), it.blurb) for it in (*READY_MADE, ROOKIE)
    }
    evenly_matched: ClassVar = [it.name for it in EVENLY_MATCHED]
    beginners_opponent = ROOKIE.name
    kit: ClassVar = {WEAPON: [*_WEAPONS, *_STOWABLE], ARMOUR: list(ARMOR)}
    switches: ClassVar = {"sport": "Sport rules"}

    def terms(self, game: Game, mode: Mode) -> Json:
        bout = mode != "open"
        return {
            "kind": "bout" if bout else "brawl",
            "surface": "hard",
            "house_rules": house_rules_of(game, bout=bout),
        }

    async def build_of(
        self, session: Session, viewer: Viewer, character: Character, mode: Mode
    ) -> Build:
        fighter = await load_fighter(session, viewer.game.id, character)
        entrant = fighter.entrant(character.name, fresh=mode != "open")
        faults = FIGHT_CLUB.faults(entrant) if mode == "challenge" else []
        irregular = f"not a Fight Club build. {faults[0]}" if faults else ""
        return Build(_written(entrant), irregular=irregular)

    def describe(self, sheet: Json) -> str:
        fighter = Sheet.model_validate(sheet)
        best_first = sorted(fighter.skills.items(), key=lambda pair: -pair[1])
        skills = ", ".join(f"{spoken(name)} {score}" for name, score in best_first if score)
        return f"Body {fighter.body} · REF {fighter.ref} · Cool {fighter.cool}\n{skills}"

    def kit_of(self, sheet: Json) -> str:
        fighter = Sheet.model_validate(sheet)
        kit = [fighter.weapon.name] if fighter.weapon else []
        kit += [weapon.name + _STOWED for weapon in fighter.stowed]
        if fighter.armor:
            kit.append(next((name for name in ARMOR if ARMOR[name] == fighter.armor), "armour"))
        return ", ".join([*kit, "wounded"] if sheet.get("wounds") else kit)

    def notes(self, card: FightDetails) -> list[str]:
        house_rules = card.terms["house_rules"]
        rules = "Sport rules: nobody is maimed" if house_rules.get("sport") else "No holds barred"
        notes = [f"{rules}, on a {card.terms['surface']} floor."]
        if others := unusual(house_rules):
            notes.append(f"House rules: {', '.join(others)}.")
        if card.mode != "open" and not house_rules.get("exploding_tens"):
            first, second = ((it.name, Sheet.model_validate(it.sheet)) for it in card.seats[:2])
            if warning := gap_warning(first, second):
                notes.append(f"⚠️ {warning}")
        return notes

    def equipped(self, sheet: Json, kit: Mapping[str, str], *, ready_made: bool = False) -> Json:
        sheet = dict(sheet)
        if WEAPON in kit:
            name = find_named(kit[WEAPON], self.kit[WEAPON], noun="weapon")
            weapon = _WEAPONS[name.removesuffix(_STOWED)]
            written = weapon.model_dump(mode="json")
            sheet |= {"stowed": [written]} if name.endswith(_STOWED) else {"weapon": written}
            if ready_made:
                sheet["skills"] = trained_with(Sheet.model_validate(sheet), weapon).skills
        if ARMOUR in kit:
            sheet["armor"] = dict(ARMOR[find_named(kit[ARMOUR], ARMOR, noun="armour")])
        return sheet

    def shuffles_order(self, mode: Mode) -> bool:
        return mode != "open"

    def late_entry(self, entrant: Json) -> AnyDecision:
        with refusing_invalid():
            return AddFighter(fighter=Entrant.model_validate(entrant))

    async def settle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: Fight
    ) -> list[str]:
        return await keep_wounds(session, game, seats, state) if mode == "open" else []

    async def unsettle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: Fight
    ) -> None:
        if mode == "open":
            await take_back_wounds(session, game, seats, state)
