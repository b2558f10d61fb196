"""The short version of `tests.bench.kills`."""

from tests.support.kills.evening import evening_of_kills


async def test_no_kill_loses_or_repeats_anything(tmp_path):
    report = await evening_of_kills(tmp_path, kills=4, seed=1)

    assert report.faults == []
    assert report.counts["kills"] == 4
    played = ("moves", "tracker changes", "timer firings", "actions", "turns passed", "reminders")
    played += ("battles",)
    assert [it for it in played if not report.counts[it]] == []
