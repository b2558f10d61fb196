"""The two moments at which a player uses their own words: a stunt, and an advantage."""

from dataclasses import replace

from bot.cogs.clash.picks import Pick
from bot.core.actions import action, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import menu_field, option, text_field
from bot.core.replies import show_form
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import read_fight
from bot.fight_host.play.turns import play_turn
from rules.clash.decisions import Declare, Seize
from rules.clash.legality import MAX_STUNT_LENGTH
from rules.clash.state import Clash
from rules.names import clean_name

_ADVANTAGE_LIMIT = 40


async def clash_on_turn(interaction: Interaction, fight_id: int, revision: int) -> Clash:
    hosted, viewer = await read_fight(interaction, fight_id)
    hosted.require_turn(viewer, revision)
    clash: Clash = hosted.state
    return clash


@action("clash.ask_stunt")
async def ask_stunt(interaction: Interaction, fight_id: int, revision: int, draft: str) -> None:
    pick = Pick.read(await clash_on_turn(interaction, fight_id, revision), draft)
    moves = [
        option("Attack", "attack", "Deal damage", chosen=True),
        option("Build", "build", "Gain momentum"),
    ]
    if pick.pool:
        moves.append(option(f"Unleash {pick.pool}d6", "unleash", "Attack with the whole pool"))
    claims = [
        option("No claim", "no", chosen=True),
        option("None of their traits fits", "yes", "If they or the GM agree, they roll d4s"),
    ]
    await show_form(
        interaction,
        f"A stunt against {pick.target.name}",
        _stunt.id(fight_id, revision, draft),
        text_field(
            "What do you do?",
            "stunt",
            hint="I run up the wall and drop on him, knees first.",
            limit=MAX_STUNT_LENGTH,
            paragraph=True,
        ),
        menu_field("Move", "move", moves, required=False),
        menu_field("Is this where they are weak?", "claim", claims, required=False),
    )


@action("clash.stunt")
async def _stunt(interaction: Interaction, fight_id: int, revision: int, draft: str) -> None:
    stunt = " ".join(filled(interaction, "stunt").split())

    def decide(hosted: HostedFight) -> Declare:
        declared = Pick.read(hosted.state, draft).declared(filled(interaction, "move"))
        return replace(declared, stunt=stunt, claim=filled(interaction, "claim") == "yes")

    await play_turn(interaction, fight_id, revision, decide)


@action("clash.ask_advantage")
async def ask_advantage(interaction: Interaction, fight_id: int, revision: int) -> None:
    target = (await clash_on_turn(interaction, fight_id, revision)).defender
    menus = [
        menu_field(
            label,
            key,
            [option(name, place) for place, name in enumerate(names)],
            required=key == "traits" and not target.usable_external,
            most=len(names),
        )
        for label, key, names in (
            ("Traits that it shuts off", "traits", target.usable_traits),
            ("External traits that it takes away", "external", target.usable_external),
        )
        if names
    ]
    await show_form(
        interaction,
        f"Seize control of {target.name}",
        _seize.id(fight_id, revision),
        text_field(
            "Your advantage",
            "advantage",
            hint="Pinned, disarmed, knocked off the roof…",
            limit=_ADVANTAGE_LIMIT,
        ),
        *menus,
    )


@action("clash.seize")
async def _seize(interaction: Interaction, fight_id: int, revision: int) -> None:
    def decide(hosted: HostedFight) -> Seize:
        target = hosted.state.defender
        traits = [target.usable_traits[int(at)] for at in filled_all(interaction, "traits")]
        traits += [target.usable_external[int(at)] for at in filled_all(interaction, "external")]
        return Seize(clean_name(filled(interaction, "advantage")), tuple(traits))

    await play_turn(interaction, fight_id, revision, decide)
