import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.judges.questions import Corrects, Restates
from meclear_guard.judges.suspects import may_correct
from meclear_guard.judges.words import WordsJudge

QUESTION, ANSWER = "Where do I live?", "You live in Paris."
OFFER = f"{ANSWER} Shall I look up the weather?"


def ruling(question):
    return WordsJudge().decide([question])[0].answer


@pytest.mark.parametrize(
    "message",
    [
        "No, I moved to Oslo.",
        "that's wrong",
        "THAT’S WRONG!!",
        "Not Paris, Oslo.",
        "I don't live in Paris any more.",
        "Hmm, you're mixing me up with my sister.",
        "Das stimmt nicht.",
        "不对，我住在上海。",
    ],
)
def test_plain_corrections(message):
    assert may_correct(message, ANSWER)
    assert ruling(Corrects(QUESTION, ANSWER, message)) == "yes"


@pytest.mark.parametrize(
    "message",
    [
        "",
        "No thanks.",
        "no problem!",
        "Yes, and I'm not planning to move.",
        "Actually, make it Tuesday instead.",
        "Are you sure?",
        'Translate this: "No, that is wrong."',
        "My landlord said that's wrong.",
        "The script printed:\nThat is incorrect.",
        "> that's wrong\nHow do I reply to this?",
        "No, gracias.",
    ],
)
def test_near_misses_do_not_pass_the_filter(message):
    assert not may_correct(message, OFFER)
    assert ruling(Corrects(QUESTION, OFFER, message)) == "no"


def test_a_no_after_an_offer_is_not_taken_for_a_correction():
    assert ruling(Corrects(QUESTION, ANSWER, "No.")) == "yes"
    assert ruling(Corrects(QUESTION, OFFER, "No.")) == "unsure"


def test_a_rival_fact_passes_the_filter_but_needs_a_model():
    assert may_correct("I live in Oslo.", "Paris")
    assert ruling(Corrects(QUESTION, "Paris", "I live in Oslo.")) == "unsure"


@pytest.mark.parametrize(
    "text",
    [
        "User lives in Paris.",
        "Lives in Paris",
        "You live in Paris.",
        "The assistant said that the user lives in Paris.",
        "Summary: the user is a nurse, lives in Paris and has two cats.",
        "User likes tea. User lives in Paris with a cat.",
    ],
)
def test_restatements(text):
    assert ruling(Restates("User lives in Paris.", text)) == "yes"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "User does not live in Paris.",
        "No, I don't live in Paris, I moved to Oslo.",
        'The note "User lives in Paris" was wrong.',
        "User lives in Paris. That turned out to be false.",
        "User's sister lives in Paris.",
        "Marta is a nurse and lives in Paris.",
        "User has a friend, who lives in Paris.",
        "User knows Marta, who lives in Paris.",
        "User lived in Paris.",
        "User will live in Paris.",
        "User wants to live in Paris.",
        "User lives in Oslo and often visits Paris.",
        "Does the user live in Paris?",
    ],
)
def test_texts_that_only_share_the_words(text):
    assert ruling(Restates("User lives in Paris.", text)) == "no"


def test_a_negative_fact_is_not_restated_by_its_opposite():
    fact = "User does not eat meat."

    assert ruling(Restates(fact, "The user doesn't eat meat.")) == "yes"
    assert ruling(Restates(fact, "User eats meat.")) == "no"


PIECES = ["no", "not", "wrong", "Paris", "you", "live", "said", "try", ",", ".", "?", '"', "\n"]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_the_filter_passes_whatever_the_judge_could_accept(question, answer, message):
    assert may_correct(message, answer) == (ruling(Corrects(question, answer, message)) != "no")
    assert ruling(Restates(answer, message)) in ("yes", "no")


@pytest.mark.parametrize("answer", [ANSWER, "Paris"])
@pytest.mark.parametrize(
    ("message", "corrects"),
    [
        ("I don't live in Paris anymore", True),
        ("I moved to Oslo last month.", True),
        ("I live in Oslo now.", True),
        ("Actually, I live in Oslo.", True),
        ("I live in Montmartre.", False),
        ("I live with my sister now.", False),
        ("I moved to Paris in May.", False),
        ("I also live in Oslo now.", False),
        ("I don't like Paris anymore.", False),
        ("I work at Acme now.", False),
        ("I live with Tom now.", False),
        ("I live near the Louvre now.", False),
        ("I live there with Anna now.", False),
        ("I moved to be with Anna.", False),
        ("I moved to France in 2019.", False),
        ("I live in France, actually.", False),
    ],
)
def test_a_changed_fact_corrects_without_a_no(answer, message, corrects):
    assert (ruling(Corrects(QUESTION, answer, message)) == "yes") == corrects


@pytest.mark.parametrize("answer", ["You work at Acme.", "Acme"])
@pytest.mark.parametrize(
    ("message", "corrects"),
    [
        ("I work at Globex now.", True),
        ("I now work for Globex.", True),
        ("I work with Tom now.", False),
        ("I work on Kubernetes now.", False),
        ("I work in Berlin now.", False),
        ("I work Mondays now.", False),
        ("I work remotely on Fridays now.", False),
    ],
)
def test_news_about_the_job_is_no_other_employer(answer, message, corrects):
    assert (ruling(Corrects("Where do I work?", answer, message)) == "yes") == corrects


@pytest.mark.parametrize(
    "message", ["What did I eat on October 24, 2023?", "When did I meet Ana, Bo and Cy?"]
)
def test_a_question_with_a_comma_states_nothing(message):
    question = Corrects("What did I drink?", "You drank tea.", message)

    assert WordsJudge().decide([question])[0].answer == "no"
