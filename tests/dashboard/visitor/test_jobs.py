import os
import time

import pytest

from hmlc_dashboard.visitor.jobs import JobQueue


def whoami(progress):
    return os.getpid(), os.nice(0) if os.name == "posix" else None


def endless(progress):
    progress(0.5, str(os.getpid()))
    time.sleep(600)


def crash(progress):
    os._exit(1)


def divide(denominator, progress):
    return [1 / denominator]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def result_of(job):
    wait_for(lambda: job.state == "done")
    return job.result


@pytest.fixture(scope="module")
def queue():
    return JobQueue(processes=2, kept_bytes=1000)


def test_equal_work_is_done_once_until_it_is_crowded_out(queue):
    job = queue.submit("ann", "half", (divide, 2))
    assert queue.submit("bob", "half", (divide, 2)) is job
    assert result_of(job) == [0.5]
    assert queue.result("half") is job
    for denominator in range(3, 50):
        result_of(queue.submit("ann", denominator, (divide, denominator)))
    assert queue.result("half") is None


@pytest.mark.skipif(os.name != "posix", reason="asks the system about a process")
def test_long_work_holds_nobody_up_and_stops_when_nobody_wants_it(queue):
    long, queued = queue.submit("ann", "long", (endless,), large=True), queue.submit("ann", "queued", (endless,))
    too_large = queue.submit("cy", "large", (endless,), large=True)
    _, niceness = result_of(queue.submit("bob", "quick", (whoami,)))
    assert niceness == min(19, os.nice(0) + 5)
    wait_for(lambda: long.share == 0.5)
    assert queued.state == too_large.state == "waiting"
    queue.withdraw("cy", [too_large])
    queue.submit("bob", "long", (endless,))
    queue.withdraw("ann", [long, queued])
    assert (long.state, queued.state) == ("running", "stopped")
    queue.withdraw("bob", [long])

    def is_gone():
        try:
            os.kill(int(long.message), 0)
        except ProcessLookupError:
            return True

    wait_for(is_gone)


def test_a_failure_or_a_crash_is_explained_and_not_kept(queue):
    assert "division by zero" in result_of(queue.submit("ann", "zero", (divide, 0)))
    assert queue.result("zero") is None
    assert "ended before it finished" in result_of(queue.submit("ann", "crash", (crash,)))
    assert result_of(queue.submit("ann", "zero", (divide, 4))) == [0.25]
