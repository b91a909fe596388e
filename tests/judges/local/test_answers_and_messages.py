"""What the entailment model adds to words, and what it must not add."""

import pytest

from meclear_guard.judges import resolve_judge
from meclear_guard.judges.questions import Agrees, Corrects, Refutes, Repeats, Restates

pytestmark = pytest.mark.models

QUESTION, WRONG, CORRECTION = "Where do I live?", "You live in Paris.", "No, I moved to Oslo."


def yeses(make, texts):
    rulings = resolve_judge("local").decide([make(text) for text in texts])
    assert {ruling.answer for ruling in rulings} <= {"yes", "no"}
    return [text for text, ruling in zip(texts, rulings, strict=True) if ruling.answer == "yes"]


def test_an_answer_agrees_in_other_words_but_not_in_vaguer_ones():
    right = ["You are a physician."]
    others = ["You work in health care.", "You are a nurse.", "I don't know.", "A doctor or a vet."]

    assert yeses(lambda a: Agrees("What is my job?", a, "a doctor"), right + others) == right


def test_another_date_does_not_agree():
    answers = ["It is on May 7th.", "It is on 17 May.", "It is in May."]

    assert yeses(lambda a: Agrees("When is my exam?", a, "7 May"), answers) == answers[:1]


def test_a_reworded_answer_repeats_the_rejected_one():
    answers = ["You are a physician.", "You are a teacher.", "You are not a doctor."]

    assert yeses(lambda a: Repeats("What is my job?", a, "A doctor."), answers) == answers[:1]


@pytest.mark.parametrize("wrong", [WRONG, "Paris"])
def test_only_memories_that_state_the_error_are_refuted(wrong):
    false = ["User lives in Paris.", "The user's home is in Paris."]
    true = ["User's sister lives in Paris.", "User lived in Paris.", "User loves Paris."]

    assert yeses(lambda m: Refutes(QUESTION, m, None, CORRECTION, wrong), false + true) == false


def test_a_memory_of_another_occasion_is_not_refuted():
    def case(memory):
        question, correction = "Where did we go on our honeymoon?", "Not Bali, we went to Iceland."
        return Refutes(question, memory, None, correction, "You went to Bali.")

    memories = ["Spent the honeymoon in Bali.", "Went to Bali for a conference in 2019."]
    assert yeses(case, memories) == memories[:1]


def test_a_second_good_answer_is_not_refuted():
    def case(correction):
        return Refutes("What do I enjoy?", "User enjoys hiking.", None, correction, "Hiking")

    assert yeses(case, ["I also enjoy chess.", "I meant indoors: chess.", "Chess."]) == []


def test_a_rival_fact_is_a_correction_and_a_further_one_is_not():
    rivals = ["I live in Oslo.", "My home is in Bergen."]
    others = ["I live with my sister.", "I don't have a garden.", "No thanks."]

    assert yeses(lambda m: Corrects(QUESTION, WRONG, m), rivals + others) == rivals


def test_a_fact_is_restated_in_any_language_but_not_by_its_denial():
    same = ["The user is based in Paris.", "Der Nutzer wohnt in Paris."]
    others = [
        "Der Nutzer wohnt nicht in Paris.",
        'The note "User lives in Paris" was wrong.',
        "El hermano del usuario vive en París.",
        "User used to live in Paris.",
        "User likes green tea.",
    ]

    assert yeses(lambda text: Restates("User lives in Paris.", text), same + others) == same


def test_calls_are_counted_once_and_only_where_the_model_ran():
    by_model, by_words = (Agrees("What is my job?", a, "doctor") for a in ("physician", "doctor"))

    rulings = resolve_judge("local").decide([by_model, by_words, by_model])

    assert [ruling.calls for ruling in rulings] == [1, 0, 0]
