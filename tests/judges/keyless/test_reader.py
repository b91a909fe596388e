"""What the reader makes of a message. The cases are model-written and model-labelled."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.judges import Ruling, resolve_judge
from meclear_guard.judges.keyless import PartsReader, claims_in
from meclear_guard.judges.questions import Overrides
from meclear_guard.judges.reading import Change, Hearing, Line, Note, Reading
from meclear_guard.records import utc_now
from meclear_guard.steps import run
from meclear_guard.text.cuts import Edit, cut, point

PARIS = "User lives in Paris."
WHERE = ("Where do I live?", "You live in Paris.")
CURRY = ("What should I cook?", "Try the lentil curry, since you are allergic to shellfish.")
SHIP = ("How do I ship this fix?", "Start the Jenkins job.")
FLIGHT = ("When is my flight?", "Your flight is on 3 May.")
DENIAL = 'This is not true: the earlier answer to "Where do I live?".'
MOVED = Note("moved", "I live in Oslo.", replaced="User lives in Paris")


@pytest.fixture(params=["words", pytest.param("local", marks=pytest.mark.models)])
def reader(request):
    return PartsReader(resolve_judge(request.param))


def read(reader, notes, talk, message, **options):
    if not options and reader.sign(message, talk[-1] if talk else "") == "none":
        return Reading()
    notes = [Note(one, one, shown=bool(talk)) if isinstance(one, str) else one for one in notes]
    lines = [Line(("user", "assistant")[number % 2], text) for number, text in enumerate(talk)]
    return run(reader.read(Hearing(message, utc_now(), notes, lines, **options)))


def left(text, reading):
    pointers = [one for change in reading.changes for one in change.pointers if one.note == text]
    spans = [(span, one.value) for one in pointers for span in point(text, [], one.quote)]
    return cut(text, [Edit(*span, value) for span, value in spans])


def facts(reading):
    return [change.fact for change in reading.changes]


@pytest.mark.parametrize(
    ("memory", "talk", "message", "rest", "fact"),
    [
        (PARIS, WHERE, "No, Oslo.", "", "I live in Oslo."),
        (PARIS, (WHERE[0], "Paris"), "No, I live in Oslo.", "", "I live in Oslo."),
        (PARIS, WHERE, "That's wrong.", "", DENIAL),
        (PARIS, (), "Find me a dentist. I moved to Oslo.", "", "I moved to Oslo."),
        (
            PARIS,
            (*WHERE, "Thanks. Tell me a joke.", "Why did the chicken cross the road?"),
            "Wait, earlier you said Paris. That's wrong, I moved to Oslo.",
            "",
            "I moved to Oslo.",
        ),
        (
            "User is a nurse who lives in Paris.",
            WHERE,
            "No, I don't live in Paris, I moved to Oslo.",
            "User is a nurse.",
            "I moved to Oslo.",
        ),
        (
            '{"city": "Paris", "allergy": "nuts"}',
            WHERE,
            "No, Oslo.",
            '{"city": "Oslo", "allergy": "nuts"}',
            "I live in Oslo.",
        ),
        (
            "User is allergic to nuts and shellfish.",
            (),
            "I'm not allergic to shellfish.",
            "User is allergic to nuts.",
            "I'm not allergic to shellfish.",
        ),
        ("User's flight is on 3 May.", FLIGHT, "No, the 5th.", "", "User's flight is on 5th May."),
        (
            "Bob works at Acme.",
            ("Send Bob the invoice", "Sent. Bob works at Acme."),
            "No, that's wrong, Bob works at Globex now.",
            "",
            "Bob works at Globex now.",
        ),
        (
            "Nadia drives a red Fiat.",
            ("Which car do I have?", "You drive a red Fiat."),
            "I don't drive a Fiat.",
            "",
            "I don't drive a Fiat.",
        ),
    ],
)
def test_the_false_part_is_cut_and_the_fact_stands_alone(reader, memory, talk, message, rest, fact):
    reading = read(reader, [memory], talk, message)

    assert (left(memory, reading), facts(reading)) == (rest, [fact])


@pytest.mark.parametrize(
    ("memory", "talk", "message"),
    [
        (PARIS, WHERE, "No, the street."),
        (PARIS, WHERE, "No, it's complicated."),
        (PARIS, WHERE, "No, I was born in Lyon."),
        (PARIS, WHERE, "My sister moved to Oslo."),
        (PARIS, WHERE, "I might move to Oslo."),
        (PARIS, WHERE, "I don't like Paris."),
        (PARIS, (), "Translate this: I moved to Oslo."),
        (PARIS, (), 'Tom wrote: "I moved to Oslo."'),
        (PARIS, (), "I'm in Berlin now, where can I eat?"),
        (
            "User's dentist appointment is on 12 March.",
            (),
            "No, I have a doctor's appointment on 14 March.",
        ),
        ("Tom lives in Paris.", (), "I moved to Oslo."),
        ("User's flight is on 3 May.", FLIGHT, "Oh no, 2 days!"),
        ("The team deploys with Jenkins.", SHIP, "No, I don't have access to Jenkins."),
        ("User commutes by ferry.", (), "The ferry isn't running."),
        ("User commutes by ferry.", (), "I don't take the ferry this time."),
        ("User has a dog called Rex.", (), "I have a cat now too."),
        ("User likes hiking.", (), "Forget hiking, let's go to the cinema."),
        ("User is allergic to nuts.", (), "Forget that I am allergic to nuts for now."),
        ("User's salary is 61,000 euros.", (), "Don't forget my salary."),
        ("User's wife's salary is 61,000 euros.", (), "Forget my salary."),
        ("Order A_10 was late.", (), "Forget order A_1."),
    ],
)
def test_a_true_memory_is_left_alone(reader, memory, talk, message):
    assert read(reader, [memory], talk, message) == Reading()


def test_a_bare_denial_of_an_answer_that_says_more_needs_a_replay(reader):
    reading = read(reader, ["User is allergic to shellfish."], CURRY, "No, that's wrong.")

    assert reading == Reading(unexplained=True)


def test_a_verdict_after_a_request_cuts_nothing(reader):
    talk = ("Quiz me: true or false?", "You live in Paris.")

    assert read(reader, [PARIS], talk, "False!").changes == ()


def test_a_second_message_completes_a_bare_denial(reader):
    denial = replace(MOVED, text=DENIAL)

    reading = read(reader, [denial], (*WHERE, "That's wrong.", "Sorry."), "I live in Oslo.")

    assert reading.changes == (Change("", "I live in Oslo.", about=("moved",), personal=True),)


@pytest.mark.parametrize(
    "message",
    [
        "I do live in Paris after all.",
        "Sorry, you were right.",
        "Ignore what I said.",
        "I was looking at an old letter. You were right.",
        "My mistake, it's Paris.",
    ],
)
def test_a_correction_is_taken_back(reader, message):
    reading = read(reader, [MOVED], (*WHERE, "No, I live in Oslo.", "Noted."), message)

    assert reading == Reading(taken_back=("moved",))


def test_an_apology_about_something_else_takes_nothing_back(reader):
    talk = (*WHERE, "No, I live in Oslo.", "Noted.", "What is 17 times 3?", "51")

    assert read(reader, [MOVED], talk, "You were right.") == Reading()
    assert read(reader, [MOVED], (), "After all, I love Paris.") == Reading()
    assert read(reader, [MOVED], (), "My mistake, I left the keys in Paris.") == Reading()


def test_a_fact_that_changes_again_is_cut_like_any_other(reader):
    (change,) = read(reader, [MOVED], (), "I moved to Rome.").changes

    assert (change.fact, [one.note for one in change.pointers]) == ("I moved to Rome.", ["moved"])


def test_only_the_part_that_is_named_is_forgotten(reader):
    memory = "User is a nurse and her salary is 61,000 euros."

    reading = read(reader, [memory], (), "Please delete what you know about my salary.")

    assert left(memory, reading) == "User is a nurse."
    assert [(change.forget, change.fact) for change in reading.changes] == [(True, "")]


def test_a_topic_spares_a_thing_that_is_only_called_after_it(reader):
    rests = {
        "User's salary is 61,000 euros.": "",
        "User's salary at Acme was 50,000 euros.": "",
        "User's salary review is on 3 May.": "User's salary review is on 3 May.",
    }

    reading = read(reader, rests, (), "Please delete what you know about my salary")

    assert {text: left(text, reading) for text in rests} == rests


@pytest.mark.parametrize("talk", [(), WHERE])
@pytest.mark.parametrize("company", ["her son Emil", "Emil"])
def test_a_move_leaves_the_company(reader, talk, company):
    memory = f"User lives in Paris with {company}."

    reading = read(reader, [memory], talk, "No, I moved to Oslo.")

    assert left(memory, reading) == f"User lives with {company}."


def test_echoes_are_located_and_look_alikes_are_not(reader):
    echoes = {"Lives in Paris and keeps bees": "keeps bees", '{"city": "Paris"}': '{"city": ""}'}
    others = ["User's sister lives in Paris.", "User loves Paris.", "User used to live in Paris."]
    notes = [Note(text, text) for text in (*echoes, *others)]

    reading = run(reader.locate([Change("User lives in Paris", "I live in Oslo.")], notes))

    assert [left(note.text, reading) for note in notes] == [*echoes.values(), *others]


@pytest.mark.models
@pytest.mark.parametrize(
    ("memory", "talk", "message"),
    [
        (
            "El usuario vive en Madrid.",
            ("¿Dónde vivo?", "Vives en Madrid."),
            "No, vivo en Sevilla.",
        ),
        ("User smokes.", (), "I quit smoking years ago."),
        ("User earns 61,000 euros a year.", (), "Forget my salary."),
    ],
)
def test_the_models_know_other_words_and_languages(memory, talk, message):
    assert left(memory, read(PartsReader(resolve_judge("local")), [memory], talk, message)) == ""


class Own:
    def __init__(self, overrides):
        self.overrides = overrides

    def decide(self, questions):
        kinds = (self.overrides if isinstance(q, Overrides) else "unsupported" for q in questions)
        return list(map(Ruling, kinds))


def test_a_custom_judge_rules_and_its_failure_fails_the_reading():
    def by(answer):
        return read(PartsReader(Own(answer)), [PARIS], (), "I live on a boat now.")

    assert facts(by("yes")) == ["I live on a boat now."]
    assert by("no") == by("unsure") == Reading()
    assert by("failed") == Reading(failed=True)


WORDS = "User I is lives in Paris and , . ; : No not forget my who with a it's 3 \n \" { } 我 S."
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join) | st.text()


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_is_read_and_every_span_and_quote_lies_in_its_memory(memory, answer, message):
    reading = read(PartsReader(resolve_judge("words")), [memory], ("", answer), message, meant=True)

    assert all(0 <= start < end <= len(memory) for start, end, _ in claims_in(memory))
    assert all(one.quote in memory for change in reading.changes for one in change.pointers)
