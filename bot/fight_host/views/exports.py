"""A hosted fight as a record that `ringside replay` reads."""

import json

from bot.core.base import Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import whisper
from bot.core.transactions import reading
from bot.fight_host import buttons
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import open_fight
from rules.fights.provable import Proof
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.features.fights import StoredMove, moves_of


async def send_record(interaction: Interaction, fight_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        log = await moves_of(session, fight_id)
    if not log:
        raise Refusal(f"That {hosted.noun} has not begun, so there is nothing to export.")
    name = f"{hosted.noun}-{fight_id}.json"
    advice = f"`ringside replay {name}` referees it again"
    if hosted.fight.status == "over":
        advice += ", and `--verify` checks every die."
    else:
        advice += ". The dice's seed stays secret until the end."
    content = _laid_out(record_of(hosted, log)).encode()
    await whisper(interaction, Reply(advice, uploads=[Upload(name, content)]))


buttons.EXPORT.handled_by(send_record)


def record_of(hosted: HostedFight, log: list[StoredMove]) -> Json:
    opening = log[0].move
    kept: list[Json] = []
    undone: list[Json] = []
    for entry in log:
        if entry.move.decision is not None:
            written = entry.move.decision | {"dice": entry.move.faces}
            if entry.undone:
                undone.append({"after_step": len(hosted.system.as_steps(kept))} | written)
            else:
                kept.append(written)
    record = (opening.setup or {}) | {
        "dice": opening.faces,
        "steps": hosted.system.as_steps(kept),
    }
    if undone:
        record["undone"] = undone
    if hosted.card.called_off:
        record["called_off"] = True
    return record | {"proof": _proof(hosted, log).model_dump()}


def _proof(hosted: HostedFight, log: list[StoredMove]) -> Proof:
    draws = [
        draw.model_copy(update={"use": "undone"}) if entry.undone else draw
        for entry in log
        for draw in entry.move.draws
    ]
    return Proof(seeds=hosted.card.public_seeds(hosted.fight.status), draws=draws)


def _laid_out(value: object, indent: str = "") -> str:
    """JSON with a line for each fighter, step and draw, which is how people read a record."""
    deeper = indent + "  "
    if isinstance(value, dict) and (not indent or "draws" in value):
        fields = (
            f"{deeper}{json.dumps(key)}: {_laid_out(it, deeper)}" for key, it in value.items()
        )
        return "{\n" + ",\n".join(fields) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        items = (deeper + json.dumps(item, ensure_ascii=False) for item in value)
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
