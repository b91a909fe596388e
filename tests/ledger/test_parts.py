from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.ledger import Ledger, parts, wiping
from meclear_guard.steps import run

ITEMS = st.lists(st.dictionaries(st.sampled_from("ab"), st.text(max_size=2)), min_size=1)


@pytest.fixture(scope="module")
def in_ram():
    return Ledger("sqlite://")


def thread(length, start=0):
    return [{"content": f"message {number}"} for number in range(start, length)]


@given(requests=st.lists(ITEMS, min_size=1, max_size=3))
def test_every_request_comes_back_whole_and_uses_every_part(in_ram, requests):
    def check(tx):
        roots = [parts.save(tx, items) for items in requests]
        assert [parts.load(tx, root) for root in roots] == requests
        assert parts.under(tx, roots) == wiping.all_parts(tx).keys()

    run(in_ram.write(uuid4().hex, check))


@pytest.mark.parametrize(
    "changed",
    [thread(1002), thread(1000, start=10), [{"content": "new prompt"}, *thread(1000, start=1)]],
    ids=["a turn more", "the oldest dropped", "another system prompt"],
)
def test_a_long_thread_that_changed_a_little_adds_few_parts(opened, changed):
    def check(tx):
        parts.save(tx, thread(1000))
        before = len(wiping.all_parts(tx))
        assert parts.load(tx, parts.save(tx, changed)) == changed
        assert 0 < len(wiping.all_parts(tx)) - before < 50 < 1000 < before

    run(opened.write("ana", check))
