import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.judges.words.claims import terms
from meclear_guard.judges.words.premises import part_with, spans_of, statement


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Where do I live?", "Paris", "I live in Paris."),
        ("Where do I live?", "Sure! You live in Paris. Anything else?", "I live in Paris."),
        ("What's my job?", "I think it's nursing.", "My job is nursing."),
        ("Who fixed the roof?", "Ana", "Ana fixed the roof."),
        ("Which team has Ana joined?", "Arsenal", "The team Ana has joined is Arsenal."),
        ("¿Dónde vivo?", "En Lima", "¿Dónde vivo? En Lima."),
    ],
)
def test_a_question_and_its_answer_become_a_statement(question, answer, expected):
    assert statement(question, answer) == expected


def test_the_disputed_clause_and_the_value_are_picked_out():
    assert part_with(terms("vegan"), "Since you're vegan, try the dal.") == "you're vegan,"
    assert spans_of(terms("New York"), "No, I moved to New York. Keep up!") == ["New York"]


@given(st.text(max_size=60), st.text(max_size=60))
def test_any_text_can_be_reworded(question, answer):
    assert statement(question, answer).endswith(".")
