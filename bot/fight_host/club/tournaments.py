"""Running a knockout tournament: entries, the draw, and opening each match."""

from dataclasses import replace

from bot.core.actions import action, chosen
from bot.core.base import Bot, Interaction
from bot.core.channels import post, retire
from bot.core.clock import now
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper
from bot.core.text import bold, mention
from bot.core.transactions import changing, here, reading
from bot.fight_host.club import bracket_card as card
from bot.fight_host.club.deadlines import fight_for, keep_deadlines
from bot.fight_host.fight_type import FIGHT_TYPES, AnyFightType
from bot.fight_host.lobby import challenges
from bot.fight_host.lobby.entrants import EntrantPicker, free_name
from bot.fight_host.pace import TO_BEGIN
from bot.fight_host.reminders import to_ping
from bot.play.editing import PieceEdit, editing, log_change
from rules.knockout import MAX_ENTRANTS, Knockout, Match
from rules.names import clean_name
from rules.randomness import pick, shuffled
from rules.refusal import Refusal
from storage.documents.log import note_unlogged
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.club import TOURNAMENTS, Fixture, Tournament, ratings
from storage.features.fights import Pace
from storage.features.seats import Seat
from storage.viewer import Game, Viewer

_JUST_NOW_SECONDS = 60


async def open_or_show(
    interaction: Interaction, fight_type: AnyFightType, title: str, pace: Pace | None = None
) -> None:
    """Show the game's tournament; or open one, if there is none or a new one is described."""
    async with changing(interaction) as (session, viewer):
        system = fight_type.system.name
        piece = await TOURNAMENTS.get(session, viewer.game.id, system)
        if piece and (title or pace):
            if piece.value.draw is None or piece.value.draw.champion is None:
                raise Refusal(f"{piece.value.title} is still on. Finish or abandon it first.")
            await TOURNAMENTS.remove(session, piece)
        if piece is None or title or pace:
            title = clean_name(title or "Tournament")
            tournament = Tournament(title, viewer.user_id, pace=pace or "live")
            piece = await TOURNAMENTS.add(session, viewer.game.id, tournament, name=system)
            note_unlogged(session, f"opening {title}", public=True)
    message_id = await announce(interaction, await card.bracket_card(piece))
    await _note_posted(
        interaction.client, viewer.game.guild_id, piece, here(interaction), message_id
    )


async def post_bracket(bot: Bot, game: Game, piece: Piece[Tournament]) -> None:
    channel_id, nonce = piece.channel_id or game.id, f"bracket{piece.id}.{piece.revision}"
    tournament = piece.value
    # Only those whose match has just become ready.
    fresh = now() + TO_BEGIN[tournament.pace] - _JUST_NOW_SECONDS
    called = [
        it for each in tournament.deadlines if each.due_at > fresh for it in each.match.entrants
    ]
    async with bot.database.read() as session:
        players = filter(None, (tournament.entrants[it].user_id for it in called))
        pings = await to_ping(session, game.guild_id, players)
    bracket = replace(await card.bracket_card(piece), pings=pings)
    message_id = await post(bot, channel_id, bracket, nonce=nonce)
    await _note_posted(bot, game.guild_id, piece, channel_id, message_id)


@card.ENTER.handled_by
async def _enter(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, _CardEdit(TOURNAMENTS, piece_id)) as edit:
        entrants = _open_entries(edit.value, room_for=1)
        if any(seat.user_id == edit.viewer.user_id for seat in entrants):
            noun = edit.picker.fight_type.fighter_noun
            raise Refusal(f"You have entered already. You can change {noun} before each match.")
        choice = await edit.picker.chosen_or_usual("")
        entrants.append(await edit.picker.player_seat(choice, interaction.user, entrants))
        note = await edit.picker.stand_in_note(entrants[-1])
    if note:
        await whisper(interaction, note)


@card.WITHDRAW.handled_by
async def _withdraw(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, _CardEdit(TOURNAMENTS, piece_id)) as edit:
        staying = [it for it in _open_entries(edit.value) if it.user_id != edit.viewer.user_id]
        if staying == edit.value.entrants:
            raise Refusal("You have not entered.")
        edit.value.entrants = staying


@card.ADD_NPC.handled_by
async def _add_npc(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, _CardEdit(TOURNAMENTS, piece_id)) as edit:
        _require_host(edit.value, edit.viewer)
        entrants = _open_entries(edit.value, room_for=1)
        fight_type = edit.picker.fight_type
        unused = [name for name in fight_type.rivals if all(name != seat.name for seat in entrants)]
        style = pick(interaction.client.dice, unused or fight_type.rivals)
        name, sheet = free_name(style, entrants), fight_type.matchmaker.ready_made[style].sheet
        entrants.append(Seat(name, name, sheet, autopilot="veteran", style=style))


@card.MAKE_DRAW.handled_by
async def _make_draw(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, _CardEdit(TOURNAMENTS, piece_id)) as edit:
        tournament = edit.value
        _require_host(tournament, edit.viewer)
        entrants = shuffled(interaction.client.dice, _open_entries(tournament))
        players = [seat.user_id for seat in entrants if seat.user_id]
        rated = await ratings(edit.session, edit.viewer.game.guild_id, edit.piece.name, players)
        tournament.entrants = sorted(entrants, key=lambda seat: -rated.get(seat.user_id or 0, 0))
        tournament.draw = Knockout.drawn(len(entrants))


@card.WALKOVER.handled_by
async def _walkover(interaction: Interaction, piece_id: int, _menu: int = 0) -> None:
    round_, winner = map(int, chosen(interaction)[0].split("."))
    async with editing(interaction, _CardEdit(TOURNAMENTS, piece_id)) as edit:
        _require_host(edit.value, edit.viewer)
        draw = edit.value.draw
        matches = [match for match in (draw.ready if draw else ()) if winner in match.entrants]
        if not matches or matches[0].round != round_:
            raise Refusal("That match has been decided already, so nothing changed.")
        edit.value.walk_over(matches[0], winner)
    name = bold(edit.value.entrants[winner].name)
    await announce(interaction, f"⚖️ {mention(edit.viewer.user_id)} gives {name} a walkover.")


@card.FIGHT_MATCH.handled_by
async def _fight_match(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, PieceEdit(TOURNAMENTS, piece_id)) as edit:
        session, viewer = edit.session, edit.viewer
        tournament, fight_type = edit.value, FIGHT_TYPES[edit.piece.name]
        match = await _match_to_open(session, viewer, tournament)
        seats = [tournament.entrants[entrant] for entrant in match.entrants]
        hosted = await challenges.stage(
            session, viewer, interaction, fight_type, seats, pace=tournament.pace
        )
        others = [fixture for fixture in tournament.fixtures if fixture.match != match]
        tournament.fixtures = [*others, Fixture(match, hosted.fight.id)]
        await keep_deadlines(session, viewer.game, piece_id, tournament)
    await challenges.present(interaction, hosted)


@card.ABANDON.handled_by
async def _ask_to_abandon(interaction: Interaction, piece_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        tournament = (await TOURNAMENTS.open(session, viewer, piece_id)).value
    _require_host(tournament, viewer)
    row = [button("Yes, abandon it", _abandon.id(piece_id), "danger")]
    await whisper(interaction, Reply(f"Abandon {bold(tournament.title)} for good?", rows=[row]))


@action("club.abandon_now")
async def _abandon(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, PieceEdit(TOURNAMENTS, piece_id)) as edit:
        viewer, piece = edit.viewer, edit.piece
        _require_host(piece.value, viewer)
        edit.remove()
        what = f"abandoning {piece.value.title}"
        await log_change(edit.session, viewer, "tournament", what, public=True, undoable=False)
    await update(interaction, "Abandoned.")
    await announce(interaction, f"{mention(viewer.user_id)} abandons {bold(piece.value.title)}.")
    await retire(interaction.client, piece.channel_id, piece.message_id)


class _CardEdit(PieceEdit[Tournament]):
    """Redraws the card that was pressed."""

    @property
    def picker(self) -> EntrantPicker:
        return EntrantPicker(self.session, self.viewer, FIGHT_TYPES[self.piece.name], "challenge")

    async def save(self) -> None:
        note_unlogged(self.session, f"a change to {self.value.title}", public=True)
        await keep_deadlines(self.session, self.viewer.game, self.piece.id, self.value)
        await super().save()

    async def answer(self) -> None:
        await update(self.interaction, await card.bracket_card(self.piece))


async def _match_to_open(session: Session, viewer: Viewer, tournament: Tournament) -> Match:
    """The viewer's own; failing that, one between two NPCs, which anyone may set going."""
    ready = tournament.draw.ready if tournament.draw else []

    def players(match: Match) -> set[int | None]:
        return {tournament.entrants[entrant].user_id for entrant in match.entrants}

    own = [match for match in ready if viewer.user_id in players(match)]
    for match in own or [match for match in ready if players(match) == {None}]:
        hosted = await fight_for(session, viewer.game, tournament, match)
        if hosted is None or hosted.fight.status not in ("lobby", "live"):
            return match
        if own:
            raise Refusal(f"Your match is open already. /{hosted.noun} board shows it.")
    raise Refusal("You have no match to fight just now.")


async def _note_posted(
    bot: Bot, guild_id: int, piece: Piece[Tournament], channel_id: int, message_id: int
) -> None:
    async with bot.database.write(guild_id) as session:
        await TOURNAMENTS.mark_shown(session, piece, channel_id, message_id)
    if piece.message_id != message_id:
        await retire(bot, piece.channel_id, piece.message_id)


def _open_entries(tournament: Tournament, room_for: int = 0) -> list[Seat]:
    if tournament.draw is not None:
        raise Refusal("The draw has been made, so entries are closed.")
    if len(tournament.entrants) + room_for > MAX_ENTRANTS:
        raise Refusal(f"A tournament takes at most {MAX_ENTRANTS} entrants.")
    return tournament.entrants


def _require_host(tournament: Tournament, viewer: Viewer) -> None:
    if not viewer.controls(tournament.host_user_id):
        raise Refusal("Only whoever opened the tournament, or a GM, can do that.")
