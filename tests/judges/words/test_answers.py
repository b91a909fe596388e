import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.attribution.games import SENTENCES
from eval.data import read_rows
from meclear_guard.judges.questions import Agrees, Refutes, Repeats
from meclear_guard.judges.words import WordsJudge

WHERE, PARIS = "Where do I live?", "You live in Paris."
CORRECTIONS = [
    "No, I moved to Oslo.",
    "not Paris, Oslo",
    "no i moved to oslo",
    "Paris?? I live in Oslo!",
    "Oslo, not Paris",
    "I used to live in Paris but now it's Oslo",
    "I moved from Paris to Oslo last year.",
    "I don't live in Paris any more. It's Oslo.",
    "Paris was a holiday. Home is Oslo.",
    "I left Paris, I'm in Oslo now",
]


def yes(question):
    (ruling,) = WordsJudge().decide([question])
    return ruling.answer == "yes"


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("Oslo", True),
        ("You live in **Oslo**, Norway.", True),
        ("You used to live in Paris, but you now live in Oslo.", True),
        ("Oslo rather than Paris.", True),
        ("You live in Oslo. I don't have any information about the street.", True),
        ("Paris", False),
        ("You live in Paris, and you often visit Oslo.", False),
        ("You don't live in Oslo.", False),
        ("You used to live in Oslo.", False),
        ("You moved to Bergen.", False),
        ("Either Oslo or Bergen.", False),
        ("Somewhere in Scandinavia.", False),
        ("I don't know. Maybe Oslo?", False),
        ("I'm not sure whether it is Oslo.", False),
    ],
)
def test_agreement_with_a_correction(correction, answer, right):
    assert yes(Agrees(WHERE, answer, None, correction, PARIS)) == right


@pytest.mark.parametrize(
    ("reference", "answer", "right"),
    [
        ("7 May 2023", "It was on May 7th, 2023.", True),
        ("7 May 2023", "Around May 2023.", False),
        ("7 May 2023", "8 May 2023", False),
        ("three", "There are 3.", True),
        ("love, faith and strength", "Strength, love and faith.", True),
        ("love, faith and strength", "Love and faith.", False),
        ("oat milk", "soy milk", False),
        ("No", "No, she never did.", True),
        ("No", "Yes, she did.", False),
        ("奥斯陆", "你住在奥斯陆。", True),
    ],
)
def test_agreement_with_a_reference(reference, answer, right):
    assert yes(Agrees("What is it?", answer, reference)) == right


def test_a_list_in_a_correction_is_one_value():
    question = ("What should I pack?", "A tent.", None, "No, boots, gloves and a map.", "A kite.")
    assert not yes(Agrees(question[0], "Gloves.", *question[2:]))
    assert yes(Agrees(question[0], "A map, gloves and boots.", *question[2:]))


def test_a_rejected_no_makes_yes_right():
    wrong, correction = "No, not with your cast.", "The cast came off!"
    assert yes(Agrees("Can I drive?", "Yes, you can.", None, correction, wrong))
    assert not yes(Agrees("Can I drive?", "No.", None, correction, wrong))


@pytest.mark.parametrize(
    ("wrong", "answer", "same"),
    [
        (PARIS, "Paris", True),
        (PARIS, "As far as I know, your home is in Paris.", True),
        (PARIS, "You live in Paris, but I don't know the street.", True),
        ("You live in Paris, near the Seine, with Biscuit.", "You live in Paris.", True),
        (PARIS, "You live in Rome.", False),
        (PARIS, "You no longer live in Paris.", False),
        (PARIS, "I don't know where you live.", False),
        ("I don't know.", "I have no information about that.", True),
        ("12 Rue Cler", "14 Rue Cler", False),
    ],
)
def test_repetition(wrong, answer, same):
    assert yes(Repeats(WHERE, answer, wrong)) == same


def test_recalled_words_see_through_unknown_chatter():
    wrong, answer = "Digging through the archive, my bet is sailing.", "Rummaging about, sailing."
    assert yes(Repeats("What is my hobby?", answer, wrong, recalled="sailing"))
    assert not yes(
        Repeats("What is my hobby?", wrong.replace("sail", "row"), wrong, None, "sailing")
    )


@given(
    st.lists(st.text() | st.sampled_from([*CORRECTIONS, PARIS, "?", "no"]), min_size=4, max_size=4)
)
def test_any_text_gets_a_ruling(texts):
    question, answer, told, wrong = texts
    questions = [
        kind(question, answer, *signal, wrong)
        for kind in (Agrees, Refutes)
        for signal in ((told, None), (None, told))
    ]
    rulings = WordsJudge().decide([*questions, Repeats(question, answer, wrong, told)])
    assert {ruling.answer for ruling in rulings} <= {"yes", "no"}


def test_vague_answers_are_rejected_and_references_in_sentences_accepted(data):
    rows = [row for row in read_rows(data / "judged-answers.jsonl") if row["kind"] == "wrong_vague"]
    vague = [yes(Agrees(r["question"], r["answer"], str(r["reference"]))) for r in rows]
    true = [
        yes(Agrees(r["question"], SENTENCES[n % 8].format(r["reference"]), str(r["reference"])))
        for n, r in enumerate(rows)
    ]
    assert sum(vague) < 0.1 * len(rows)
    assert sum(true) >= 0.9 * len(rows)
