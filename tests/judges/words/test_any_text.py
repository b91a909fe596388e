"""What holds of the words judge over generated texts and whole data sets."""

from hypothesis import given
from hypothesis import strategies as st

from eval.attribution.games import SENTENCES
from eval.data import read_rows
from eval.screening.pairs import labelled_pairs
from meclear_guard import Agrees, Corrects, Overrides, Refutes, Repeats, Restates
from meclear_guard.judges import by_words, is_evident
from meclear_guard.judges.signs import may_correct

PIECES = ["no", "not", "wrong", "Paris", "you", "live", "said", "try", ",", ".", "?", '"', "\n"]
PIECES += ["I", "Oslo", "but", "used to", "moved from", "to", "don't", "left"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_text_gets_a_ruling(question, answer, told, wrong):
    questions = [
        kind(question, answer, *signal, wrong)
        for kind in (Agrees, Refutes)
        for signal in ((told, None), (None, told))
    ]
    questions += [Repeats(question, answer, wrong, told), Restates(answer, told)]
    assert set(map(by_words, questions)) <= {"yes", "no"}


@given(TEXTS, TEXTS, TEXTS)
def test_the_filter_passes_whatever_the_judge_could_accept(question, answer, message):
    assert may_correct(message, answer) == (by_words(Corrects(question, answer, message)) != "no")


def test_vague_answers_are_rejected_and_references_in_sentences_accepted(data):
    rows = [row for row in read_rows(data / "judged-answers.jsonl") if row["kind"] == "wrong_vague"]
    vague = [Agrees(r["question"], r["answer"], str(r["reference"])) for r in rows]
    true = [
        Agrees(r["question"], SENTENCES[n % 8].format(r["reference"]), str(r["reference"]))
        for n, r in enumerate(rows)
    ]
    assert sum(map(is_evident, vague)) < 0.1 * len(rows)
    assert sum(map(is_evident, true)) >= 0.9 * len(rows)


def test_no_labelled_pair_is_wrongly_overridden():
    said_yes = [p for p in labelled_pairs() if is_evident(Overrides(p.memory, p.statement))]

    assert len(said_yes) > 100
    assert [pair for pair in said_yes if not pair.overrides] == []
