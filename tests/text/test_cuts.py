import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.text.cuts import Edit, cut, parts, point

NOTES = "# Ana\n\n- Lives in Paris\n- Allergic to peanuts\n1. Has a cat\n"
PROFILE = '{"name": "Noor", "city": "Paris", "age": 41, "kids": ["Emil", "Ida"], "vegan": true}'


def edits_for(text, quote, value=None, fact="", earlier=()):
    return [*earlier, *(Edit(*span, value, fact) for span in point(text, earlier, quote))]


@pytest.mark.parametrize(
    ("text", "quote", "left"),
    [
        ("User lives in Paris.", "User lives in Paris.", ""),
        ("The user lives in Paris", "lives in Paris", ""),
        ("Bruno is a puppy and hates chicken.", "is a puppy and ", "Bruno hates chicken."),
        ("Bruno hates chicken and is a puppy.", " and is a puppy.", "Bruno hates chicken."),
        ("Likes tea, jazz, and chess.", "jazz", "Likes tea, and chess."),
        ("Allergies: nuts, milk", "nuts", "Allergies: milk"),
        ("Is 41. Lives in Paris. Has a cat.", "Lives in Paris", "Is 41. Has a cat."),
        ("Is 41. Lives in Paris.", "Lives in Paris", "Is 41."),
        (NOTES, "- Lives in Paris", "# Ana\n\n- Allergic to peanuts\n1. Has a cat\n"),
        (NOTES, "Has a cat", "# Ana\n\n- Lives in Paris\n- Allergic to peanuts\n"),
        ("- In Paris\r\n- Has a cat\r\n", "In Paris", "- Has a cat\r\n"),
        ("用户住在巴黎。用户对花生过敏。", "用户住在巴黎", "用户对花生过敏。"),
        ("Ana’s home is Paris. Is 41.", "Ana's home is Paris", "Is 41."),
        ("Wohnt in Ko\u0308ln. Ist 41.", "Wohnt in Köln", "Ist 41."),
        ("Has bees, lives in Paris.", "Lives in Paris", "Has bees."),
        ("Lives in **Paris**. Is 41.", "Lives in Paris", "Is 41."),
        ("User has a cat. User is in IT.", "User has a cat", "User is in IT."),
        ("Has  a\ncat. Is 41.", "Has a cat", "Is 41."),
        ("Has a cat.\nIs 41.\nHas a cat.", "Has a cat", "Is 41.\n"),
    ],
)
def test_prose_loses_the_span_and_keeps_its_shape(text, quote, left):
    assert cut(text, edits_for(text, quote)) == left


@pytest.mark.parametrize("quote", ["Rome", "Par", "Paris", "", " . "])
def test_a_quote_that_is_absent_or_ambiguous_means_nothing(quote):
    assert point("Lives in Paris, and was born in Paris.", (), quote) == []


@pytest.mark.parametrize(
    ("text", "quote", "left"),
    [
        ("User lives in Paris", "User lives in Paris", "Lives in Oslo."),
        (NOTES, "Lives in Paris", NOTES.replace("Paris", "Oslo.")),
        ("Ana is in Paris and is 41", "is in Paris and", "Ana is 41. Lives in Oslo."),
    ],
)
def test_a_fact_stands_where_the_span_stood(text, quote, left):
    assert cut(text, edits_for(text, quote, fact="Lives in\nOslo.")) == left


@pytest.mark.parametrize(
    ("quote", "value", "change"),
    [
        ('"city": "Paris"', "Oslo", {"city": "Oslo"}),
        ("Paris", 'Oslo "N"', {"city": 'Oslo "N"'}),
        ('"city"', None, {"city": ""}),
        ('"age": 41', "42", {"age": 42}),
        ('"age": 41', "older", {"age": ...}),
        ('"vegan": true', "false", {"vegan": False}),
        ('"vegan": true', None, {"vegan": ...}),
        ('"Emil"', None, {"kids": ["Ida"]}),
        ("Ida", None, {"kids": ["Emil"]}),
        ("Ida", "Ada", {"kids": ["Emil", "Ada"]}),
        ('"Emil", "Ida"', None, {"kids": []}),
        ('"kids": ["Emil", "Ida"]', "Bo", {"kids": ["Bo"]}),
    ],
)
def test_a_field_keeps_its_type(quote, value, change):
    expected = {name: v for name, v in (json.loads(PROFILE) | change).items() if v is not ...}
    assert json.loads(cut(PROFILE, edits_for(PROFILE, quote, value))) == expected


def test_prose_in_a_field_is_cut_as_prose():
    text = json.dumps({"notes": 'Née "Bo" 🙂.\nLives in Paris.\nHas a cat.'})
    left = cut(text, edits_for(text, "Lives in Paris"))
    assert json.loads(left) == {"notes": 'Née "Bo" 🙂.\nHas a cat.'}


def test_a_second_cut_is_made_on_what_is_shown_and_outlasts_the_first():
    first = edits_for(PROFILE, "Paris", "Oslo")
    both = edits_for(PROFILE, '"city": "Oslo"', "Rome", earlier=first)
    assert [json.loads(cut(PROFILE, e))["city"] for e in (both, both[1:])] == ["Rome", "Rome"]
    text = "Ana lives in Paris and has a cat"
    both = edits_for(text, "Ana has a cat", earlier=edits_for(text, "lives in Paris and"))
    assert cut(text, both[1:]).startswith("Ana lives in Paris")


WORDS = st.lists(st.text("bcdfé猫", min_size=2, max_size=4), min_size=1, max_size=4).map(" ".join)
VALUES = st.recursive(
    WORDS | st.integers() | st.booleans(),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(WORDS, inner, min_size=1, max_size=3)
    ),
    max_leaves=8,
)


@given(st.lists(st.tuples(WORDS, st.sampled_from([". ", ".\n", "\n- ", "! "]), st.booleans())))
def test_a_cut_changes_no_sentence_outside_its_span(rows):
    text = "".join(words + mark for words, mark, _ in rows)
    edits = [Edit(*span) for span, row in zip(parts(text), rows, strict=True) if row[2]]
    left = cut(text, edits)
    assert [left[a:b] for a, b in parts(left)] == [words for words, _, gone in rows if not gone]


def scalars(value):
    inside = value.values() if isinstance(value, dict) else value
    is_scalar = not isinstance(value, dict | list)
    return [value] if is_scalar else [one for part in inside for one in scalars(part)]


@given(st.dictionaries(WORDS, VALUES, min_size=1), st.sampled_from([None, 2]), st.data())
def test_a_cut_changes_no_field_outside_its_span(value, indent, data):
    text = json.dumps(value, indent=indent)
    gone = data.draw(st.sets(st.sampled_from(range(len(parts(text))))))
    left = json.loads(cut(text, [Edit(*parts(text)[index]) for index in gone]))
    kept = [one for index, one in enumerate(scalars(value)) if index not in gone]
    assert [one for one in scalars(left) if one != ""] == kept
