import asyncio
import os
import signal
import sys
import time

import pytest

from rules.names import clean_name
from rules.refusal import Refusal
from storage.engine import workers


async def test_no_transaction_may_wait_for_a_worker(database):
    for transaction in (database.read(), database.write(1)):
        with pytest.raises(RuntimeError, match="must not wait"):
            async with transaction:
                await workers.GENERAL.run(int)
    assert await workers.GENERAL.run(int) == 0


async def test_servers_take_turns_however_many_jobs_one_of_them_has():
    done = []

    async def job(server):
        workers.SERVER.set(server)
        await workers.SLOW.run(done.append, server)

    await asyncio.gather(*map(job, [1, 1, 1, 1, 2, 2, 3]))
    assert done == [1, 2, 3, 1, 2, 1, 1]


async def test_a_job_past_its_time_is_stopped_and_the_next_gets_a_new_process():
    worker = workers.ProcessWorker("test", seconds=60)
    worker.isolated = True
    try:
        first = await worker.run(os.getpid)
        with pytest.raises(Refusal, match="name"):
            await worker.run(clean_name, "")
        worker.seconds = 0.1
        with pytest.raises(Refusal, match=r"over 0\.1 seconds"):
            await worker.run(time.sleep, 600)
        worker.seconds = 60
        assert await worker.run(os.getpid) not in (first, os.getpid())
    finally:
        worker.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
async def test_a_job_that_takes_too_much_memory_or_kills_its_process_harms_no_other():
    worker = workers.ProcessWorker("test", seconds=60, megabytes=400)
    worker.isolated = True
    try:
        with pytest.raises(Refusal, match="over 400 MB"):
            await worker.run(bytearray, 500 * 10**6)
        with pytest.raises(RuntimeError, match="has died"):
            await worker.run(os.kill, await worker.run(os.getpid), signal.SIGKILL)
        assert len(await worker.run(bytearray, 10**6)) == 10**6
    finally:
        worker.stop()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
async def test_a_process_runs_at_a_lower_priority_than_the_bot():
    worker = workers.ProcessWorker("test", seconds=60)
    worker.isolated = True
    try:
        assert await worker.run(os.nice, 0) >= min(os.nice(0) + 10, 19)
    finally:
        worker.stop()
