"""The tactics that NPCs can answer a party with. Keys are stored, so they never change."""

from dataclasses import dataclass

from rules.combat.plugins import Conduct

SITUATIONS = {
    "choke": "Holding a choke point",
    "packed": "Packed tight",
    "cover": "Shooting from cover",
    "traps": "Behind traps",
    "low": "On low ground",
    "open": "In the open",
}
ASSETS = {
    "numbers": "Numbers",
    "bows": "Bows",
    "height": "Height",
    "fliers": "Fliers",
    "entrance": "Another way in",
}


@dataclass(frozen=True, slots=True)
class Tactic:
    key: str
    name: str
    effect: str
    answers: str
    """The situations that it fits, separated by spaces."""
    needs: str = ""
    """Assets of which the side must have one, separated by spaces."""
    to_hit: int = 0
    only: str = ""
    """The one kind of attack that `to_hit` is for, if it is not for all."""
    cover: int = 0
    """Added to any shot at the side."""
    against_climbers: int = 0
    boulder_damage: int = 0
    volley: bool = False
    """Doubles the shooting skill, and the target is random."""
    lobs: bool = False
    """Whether its shots go over cover."""
    conduct: Conduct = ""
    house: bool = False
    """Ringside's own, with figures from no published game."""


TACTICS = (
    Tactic(
        "volley",
        "Spread out and shoot",
        "Double the shooting skill; the target is random",
        "packed choke",
        "bows",
        volley=True,
        conduct="volleys",
    ),
    Tactic(
        "high_ground",
        "Hold the high ground",
        "Hard cover, −20 to be shot; +20 against anyone climbing up",
        "low cover open",
        "height",
        cover=-20,
        against_climbers=20,
        conduct="climbs",
    ),
    Tactic(
        "boulders",
        "Throw rocks, roll boulders",
        "A boulder does +5 damage",
        "low packed choke",
        "height",
        boulder_damage=5,
        conduct="climbs",
    ),
    Tactic(
        "flank",
        "Flank, or fly in from above",
        "The melee starts close, with no free shots on the way",
        "cover choke traps",
        "fliers entrance numbers",
        conduct="flanks",
    ),
    Tactic(
        "split",
        "Split up and take another entrance",
        "Go for the objective and ignore the party",
        "choke traps cover",
        "entrance",
        conduct="flanks",
    ),
    Tactic(
        "charge",
        "Charge",
        "+10 to hit in melee",
        "open low cover",
        to_hit=10,
        only="melee",
        conduct="rushes",
    ),
    Tactic(
        "wait",
        "Wait, taunt or bluff",
        "Wait for the others, or hint at a secret plan: it may drive the party off unfought",
        "choke traps cover packed",
        conduct="waits",
    ),
    Tactic(
        "surround",
        "Surround them",
        "+10 to hit, and nobody leaves without a fight",
        "open packed low",
        "numbers",
        conduct="rushes",
        to_hit=10,
        house=True,
    ),
    Tactic(
        "relays",
        "Attack in relays",
        "Fresh fighters replace the hurt each round; the party gets no rest",
        "choke",
        "numbers",
        conduct="relays",
        house=True,
    ),
    Tactic(
        "lob",
        "Lob shots over the top",
        "−10 to hit, but low cover is no help to the party",
        "cover traps",
        "bows",
        to_hit=-10,
        only="shot",
        lobs=True,
        house=True,
    ),
    Tactic(
        "snatch",
        "Swoop on a straggler",
        "+10 to hit, all on whoever stands furthest from help",
        "open low",
        "fliers",
        conduct="snatches",
        to_hit=10,
        house=True,
    ),
    Tactic(
        "smoke",
        "Smoke them out",
        "−20 to be shot and −10 to hit; the party must move or choke",
        "choke packed cover low",
        to_hit=-10,
        cover=-20,
        house=True,
    ),
    Tactic(
        "feint",
        "Feign a rout",
        "+10 to hit anyone who gives chase; attack nobody else",
        "choke packed traps open",
        conduct="lures",
        to_hit=10,
        house=True,
    ),
    Tactic(
        "mantlets",
        "Advance behind doors and planks",
        "−10 to be shot, at half speed; the planks spring traps first",
        "choke cover traps open",
        conduct="creeps",
        cover=-10,
        house=True,
    ),
    Tactic(
        "stampede",
        "Drive something ahead",
        "Beasts or a burning cart go first, springing traps and scattering the party",
        "traps packed low",
        conduct="rushes",
        house=True,
    ),
    Tactic(
        "skirmish",
        "Hit and run",
        "−10 to hit and −10 to be shot; never stay for a second blow",
        "open low packed",
        conduct="skirmishes",
        to_hit=-10,
        cover=-10,
        house=True,
    ),
)
BY_KEY = {tactic.key: tactic for tactic in TACTICS}
