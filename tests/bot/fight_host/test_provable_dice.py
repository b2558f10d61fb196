import hashlib
import hmac
import json
from collections import Counter

from bot.cli import main
from rules.fights import provable
from rules.fights.provable import ProvableDice
from tests.support.fights import exported, play_out, start_bout

SECRET = "00" * 31 + "2a"


def test_a_die_follows_the_documented_algorithm():
    digest = hmac.new(bytes.fromhex(SECRET), b"123:7", hashlib.sha256).hexdigest()
    dice = ProvableDice(SECRET, "123", 7)
    assert (dice.roll(10), dice.counter) == (int(digest, 16) % 10 + 1, 8)


def test_digests_that_would_bias_a_die_are_passed_over(monkeypatch):
    # With one-byte digests every case can be counted: 250 to 255 would favour faces 1 to 6.
    digests = iter(reversed(range(256)))
    monkeypatch.setattr(provable, "_DIGESTS", 256)
    monkeypatch.setattr(provable.hmac, "digest", lambda *_: bytes([next(digests)]))
    dice = ProvableDice(SECRET, "1", 0)
    assert Counter(dice.roll(10) for _ in range(250)) == dict.fromkeys(range(1, 11), 25)
    assert dice.counter == 256


def other_face(face):
    return face % 6 + 1


def change_a_step(record):
    record["steps"] = [{"by": record["steps"][0]["by"], "move": "defend", "dice": []}]


def change_a_draw(record):
    faces = record["proof"]["draws"][-1]["faces"]
    faces[0] = other_face(faces[0])


def change_the_seed(record):
    record["proof"]["seeds"][0]["secret"] = SECRET


def hide_a_draw(record):
    del record["proof"]["draws"][0]


async def test_the_terminal_verifies_a_real_fight_and_catches_tampering(table, tmp_path, capsys):
    await start_bout(table)
    await play_out(table)
    honest, path = json.dumps(await exported(table.alice)), tmp_path / "fight.json"
    path.write_text(honest)
    assert main(["replay", "--verify", str(path)]) == 0
    assert "Verified all" in capsys.readouterr().out

    for tamper, complaint in [
        (change_a_step, "die 1 of the fight"),
        (change_a_draw, "but the seed gives"),
        (change_the_seed, "does not match the hash"),
        (hide_a_draw, "skipped or used twice"),
        (lambda record: record.pop("proof"), "has no proof"),
    ]:
        record = json.loads(honest)
        tamper(record)
        path.write_text(json.dumps(record))
        assert main(["replay", "--verify", "--json", str(path)]) == 1
        assert complaint in capsys.readouterr().err
