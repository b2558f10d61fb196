"""A GM's private trial of a match-up: the autopilot plays it many times."""

from dataclasses import replace
from time import perf_counter

from bot.core.base import Interaction
from bot.core.replies import update, whisper
from bot.core.text import bold, counted, fit_lines, listed, plain, subtext
from bot.core.transactions import reading
from bot.fight_host import loading
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import setup_for
from bot.fight_host.lobby.entrants import EntrantPicker
from bot.pictures.frame import percent
from rules.fights.simulation import MAX_ROUNDS, HostedContest, Simulation, Tally
from rules.randomness import RandomDice
from rules.refusal import Refusal
from storage.engine import workers
from storage.features.fights import Mode
from storage.features.seats import Seat

MAX_FIGHTS = 2000
_MOST_SECONDS = 60
_BATCH_SECONDS = 0.05
_PROGRESS_SECONDS = 2

_BUSY_USERS: set[int] = set()


async def simulate(
    interaction: Interaction, fight_type: AnyFightType, red: str, blue: str, fights: int
) -> None:
    simulation, billing = await _simulation(interaction, fight_type, red, blue)
    if interaction.user.id in _BUSY_USERS:
        raise Refusal("Your last simulation is still running. Wait for its result.")
    _BUSY_USERS.add(interaction.user.id)
    try:
        await whisper(interaction, f"{billing}\nPlaying {counted(fights, 'time')}…")
        started = reported = perf_counter()
        tally = simulation.tally
        while tally.fights < fights and perf_counter() - started < _MOST_SECONDS:
            await workers.SLOW.run(_play_a_batch, simulation, fights)
            if perf_counter() - reported > _PROGRESS_SECONDS and tally.fights < fights:
                reported = perf_counter()
                await update(interaction, _report(billing, tally, f"Playing on, to {fights:,}…"))
    finally:
        _BUSY_USERS.discard(interaction.user.id)
    cut_short = f"Stopped at the limit of {_MOST_SECONDS} seconds." if tally.fights < fights else ""
    await update(interaction, _report(billing, tally, cut_short))


async def _simulation(
    interaction: Interaction, fight_type: AnyFightType, red: str, blue: str
) -> tuple[Simulation, str]:
    if bool(red) != bool(blue):
        raise Refusal("Name both sides; or neither, to try the one that is being set up here.")
    async with reading(interaction) as (session, viewer):
        viewer.require_gm("run a simulation")
        picker = EntrantPicker(session, viewer, fight_type, "open")
        named = {
            side: await picker.groups([(None, typed)], interaction.client.dice, anyone=True)
            for side, typed in (("Red", red), ("Blue", blue))
        }
        one_on_one = sum(count for side in named.values() for count, _ in side) == 2
        mode: Mode = "exhibition" if one_on_one else "open"
        picker, terms = replace(picker, mode=mode), fight_type.matchmaker.terms(viewer.game, mode)
        seats: list[Seat] = []
        for side, groups in named.items():
            for count, choice in groups:
                seats += await picker.npc_seats(choice, count, seats, side)
    if not red:
        fight_id = await loading.find_fight_id(interaction, fight_type, "", unfinished_first=True)
        hosted, _ = await loading.read_fight(interaction, fight_id)
        fight_type, seats = hosted.fight_type, hosted.seated
        terms, mode = hosted.card.terms, hosted.card.mode

    contest = HostedContest(
        fight_type.system,
        fight_type.autopilot,
        setup_for(fight_type, terms, seats),
        shuffle=fight_type.matchmaker.shuffles_order(mode),
    )
    simulation = Simulation(contest, RandomDice.seeded(interaction.client.dice.roll(2**32)))
    sides = [
        f"{bold(side, 32)}: {plain(listed([seat.name for seat in seats if seat.side == side]))}"
        for side in simulation.tally.wins
    ]
    return simulation, fit_lines(sides, 600)


def _play_a_batch(simulation: Simulation, fights: int) -> None:
    until = perf_counter() + _BATCH_SECONDS
    while simulation.play(1).fights < fights and perf_counter() < until:
        pass


def _report(billing: str, tally: Tally, footnote: str) -> str:
    def share(count: int) -> str:
        return f"**{percent(tally.share(count))}**"

    lines = [f"{bold(side, 32)} wins {share(wins)}" for side, wins in tally.wins.items()]
    if tally.draws:
        lines.append(f"Drawn: {share(tally.draws)}")
    if tally.unfinished:
        lines.append(f"Still going after {MAX_ROUNDS} rounds: {share(tally.unfinished)}")
    if tally.median_rounds is not None:
        lines.append(f"A typical one lasts **{tally.median_rounds:g}** rounds")
    most_often = [
        f"{bold(name, 32)} {percent(tally.share(n))}" for name, n in tally.deaths.most_common(3)
    ]
    deaths = f" ({', '.join(most_often)})" if most_often else ""
    if tally.can_kill:
        lines.append(f"Someone dies in {share(tally.fatal_fights)}{deaths}")
    precision = f"Played {counted(tally.fights, 'time')}: good to ±{tally.margin_of_error:.0%}."
    return "\n".join([billing, "", fit_lines(lines, 1200), subtext(f"{precision} {footnote}")])
