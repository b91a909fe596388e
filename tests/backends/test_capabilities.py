from types import SimpleNamespace

import pytest

from meclear_guard import InvalidInputError, MemoryGuard, Surface


def backend(**more):
    rows = {}
    return SimpleNamespace(
        search=lambda query, *, scope, limit: list(rows.values())[:limit],
        get=lambda id, *, scope: rows.get(id),
        add=lambda memory, *, scope: rows.setdefault(memory.id, memory),
        delete=lambda id, *, scope: rows.pop(id, None),
        scan=lambda *, scope: list(rows.values()),
        **more,
    )


@pytest.mark.parametrize(
    ("declared", "used"),
    [
        ({}, {"scrub", "inspect"}),
        ({"capabilities": ["scrub"]}, {"scrub"}),
        ({"capabilities": ()}, set()),
    ],
)
def test_erasure_uses_what_is_declared_else_what_is_defined(declared, used):
    called = set()
    memory = backend(
        scrub=lambda traces, *, scope: called.add("scrub"),
        inspect=lambda traces, *, scope: called.add("inspect") or [Surface("log", "erased")],
        files={"not": "a method"},
        **declared,
    )
    with MemoryGuard(memory, ledger="sqlite://") as guard:
        tea = guard.remember("Ana drinks green tea", scope="ana")
        assert guard.erase([tea.id], scope="ana").erased == {tea.id}
    assert called == used


def test_a_capability_that_is_not_defined_is_refused():
    with pytest.raises(InvalidInputError, match="names 'scrub'"):
        MemoryGuard(backend(capabilities=["scrub"], scrubb=print), ledger="sqlite://")


def test_a_backends_own_text_attribute_is_not_taken_for_a_reader():
    item = {"namespace": ["memories", "ana"], "key": "1", "value": {"content": "Ana has a cat"}}
    with MemoryGuard(backend(text="a column's name"), ledger="sqlite://") as guard:
        answer = guard.record("Any pets?", [item], "A cat", scope="ana")
    assert [memory.text for memory in answer.memories] == ["Ana has a cat"]
