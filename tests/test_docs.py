"""The manual and the bot's messages name only what exists, and the manual's examples work."""

import re
from pathlib import Path

import pytest
from discord import app_commands

from bot import app, cli, cogs
from bot.config import Config
from bot.core import actions
from rules.rulebooks.reader import read_rulebook, shipped
from rules.rulebooks.sheet_text import read_sheets
from storage import features
from storage.documents.formats import FORMATS
from storage.documents.pieces import PIECE_STORES
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.command_reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
CHANGELOG = ROOT / "CHANGELOG.md"
SOURCES = [path for layer in ("bot", "rules", "storage") for path in ROOT.glob(f"{layer}/**/*.py")]
SOURCES += ROOT.glob("bot/cogs/*/help.md")


async def test_the_command_reference_is_the_real_tree(new_table):
    written = PAGE.read_text(encoding="utf-8")
    assert written == reference(new_table.bot), "run python -m tests.support.command_reference"


async def test_every_command_that_is_quoted_exists(new_table):
    tree = {it.qualified_name: it for it in new_table.bot.tree.walk_commands()}
    quoted = [
        (path.name, *found)
        for path in PAGES + SOURCES
        for found in re.findall(
            r"`/([a-z]+)(?![\w/])( [a-z-]+\b(?!:))?([^`\n]*)`", path.read_text("utf-8")
        )
        if found[0] in tree
    ]
    assert len(quoted) > 300
    assert [it for it in quoted if not _exists(tree, *it[1:])] == []


def _exists(tree, name, word, rest):
    command = tree.get(name + word) if isinstance(tree[name], app_commands.Group) else tree[name]
    known = {it.display_name for it in getattr(command, "parameters", ())}
    return command is not None and set(re.findall(r"(?<= )([a-z_]+):", rest)) <= known


def test_every_link_leads_somewhere():
    links = [
        (page, link)
        for page in (*PAGES, CHANGELOG)
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert len(links) > len(PAGES)
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_link_to_a_heading_finds_it():
    links = [
        (page, page.parent / (path or page.name), anchor)
        for page in (*PAGES, CHANGELOG)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, anchor) for page, to, anchor in links if anchor not in _anchors(to)] == []


def _anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if f"({path})" not in readme] == []


def test_the_hosting_page_lists_every_setting():
    page = (ROOT / "docs" / "hosts" / "hosting.md").read_text("utf-8")
    assert [name for name in Config.model_fields if f"| `{name.upper()}` |" not in page] == []


def _page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def _blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", _page(name), re.DOTALL)


def test_the_example_sheets_are_read_as_the_manual_says():
    texts = _blocks("players/characters.md", "text") + _blocks("players/sheets.md", "text")
    sheets = (read_sheets(text, shipped("d20"), "Ann")[0] for text in texts)
    cleric, wren, vex, profile, odile, witch, lurker, hound, tamsin = sheets
    assert (vex.name, vex.traits) == ("Vex", ("Rapier", "Dagger", "Fire Bolt"))
    assert [action.name for action in vex.actions] == ["Sunblade", "Dart gun"]
    assert profile.stats["WS"] == "33"
    assert odile.answers == {"Shield": "never"}
    assert [action.level for action in witch.actions] == [0, 1, 2]
    assert tamsin.answers == {"Roll with It": "always", "Lucky Break": "ask"}
    assert cleric.action("Cure wounds").costs == {"Slots": 1}
    assert wren.action("Mend").budget == ("bonus action",)
    assert lurker.routines == (("Fangs", "Hook", "Hook"),)
    assert lurker.action("Fangs").follow_up.values["half"] == "0"
    assert [action.trigger.aim for action in hound.actions[1:]] == [
        "self",
        "other",
        "self",
        "everyone",
    ]


def test_every_whole_line_in_the_tables_of_sheet_words_is_read():
    lines = re.findall(r"\| `([A-Z]\w+: [^`]+)` \|", _page("players/sheets.md"))
    [sheet] = read_sheets("\n".join(lines), shipped("d20"), "Ann")
    assert (len(sheet.actions), len(sheet.reminders), sheet.temporary) == (7, 1, 5)
    assert [held.rounds for held in sheet.conditions] == [None, 7]


def test_every_length_and_moment_on_the_page_of_sheet_words_is_read():
    page, book = _page("players/sheets.md"), shipped("d20")

    def action(words):
        return read_sheets(f"Hex: WIS save, {words}", book, "Ann")[0].actions[0]

    lengths = re.findall(r"`((?:for|until) [^`]+)`", page)
    assert len({action(f"gives Charmed {length}").gives for length in lengths}) == 12
    moments = dict.fromkeys(re.findall(r"`(when [^`]+)`", page))
    row = re.search(r"`on` is (.+)", _page("gms/rulebooks.md"))[1]
    assert [action(words).trigger.moment for words in moments] == re.findall(r"`([^`]+)`", row)


def test_the_example_rulebook_takes_every_addition_on_its_page():
    steps, top, *tables = _blocks("gms/rulebooks.md", "toml")
    book = read_rulebook("\n".join([top, steps, *tables]))
    assert book.budget == {"action": 3, "reaction": 1}
    assert [trigger.name for trigger in book.triggers] == ["Nerve", "Last gasp"]
    assert book.condition_rule("Shaken").triggers[0].name == "Steady"


def test_the_example_battle_gives_the_report_in_the_manual(tmp_path, monkeypatch, capsys):
    [battle], [session] = (_blocks("gms/battles.md", kind) for kind in ("text", "console"))
    command, _, report = session.partition("\n")
    monkeypatch.chdir(tmp_path)
    Path("ford.txt").write_text(battle, "utf-8")
    assert cli.main(command.split()[2:]) == 0
    assert capsys.readouterr().out == report


@pytest.fixture
def with_the_example_features(tmp_path, monkeypatch):
    """The files of "Adding a feature", laid beside the real packages."""
    page = (ROOT / "docs/developers/architecture.md").read_text("utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code, "utf-8")
    for package in (cogs, features):
        extra = str(tmp_path / package.__name__.replace(".", "/"))
        monkeypatch.setattr(package, "__path__", [*package.__path__, extra])
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, "bot.cogs.luck", "bot.cogs.boon"))
    yield
    del FORMATS["luck"], PIECE_STORES["luck"], actions._ACTIONS["luck.spend"]
    del FORMATS["boon"], PIECE_STORES["boon"]


async def test_the_example_features_work_as_the_manual_says(with_the_example_features, table):
    first = await table.alice.run("luck spend")
    assert "Luck: 1" in (await table.bob.press(first, "Spend")).text
    assert "out of date" in (await table.bob.press(first, "Spend")).text
    assert "Only the GM" in (await table.bob.run("luck undo")).text
    assert "Shared luck" in (await table.bob.run("help")).text

    other = await elsewhere(table)
    await import_into(other, await export_of(table))
    assert "Luck: 2" in (await other.gm.run("luck undo")).text

    gm, alice, bob = table.gm, table.alice, table.bob
    assert "Only the GM" in (await bob.run("boon grant", name="Safe passage", holder=bob)).text
    for name in ("Safe passage", "Second sight", "Fair wind"):
        await gm.run("boon grant", name=name, holder=alice)
    assert "granting Fair wind" in (await gm.run("undo")).text
    assert "is spent" not in (await alice.run("boon spend", name="Fair wind")).text
    assert "not yours" in (await bob.run("boon spend", name="safe")).text
    assert "**Safe passage** is spent" in (await alice.run("boon spend", name="safe")).text
    await alice.press(await alice.press(await alice.run("privacy"), "Erase"), "Erase everywhere")
    assert "not yours" in (await alice.run("boon spend", name="Second sight")).text
