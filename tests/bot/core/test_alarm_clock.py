"""The clock alone, on real time, with handlers that take their time."""

import asyncio
import time
from types import SimpleNamespace

from bot.core import alarm_clock
from bot.core.alarm_clock import MAX_ATTEMPTS, AlarmClock
from bot.core.base import Feature
from storage.alarms import Alarm, claimed_alarms, clear_alarm, next_due_at, set_alarm
from storage.engine.shards import ALL_SHARDS
from tests.support.loopback import until


def clock_with(database, ring):
    features = [Feature(cogs=[], alarms={"probe": ring})]
    return AlarmClock(SimpleNamespace(features=features, database=database, own_shards=ALL_SHARDS))


async def store(database, *alarms):
    async with database.write(1) as session:
        for alarm in alarms:
            await set_alarm(session, alarm)


async def eventually(database, query, holds):
    async with asyncio.timeout(60):
        while True:
            async with database.read() as session:
                if holds(await query(session)):
                    return
            await asyncio.sleep(0.01)


async def test_a_restart_rings_what_was_cut_off_without_waiting_out_its_claim(database):
    rung = []

    async def ring(_bot, alarm):
        rung.append(alarm.subject_id)

    later = time.time() + 3600
    cut_off, ringing_elsewhere = (Alarm("probe", subject, 1, later, 1) for subject in (1, 2))
    not_due, crashes_the_bot = (
        Alarm("probe", 3, 1, later),
        Alarm("probe", 4, 1, later, MAX_ATTEMPTS),
    )
    await store(database, cut_off, ringing_elsewhere, not_due, crashes_the_bot)
    clock = clock_with(database, ring)
    await clock.note_interrupted()
    async with database.write(1) as session:
        await clear_alarm(session, ringing_elsewhere)
    await clock.start()

    await eventually(database, claimed_alarms, lambda left: left == [crashes_the_bot])
    await clock.stop()
    assert rung == [1]


async def test_an_alarm_that_outlasts_its_claim_rings_once(database, monkeypatch):
    monkeypatch.setattr(alarm_clock, "RETRY_SECONDS", 0.05)
    rung, answered = [], asyncio.Event()

    async def ring(_bot, alarm):
        rung.append(alarm.subject_id)
        await answered.wait()

    await store(database, Alarm("probe", 1, 1, 0))
    clock = clock_with(database, ring)
    await clock.start()
    await until(lambda: rung)
    await eventually(database, claimed_alarms, lambda claims: claims[0].attempts > 2)
    answered.set()

    await eventually(database, next_due_at, lambda due_at: due_at is None)
    await clock.stop()
    assert rung == [1]
