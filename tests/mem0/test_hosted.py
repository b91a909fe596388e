import uuid

import pytest

from meclear_guard import GuardWarning, ScopeError
from tests.mem0.clients import ANA, HOSTED, add, since_v2, texts

PARIS, TEA = "I live in Paris", "I drink green tea"


both = pytest.mark.parametrize("kind", HOSTED)


@pytest.fixture
def kind():
    return "MemoryClient"


def polls(service):
    return sum("/event/" in path for _, path, _ in service.requests)


@both
def test_pages_keep_their_shape_and_skip_no_row(memory, bare, guard):
    ids = [add(bare, f"Note {n}") for n in range(7)]
    guard.quarantine(ids[2:5], scope="ana")
    pages = [memory.get_all(filters=ANA, page=page, page_size=2) for page in (1, 2, 3, 4)]
    assert [row["id"] for page in pages for row in page["results"]] == ids[:2] + ids[5:]
    assert pages[1] == {**bare.get_all(filters=ANA, page=2, page_size=2), "results": []}


def test_a_scan_follows_every_page(bare, guard, service):
    bare.add([{"role": "user", "content": f"Note {n}"} for n in range(450)], infer=False, **ANA)
    assert len(guard._core.storage.backend.scan(scope="ana")) == 450


def test_an_erasure_reaches_a_merged_row(bare, guard, service):
    service.rows[add(bare, PARIS)]["merged"] = True

    assert (guard.erase_scope("ana").complete, service.rows) == (True, {})


def test_a_healthy_search_is_one_request(memory, service):
    add(memory, PARIS)
    service.requests.clear()
    memory.search(PARIS, filters=ANA, top_k=1000)
    assert [path[3:] for _, path, _ in service.requests] == ["/memories/search/"]


@both
@since_v2
def test_typed_options_and_chosen_fields(memory, bare, guard):
    from mem0.client.types import AddMemoryOptions, GetAllMemoryOptions, SearchMemoryOptions

    false = memory.add(PARIS, AddMemoryOptions(filters=ANA, infer=False))["results"][0]["id"]
    add(memory, TEA)
    guard.quarantine([false], scope="ana")
    options = SearchMemoryOptions(filters=ANA, top_k=1, fields=["memory"])
    assert bare.search(PARIS, options) == {"results": [{"memory": PARIS}]}
    assert memory.search(PARIS, options) == {"results": [{"memory": TEA}]}
    assert texts(memory.get_all(GetAllMemoryOptions(filters=ANA))) == [TEA]


@pytest.mark.parametrize(
    "filters",
    [
        {"OR": [ANA, {"agent_id": "bot"}]},
        {"OR": [{"agent_id": "bot"}, {"user_id": {"in": ["bob", "ana"]}}]},
        {"OR": [{"AND": [ANA, {"run_id": "*"}]}, {"agent_id": "bot"}]},
    ],
)
def test_each_owner_of_a_compound_filter_has_its_own_holds(memory, guard, filters):
    own = [add(memory, text, user_id="ana", run_id="r1") for text in (PARIS, TEA)]
    bots = [add(memory, text, agent_id="bot") for text in ("Be brief", "Be rude")]
    guard.quarantine(own[:1], scope="ana")
    guard.quarantine(bots[1:], scope="bot")
    assert texts(memory.search(PARIS, filters=filters)) == ["Be brief", TEA]


def test_a_row_of_another_user_is_dropped_whatever_the_server_says(memory, service, monkeypatch):
    add(memory, PARIS, user_id="bob")
    add(memory, TEA)
    monkeypatch.setattr(service, "_matching", lambda _: list(service.rows.values()))
    assert texts(memory.search(PARIS, filters=ANA)) == [TEA]


@both
@since_v2
def test_a_pending_add_returns_at_once_and_is_looked_up_until_it_lands(memory, service):
    assert memory.add(PARIS, **ANA).keys() == {"status", "event_id"}
    memory.search(PARIS, filters={"user_id": "bob"})
    assert polls(service) == 0
    assert texts(memory.search(PARIS, filters=ANA)) == []
    service.finish()
    for _ in range(2):
        assert texts(memory.search(PARIS, filters=ANA)) == [PARIS]
    assert polls(service) == 2


@pytest.mark.parametrize("reader", ["client", "guard"])
@pytest.mark.parametrize("ids", [ANA, {**ANA, "agent_id": "bot"}])
def test_a_pending_add_cannot_bring_back_an_erased_fact(memory, guard, service, reader, ids):
    message = {"role": "user", "content": PARIS, "id": "m1"}
    memory.add([message], **ids)
    service.finish()
    guard.erase([memory.get_all(filters=ANA)["results"][0]["id"]], scope="ana")
    memory.add([message], **ids)
    service.finish()
    assert len(service.rows) == 1
    if reader == "guard":
        assert guard.recall(PARIS, scope="ana") == []
    assert texts(memory.search(PARIS, filters=ANA)) == []


@both
def test_a_failed_look_up_warns_and_is_tried_again(memory, service):
    memory.add(PARIS, **ANA)
    service.finish()
    service.events_fail = True
    with pytest.warns(GuardWarning, match="not looked up"):
        assert texts(memory.search(PARIS, filters=ANA)) == [PARIS]
    service.events_fail = False
    for _ in range(2):
        memory.search(PARIS, filters=ANA)
    assert polls(service) == 2


@both
def test_remember_waits_for_a_queued_add(guard, service):
    service.queue_raw_adds = True
    assert service.rows[guard.remember(PARIS, scope="ana").id]["memory"] == PARIS


def test_remember_finds_a_text_that_is_there_already(guard):
    assert guard.remember(PARIS, scope="ana").id == guard.remember(PARIS, scope="ana").id


@both
def test_a_receipt_waits_for_pending_adds_and_lists_what_is_out_of_reach(memory, guard, service):
    id = add(memory, PARIS)
    memory.add(PARIS, **ANA)
    receipt = guard.erase([id], scope="ana")
    assert not receipt.complete
    assert "hosted mem0 internals" in [surface.name for surface in receipt.out_of_reach]
    service.finish()
    assert guard.erase([id], scope="ana").complete
    assert service.rows == {}


def test_delete_all_sends_its_filters_as_ids(memory, service):
    add(memory, PARIS)
    add(memory, TEA, user_id="bob")
    for filters in ({"OR": [ANA, {"user_id": "bob"}]}, {**ANA, "categories": "food"}):
        with pytest.raises(ScopeError):
            memory.delete_all(filters=filters)
    memory.delete_all(filters=ANA)
    assert [row["memory"] for row in service.rows.values()] == [TEA]


@pytest.mark.parametrize("user", ["", None, "*"])
def test_delete_users_with_an_empty_id_does_not_delete_everyone(memory, service, user):
    add(memory, PARIS)
    with pytest.raises(ScopeError):
        memory.delete_users(user_id=user)
    assert len(service.rows) == 1
    memory.delete_users()
    assert service.rows == {}


@pytest.mark.parametrize("way", ["batch", pytest.param("linked", marks=since_v2), "entity"])
def test_every_way_to_delete_withholds_descendants(memory, guard, service, way):
    source, newer = add(memory, PARIS, user_id="ana", run_id="r1"), add(memory, "I moved")
    add(memory, TEA)
    guard.remember("A Parisian", scope="ana", derived_from=[source])
    if way == "batch":
        memory.batch_delete([{"memory_id": source}])
    elif way == "linked":
        service.linked[newer] = [source]
        memory.delete(newer, delete_linked=True)
    else:
        memory.delete_users(run_id="r1")
    assert set(texts(memory.get_all(filters=ANA))) - {"I moved"} == {TEA}


@both
def test_a_batch_update_is_a_new_version(memory, guard):
    id = add(memory, PARIS)
    guard.quarantine([id], scope="ana")
    memory.batch_update([{"memory_id": id, "text": TEA}])
    assert texts(memory.get_all(filters=ANA)) == [TEA]


@both
def test_a_queued_delete_is_noted_once_it_is_done(memory, guard):
    source = memory.add(PARIS, infer=False, metadata={"app": "travel"}, **ANA)["results"][0]["id"]
    guard.remember("I am a Parisian", scope="ana", derived_from=[source])
    add(memory, TEA)
    memory.delete_all(metadata={"app": "travel"}, **ANA)
    assert texts(memory.get_all(filters=ANA)) == [TEA]


@both
@pytest.mark.parametrize("read_before", [False, True])
def test_a_pattern_follows_its_sources(memory, bare, guard, service, read_before):
    source, _ = add(bare, "Takes insulin"), add(bare, TEA)
    pattern = add(bare, "Manages diabetes")
    service.rows[pattern]["synthesized"] = True
    service.sources[pattern] = [str(uuid.uuid4()), source]  # The first is long gone.
    if read_before:
        assert "Manages diabetes" in texts(memory.search("diabetes", filters=ANA))
    guard.quarantine([source], scope="ana")
    assert [one.text for one in guard.recall("diabetes", scope="ana")] == [TEA]
    assert texts(memory.search("diabetes", filters=ANA)) == [TEA]
    guard.restore([source], scope="ana")
    assert "Manages diabetes" in texts(memory.get_all(filters=ANA))
    assert sum("/dream/" in path for _, path, _ in service.requests) == 1
