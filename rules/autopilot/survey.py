"""Who stands where, kept up to date change by change, so that a turn never looks at everyone."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field

from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.combat.stats import MAX_NUMBER
from rules.combat.triggers import is_quarry, is_spared
from rules.rulebooks.compiled import Profile

Entry = tuple[int, int, Combatant]
"""Someone's points, their number and they themselves, which is how a novice ranks targets."""


@dataclass(slots=True, eq=False)
class Band:
    """Those of one side who stand in view in one zone, with the same sheet and conditions."""

    team: str
    zone: int
    profile: Profile
    entries: list[Entry] = field(default_factory=list)
    """The weakest first."""
    points: int = 0
    """Of all of them."""


class Survey:
    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self._bands: dict[tuple[str, int, Profile], Band] = {}
        self._listed: dict[Combatant, tuple[Band, Entry]] = {}
        self._foes: dict[str, list[Band]] = {}
        self._allies: dict[str, list[Band]] = {}
        fight.stirred = dict.fromkeys(fight.tracker.combatants.values())

    def foes(self, actor: Combatant) -> list[Band]:
        """Return those whom someone may attack."""
        if self.fight.stirred:
            self._catch_up()
        if (bands := self._foes.get(actor.team)) is None:
            bands = self._foes[actor.team] = self._of_side(actor.team, is_theirs=False)
        if actor.profile.spares_giver:
            return _unspared(actor, bands)
        return bands

    def allies(self, actor: Combatant) -> list[Band]:
        if self.fight.stirred:
            self._catch_up()
        if (bands := self._allies.get(actor.team)) is None:
            bands = self._allies[actor.team] = self._of_side(actor.team, is_theirs=True)
        return bands

    def _of_side(self, team: str, *, is_theirs: bool) -> list[Band]:
        return [band for band in self._bands.values() if (band.team == team) == is_theirs]

    def _catch_up(self) -> None:
        for who in self.fight.stirred:
            band = None
            if who in self._listed:
                band, entry = self._listed.pop(who)
                # The weakest is most often the one who was struck.
                entries = band.entries
                del entries[0 if entries[0] is entry else bisect_left(entries, entry)]
                band.points -= entry[0]
            if who.is_standing and who.number and not who.hidden:
                self._list(who)
            if band and not band.entries:
                del self._bands[band.team, band.zone, band.profile]
                self._forget_sides()
        self.fight.stirred.clear()

    def _forget_sides(self) -> None:
        self._foes.clear()
        self._allies.clear()

    def _list(self, who: Combatant) -> None:
        if (band := self._bands.get(key := (who.team, who.zone, who.profile))) is None:
            band = self._bands[key] = Band(*key)
            self._forget_sides()
        first = who.profile.first_track
        entry = (who.tracks[first].current if first else MAX_NUMBER, who.number, who)
        insort(band.entries, entry)
        band.points += entry[0]
        self._listed[who] = band, entry


def members(bands: list[Band], most: int | None = None) -> list[Combatant]:
    """Return up to `most` of each band, with the weakest of all first."""
    if len(bands) == 1:
        return [entry[2] for entry in bands[0].entries[:most]]
    return [entry[2] for entry in sorted([each for band in bands for each in band.entries[:most]])]


def quarry(actor: Combatant, bands: list[Band]) -> list[Band]:
    """Return those among some foes whom someone's orders say to attack."""
    return _only(bands, [foe for foe in members(bands) if is_quarry(actor, foe)])


def _unspared(actor: Combatant, bands: list[Band]) -> list[Band]:
    return _only(bands, [foe for foe in members(bands) if not is_spared(actor, foe)])


def _only(bands: list[Band], wanted: list[Combatant]) -> list[Band]:
    kept = set(wanted)
    left = ((band, [entry for entry in band.entries if entry[2] in kept]) for band in bands)
    return [
        Band(band.team, band.zone, band.profile, entries, sum(entry[0] for entry in entries))
        for band, entries in left
        if entries
    ]
