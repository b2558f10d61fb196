from itertools import combinations

import pytest

from bot.cogs.mystery.webs import whole_web
from bot.pictures import palette
from bot.pictures.web import Pin, Thread, Web, draw_web
from bot.pictures.web_layout import CELL_WIDTH, lay_out
from tests.bot.pictures.looking import opened, pixels_of
from tests.support.mysteries import random_mystery

TALLEST_PLATE = 58


@pytest.mark.parametrize(
    ("leads", "clues"), [(1, 0), (2, 1), (14, 40), (15, 0), (60, 200), (75, 400)]
)
def test_no_two_plates_can_overlap_or_leave_the_picture(leads, clues):
    web = whole_web("Web", random_mystery(leads, clues))
    layout = lay_out(leads, [(it.start, it.end) for it in web.threads])
    for (x, y), (other_x, other_y) in combinations(layout.centres, 2):
        assert abs(x - other_x) >= CELL_WIDTH or abs(y - other_y) >= TALLEST_PLATE
    for x, y in layout.centres:
        assert CELL_WIDTH / 2 <= x <= layout.width - CELL_WIDTH / 2
        assert TALLEST_PLATE / 2 <= y <= layout.height - TALLEST_PLATE / 2


def test_one_lead_of_a_big_web_fits_a_phone():
    web = whole_web("Web", random_mystery(60, 200))
    near = web.around(web.pins[30].name)
    assert len(near.threads) == sum(30 in (it.start, it.end) for it in web.threads)
    assert opened(draw_web(near)).width == 660


def test_a_found_clue_is_gold_and_the_alt_text_follows_the_arrows():
    pins = (Pin("Mill", "place"), Pin("Mayor", "person", found=False))
    hidden, found = (draw_web(Web("Ashes", pins, (Thread(0, 1, it),))) for it in (False, True))
    assert pixels_of(found, palette.GOLD) > pixels_of(hidden, palette.GOLD) + 50
    assert found.alt == "Ashes: a web of leads. Mill points to Mayor. Mayor (not found)."
