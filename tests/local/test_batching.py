import threading

import pytest

from meclear_guard.local.batching import BATCH_SIZE, Batcher


@pytest.fixture
def busy():
    """A batcher that is held in its first batch until `release` is set."""
    started, release, batches = threading.Event(), threading.Event(), []

    def serve(numbers):
        started.set()
        release.wait(30)
        batches.append(list(numbers))
        return [2 * number for number in numbers]

    batcher = Batcher(serve)
    batcher.submit(-1)
    started.wait(30)
    yield batcher, release, batches
    release.set()


def test_waiting_requests_share_batches_and_get_their_own_results(busy):
    batcher, release, batches = busy
    futures = [batcher.submit(number) for number in range(BATCH_SIZE + 3)]
    release.set()

    assert [future.result(30) for future in futures] == list(range(0, 2 * len(futures), 2))
    assert list(map(len, batches)) == [1, BATCH_SIZE, 3]


def test_a_cancelled_request_is_not_served(busy):
    batcher, release, batches = busy
    batcher.submit(1).cancel()
    kept = batcher.submit(2)
    release.set()

    assert kept.result(30) == 4
    assert batches == [[-1], [2]]


def test_a_failure_reaches_the_caller_and_spares_later_batches():
    batcher = Batcher(lambda numbers: [1 / number for number in numbers])

    with pytest.raises(ZeroDivisionError):
        batcher.submit(0).result(30)
    assert batcher.submit(2).result(30) == 0.5
