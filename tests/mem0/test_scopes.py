import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard import ScopeError
from meclear_mem0.scopes import belongs, owners
from tests.mem0.service import matches

KEYS = st.sampled_from(["user_id", "agent_id", "run_id", "topic"])
FILTERS = st.recursive(
    st.dictionaries(KEYS, st.sampled_from(["a", "b", "*", {"in": ["a", "b"]}]), min_size=1),
    lambda inner: st.dictionaries(
        st.sampled_from(["AND", "OR"]), st.lists(inner, min_size=1, max_size=2), min_size=1
    ),
    max_leaves=4,
)
NAMES = ["a", "b", "c", None]
ROWS = [
    {"user_id": user, "agent_id": agent, "run_id": run, "topic": "a"}
    for user in NAMES
    for agent in NAMES
    for run in NAMES
]


@given(FILTERS)
def test_filters_are_refused_or_every_row_that_they_match_has_a_named_owner(filters):
    try:
        named = owners(filters)
    except ScopeError:
        return
    assert all(next(iter(ids.values())) in "ab" for ids in named)
    for row in ROWS:
        assert not matches(row, filters) or any(belongs(row, ids) for ids in named)


@pytest.mark.parametrize(
    "filters",
    [
        None,
        {"topic": "food"},
        {"user_id": {"ne": "ana"}},
        {"user_id": ["ana", "*"]},
        {"user_id": {"in": []}},
        {"user_id": "*", "agent_id": "bot"},
        {"NOT": [{"user_id": "ana"}]},
        {"OR": [{"user_id": "ana"}, {"topic": "food"}]},
        {"user_id": {"in": [str(n) for n in range(1001)]}},
    ],
)
def test_filters_without_a_bounded_owner_are_refused(filters):
    with pytest.raises(ScopeError):
        owners(filters)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"run_id": "r", "user_id": "ana"}, [{"user_id": "ana", "run_id": "r"}]),
        ({"AND": [{"user_id": "*"}, {"user_id": {"eq": "ana"}}]}, [{"user_id": "ana"}]),
        ({"user_id": "a", "AND": [{"user_id": {"in": ["a", "b"]}}]}, [{"user_id": "a"}]),
        ({"user_id": "ana", "OR": [{"topic": "a"}, {"topic": "b"}]}, [{"user_id": "ana"}]),
    ],
)
def test_owners_are_named_in_order_of_rank(filters, expected):
    assert [list(ids.items()) for ids in owners(filters)] == [list(e.items()) for e in expected]
