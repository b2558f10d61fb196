"""Checks that a step's result is right: what it left in the store, and what shows of that."""

import re
from collections import Counter

from simcord.components import walk_components

from bot.cogs.initiative.rendering import board_embed
from bot.core.error_handler import SAVED_UNPOSTED
from bot.play.fights import load_fight
from rules.combat.view import view_of
from storage.features.character_sheets import SHEETS
from storage.features.fights import FightRow
from storage.features.momentum import POOLS
from storage.games import find_game
from tests.support.monkey.ledger import (
    Ledger,
    changed_rows,
    changes_to_play,
    differences,
    standing_entries,
)

_OUTLIVES_AN_UNDO = re.compile(
    "|".join(
        [
            # Counters only rise, so that old buttons stay dead and no number is used twice.
            r"piece tracker: data\.(revision|edition|asked|furthest_round|joined):",
            r"piece encounter\.timers: data\.(revision|started):",
            r"piece mystery: data\.next_id:",
            # An offer that has been answered or abandoned does not open again.
            r"piece tracker: data\.question: .* → None$",
            # A roll that was made as it was saved stays made.
            r"piece roll: : None → ",
            # Starting a preview saves it, and undoing the start does not lose its text.
            r"piece battle: : None → ",
            # No undo touches whom a player plays as, the last mystery, or what Again repeats.
            r"piece (character\.players|mystery\.recent|gear\.shot|tactics\.attack):",
            # A GM who undoes something is attending to the timers.
            r"piece encounter\.timers: data\.all\.\d+\.unattended:",
            # What has been posted is not posted again.
            r"piece encounter\S*: data\.owed_to_",
            r"piece supply: data\.news",
            r"piece mystery\.(post|draft):",
            # A side's plan is made by its first change, and stays as it began.
            r"piece tactics\.plan: : None → .*'tactic_key': ''",
        ]
    )
)
_ON_THE_CLOCK = re.compile(r"piece (game\.time|encounter\S*|supply|tactics\.plan):")
"""The rounds that a fight has taken stay, with all that they have run down."""
_ANSWERS = ("offer.take", "offer.settle")
"""An answer is logged with its action, so the autopilot's turns that follow are undone alone."""
_TRACK_ON_CARD = re.compile(r"\*\*(\w+)\*\* (-?\d+)/(\d+)")


class Results:
    def __init__(self, table):
        self._table, self._messages = table, table.env.backend.messages
        self.ledger = Ledger(table)
        self._before = self._before_last_change = None
        self._stale_boards = set()
        """Those that have been reported, or that are excused."""
        self.checked = Counter()
        self.was_logged = False
        """Whether the latest step made a change that has an entry in the log."""

    async def begin(self):
        self._before = await self.ledger.state()

    async def faults(self, step):
        """Return the kind and the detail of each fault in the step that has just ended."""
        before, after = self._before, await self.ledger.state()
        changed = list(changed_rows(before, after))
        self.was_logged = any(name == "log_entry" and not old for name, old, _ in changed)
        found = {"refusal": [], "undo": [], "board": []}
        # The bot may lack a permission in the channel, and must then say that the change is saved.
        is_unposted = any(SAVED_UNPOSTED in message.content for message in step.sent)
        # An erasure leaves alone what has been posted.
        may_be_stale = is_unposted or step.deed == "privacy.erase"
        # The tracker shows what a clash has done to a pool of momentum when it is next drawn.
        kinds = {new.get("kind") if name == "piece" else name for name, _, new in changed if new}
        is_behind_a_clash = {"fight", POOLS.format.name} <= kinds
        if step.outcome == "refused" and not is_unposted:
            self.checked["refusals"] += 1
            found["refusal"] += changes_to_play(before, after)
        if changed:
            found["undo"] += self._unrestored(before, after)
            if self.was_logged and step.deed in _ANSWERS:
                self._before_last_change = None
            async with self._table.bot.database.read() as session:
                for game_id in _games_in(changed):
                    stale = await self._faults_of_tracker(session, game_id)
                    found["board"] += [] if is_behind_a_clash else stale
                for row in (new for name, _, new in changed if name == "fight" and new):
                    found["board"] += await self._faults_of_bout(session, row["id"])
        found["board"] *= not may_be_stale
        return [(kind, "\n    ".join(lines[:6])) for kind, lines in found.items() if lines]

    def _unrestored(self, before, after):
        """A step that puts the log back as it was before the last change puts the game back."""
        earlier, standing = self._before_last_change, standing_entries(after)
        is_logged = standing != standing_entries(before)
        if is_logged or any(changes_to_play(before, after)):
            self._before_last_change = before
        if not (is_logged and earlier and standing == standing_entries(earlier)):
            return []
        self.checked["undos and redos"] += 1
        changes = list(changes_to_play(earlier, after))
        if any(change.startswith("piece game.time: data.fought") for change in changes):
            changes = [change for change in changes if not _ON_THE_CLOCK.match(change)]
        return [change for change in changes if not _OUTLIVES_AN_UNDO.match(change)]

    async def _faults_of_tracker(self, session, game_id):
        game = await find_game(session, game_id)
        stored = game and await load_fight(session, game)
        if not (stored and stored.piece) or stored.tracker.ended:
            return []
        board = self._messages.get(stored.piece.channel_id, {}).get(stored.piece.message_id)
        if not (board and board.embeds) or (board.id, str(board.embeds)) in self._stale_boards:
            return []
        self.checked["boards"] += 1
        momentum = {each.name: stored.momentum(each) for each in stored.tracker.seen()}
        due = board_embed(view_of(stored.fight), momentum).to_dict()
        shown, due = (
            _board_in_parts(embed) | {"revision": revision}
            for embed, revision in (
                (board.embeds[0], _arguments(board, "initiative.next", 0)),
                (due, {stored.tracker.revision}),
            )
        )
        if shown != due:
            self._stale_boards.add((board.id, str(board.embeds)))
        return [f"shown → stored: {each}" for each in differences(shown, due)]

    async def _faults_of_bout(self, session, fight_id):
        fight = await session.get(FightRow, fight_id)
        board = self._messages.get(fight.channel_id, {}).get(fight.message_id)
        # Where the bot may not post, it gives up, and tells whoever opened the fight.
        if fight.shown_revision < fight.revision or not board:
            return []
        self.checked["boards"] += 1
        due = {fight.revision} if fight.status == "live" else set()
        stale = _arguments(board, "fight.move", 1) - due
        return [f"a {fight.status} fight at {fight.revision} offers moves of {stale}"] * bool(stale)

    async def faults_of_card(self, card, game_id, character_id):
        """Compare a player's card with their stored sheet, and with their line on the board."""
        text = card.embeds[0].get("description", "").partition("\n")[0]
        shown = {name: (int(now), int(most)) for name, now, most in _TRACK_ON_CARD.findall(text)}
        async with self._table.bot.database.read() as session:
            sheet = await SHEETS.get(session, game_id, character_id)
            stored = await load_fight(session, await find_game(session, game_id))
        if not (sheet and stored.book):
            return []
        self.checked["cards"] += 1
        # A condition can lower a track's maximum for as long as it lasts.
        tracks = {} if sheet.value.conditions else sheet.value.tracks
        faults = [
            f"{name} is {shown[name]} on the card, and {track} on the sheet"
            for name, track in tracks.items()
            if name in shown and shown[name][0] != track.current
        ]
        names = {e.label for e in stored.tracker.seen() if e.character_id == character_id}
        faults += [
            f"{line.track} is {shown[line.track]} on the card, and {line.hp} on the board"
            for line in view_of(stored.fight).lines
            if line.label in names and line.hp and shown.get(line.track, line.hp) != line.hp
        ]
        return faults


def _games_in(changed):
    rows = ((name, new) for name, _, new in changed if new)
    return {row["id"] if name == "game" else row.get("game_id") for name, row in rows} - {None}


def _board_in_parts(embed):
    fields = [field["value"] for field in embed.get("fields", ())]
    return {"title": embed["title"], "lines": embed["description"].splitlines(), "fields": fields}


def _arguments(message, action, place):
    """Return the numbers at one place in the ids of a message's controls of one action."""
    ids = (spec.get("custom_id", "").split(":") for spec in walk_components(message.components))
    return {int(parts[place + 1]) for parts in ids if parts[0] == action}
