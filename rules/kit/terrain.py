"""What the party is doing and what its foes have, as far as the tracker shows that."""

from collections import Counter
from dataclasses import replace

from rules.combat.fight import Fight
from rules.combat.reach import flies
from rules.combat.state import Combatant
from rules.combat.zones import COVER, HIGH, UNLINKED, Ground
from rules.kit.playbook import ASSETS, SITUATIONS
from rules.kit.tactics import Plan

_PACKED = 3


def as_it_stands(plan: Plan, fight: Fight, side: str) -> Plan:
    """Fill in whatever the GM has not said of the party, or of the side that is to answer it."""
    tracker = fight.tracker
    present = [
        each
        for each in tracker.combatants.values()
        if each.is_standing or each.arrives > tracker.now.round
    ]
    own = [each for each in present if each.side == side]
    party = [each for each in present if each.side != side]
    facts = {
        "packed": max(Counter(each.zone for each in party).values(), default=0) >= _PACKED,
        "open": True,
        "numbers": len(own) > len(party),
        "bows": any(move.is_shot for each in own for move in each.profile.build.moves),
        "fliers": any(map(flies, own)),
    } | (_of_the_ground(tracker.ground, own, party) if tracker.ground else {})
    situations = tuple(key for key in SITUATIONS if facts.get(key))
    assets = tuple(key for key in ASSETS if facts.get(key))
    return replace(plan, situations=plan.situations or situations, assets=plan.assets or assets)


def _of_the_ground(ground: Ground, own: list[Combatant], party: list[Combatant]) -> dict[str, bool]:
    held = {each.zone for each in party}
    gaps = {place for place in held if ground.zones[place].narrow}
    features = {name for place in held for name in ground.zones[place].features}
    heights = any(
        HIGH in zone.features for place, zone in enumerate(ground.zones) if place not in held
    )
    way_round = ground.distances_from({each.zone for each in own}, gaps)
    return {
        "choke": bool(gaps),
        "cover": COVER in features,
        "low": heights and HIGH not in features,
        "open": not (gaps or features),
        "height": heights,
        "entrance": bool(gaps) and any(way_round[place] < UNLINKED for place in held - gaps),
    }
