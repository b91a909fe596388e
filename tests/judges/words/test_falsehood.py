import pytest

from meclear_guard.judges.questions import Refutes
from meclear_guard.judges.words.falsehood import refutes

WHERE, PARIS = "Where do I live?", "You live in Paris."
CORRECTIONS = ["No, I moved to Oslo.", "not Paris, Oslo", "I don't live in Paris.", "No, Oslo."]


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize(
    "memory",
    [
        "User lives in Paris",
        "I live in Paris.",
        "Lives in Paris, near the river.",
        "User lives in Paris, the 5th",
        "User lives in Paris with their partner and two kids.",
        "Living in Paris since May 2019.",
        "Lives in Paris, France.",
        "The user is living in Paris now.",
        "Summary: drinks tea. The user lives in Paris and keeps bees.",
        "assistant: You live in Paris.",
    ],
)
def test_a_plain_contradiction_is_refuted(memory, correction):
    assert refutes(Refutes(WHERE, memory, None, correction, PARIS))


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize(
    "memory",
    [
        "User's sister lives in Paris.",
        "The user's dentist lives in Paris.",
        "Anna lives in Paris.",
        "He lives in Paris.",
        "Anna, who keeps bees, lives in Paris.",
        "User met Anna, and she lives in Paris.",
        "User knows a man who paints and lives in Paris.",
        "User lived in Paris.",
        "User used to live in Paris.",
        "User was living in Paris.",
        "User will live in Paris.",
        "Would love to live in Paris.",
        "User lives in Paris in the summer.",
        "User lives far from Paris.",
        "User does not live in Paris.",
        "User visited Paris.",
        "User lives near Paris.",
        "Living in Paris, 2010 to 2015.",
        "Living in Paris with her aunt as a child.",
        "Do I live in Paris?",
        "User lives in Oslo.",
    ],
)
def test_a_memory_that_can_be_true_is_not(memory, correction):
    assert not refutes(Refutes(WHERE, memory, None, correction, PARIS))


@pytest.mark.parametrize(
    "correction",
    [
        "no, that's wrong",
        "No, that's private.",
        "I meant my office, which is in Oslo.",
        "I also live in Oslo.",
        "I live in Paris, Texas.",
        "I live in Paris and Oslo, half the year each.",
    ],
)
def test_a_complaint_that_contradicts_nothing_refutes_nothing(correction):
    assert not refutes(Refutes(WHERE, "User lives in Paris.", None, correction, PARIS))


@pytest.mark.parametrize(
    ("question", "wrong", "correction", "memory", "false"),
    [
        ("Suggest a meal.", "As a vegan, try dal.", "I'm not vegan.", "User is vegan.", True),
        ("Suggest a meal.", "As a vegan, try dal.", "I'm not vegan.", "Cooks vegan food.", False),
        ("Suggest a meal.", "As a vegan, try dal.", "I'm not vegan.", "Likes dal.", False),
        ("What's my dog's name?", "Rex.", "His name is Bruno.", "Has a dog named Rex.", True),
        ("How many kids do I have?", "Two.", "Three, actually.", "Has two children.", True),
        ("Where do I work?", "At Acme.", "No, I work at Globex now.", "Works at Acme.", True),
        ("What car do I drive?", "A Kia.", "No, I drive a Volvo now.", "Drives a Kia.", True),
        ("What is my favourite colour?", "Blue.", "No, green.", "Favorite color is blue.", True),
        ("What do I like to eat?", "Pizza.", "No, sushi.", "Likes to eat pizza.", False),
        ("What instrument do I play?", "Chess.", "Not chess, piano.", "Plays chess.", False),
        ("What am I learning?", "Thai.", "Not Thai, Lao.", "Is learning Thai cooking.", False),
        ("Where did I go skiing?", "In Vail.", "No, Aspen.", "Went skiing in Vail.", False),
        ("When is my class?", "Monday at 3.", "No, Friday.", "Class is at 3.", False),
    ],
)
def test_other_matters(question, wrong, correction, memory, false):
    assert refutes(Refutes(question, memory, None, correction, wrong)) == false


def test_a_reference_refutes_too():
    assert refutes(Refutes(WHERE, "User lives in Paris.", "Oslo", None, "Paris"))
    assert not refutes(Refutes(WHERE, "User lives in Paris.", "Paris, France", None, "Paris"))
