"""`guard.correct`: what is cut, what stands, and how it is taken back."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meclear_guard import (
    ConflictError,
    Cut,
    GuardWarning,
    InvalidInputError,
    MemoryGuard,
    Source,
    UnknownIdError,
)
from tests.corrections import scripted
from tests.fakes import QUESTION, reader, served, word_store

HOME = ("memories", "ana")
NOTE = "# Ana\n- Lives in Paris\n- Allergic to peanuts\n- Has a cat\n"
LEFT = NOTE.replace("- Lives in Paris\n", "")
MOVED = "cut Lives in Paris -> Lives in Oslo"


def test_only_the_false_line_goes_and_the_store_is_not_changed(guard, store):
    store.put(HOME, "notes", {"content": NOTE})
    correction = guard.correct(MOVED, scope="ana")

    assert (correction.denied, correction.facts) == (("Lives in Paris",), ("Lives in Oslo",))
    assert correction.cuts == (Cut("notes", NOTE, LEFT),)
    assert served(guard) == ["Lives in Oslo", LEFT]
    assert [item.value for item in store.search(HOME)] == [{"content": NOTE}]
    assert guard.list_corrections(scope="ana").items == (correction,)
    status = guard.get_memory("notes", scope="ana")
    assert (status.state, status.shown, status.causes) == ("corrected", LEFT, (correction.id,))

    assert guard.undo(correction.id, scope="ana").status == "undone"
    assert served(guard) == [NOTE]


async def test_it_runs_async_on_either_database(store, any_ledger, judge):
    store.put(HOME, "notes", {"content": NOTE})
    with MemoryGuard(store, ledger=any_ledger, judge=judge, screening=False) as guard:
        correction = await guard.acorrect(MOVED, scope="ana")
        assert served(guard) == ["Lives in Oslo", LEFT]
        assert (await guard.alist_corrections(scope="ana")).total == 1
        await guard.aundo(correction, scope="ana")
        assert served(guard) == [NOTE]


def test_a_request_to_forget_that_is_misquoted_twice_stays_pending(store, ledger):
    quote = {"memory": 1, "words": "resides in Paris"}
    change = {"denied": "Lives in Paris", "forget": True, "cut": [quote]}
    judge = reader(
        lambda case: {"said": case["message"], "changes": [change]}, lambda case: {"cut": [quote]}
    )
    store.put(HOME, "notes", {"content": NOTE})
    with MemoryGuard(store, ledger=ledger, judge=judge, screening=False) as guard:
        with pytest.warns(GuardWarning, match="to be read later"):
            assert guard.correct("Forget where I live.", scope="ana").status == "pending"
        quote["words"] = "Lives in Paris"
        assert guard.correct("Forget where I live.", scope="ana").status == "applied"
        assert served(guard) == [LEFT]


def test_one_correction_that_is_made_twice_at_once_is_shown_once(store, ledger):
    messages, made = [f"{MOVED} | "], []

    def overtaken(case):
        if messages:
            made.append(guard.correct(messages.pop(), scope="ana"))
        return scripted.read(case)

    store.put(HOME, "notes", {"content": NOTE})
    with MemoryGuard(store, ledger=ledger, judge=reader(overtaken), screening=False) as guard:
        assert guard.correct(MOVED, scope="ana").status == made[0].status == "applied"

        assert served(guard) == ["Lives in Oslo", LEFT]
        row = guard.wrap_store(store).get(HOME, "notes").value
        assert row == {"content": NOTE.replace("Paris", "Oslo")}
        guard.undo(made[0].id, scope="ana")
        assert served(guard) == ["Lives in Oslo", LEFT]


def test_every_echo_is_cut_and_the_fact_is_shown_once_beside_k_memories(guard, store):
    for number in range(45):
        store.put(HOME, f"echo{number}", {"content": "Lives in Paris"})
    for pet in ("cat", "dog"):
        store.put(HOME, pet, {"content": f"Has a {pet}"})
    correction = guard.correct(MOVED, scope="ana")
    assert (len(correction.cuts), correction.calls) == (45, 4)
    assert sorted(served(guard, k=2)) == ["Has a cat", "Has a dog", "Lives in Oslo"]
    rows = guard.wrap_store(store).search(HOME, query=QUESTION, limit=3)
    assert sorted(row.value["content"] for row in rows) == [
        "Has a cat",
        "Has a dog",
        "Lives in Oslo",
    ]


def test_what_was_made_from_it_alone_goes_and_a_summary_loses_only_the_claim(guard):
    false, cat = (guard.remember(text, scope="ana").id for text in ("Lives in Paris", "Has a cat"))
    guard.remember("Suggest French bakeries", scope="ana", derived_from=[false])
    guard.remember("Lives in Paris. Keeps a cat.", scope="ana", derived_from=[false, cat])
    guard.correct(MOVED, scope="ana")
    assert sorted(served(guard)) == ["Has a cat", "Keeps a cat.", "Lives in Oslo"]


@pytest.mark.parametrize(
    ("value", "message", "expected"),
    [
        (
            {"kind": "Profile", "content": {"city": "Paris", "age": 41, "allergies": ["nuts"]}},
            "cut Paris -> Lives in Oslo = Oslo",
            {"kind": "Profile", "content": {"city": "Oslo", "age": 41, "allergies": ["nuts"]}},
        ),
        (
            {"fact": "Lives in Paris", "app": "travel"},
            MOVED,
            {"fact": "Lives in Oslo", "app": "travel"},
        ),
        ({"content": NOTE}, MOVED, {"content": NOTE.replace("Paris", "Oslo")}),
        ({"content": NOTE}, "forget Lives in Paris", {"content": LEFT}),
    ],
)
def test_a_wrapped_store_serves_the_fact_in_the_rows_own_shape(
    guard, store, value, message, expected
):
    store.put(HOME, "row", value)
    before = json.dumps(value)
    guard.correct(message, scope="ana")
    wrapped = guard.wrap_store(store)
    assert wrapped.get(HOME, "row").value == expected
    assert [item.value for item in wrapped.search(HOME, query=QUESTION)] == [expected]
    assert json.dumps(store.get(HOME, "row").value) == before


def test_a_fact_changes_again_and_each_step_is_undone_alone(guard, store):
    store.put(HOME, "home", {"content": "Lives in Paris"})
    first = guard.correct(MOVED, scope="ana")
    second = guard.correct("cut Lives in Oslo -> Lives in Rome", scope="ana")
    assert served(guard) == ["Lives in Rome"]
    assert guard.wrap_store(store).get(HOME, "home").value == {"content": "Lives in Rome"}
    guard.undo(second, scope="ana")
    assert served(guard) == ["Lives in Oslo"]
    guard.undo(first, scope="ana")
    assert served(guard) == ["Lives in Paris"]


def test_one_of_two_corrections_in_a_message_is_taken_back(guard, store):
    store.put(HOME, "notes", {"content": NOTE})
    both = guard.correct(f"{MOVED} | cut Has a cat -> Has a dog", scope="ana")
    back = guard.correct("back Lives in Oslo", scope="ana")
    assert back.took_back == (both.id,)
    assert served(guard) == ["Has a dog", NOTE.replace("- Has a cat\n", "")]
    guard.correct("back Has a dog", scope="ana")
    assert served(guard) == [NOTE]
    assert guard.get_correction(both.id, scope="ana").status == "taken_back"
    guard.undo(back, scope="ana")
    assert served(guard) == ["Lives in Oslo", LEFT]


def test_taking_back_restores_a_field(guard, store):
    store.put(HOME, "profile", {"content": {"city": "Paris", "name": "Ana"}})
    guard.correct("cut Paris -> Lives in Oslo = Oslo", scope="ana")
    guard.correct("back Oslo", scope="ana")
    assert served(guard) == ['{"city": "Paris", "name": "Ana"}']


@pytest.mark.parametrize("way", ["raw", "wrapped", "assistant"])
def test_a_denied_claim_that_comes_back_is_cut_again_and_read_once(guard, store, judge, way):
    store.put(HOME, "home", {"content": "Lives in Paris"})
    correction = guard.correct(MOVED, scope="ana")
    summary = "Plays chess. Lives in Paris."
    if way == "assistant":
        guard.remember(summary, scope="ana", role="assistant")
    else:
        (store if way == "raw" else guard.wrap_store(store)).put(HOME, "new", {"content": summary})
    assert served(guard) == ["Lives in Oslo", "Plays chess."]
    calls = len(judge.requests)
    assert served(guard) == ["Lives in Oslo", "Plays chess."]
    assert len(judge.requests) == calls
    guard.undo(correction, scope="ana")
    assert summary in served(guard)


def test_a_rewritten_value_loses_the_same_line_even_with_the_judge_down(guard, store, judge):
    store.put(HOME, "notes", {"content": NOTE})
    guard.correct(MOVED, scope="ana")
    store.put(HOME, "notes", {"content": NOTE + "- Plays chess\n"})
    judge.respond = lambda messages: ""
    with pytest.warns(GuardWarning, match="not checked against corrections"):
        assert served(guard) == ["Lives in Oslo", LEFT + "- Plays chess\n"]


def test_the_users_own_later_word_supersedes_a_correction(store, ledger):
    guard = MemoryGuard(store, ledger=ledger, judge="words")
    guard.remember("User lives in Paris", scope="ana")
    guard.correct("I moved to Oslo.", scope="ana")
    guard.remember("User moved to Rome", scope="ana")
    assert served(guard) == ["User moved to Rome"]


def test_what_is_forgotten_leaves_no_trace_and_does_not_return(guard, store):
    store.put(HOME, "pay", {"content": "Earns 61,000 euros"})
    correction = guard.correct("forget Earns 61,000 euros", scope="ana")
    assert (correction.forgotten, correction.facts) == (("Earns 61,000 euros",), ())
    guard.remember("Earns 61,000 euros", scope="ana", sources=[Source("Forget my pay")])
    assert served(guard) == []


def test_undo_takes_back_what_was_extracted_from_the_message(guard, store):
    store.put(HOME, "home", {"content": "Lives in Paris"})
    correction = guard.correct(MOVED, scope="ana")
    guard.remember("Lives in Oslo. Likes tea.", scope="ana", sources=[Source(MOVED)])
    guard.undo(correction, scope="ana")
    assert sorted(served(guard)) == ["Likes tea.", "Lives in Paris"]


def test_one_authors_i_never_corrects_anothers(guard):
    guard.remember("I live in Paris", scope="team", author="lena")
    correction = guard.correct("mine I live in Paris -> I live in Oslo", scope="team", author="tom")
    assert correction.cuts == ()
    found = guard.recall(QUESTION, scope="team")
    assert [(m.author, m.text) for m in found] == [
        ("tom", "I live in Oslo"),
        ("lena", "I live in Paris"),
    ]


def test_a_fact_is_as_private_as_the_memory_that_it_corrects(guard):
    guard.remember("Takes insulin", scope="ana", purposes=["care"])
    guard.correct("cut Takes insulin -> Takes metformin", scope="ana")
    assert served(guard, purpose="ads") == []
    assert served(guard, purpose="care") == ["Takes metformin"]


def test_another_scope_knows_nothing_of_it(guard):
    for scope in ("ana", "bo"):
        guard.remember("Lives in Paris", scope=scope)
    correction = guard.correct(MOVED, scope="ana")
    assert (served(guard, scope="bo"), guard.list_corrections(scope="bo").total) == (
        ["Lives in Paris"],
        0,
    )
    with pytest.raises(UnknownIdError):
        guard.undo(correction.id, scope="bo")


@pytest.mark.parametrize("policy", ["propose", "shadow"])
def test_a_proposal_changes_nothing_until_it_is_approved(guard, store, policy):
    store.put(HOME, "notes", {"content": NOTE})
    proposal = guard.correct(MOVED, scope="ana", policy=policy)
    assert (proposal.cuts[0].after, served(guard)) == (LEFT, [NOTE])
    assert guard.approve(proposal.id, scope="ana").status == "applied"
    assert served(guard) == ["Lives in Oslo", LEFT]
    with pytest.raises(ConflictError):
        guard.reject(proposal.id, scope="ana")


@pytest.mark.parametrize(
    "junk", ["", "<html>502</html>", "I cannot help.", '{"changes": [{"denied', "{}"]
)
def test_a_bad_reply_changes_nothing_and_the_same_call_finishes_it(guard, store, judge, junk):
    store.put(HOME, "notes", {"content": NOTE})
    good, judge.respond = judge.respond, lambda messages: junk
    with pytest.warns(GuardWarning, match="to be read later"):
        pending = guard.correct(MOVED, scope="ana")
    assert (pending.status, served(guard)) == ("pending", [NOTE])
    judge.respond = good
    done = guard.correct(MOVED, scope="ana")
    assert (done.id, done.status) == (pending.id, "applied")
    assert guard.correct(MOVED, scope="ana") == done


@pytest.mark.parametrize(
    "reply",
    [
        {
            "said": "Hello",
            "changes": [{"denied": "x", "cut": [{"memory": 9, "words": "Has a cat"}]}],
        },
        {
            "said": "delete the cat",
            "changes": [{"denied": "x", "cut": [{"memory": 1, "words": "Has a cat"}]}],
        },
    ],
    ids=[
        "a memory that is not there",
        "words that the user did not say",
    ],
)
def test_the_model_only_points(store, ledger, reply):
    store.put(HOME, "notes", {"content": NOTE})
    guard = MemoryGuard(store, ledger=ledger, judge=reader(lambda case: reply), screening=False)
    assert guard.correct("Hello", scope="ana").status == "unchanged"
    assert (served(guard), guard.list_corrections(scope="ana").total) == ([NOTE], 0)


def test_a_claim_deep_in_a_long_file_is_found_and_the_first_call_stays_small(guard, store, judge):
    lines = [f"- Note {number} is about the garden\n" for number in range(2000)]
    store.put(
        HOME, "file", {"content": "".join([*lines[:1500], "- Lives in Paris\n", *lines[1500:]])}
    )
    guard.correct(MOVED, scope="ana")
    assert served(guard) == ["Lives in Oslo", "".join(lines)]
    assert len(judge.requests[0][-1].text) < 2500


@pytest.mark.parametrize(
    "bad", [{"message": " "}, {"scope": "*"}, {"policy": "ask"}, {"author": 7}]
)
def test_bad_input_is_refused(guard, bad):
    with pytest.raises(InvalidInputError):
        guard.correct(**{"message": MOVED, "scope": "ana", **bad})


THINGS = ["cat", "oboe", "kayak", "tent"]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(THINGS), min_size=1, max_size=7))
def test_any_order_of_corrections_and_undos_leaves_the_others_standing(toggles):
    store = word_store()
    text = "".join(f"- Has a {thing}\n" for thing in [*THINGS, "flat"])
    store.put(HOME, "notes", {"content": text})
    standing = {}
    with MemoryGuard(store, ledger="sqlite://", judge=scripted.judge(), screening=False) as guard:
        for thing in toggles:
            if thing in standing:
                guard.undo(standing.pop(thing), scope="ana")
            else:
                standing[thing] = guard.correct(
                    f"cut Has a {thing} -> Sold the {thing}", scope="ana"
                )
            *facts, left = served(guard)
            assert left == "".join(
                f"- Has a {one}\n" for one in [*THINGS, "flat"] if one not in standing
            )
            assert sorted(facts) == sorted(f"Sold the {one}" for one in standing)


def test_a_denied_claim_stays_denied_when_what_replaced_it_is_forgotten(guard, store):
    store.put(HOME, "home", {"content": "Lives in Paris"})
    guard.correct(MOVED, scope="ana")
    guard.correct("forget Lives in Oslo", scope="ana")
    store.put(HOME, "summary", {"content": "Lives in Paris. Keeps bees."})
    assert served(guard) == ["Keeps bees."]


def test_a_wrapped_store_serves_what_completes_a_denial(guard, store, judge):
    store.put(HOME, "home", {"content": "Lives in Paris"})
    guard.correct("cut Lives in Paris -> Left Paris.", scope="ana")
    reply = {"said": "Oslo", "changes": [{"fact": "Lives in Oslo.", "about": [1]}]}
    judge.respond = reader(lambda case: reply).respond
    guard.correct("Oslo", scope="ana")
    (row,) = guard.wrap_store(store).search(HOME)
    assert row.value == {"content": "Left Paris. Lives in Oslo."}
