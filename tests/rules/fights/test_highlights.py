from rules.fights.highlights import Highlights, Step
from rules.fights.system import Line


def test_a_move_with_no_hit_or_miss_is_never_the_turning_point():
    tones, shares = ("plain", "miss", "hit", "decisive"), (0.1, 0.5, 0.7, 0.6, 1)
    steps = [Step(1, 0.5, {}, [Line("…", tone=tone)]) for tone in tones]
    assert Highlights(steps, [{"Red": it} for it in shares]).turning_point("Red") == 1
