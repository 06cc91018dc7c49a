import os
import time
from functools import partial

import psutil
import pytest

from hmlc_dashboard.visitor import job_queue
from hmlc_dashboard.visitor.caching import Cache
from hmlc_dashboard.visitor.job_queue import Claim, JobQueue, State
from tests.support.tasks import crash, divide, endless, niceness, read_missing_file

ANN, BOB, CY = Claim("ann"), Claim("bob"), Claim("cy")


@pytest.fixture
def queue():
    queue = JobQueue(2, Cache(most_bytes=10_000, most_seconds=60))
    yield queue
    queue.close()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ended(job):
    assert job.ended.wait(120)
    return job


def test_equal_work_is_done_once(queue):
    job = queue.submit(ANN, partial(divide, 2))
    assert queue.submit(BOB, partial(divide, 2)) is job
    assert ended(job).result == [0.5]
    assert queue.known(partial(divide, 2)).result is job.result
    assert queue.known(partial(divide, 3)) is None


@pytest.mark.skipif(os.name != "posix", reason="asks the system about a process")
def test_short_work_passes_long_work_which_stops_when_nobody_awaits_it(queue, monkeypatch):
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 1000)
    first, second, third = (queue.submit(ANN, partial(endless, number)) for number in range(3))
    quick = queue.submit(BOB, niceness)
    assert [job.state for job in (second, third, quick)] == [State.RUNNING, State.WAITING, State.WAITING]
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 0)
    queue.tidy()
    assert ended(quick).result == min(19, os.nice(0) + 5)
    assert third.state is State.WAITING

    wait_for(lambda: first.share == 0.5)
    queue.submit(BOB, partial(endless, 0))
    queue.withdraw(ANN, third)
    queue.withdraw(ANN, first)
    queue.withdraw(BOB, first, after=1000)
    assert (first.state, third.state) == (State.RUNNING, State.STOPPED)
    queue.withdraw(BOB, first)
    wait_for(lambda: not psutil.pid_exists(int(first.message)))


def test_few_large_jobs_run_at_once(queue, monkeypatch):
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 0)
    jobs = [queue.submit(claim, partial(endless, k), large=True) for k, claim in enumerate([ANN, ANN, BOB, CY])]
    assert [job.state is State.RUNNING for job in jobs] == [True, False, True, False]
    queue.withdraw(BOB, jobs[2], after=1000)
    queue.submit(BOB, partial(divide, 1))
    assert jobs[2].state is State.STOPPED


def test_a_failure_is_explained_without_a_path_and_is_not_kept(queue):
    error = ended(queue.submit(ANN, read_missing_file)).error
    assert "FileNotFoundError" in error and "secret" not in error
    assert queue.known(read_missing_file) is None
    assert "ended before it finished" in ended(queue.submit(ANN, crash)).error
    assert "stopped after 0.1 seconds" in ended(queue.submit(ANN, partial(endless, 0), seconds=0.1)).error
    assert ended(queue.submit(ANN, partial(divide, 4))).result == [0.25]
