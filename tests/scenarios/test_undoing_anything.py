"""Any run of changes across the tools, undone or redone in turn, restores the game exactly."""

import os
from random import Random

import pytest

from storage.documents.log_trimming import REDO_DEPTH
from storage.documents.mentions import MENTION_TABLES
from storage.documents.pieces import PIECE_STORES
from storage.features.trackers import TRACKERS
from tests.support.dumps import dump
from tests.support.table import labels_of
from tests.support.trackers import write_sheet
from tests.support.undoing import undo

SEEDS = range(int(os.environ.get("UNDO_SEEDS", 2)))
STEPS = 45

THE_LOG = {"log_entry", "piece_history", "progress_history", "redo_step", *MENTION_TABLES}
# Each only rises, so that an old button stays dead.
REVISIONS = {"revision", "started", "next_id", "joined", "used_at"}
MESSAGES = {"channel_id", "message_id", "news"}
# The tracker copies this from the rulebook whenever it is opened.
COPIED = {"track"}
IGNORED = REVISIONS | MESSAGES | COPIED | {"edition"}
# Which mystery or character was last used, and what a message's buttons have to remember.
POINTERS = {
    "mystery.recent",
    "character.players",
    "action.result",
    "form.refused",
    "gear.shot",
    "mystery.post",
}

NPCS, SUPPLIES, TABLES = ("Wolf", "Ogre"), ("Torches", "Rope"), ("Road", "Deck")
TIMERS, FOES, HEROES = ("Wolves", "Storm"), ("Ogre", "Goon", "Mira"), ("Mira", "Ann")
MYSTERIES = ("Ashes", "Embers")
SHEET = "AC 13, HP 9, DEX 12\nBite: attack, bonus +4, damage 1d4"
MYSTERY = "# {}\n## The inn (place, start)\n- Supper -> The cook\n## The cook (person)\n- A knife"


def typing(command, *, by="gm", then=None, **choices):
    """Each option is one of its choices, if it has several. `then` is a button to press."""

    async def change(table, chance):
        person = getattr(table, by)
        options = {k: chance.choice(it) if type(it) is tuple else it for k, it in choices.items()}
        answer = await person.run(command, **options)
        if then and then in labels_of(answer.message):
            await person.press(answer, then)

    change.__name__ = command
    return change


async def paste(person, command, text, *buttons, **options):
    answer = await person.fill(await person.run(command, **options), **text)
    for label in buttons:
        if any(it.startswith(label) for it in labels_of(answer.message)):
            return await person.press(answer, label)
    return answer


async def import_table(table, chance):
    text = {"name": chance.choice(TABLES), "text": f"{chance.randint(1, 3)} Wolf\nAn Ogre\nRain"}
    await paste(table.gm, "table import", text, "Replace", "Save")


async def import_creatures(table, chance):
    names = [
        *chance.sample(NPCS, 1),
        *(f"Rat {it}" for it in "ABCDEFGHIJK"[: chance.choice((0, 11))]),
    ]
    text = "\n\n".join(f"# {name}\n{SHEET}, STR {chance.randint(3, 18)}" for name in names)
    await paste(table.gm, "npc import", {"text": text.replace("1d4, ", "1d4\n")}, "Save")


async def import_mystery(table, chance):
    text = MYSTERY.format(chance.choice(MYSTERIES)) + "\n- A stain" * chance.randint(0, 1)
    await paste(table.gm, "mystery import", {"text": text}, replace=True)


async def write_character(table, chance):
    await write_sheet(table.bob, chance.choice(("Bo", "Cy")), SHEET)


async def change_setting(table, chance):
    await table.change_setting("Fights and clashes", "Odds", chance.choice(("Off", "On")))


async def answer_encounter(table, chance):
    panel = await table.gm.run("encounter status")
    if "Not yet revealed" in str(panel.message.components):
        card = await table.gm.pick(panel, "", menu="Not yet revealed")
        offered = [it for it in labels_of(card.message) if it in ANSWERS]
        await table.gm.press(card, chance.choice(offered))


async def rest(table, _):
    form = await table.gm.press(await table.gm.run("screen"), "Rest")
    kind = {"kind": ["short"]} if "Which rest" in str(form.form) else {}
    await table.gm.fill(form, span="1 turn", **kind)


def within_the_round(change):
    """Passed over on a round's last turn: a new round stays on the clock, to be counted once."""

    async def guarded(table, chance):
        async with table.bot.database.read() as session:
            tracker = await TRACKERS.value_in(session, table.channel.id)
        now = tracker.now
        ahead = [it for at, it in tracker.turns() if at > now and at.round == now.round]
        if not tracker.begun or any(not it.hidden and not it.is_down for it in ahead):
            await change(table, chance)

    guarded.__name__ = change.__name__
    return guarded


ANSWERS = ("Reveal", "Dismiss", "Add to tracker", "Add hidden")
CHANGES = [
    *(import_table, import_creatures, import_mystery, write_character, change_setting, rest),
    *[answer_encounter, within_the_round(typing("initiative next"))] * 3,
    typing("initiative back"),
    typing("game rulebook", name=("d20", "percentile")),
    typing("supply add", name=SUPPLIES, burns="1 turn"),
    typing("supply add", by="alice", name="Arrows", personal=True),
    typing("supply use", by="alice", name=SUPPLIES),
    typing("supply restock", name=SUPPLIES, die=("d4", "d20")),
    typing("supply remove", name=SUPPLIES),
    typing("npc save", name=NPCS, hp=("7", "2d6"), speed=(1, 5)),
    typing("npc add", name=NPCS, hidden=(True, False)),
    typing("npc delete", name=NPCS, then="Delete"),
    typing("character delete", by="bob", name=("Bo", "Cy"), then="Delete"),
    typing("character rest", by="alice", kind=("long", "short", "day")),
    typing("table share", name=TABLES, shared=(True, False)),
    typing("table shuffle", name=TABLES, repeats=False),
    typing("table roll", name=TABLES),
    typing("table delete", name=TABLES, then="Delete"),
    typing("encounter start", name=TIMERS, table=TABLES),
    typing("encounter tick", amount=(1, 7)),
    typing("encounter trigger", name=TIMERS),
    typing("encounter delay", name=TIMERS),
    typing("encounter stop", name=TIMERS),
    typing("mystery reveal", clue=("Supper", "A knife")),
    typing("mystery lead", name=("The well", "The mill")),
    typing("mystery delete", mystery=MYSTERIES, then="Delete"),
    typing("initiative add", name=("Goon", "2 Bat"), hp="1d6"),
    typing("initiative damage", name=FOES, amount="1d4"),
    typing("initiative condition", name=FOES, condition="Dazed", rounds=(2, 30)),
    within_the_round(typing("initiative hide", name=FOES)),
    within_the_round(typing("initiative remove", name=FOES)),
    typing("initiative party", action="save"),
    typing("initiative end"),
    typing("action", by="alice", name="Bite", target=FOES),
    typing("gear define", name="Blaster", short=(5, 9), long=20, extreme=40, damage="1d6"),
    typing("gear give", item=("laser", "Blaster", "suit"), character=HEROES),
    typing("gear fire", by="alice", range=5, skill=90, target=FOES),
    typing("gear delete", weapon="Blaster"),
    typing("study define", name="Lore", hours=(2, 3), deed="Read it"),
    typing("study start", character=HEROES, score=40),
    typing("study log", character=HEROES, hours=2),
    typing("study delete", project="Lore"),
    typing("gunfighter create", name="Doc", intelligence=(9, 12)),
    typing("gunfighter delete", name="Doc", then="Delete"),
    typing("gunfighter penalty", name="Darkness", size=(0, 4)),
    typing("tactics use", tactic=("charge", "high ground")),
    typing("tactics end"),
    typing("momentum gain", by="alice", dice=(1, 2)),
    typing("momentum end"),
    typing("cooker cook", by="alice", item="Boot"),
    typing("cooker replace", part="bizarro", table=TABLES),
    typing("encounter skip", name=TIMERS),
    typing("encounter pause"),
    typing("mystery hide", clue="Supper"),
    typing("mystery clue", lead="The inn", text=("A key", "A boot")),
    typing("initiative mode", mode=("rolled", "sides")),
    typing("initiative edit", name=FOES, hp=("5", "12")),
    typing("gear locations", head=(10, 15)),
    typing("gear take", item="laser", character=HEROES),
    typing("study drop", character=HEROES),
    typing("gunfighter figures", sling=(1, 2)),
    typing("gunfighter end-night"),
    typing("momentum unleash", by="alice"),
    typing("hero budget", knacks=(1, 3)),
]


def without(value, keys):
    if isinstance(value, dict):
        return {key: without(it, keys) for key, it in value.items() if key not in keys}
    return [without(it, keys) for it in value] if isinstance(value, list) else value


def counts(piece):
    """A lone piece that is blank reads the same as none."""
    store = PIECE_STORES[piece["kind"]]
    blank = store.blank and without(store.format.dump(store.blank()), IGNORED)
    return piece["kind"] not in POINTERS and piece["data"] != blank


async def stored(table):
    """The game, and the log's standing entries. What is removed is a part of the log."""
    rows = await dump(table.bot.database)
    entries = [it["data"]["data"]["what"] for it in rows["log_entry"] if not it["undone"]]
    game = without({name: rows[name] for name in rows.keys() - THE_LOG}, IGNORED)
    game["piece"] = [it for it in game["piece"] if counts(it) and not it["removed"]]
    game["character"] = [row for row in game["character"] if not row["removed"]]
    return {(name, n): row for name in game for n, row in enumerate(game[name])}, entries


def differences(new, old):
    return "\n".join(
        f"{old.get(key)}\n  became\n{new.get(key)}"
        for key in sorted(new.keys() | old.keys())
        if new.get(key) != old.get(key)
    )


@pytest.mark.parametrize("seed", SEEDS)
async def test_any_run_of_changes_undone_in_turn_restores_the_game(table, seed):
    gm, chance = table.gm, Random(seed)
    await gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", SHEET)
    await table.alice.run("initiative join")
    await gm.run("initiative add", name="Ogre", hp="30")
    await gm.run("npc save", name="Wolf")
    await gm.run("supply add", name="Torches", burns="1 turn")
    await paste(gm, "table import", {"name": "Deck", "text": "2 Wolf\nRain\nMud"}, "Save")
    await gm.run("table shuffle", name="Deck", repeats=False)
    await gm.run("encounter start", name="Wolves", table="Deck")
    await gm.run("encounter trigger")
    await import_mystery(table, chance)

    earlier, (game, entries) = [], await stored(table)
    for change in chance.choices(CHANGES, k=STEPS):
        await change(table, chance)
        await table.env.advance_time(1)  # The outbox posts what it has to.
        after, logged = await stored(table)
        assert len(logged) - len(entries) <= 1, f"{change.__name__} takes two undos"
        if logged != entries:
            earlier.append((game, logged[-1]))
        else:
            assert not differences(after, game), f"/undo would pass over {change.__name__}"
        game, entries = after, logged

    assert len(earlier) > STEPS // 3
    undone = []
    for before, what in reversed(earlier):
        undone.append((game, what, await undo(gm)))
        game = (await stored(table))[0]
        assert not differences(game, before), what
    for after, what, receipt in reversed(undone[-REDO_DEPTH:]):
        assert "Redid" in (await gm.press(receipt, "Redo")).text, what
        await table.env.advance_time(1)
        assert not differences((await stored(table))[0], after), what
    for before, what in reversed(earlier[:REDO_DEPTH]):
        await undo(gm)
        assert not differences((await stored(table))[0], before), what
