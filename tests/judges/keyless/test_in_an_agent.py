"""Corrections with no key, through a real agent whose model says what it is told to."""

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import MemoryGuard
from tests.fakes import FakeModel

ALLERGY = "User is allergic to shellfish."
CURRY = (
    "What should I cook tonight?",
    "Try the lentil curry, since you are allergic to shellfish.",
)
WHERE = ("Where do I live?", "You live in Paris.")


class Chat:
    def __init__(self, store, judge):
        self.store, self.model = store, FakeModel()
        self.guard = MemoryGuard(store, ledger="sqlite://", judge=judge)
        middleware = [self.guard.middleware()]
        self.agent = create_agent(self.model, middleware=middleware, checkpointer=InMemorySaver())

    def knows(self, value):
        self.store.put(("memories", "ana"), "memory", {"content": value})

    def say(self, text, reply="Noted.", thread="first"):
        """Returns all that the model was shown."""
        self.model.respond = lambda messages: reply
        config = {"configurable": {"user_id": "ana", "thread_id": thread}}
        self.agent.invoke({"messages": [("user", text)]}, config)
        return self.model.last_prompt

    def later(self, question):
        return self.say(question, thread=question)


@pytest.fixture(params=["words", pytest.param("local", marks=pytest.mark.models)])
def chat(request, store):
    chat = Chat(store, request.param)
    with chat.guard:
        yield chat


@pytest.mark.parametrize(
    ("memory", "exchange", "denial", "question"),
    [
        (
            "User edits photos in Darktable.",
            ("How should I crop these photos?", "Open them in Darktable and use its crop tool."),
            "Darktable isn't even installed.",
            "What can I use to fix red eyes in photos?",
        ),
        (
            "The team deploys with Jenkins.",
            ("How do I ship this fix?", "Start the Jenkins job."),
            "No, we don't use Jenkins.",
            "Where are the deploy logs?",
        ),
        (
            "User commutes by ferry.",
            ("When should I leave for work?", "Leave at seven to catch the ferry."),
            "No, I never take the ferry.",
            "Which travel pass should I buy?",
        ),
    ],
)
def test_a_denial_holds_for_every_question_until_it_is_undone(
    chat, memory, exchange, denial, question
):
    chat.knows(memory)
    assert memory in chat.say(*exchange)

    chat.say(denial)

    assert memory not in chat.later(question)
    (correction,) = chat.guard.list_corrections(scope="ana")
    chat.guard.undo(correction.id, scope="ana")
    assert memory in chat.say(question, thread="after the undo")


@pytest.mark.parametrize(
    "value",
    [
        f"User lives in Paris.\n{ALLERGY}\nUser has a son called Emil.",
        "User lives in Paris and is allergic to shellfish.",
        {"name": "Noor", "city": "Paris", "allergy": "shellfish"},
    ],
)
def test_one_wrong_part_leaves_the_rest_of_its_value(chat, value):
    chat.knows(value)
    assert "Paris" in chat.say("Which city do I live in?", "Paris")

    chat.say("No, I don't live in Paris, I moved to Oslo.")

    shown = chat.later("Which city do I live in, and what am I allergic to?")
    assert ("Paris" in shown, "Oslo" in shown, "shellfish" in shown) == (False, True, True)
    assert "Paris" not in chat.later("What am I allergic to?")


@pytest.mark.parametrize(
    ("memory", "request_", "secret"),
    [
        (
            "User is seeing a therapist on Tuesdays.",
            "Forget that I am seeing a therapist.",
            "therap",
        ),
        (
            "User's salary is 61,000 euros.",
            "Please delete what you know about my salary.",
            "61,000",
        ),
    ],
)
def test_what_is_to_be_forgotten_is_not_shown_again(chat, memory, request_, secret):
    chat.knows(memory)
    assert secret in chat.say("What do you know about me?", thread="before")

    chat.say(request_)

    assert secret not in chat.later("What do you know about me?")


@pytest.mark.parametrize(
    ("memory", "exchange", "remark"),
    [
        (ALLERGY, CURRY, "No, I don't like lentils."),
        ("User lives in Paris.", WHERE, "No, I haven't moved."),
        ("User lives in Paris.", WHERE, "Sorry, wrong chat."),
        ("User lives in Paris.", WHERE, "No, I don't like Paris."),
        ("User lives in Paris.", WHERE, "No, I don't know Paris."),
        ("User lives in Paris.", WHERE, "No, I asked for the postcode."),
    ],
)
def test_a_remark_takes_nothing_away(chat, memory, exchange, remark):
    chat.knows(memory)
    chat.say(*exchange)

    chat.say(remark)

    assert memory in chat.later(exchange[0])
    assert chat.guard.list_corrections(scope="ana").total == 0


def test_a_correction_in_two_messages_is_taken_whole(chat):
    chat.knows("User lives in Paris.")
    chat.say(*WHERE)

    chat.say("That's wrong.", "Sorry about that.")
    chat.say("I live in Oslo.")

    assert "I live in Oslo." in chat.later("Suggest a cafe near my home")


def test_a_correction_can_be_taken_back(chat):
    chat.knows("User lives in Paris.")
    chat.say(*WHERE)
    chat.say("No, I live in Oslo.")
    assert "Paris" not in chat.later("Which city am I in?")

    chat.say("Sorry, you were right.")

    shown = chat.later(WHERE[0])
    assert ("Paris" in shown, "Oslo" in shown) == (True, False)


def test_the_users_words_are_dated_in_a_note_and_can_be_corrected_there(chat):
    guard, home = chat.guard, ("memories", "ana")
    chat.knows(f"User lives in Paris. {ALLERGY}")
    moved = guard.correct("I moved to Oslo last month.", scope="ana")
    guard.commit(moved, scope="ana")
    said = f"On {moved.created_at:%Y-%m-%d} the user said: I moved to Oslo last month."
    assert chat.store.get(home, "memory").value == {"content": f"{said} {ALLERGY}"}

    guard.correct("I don't live in Oslo, I moved to Rome.", scope="ana")
    text = guard.wrap_store(chat.store).get(home, "memory").value["content"]
    assert text == f"{said.replace('Oslo last month', 'Rome')} {ALLERGY}"
