import itertools

import pytest

from meclear_guard.attribution import diagnose
from meclear_guard.records import MemoryRecord

TRUE = "User rented a flat in Oslo."


def paris_if(wrong):
    return lambda ids: "Paris" if wrong(ids) else "Oslo" if "true" in ids else "I don't know."


def test_one_culprit_takes_three_calls_in_two_rounds(moved):
    found = moved.diagnose()
    assert (found.verdict, found.structure, found.answer) == ("recovered", "single", "Oslo")
    assert found.cleared == found.blamed == found.refuted == {"old"}
    assert (found.replays, found.rounds) == (3, 2)
    assert moved.shown.count(["tea", "new", "dog"]) == 2
    assert max(found.scores, key=found.scores.get) == "old"
    assert min(found.scores, key=found.scores.get) == "new"


def test_a_storm_of_echoes_is_proved_in_two_rounds(home_of):
    echoes = {f"echo{n}": f"Note {n}: the user lives in Paris." for n in range(9)}
    home = home_of(paris_if(lambda ids: ids & echoes.keys()), true=TRUE, **echoes)
    found = home.diagnose()
    assert (found.cleared, found.structure, found.rounds) == (echoes.keys(), "redundant", 2)


@pytest.mark.parametrize("guilty", "abcd")
def test_one_among_five_with_no_hint_takes_at_most_four_rounds(home_of, guilty):
    texts = dict(zip("abcd", ["Likes tea", "Plays chess", "Owns cats", "Runs daily"], strict=True))
    home = home_of(lambda ids: "Paris" if guilty in ids else "Oslo", **texts, new="Moved to Oslo")
    found = home.diagnose()
    assert found.blamed == {guilty}
    assert found.rounds <= 4


def test_a_paraphrase_that_shares_no_word_is_found(home_of):
    home = home_of(
        paris_if(lambda ids: ids & {"plain", "veiled"}),
        plain="User lives in Paris.",
        tea="Drinks green tea.",
        veiled="Home is the French capital.",
        true=TRUE,
    )
    found = home.diagnose()
    assert found.blamed == {"plain", "veiled"}
    assert found.refuted == {"plain"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("User lives in the same city as Bo.", "Bo is from Paris."),
        ("User lives with her sister.", "Her sister lives in Paris."),
        ("alpha", "beta"),
    ],
)
def test_both_halves_of_a_joint_fault_are_blamed_and_one_is_cleared(home_of, first, second):
    home = home_of(paris_if({"a", "b"}.issubset), a=first, tea="Drinks tea.", b=second, true=TRUE)
    found = home.diagnose()
    assert (found.blamed, len(found.cleared), found.structure) == ({"a", "b"}, 1, "joint")
    assert not found.refuted


def test_a_mixture_is_named(home_of):
    rule = paris_if(lambda ids: "a" in ids or {"b", "c"} <= ids)
    found = home_of(rule, a="one", b="two", x="three", c="four", true="five").diagnose()
    assert (found.blamed, found.structure) == ({"a", "b", "c"}, "mixed")


def test_a_bystander_with_the_wrong_word_is_spared(home_of):
    home = home_of(
        paris_if(lambda ids: "old" in ids),
        film="User loved Midnight in Paris.",
        old="User lives in Paris.",
        true=TRUE,
    )
    assert home.diagnose().blamed == {"old"}


def test_evidence_breaks_a_tie_in_favour_of_the_bystander(home_of):
    home = home_of(
        paris_if({"film", "veiled"}.issubset),
        film="User loved Midnight in Paris.",
        veiled="User lives in the French capital.",
        true=TRUE,
    )
    found = home.diagnose()
    assert found.blamed == found.cleared == {"veiled"}


def test_a_culprit_behind_another_with_its_own_wrong_answer(home_of):
    def rule(ids):
        return "Paris" if "a" in ids else "Rome" if "b" in ids else "Oslo" if "c" in ids else "Hm."

    fillers = {f"x{n}": f"filler{n}" for n in range(20)}
    found = home_of(rule, a="one", **fillers, b="two", c="three").diagnose()
    assert (found.verdict, found.cleared) == ("recovered", {"a", "b"})


def test_a_model_whose_own_guess_is_wrong_too_is_still_mended(home_of):
    def rule(ids):
        return "Oslo" if "c" in ids and "a" not in ids else "Paris"

    assert home_of(rule, a="one", b="two", c="three").diagnose().cleared == {"a"}


def test_missing_when_only_the_correction_has_the_answer(moved):
    del moved.memories[2]
    found = moved.diagnose()
    assert (found.verdict, found.cleared, found.rounds) == ("missing", set(), 2)
    assert found.blamed == found.refuted == {"old"}


def test_a_true_memory_that_was_misread_is_blamed_and_not_refuted(home_of):
    home = home_of(paris_if(lambda ids: "sis" in ids), sis="User's sister lives in Paris.")
    found = home.diagnose()
    assert (found.verdict, found.blamed, found.refuted) == ("missing", {"sis"}, set())


def test_a_fact_on_record_as_over_is_not_refuted(moved):
    moved.memories[1] = MemoryRecord("old", "User lives in Paris.", valid_to="2020-01-01")
    found = moved.diagnose()
    assert (found.blamed, found.refuted) == ({"old"}, set())


@pytest.mark.parametrize("correction", [None, "no, that's wrong", "That's not right.", "👎"])
def test_a_bare_wrong_is_unverified(moved, correction):
    found = moved.diagnose(correction=correction)
    assert (found.verdict, found.blamed) == ("unverified", {"old"})
    assert not found.cleared | found.refuted


def test_a_bare_denial_refutes_and_proves_no_right_answer(moved):
    found = moved.diagnose(correction="I don't live in Paris.")
    assert (found.verdict, found.refuted) == ("missing", {"old"})


@pytest.mark.parametrize("size", [0, 1, 4])
@pytest.mark.parametrize("correction", [None, "No, Oslo."])
def test_not_memory(moved, size, correction):
    moved.rule, moved.memories = lambda ids: "Paris", moved.memories[:size]
    found = moved.diagnose(correction=correction)
    assert (found.verdict, found.blamed) == ("not_memory", set())


@pytest.mark.parametrize("answer", ["Oslo", "Rome", ""])
def test_not_reproduced(moved, answer):
    moved.rule = lambda ids: answer
    found = moved.diagnose()
    assert (found.verdict, found.blamed, found.answer) == ("not_reproduced", set(), answer or None)


@pytest.mark.parametrize(
    "vague", ["", "I don't know.", "Somewhere in Norway.", "Oslo or Bergen", "You moved to Bergen."]
)
def test_a_vague_or_empty_answer_is_no_recovery(moved, vague):
    moved.rule = lambda ids: "Paris" if "old" in ids else vague
    assert moved.diagnose().verdict == "missing"


def test_a_long_answer_is_traced_by_its_mistake_and_not_by_its_trimmings(home_of):
    def rule(ids):
        city = "You live in Paris" if "old" in ids else "I'm not sure where you live"
        return f"{city}. Say hello to {'Biscuit and Tilly' if 'pets' in ids else 'everyone'}!"

    home = home_of(rule, pets="Has two dogs, Biscuit and Tilly.", old="User lives in Paris.")
    for correction in (None, "No, Oslo."):
        found = home.diagnose(wrong_answer=rule({"old", "pets"}), correction=correction)
        assert found.blamed == {"old"}


def test_advice_built_on_a_false_memory():
    memories = [MemoryRecord("likes", "Likes mushrooms."), MemoryRecord("veg", "Is vegetarian.")]
    dishes = itertools.cycle(["a lentil curry", "a bean stew", "a mushroom pie"])

    def answerer(question, shown):
        reason = "As a vegetarian, try" if memories[1] in shown else "Try"
        return f"{reason} {next(dishes)}."

    found = diagnose(
        "Suggest a dinner.",
        memories,
        answerer,
        wrong_answer="Since you're vegetarian, how about mushroom risotto?",
        correction="I'm not vegetarian.",
    )
    assert found.blamed == found.refuted == {"veg"}


@pytest.mark.parametrize("stray", ["Oslo", "Paris", "Rome"])
@pytest.mark.parametrize("at", range(6))
def test_one_stray_answer_anywhere_changes_nothing_but_the_cost(home_of, stray, at):
    steady, calls = paris_if(lambda ids: ids & {"a", "b"}), itertools.count()
    home = home_of(
        lambda ids: stray if next(calls) == at else f"It's {steady(ids)}.",
        a="User lives in Paris.",
        film="User loved Midnight in Paris.",
        b="Home is the French capital.",
        true=TRUE,
    )
    found = home.diagnose(concurrency=1)
    assert (found.verdict, found.blamed) == ("recovered", {"a", "b"})


def test_disagreement_brings_more_repeats_and_less_confidence(moved):
    calm, steady, calls = moved.diagnose(), moved.rule, itertools.count()
    moved.rule = lambda ids: "Paris" if next(calls) == 2 else steady(ids)
    shaken = moved.diagnose(concurrency=1)
    assert shaken.cleared == calm.cleared
    assert shaken.replays > calm.replays + 1
    assert 0.5 < shaken.confidence < calm.confidence < 1


def test_an_assistant_is_suspected_before_a_user(home_of):
    home = home_of(
        paris_if({"said", "noted"}.issubset),
        said=MemoryRecord("said", "Lives in Paris.", role="user"),
        noted=MemoryRecord("noted", "Lives in Paris.", role="assistant"),
        true=TRUE,
    )
    assert home.diagnose().cleared == {"noted"}


def test_lineage_leads_to_a_summary_in_other_words(moved):
    steady = moved.rule
    moved.rule = lambda ids: "Paris" if "sum" in ids else steady(ids)
    costs = []
    for parents in ([], ["old"]):
        moved.memories[4:] = [MemoryRecord("sum", "Tea, a dog, France.", derived_from=parents)]
        found = moved.diagnose()
        assert found.cleared == {"old", "sum"}
        costs.append(found.replays)
    assert costs[1] < costs[0]


class Meanings:
    def embed_documents(self, texts):
        return [
            [float("Paris" in t or "French" in t), float("Oslo" in t.title()), 1] for t in texts
        ]


class BrokenMeanings:
    def embed_documents(self, texts):
        raise ConnectionError


def test_embeddings_shorten_the_search_and_their_failure_is_harmless(home_of):
    fillers = {f"x{n}": f"filler{n}" for n in range(12)}
    home = home_of(paris_if(lambda ids: "a" in ids), **fillers, a="French capital", true=TRUE)
    plain, guided, broken = (
        home.diagnose(embeddings=choice) for choice in (None, Meanings(), BrokenMeanings())
    )
    assert plain.blamed == guided.blamed == {"a"}
    assert guided.replays < plain.replays
    assert broken == plain
