import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.mystery.editing import rewritten, with_clue, with_lead, with_story
from rules.mystery.model import Clue, Lead, Mystery
from rules.mystery.play import reveal_clue
from rules.mystery.text_format import read_mystery, write_mystery
from rules.refusal import Refusal
from tests.support.mysteries import EXAMPLE

TEXT = EXAMPLE.decode()
MARKS = ["#", "##", ">", "-", "->", "→", "\\", "(", ")", "(start)", "1.", "---", "```", "=", "*"]
awkward = st.lists(st.sampled_from([*MARKS, *" \n\t,.;ab"]), max_size=8).map("".join)


def test_the_sample_in_the_manual_reads_as_it_says():
    manual = (Path(__file__).parents[3] / "docs/gms/mysteries.md").read_text(encoding="utf-8")
    title, mystery = read_mystery(re.search(r"```markdown\n(.*?)```", manual, re.S)[1].encode())
    assert (title, mystery.premise) == ("Ashes", "The mill burnt down last night.")
    assert mystery.truth == "The mayor lit it, to be rid of the accounts."
    assert mystery.leads[0] == Lead(
        1, "The mill", "place", "A wet, black ruin.", "The miller is asleep nearby.", start=True
    )
    assert mystery.clues[1] == Clue(
        5, 1, "Half a page has blown into the hedge.", (2, 3), "Paid to His Worship, 40 crowns."
    )


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("->", "→").replace("\n- ", "\n• ").encode(),
        TEXT.replace("->", "–>").replace("\n- ", "\n– ").encode("windows-1252"),
        TEXT.replace("\n- ", "\n1. ").replace("; ", ", ").encode(),
        TEXT.replace(" -> ", "\n  -> ").replace("\n", "  \n").encode(),
        TEXT.replace("\n", "\n\n", 1).replace("\n## ", "\n---\n### ").encode(),
        f"```md\n{TEXT}```\n".encode(),
    ],
    ids=range(8),
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read_mystery(saved) == read_mystery(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Ashes", "Line 1: A mystery starts with its title"),
        ("# A\n# B", "Line 2: A file holds one mystery"),
        ("# T\n## Mill\n## mill", "Line 3: There is already a lead"),
        ("# T\n## Mill (plaice)", "Line 2: “plaice” is not"),
        ("# T\n## Mill\n- Soot -> Mayer\n## Mayor", "Line 3: .*“Mayer”.* Did you mean “Mayor”"),
        ("# T\n## Mill\nSoot -> Mayor\n## Mayor", "Line 3: This has an arrow"),
        ("# T\n## Mill\n- Soot -> Mill", "Line 3: .* cannot point to it"),
        ("# T\n## Mill\n- Soot\n> " + "x" * 2001, "Line 3: A handout can have at most"),
        ("# T\n## Mill\n" + "- Soot\n" * 26, "Line 28: .* 25 clues"),
        ("# T" + "\n" * 20_000, "20,000 lines"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_with_its_line(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_mystery(text.encode())


@given(st.lists(awkward, min_size=7, max_size=7), st.booleans())
def test_whatever_can_be_written_is_read_back(texts, pointing):
    premise, truth, name, description, notes, clue, handout = texts
    mystery = with_lead(with_story(Mystery(), premise, truth), Lead(1, "A", "thing", description))
    try:
        mystery = with_lead(mystery, Lead(2, name, notes=notes))
    except Refusal:
        mystery = with_lead(mystery, Lead(2, "B", notes=notes))
    with suppress(Refusal):
        mystery = with_clue(mystery, Clue(3, 1, clue, (2,) * pointing, handout))
    assert read_mystery(write_mystery("T", mystery).encode()) == ("T", mystery)


def test_a_rewrite_keeps_progress_and_gives_no_old_id_a_new_meaning():
    _, old = read_mystery(b"# T\n## A\n- kept -> B\n- dropped\n## B")
    old = reveal_clue(old, old.clues[0].id)
    new = rewritten(old, read_mystery(b"# T\n## C\n- fresh\n## b\n## A\n- kept -> B")[1])
    assert new.found_clues() == old.found_clues()
    assert min(new.leads[0].id, new.clues[0].id) >= old.next_id
