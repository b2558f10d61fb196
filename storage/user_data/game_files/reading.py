"""Checking a game's file, in which nothing can be trusted, and making its rows ready to store."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules.fights.provable import Seed
from rules.fights.system import Line
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.refusal import Refusal, placed, refusing_invalid
from rules.saved_files import Json, read_json_object
from rules.systems import SYSTEMS
from storage.alarms import SUBJECTS
from storage.characters import MAX_NPCS_PER_GAME, name_document
from storage.documents.formats import FORMATS, Format
from storage.documents.log import LOG_DETAILS, removed_key
from storage.documents.log_rows import REMOVAL, RENAMING
from storage.documents.pieces import Label, PieceStore
from storage.documents.references import RowIds, ids_in, relinked
from storage.documents.sheets import format_name_of_step
from storage.features import handouts, random_tables
from storage.features.fights import FIGHT_DETAILS, MOVE, FightDetails, Move
from storage.features.reruns import Rerun
from storage.games import SETTINGS
from storage.user_data.game_files import layout
from storage.user_data.game_files.archives import Reader
from storage.user_data.game_files.layout import (
    AlarmEntry,
    Document,
    FightEntry,
    MoveEntry,
    PieceEntry,
)
from storage.user_data.game_files.upgrading import piece_stores
from storage.viewer import SettingValue, Viewer

_MAX_HEADER_BYTES = 2**14
_MAX_DOCUMENT_BYTES = 4 * 2**20
_RESEALED = "This game was imported, so the dice have a new seed."


@dataclass(frozen=True, slots=True)
class CheckedDocument:
    """A checked document, as it will be stored. Text takes far less memory than objects."""

    format: Format[Any]
    json: str
    has_links: bool

    def linked(self, new_ids: RowIds) -> str:
        if not self.has_links:
            return self.json
        value = relinked(self.format.load(json.loads(self.json)), new_ids)
        return json.dumps(self.format.dump(value))


@dataclass(frozen=True, slots=True)
class CheckedRow:
    id: int
    """In the file: its own, or that of the row which it belongs to."""
    columns: Json
    text: CheckedDocument


@dataclass(frozen=True, slots=True)
class CheckedCharacter:
    id: int
    name: str
    owner_id: int | None
    sheets: dict[str, CheckedDocument]
    progress: dict[str, CheckedDocument]
    uid: str = ""
    removed: bool = False


@dataclass(slots=True)
class CheckedGame:
    settings: dict[str, SettingValue]
    characters: list[CheckedCharacter] = field(default_factory=list)
    pieces: list[CheckedRow] = field(default_factory=list)
    history: list[CheckedRow] = field(default_factory=list)
    fights: list[CheckedRow] = field(default_factory=list)
    moves: list[CheckedRow] = field(default_factory=list)
    alarms: list[AlarmEntry] = field(default_factory=list)
    handouts: dict[tuple[int, str], bytes] = field(default_factory=dict)
    log: list[CheckedRow] = field(default_factory=list)
    progress_history: list[Json] = field(default_factory=list)
    version: int = layout.VERSION


def read_game(content: bytes, importer: Viewer, entropy: Dice) -> CheckedGame:
    """Slow for a long campaign: call it on a worker."""
    reading = _Reading(Reader(content), importer, entropy)
    reading.characters()
    reading.log()
    reading.pieces()
    reading.fights()
    reading.alarms()
    reading.handouts()
    return reading.game


class _Reading:
    def __init__(self, archive: Reader, importer: Viewer, entropy: Dice) -> None:
        self._archive = archive
        self._importer = importer
        self._entropy = entropy
        self._room = layout.MAX_STORED_BYTES
        self._taken: set[tuple[object, ...]] = set()
        self.game = _header(archive)
        self._stores = piece_stores(self.game.version)

    def characters(self) -> None:
        for place, entry in self._archive.entries(layout.CharacterEntry):
            with placed(place):
                name, owner_id = clean_name(entry.name), entry.owner_user_id
                self._claim("id", "character", entry.id)
                if not (removed := entry.removed and owner_id is None):
                    self._claim("name", "character", owner_id, name_key(name))
                sheets = self._by_kind("sheet", entry.sheets)
                progress = self._by_kind("progress", entry.progress)
            self.game.characters.append(
                CheckedCharacter(entry.id, name, owner_id, sheets, progress, entry.uid, removed)
            )
        if sum(not (it.owner_id or it.removed) for it in self.game.characters) > MAX_NPCS_PER_GAME:
            raise Refusal(f"it has more than {MAX_NPCS_PER_GAME} NPCs")

    def log(self) -> None:
        if self.game.version == 1:
            return
        for place, entry in self._archive.entries(layout.LogEntry):
            with placed(place):
                self._claim("id", "log entry", entry.id)
                loaded = _loaded(LOG_DETAILS, entry.details)
                details = self._text(LOG_DETAILS, loaded)
            columns = entry.model_dump(exclude={"id", "details"})
            columns["notable"] = bool(loaded.happenings)
            self.game.log.append(CheckedRow(entry.id, columns, details))
        entry_ids = {it.id for it in self.game.log}
        character_ids = {it.id for it in self.game.characters}
        for place, step in self._archive.entries(layout.ProgressHistoryEntry):
            with placed(place):
                before = after = "null"
                if step.kind == RENAMING:
                    before, after = _name_json(step.before), _name_json(step.after)
                elif step.kind != REMOVAL:
                    format = _known(FORMATS, format_name_of_step(step.kind))
                    before, after = (
                        self._json(format, _loaded(format, it)) if it else "null"
                        for it in (step.before, step.after)
                    )
            if step.entry_id in entry_ids and step.character_id in character_ids:
                data = f'{{"before": {before}, "after": {after}}}'
                columns = step.model_dump(exclude={"before", "after"})
                self.game.progress_history.append(columns | {"data": data})

    def pieces(self) -> None:
        counts: Counter[tuple[str, bool]] = Counter()
        for place, entry in self._archive.entries(PieceEntry):
            with placed(place):
                store = _known(self._stores, entry.kind)
                if not entry.removed:
                    counts[entry.kind, entry.name is None] += 1
                if counts[entry.kind, entry.name is None] > store.limit:
                    raise Refusal(f"a game can keep at most {store.limit} of those")
                # What was private to another GM when they exported it is not this one's to place.
                if self._importer.may_see(entry.audience, entry.owner_user_id):
                    self.game.pieces.append(self._piece(entry))
        random_tables.require_whole_tables(
            self._values(random_tables.TABLES), self._values(random_tables.ROWS)
        )
        entry_ids = {it.id for it in self.game.log} if self.game.version > 1 else {None}

        pieces = {piece.id: piece for piece in self.game.pieces}
        for place, change in self._archive.entries(layout.HistoryEntry):
            if (piece := pieces.get(change.piece_id)) and change.entry_id in entry_ids:
                with placed(place):
                    self.game.history.append(self._step(change, piece))

    def _step(self, change: layout.HistoryEntry, piece: CheckedRow) -> CheckedRow:
        format, now = piece.text.format, piece.columns
        store = self._stores[format.name]
        if (change.before is None and change.event == "changed") or (
            store.blank and now["key"] == "" and change.event != "changed"
        ):
            raise Refusal("it does not say what was there before")
        name = clean_name(change.name_before) if change.name_before and now["name"] else now["name"]
        audience = change.audience_before or now["audience"]
        store.check_label(Label(piece.id, name, audience, now["owner_id"]))
        before = CheckedDocument(format, "null", False)
        if change.before:
            before = self._text(format, _loaded(format, change.before))
        columns = change.model_dump(include={"change", "entry_id", "event"})
        columns |= {"name_before": name, "audience_before": audience}
        return CheckedRow(piece.id, columns, before)

    def fights(self) -> None:
        moves = _Moves(self._archive.entries(MoveEntry))
        for place, entry in self._archive.entries(FightEntry):
            with placed(place):
                self._claim("id", "fight", entry.id)
                rerun = Rerun(_known(SYSTEMS, entry.system))
                card = _loaded(FIGHT_DETAILS, entry.card)
            for move_place, logged in moves.of(entry.id):
                with placed(move_place):
                    move = _loaded(MOVE, logged.move)
                    rerun.play(move, undone=logged.undone)
                    self._add_move(entry.id, move, undone=logged.undone)
            with placed(place):
                self._fight(entry, card, rerun.state)
        moves.require_finished()

    def alarms(self) -> None:
        # A live fight sets its own alarms again when its board is posted.
        lobbies = {it.id for it in self.game.fights if it.columns["status"] == "lobby"}
        subjects = {"piece": {it.id for it in self.game.pieces}, "fight": lobbies}
        for place, entry in self._archive.entries(AlarmEntry):
            with placed(place):
                if entry.subject_id in subjects.get(_known(SUBJECTS, entry.kind), ()):
                    self._claim("subject", "alarm", entry.kind, entry.subject_id)
                    self.game.alarms.append(entry)

    def handouts(self) -> None:
        piece_ids = {str(piece.id): piece.id for piece in self.game.pieces}
        room = handouts.MAX_GAME_BYTES
        for name in self._archive.names:
            folder, _, key = name.removeprefix(layout.HANDOUTS).partition("/")
            if folder in piece_ids and key and not key.startswith("."):
                content = self._archive.read(name, handouts.MAX_PICTURE_BYTES)
                if (room := room - len(content)) < 0:
                    raise Refusal(f"it has over {handouts.MAX_GAME_BYTES // 2**20} MB of handouts")
                self.game.handouts[piece_ids[folder], key[:100]] = content

    def _values(self, store: PieceStore[Any]) -> dict[str, Any]:
        pieces = (it for it in self.game.pieces if it.text.format is store.format)
        pieces = (it for it in pieces if not it.columns["removed"])
        return {it.columns["name"]: store.format.load(json.loads(it.text.json)) for it in pieces}

    def _piece(self, entry: PieceEntry) -> CheckedRow:
        name = clean_name(entry.name) if entry.name else ""
        key = None if entry.name is None else name_key(name)
        self._claim("id", "piece", entry.id)
        if key is not None:
            if entry.removed:
                key += removed_key()
            self._claim("name", "piece", entry.kind, key)
        store = self._stores[entry.kind]
        store.check_label(Label(entry.id, name, entry.audience, entry.owner_user_id))
        format = store.format
        columns = {
            "kind": entry.kind,
            "key": key,
            "name": name,
            "audience": entry.audience,
            "owner_id": entry.owner_user_id,
            "removed": entry.removed,
        }
        return CheckedRow(entry.id, columns, self._text(format, _loaded(format, entry.document)))

    def _fight(self, entry: FightEntry, card: FightDetails, state: Any) -> None:
        system, live = SYSTEMS[entry.system], entry.status == "live"
        if (state is not None) != (live or entry.status == "over"):
            raise Refusal("the fight's status does not match its moves")
        card = replace(card, state=None, interaction="0", counter=0, irregular=True)
        if state is not None:
            standing = system.standing(state)
            if live == (standing.over or card.called_off) or not card.seeds:
                raise Refusal("the fight's status does not match its moves")
            if not {it.name for it in standing.fighters} <= {seat.name for seat in card.seats}:
                raise Refusal("a fighter has no seat")
            card.state = system.save(state)
            card.highest_round = max(card.highest_round, standing.round)
        if live:
            card.seeds = [*card.seeds, Seed.rolled(self._entropy)]
            note = Move([Line(_RESEALED, tone="referee"), card.seeds[-1].promise])
            self._add_move(entry.id, note, revision=2)
        columns = {
            "system": entry.system,
            "status": entry.status,
            "active_at": entry.active_at,
            "revision": 2 if live else 1,
            "shown_revision": 1,
        }
        self.game.fights.append(CheckedRow(entry.id, columns, self._text(FIGHT_DETAILS, card)))

    def _add_move(
        self, fight_id: int, move: Move, *, undone: bool = False, revision: int = 1
    ) -> None:
        columns = {"revision": revision, "by_person": move.by_person, "undone": undone}
        self.game.moves.append(
            CheckedRow(fight_id, columns, CheckedDocument(MOVE, self._json(MOVE, move), False))
        )

    def _by_kind(self, family: str, documents: dict[str, Document]) -> dict[str, CheckedDocument]:
        formats = {kind: _known(FORMATS, f"{family}.{kind}") for kind in documents}
        return {kind: self._text(it, _loaded(it, documents[kind])) for kind, it in formats.items()}

    def _text(self, format: Format[Any], value: Any) -> CheckedDocument:
        has_links = any(target != "user" for target, _ in ids_in(value))
        return CheckedDocument(format, self._json(format, value), has_links)

    def _json(self, format: Format[Any], value: Any) -> str:
        try:
            text = json.dumps(format.dump(value), allow_nan=False)
        except ValueError:
            raise Refusal("a number is out of range") from None
        if len(text) > _MAX_DOCUMENT_BYTES and format is not random_tables.ROWS.format:
            raise Refusal("it is too large")
        self._room -= len(text)
        if self._room < 0:
            raise Refusal(f"the game is larger than {layout.MAX_STORED_BYTES // 2**20} MB")
        return text

    def _claim(self, what: str, *unique: object) -> None:
        if (what, *unique) in self._taken:
            raise Refusal(f"an earlier {unique[0]} has the same {what}")
        self._taken.add((what, *unique))


class _Moves:
    """The lines of the moves' file, which come fight by fight, in the order of the fights'."""

    def __init__(self, lines: Iterator[tuple[str, MoveEntry]]) -> None:
        self._lines = lines
        self._next = next(lines, None)

    def of(self, fight_id: int) -> Iterator[tuple[str, MoveEntry]]:
        while self._next and self._next[1].fight_id == fight_id:
            yield self._next
            self._next = next(self._lines, None)

    def require_finished(self) -> None:
        if self._next:
            raise Refusal(f"{self._next[0]}: its fight is missing, or out of order")


def _header(archive: Reader) -> CheckedGame:
    content = archive.read(layout.HEADER, _MAX_HEADER_BYTES)
    with placed(layout.HEADER):
        fields = read_json_object(content)
        version = fields.get("version")
        if isinstance(version, int) and version > layout.VERSION:
            raise Refusal("a newer Ringside wrote it. Ask the bot's host to update")
        with refusing_invalid():
            header = layout.Header.model_validate(fields)
        return CheckedGame(_loaded(SETTINGS, header.settings), version=header.version)


def _known(known: Mapping[str, Any], kind: str) -> Any:
    if kind not in known:
        raise Refusal(f"this release knows no “{kind}”. Ask the bot's host to update")
    return known[kind]


def _name_json(document: Document | None) -> str:
    if document is None or not isinstance(document.data, str):
        raise Refusal("it does not give a name")
    return json.dumps(name_document(clean_name(document.data)))


def _loaded(format: Format[Any], document: Document) -> Any:
    return format.load_untrusted(dict(document))
