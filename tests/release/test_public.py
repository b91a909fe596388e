import re

import pytest

import meclear_guard
from meclear_guard import MemoryGuard
from tests.release.public import ROOT, broken, offered, parameters, pinned


def test_all_that_was_promised_is_still_offered():
    assert broken(pinned(), offered()) == []


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda query, limit=5, *, scope, k=5, new=None: None, False),
        (lambda query, limit=5, new=None, *, k=5, scope: None, False),
        (lambda query, new=None, limit=5, *, scope, k=5: None, True),
        (lambda query, limit=5, *, scope, k=5, new: None, True),
        (lambda query, *, limit=5, scope, k=5: None, True),
        (lambda query, limit=5, *, scope, k=6: None, True),
        (lambda query, limit=5, *, scope: None, True),
    ],
    ids=["added", "reordered", "shifted", "required", "keyword", "default", "removed"],
)
def test_only_a_change_that_a_caller_would_feel_breaks_a_pin(later, breaks):
    promised = {"recall": set(parameters(lambda query, limit=5, *, scope, k=5: None))}
    assert bool(broken(promised, {"recall": set(parameters(later)), "new": set()})) == breaks
    assert broken(promised, {}) == ["recall"]


def test_the_reference_names_everything():
    public = {name for name in (*meclear_guard.__all__, *dir(MemoryGuard)) if name[0] != "_"}
    twins = {f"a{name}" for name in public}
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert public - twins - set(re.findall(r"\w+", page)) == set()
