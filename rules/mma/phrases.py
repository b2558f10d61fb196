"""The commentator's stock of phrases.

`{a}` is whoever acts or suffers and `{b}` the other fighter; `{part}` is a part of the body and
`{weapon}` a weapon's name. Fighters are only ever called by name.
"""

from rules.mma.tables import Finish, Move

# fmt: off
PHRASES: dict[str, tuple[str, ...]] = {
    # Blows. A key may be refined by the mover's position, which is tried first.
    "strike hit": (
        "{a} snaps a jab into {b}'s {part}.",
        "{a} steps in and cracks {b} in the {part}.",
        "A hook from {a} finds {b}'s {part}.",
        "{a} feints low and drives a cross into {b}'s {part}.",
        "{a} slips inside and lands an elbow on {b}'s {part}.",
    ),
    "strike hit top": (
        "{a} postures up and hammers {b}'s {part}.",
        "{a} drops an elbow on {b}'s {part} from the top.",
        "Pinned flat, {b} takes {a}'s fist in the {part}.",
    ),
    "strike hit ground": (
        "{a} frees an arm in the scramble and clubs {b} in the {part}.",
        "A short elbow from {a} catches {b}'s {part} as they roll.",
    ),
    "strike miss": (
        "{a} swings, and {b} ducks under it.",
        "{b} slips {a}'s jab by a whisker.",
        "{a} loads up a big one, but {b} sees it coming.",
        "{a}'s punch thuds into {b}'s forearms.",
    ),
    "strike miss top": (
        "{a} rains down punches, but {b} covers up.",
        "{b} bucks, and {a}'s fist finds only floor.",
    ),
    "strike miss ground": (
        "{b} smothers {a}'s punch before it can travel.",
        "{a} throws a short elbow, and {b} rolls away from it.",
    ),
    "dirty hit": (
        "{a} goes low, and {b} never sees it coming.",
        "{a} jabs stiff fingers into {b}'s throat.",
        "{a} forgets the rules and sinks a fist into {b}'s kidney.",
    ),
    "dirty miss": (
        "{a} tries something filthy, but {b} is wise to it.",
        "{a} aims below the belt; {b} turns a hip just in time.",
        "{b} knocks {a}'s hand away from somewhere tender.",
    ),
    "kick hit": (
        "{a} whips a kick into {b}'s {part}.",
        "{a}'s shin slams into {b}'s {part}.",
        "{a} pivots and buries a heel in {b}'s {part}.",
        "A roundhouse from {a} thuds into {b}'s {part}.",
    ),
    "kick hit top": ("{a} drives a knee down into {b}'s {part}.",),
    "kick hit ground": ("{a} makes just enough room to stamp on {b}'s {part}.",),
    "kick miss": (
        "{a}'s kick sails past {b}, leaving {a} wide open.",
        "{b} steps back from the kick, and {a} is caught off balance.",
        "{a} kicks at the air where {b} was. That leaves an opening.",
    ),
    "kick miss top": ("{b} blocks {a}'s knee.",),
    "kick miss ground": ("{a} lashes out with a foot, but {b} is too close for it.",),
    "club hit": (
        "{a} brings the {weapon} down on {b}'s {part}.",
        "{a}'s {weapon} crunches into {b}'s {part}.",
        "{a} swings the {weapon} and catches {b} across the {part}.",
    ),
    "club miss": (
        "{a}'s {weapon} whistles past {b}.",
        "{b} twists away from {a}'s {weapon}.",
    ),
    "blade hit": (
        "{a}'s {weapon} flashes across {b}'s {part}.",
        "{a} drives the {weapon} at {b}'s {part} and connects.",
        "{a} slashes {b}'s {part} with the {weapon}.",
    ),
    "blade miss": (
        "{a} lunges with the {weapon}, and {b} twists aside.",
        "{a}'s {weapon} cuts the air an inch from {b}.",
    ),
    "shoot hit": (
        "{a}'s {weapon} barks, and the round takes {b} in the {part}.",
        "{a} fires and hits {b} in the {part}.",
    ),
    "shoot miss": ("{a} fires at {b} and misses.", "{a}'s shot goes wide of {b}."),
    "disarm hit": ("{a} goes for {b}'s weapon hand and gets it.", "{a} wrenches {b}'s grip open."),
    "disarm miss": ("{a} goes for the weapon, but {b} hangs on to it.",),

    # Grappling.
    "clinch hit": (
        "{a} closes the distance and ties {b} up.",
        "{a} ducks in and locks {b} in a clinch.",
        "{a} gets a hand behind {b}'s neck: they are in the clinch.",
    ),
    "clinch miss": (
        "{a} reaches for a clinch, and {b} shoves free.",
        "{b} circles away from {a}'s grasp.",
        "{a} rushes in, but {b} holds the distance with a stiff arm.",
    ),
    "takedown hit": (
        "{a} hooks a leg, and down they both go, {b} scrambling.",
        "{a} drags {b} to the ground. Neither has the top yet.",
        "{a} trips {b}, and they hit the floor side by side.",
    ),
    "takedown hit standing": (
        "{a} pounces on the fallen {b} and takes the top.",
        "{a} follows {b} down and settles on top.",
    ),
    "throw": (
        "{a} hoists {b} into the air and comes crashing down on top!",
        "{a} turns a hip and sends {b} flying, then drops on top!",
        "A huge throw! {a} plants {b} and takes the top.",
    ),
    "takedown miss": (
        "{a} goes for the legs, but {b} sprawls.",
        "{a} heaves, and {b} will not go over.",
        "{b} steps out of {a}'s trip and stays upright.",
    ),
    "improve to top": (
        "{a} wins the scramble and climbs on top of {b}.",
        "{a} sweeps {b} over and takes the mount.",
    ),
    "improve to ground": (
        "{a} bucks {b} off, and they are level again.",
        "{a} wriggles out from under {b}.",
    ),
    "improve miss": (
        "{a} fights for position, but {b} gives nothing away.",
        "{a} tries a sweep; {b} posts a hand and kills it.",
    ),
    "improve miss bottom": (
        "{a} bridges hard, but {b} rides it out.",
        "{a} squirms underneath, and {b} only gets heavier.",
    ),
    "escape hit": (
        "{a} kicks free of {b} and scrambles up.",
        "{a} breaks away from {b} and stands.",
    ),
    "escape hit clinch": ("{a} breaks {b}'s grip and backs out.", "{a} spins out of {b}'s clinch."),
    "escape miss": (
        "{a} tries to pull away, but {b} clings on.",
        "{a} is almost out when {b} hauls the fight back in.",
    ),
    "hold broken": ("{a} tears loose from {b}'s hold!", "{a} finds a gap and slips {b}'s hold!"),
    "hold unbroken": ("{a} thrashes, but {b}'s hold stays on.", "{a} cannot shift {b}'s grip."),
    "lock hit": (
        "{a} traps {b}'s {part} and locks it up.",
        "{a} isolates {b}'s {part}: the lock is on.",
        "{a} snakes round {b}'s {part} and takes out the slack.",
    ),
    "lock miss": (
        "{a} hunts for a lock, but {b} pulls clear.",
        "{b} feels {a}'s lock coming and rolls with it.",
    ),
    "choke hit": (
        "{a} slides an arm under {b}'s chin.",
        "{a} finds {b}'s neck and sinks the choke in deep.",
        "{a} wraps up {b}'s throat.",
    ),
    "choke miss": (
        "{a} goes for the neck, but {b} keeps the chin down.",
        "{b} peels {a}'s arm away before the choke can close.",
    ),
    "hold only": ("{b} must escape or tap.", "Will {b} tap?"),
    "force hit": ("{a} has waited long enough, and forces the hold.", "{a} bears down on {b}."),
    "pin hit": ("{a} bears {b} to the floor and takes the top, the hold still on.",),
    "keep hit": ("{a} keeps the hold on {b}.", "{a} is not letting go of {b}."),
    "release hit": ("{a} lets {b} go.", "{a} releases the hold on {b}."),

    # Everything else that a fighter can do.
    "draw hit": ("{a} draws the {weapon}.", "The {weapon} appears in {a}'s hand."),
    "draw miss": ("{a} reaches for the {weapon}, but {b} traps the wrist.",),
    "steal": ("{a} snatches {b}'s own {weapon}!",),
    "pick_up hit": ("{a} scoops up the {weapon}.", "{a} grabs the {weapon} off the floor."),
    "defend hit": (
        "{a} covers up and waits.",
        "{a} tucks in behind a tight guard.",
        "{a} gives nothing away and watches for the next attack.",
    ),
    "flee hit": ("{a} turns and runs.", "{a} has seen enough, and bolts."),
    "tap hit": ("{a} taps out.", "{a} has had enough, and taps."),
    "skip hit": ("{a}'s turn is skipped.",),

    # Consequences.
    "landing": ("{a}'s {part} hits the floor first.",),
    "armor held": ("The armour takes all of it.", "It does not get through the armour."),
    "too weak": ("There is nothing behind it.", "{a} barely notices."),
    "heavy": ("{a} somehow stays in it.", "That hurt, but {a} is still there."),
    "broke": ("{a}'s {part} snaps!", "There is a crack: {a}'s {part} is broken!"),
    "blinded": ("{a} is blinded in the {part} eye!",),
    "dropped": ("{a}'s {weapon} clatters to the floor.",),
    "lightly_stunned": ("{a} is rocked!", "{a} goes slack, dazed!", "{a} is seeing stars!"),
    "stunned knockout": ("{a} is out cold!", "{a} goes limp. Lights out!", "{a} is finished!"),
    "stunned stoppage": ("{a} cannot go on.", "That is the end for {a}."),
    "stunned choke": ("{a} slumps free, out of the fight.",),
    "unconscious choke": ("{a} fades, and goes limp!", "{a}'s arms drop: unconscious!"),
    "paralysed paralysis": ("{a}'s neck gives way. {a} lives, but is paralysed.",),
    "dead death": ("{a} is dead.",),
    "dead ruling": ("{a} is dead.",),
    "tapped submission": ("{a} has no way out, and taps!",),
    "lost turn": ("{a} is too dazed to act.", "{a} loses a turn, still reeling."),
    "recovery passed": ("{a} shakes it off!", "{a}'s eyes clear: back in the fight!"),
    "recovery failed": ("{a} tries to rally, and sags again.", "{a} is still in a fog."),
    "death passed": ("{a} clings to life.", "{a} is bleeding badly, but hangs on."),
    "death failed": ("The wounds are too much.",),
    "neck failed": ("There is a sickening crack.",),
    "choke failed": ("The choke has been on too long.",),
    "choke passed": ("{a} is still alive, for now.",),
}
# fmt: on

PURPOSES: dict[Move, str] = {
    "strike": "A safe punch. Any wound may daze them.",
    "dirty": "Rarely lands, but often ends the fight when it does.",
    "kick": "Hurts more than a punch, but a miss leaves you easier to hit.",
    "weapon": "Your weapon hurts more than a fist, and may kill.",
    "shoot": "They cannot dodge it, and the wound is lethal.",
    "clinch": "Grab them. It stops punches and kicks, and leads to takedowns, locks and chokes.",
    "takedown": "Go to the ground, where holds are easier. Win by 5 to land on top.",
    "improve": "Work towards the top, where punches, locks and chokes get +5.",
    "escape": "Break their hold if they have one, or else get clear of the grapple.",
    "lock": "Trap a joint and break it.",
    "choke": "Take the neck and put them out.",
    "force": "Finish the hold: it breaks the limb or puts them out.",
    "pin": "Go to the top without letting go.",
    "keep": "Hold on, and give them the chance to tap out.",
    "release": "Let go. You still have your turn.",
    "draw": "Get a weapon into your hand.",
    "pick_up": "Take a weapon from the floor.",
    "defend": "Give up your attack for +5 to your defence until your next turn.",
    "flee": "Leave the brawl with the wounds that you have.",
    "tap": "Give up, before you are hurt any worse.",
    "skip": "Do nothing.",
}
"""What each move is for, as the Coach tells it."""
HOLDING_ONLY = "Take the hold but do no harm yet, so that they can tap out."

FINISHES: dict[Finish, str] = {
    "knockout": "by knockout",
    "stoppage": "by technical knockout",
    "choke": "by choke",
    "submission": "by submission",
    "surrender": "by tap-out",
    "concession": "by concession",
    "paralysis": "by neck lock",
    "death": "with a kill",
    "flight": "as the other side flees",
    "points": "on points",
    "ruling": "by the GM's ruling",
}
