"""The five methods of `Backend`."""

import uuid
from concurrent.futures import ThreadPoolExecutor

from meclear_guard import Backend
from meclear_guard.conformance.fixtures import FALSE, OTHER, QUESTION, Fixtures, put, texts

# Each is a prefix, a pattern or an escape of another in some system.
_SCOPES = (
    "ana",
    "anabel",
    "Ana",
    "an_",
    "an%",
    "a.b@c.org",
    "a%2Eb@c%2Eorg",
    "a&b=c",
    "安娜",
    "o'k",
)


class AdapterTests(Fixtures):
    def test_an_empty_scope_has_nothing(self, backend: Backend) -> None:
        assert list(backend.search(QUESTION, scope="ana", limit=5)) == []
        assert list(backend.scan(scope="ana")) == []

    def test_text_is_stored_unchanged(self, backend: Backend) -> None:
        for text in (
            FALSE,
            '  {"a": "b"}\n\'; DROP TABLE t; -- %s \\n ',
            "Zoë 住在 🏠",
            "tea " * 2000,
        ):
            stored = put(backend, text)
            found = backend.get(stored.id, scope="ana")
            assert found is not None
            assert (found.id, found.text, stored.text) == (stored.id, text, text)

    def test_an_unknown_id_is_no_error(self, backend: Backend) -> None:
        put(backend, OTHER)
        for id in (str(uuid.uuid4()), "no such/id"):
            assert backend.get(id, scope="ana") is None
            backend.delete(id, scope="ana")
        assert texts(backend.scan(scope="ana")) == [OTHER]

    def test_search_gives_the_best_first_and_as_many_as_asked(self, backend: Backend) -> None:
        for n in range(12):
            put(backend, f"The user owns hat number {n}")
        best = put(backend, FALSE)
        for n in range(12):
            put(backend, f"The user owns shoe number {n}")
        assert [m.id for m in backend.search(FALSE, scope="ana", limit=1)] == [best.id]
        assert len({m.id for m in backend.search(FALSE, scope="ana", limit=22)}) == 22
        assert len(backend.search(FALSE, scope="ana", limit=5000)) == 25

    def test_scan_gives_more_than_a_default_page(self, backend: Backend) -> None:
        stored = [put(backend, f"Note {n}") for n in range(105)]
        assert texts(backend.scan(scope="ana")) == texts(stored)

    def test_delete_removes_one_memory_from_every_read(self, backend: Backend) -> None:
        doomed, _ = put(backend, FALSE), put(backend, OTHER)
        assert FALSE in texts(backend.search(FALSE, scope="ana", limit=5))
        for _twice in range(2):
            backend.delete(doomed.id, scope="ana")
        assert backend.get(doomed.id, scope="ana") is None
        assert FALSE not in texts(backend.search(FALSE, scope="ana", limit=5))
        assert texts(backend.scan(scope="ana")) == [OTHER]

    def test_scopes_that_look_alike_are_apart(self, backend: Backend) -> None:
        own = {scope: put(backend, f"{FALSE} {n}", scope) for n, scope in enumerate(_SCOPES)}
        for scope, memory in own.items():
            assert texts(backend.scan(scope=scope)) == [memory.text]
            assert texts(backend.search(FALSE, scope=scope, limit=20)) == [memory.text]

    def test_an_id_of_another_scope_is_unknown(self, backend: Backend) -> None:
        theirs = put(backend, FALSE, "bob")
        assert backend.get(theirs.id, scope="ana") is None
        backend.delete(theirs.id, scope="ana")
        assert backend.get(theirs.id, scope="bob") is not None

    def test_other_scopes_do_not_crowd_a_search(self, backend: Backend) -> None:
        for n in range(30):
            put(backend, f"{FALSE} {n}", "anabel")
        put(backend, OTHER)
        assert texts(backend.search(FALSE, scope="ana", limit=1)) == [OTHER]

    def test_writes_from_many_threads_are_all_kept(self, backend: Backend) -> None:
        with ThreadPoolExecutor(8) as pool:
            stored = list(pool.map(lambda n: put(backend, f"Note {n}"), range(40)))
        assert {m.id: m.text for m in backend.scan(scope="ana")} == {m.id: m.text for m in stored}
