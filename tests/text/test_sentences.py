import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard.text.sentences import clauses, sentences


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \n", []),
        ("Lives in Oslo. Has a cat", ["Lives in Oslo", "Has a cat"]),
        ("# Ana\r\n- Lives in Oslo\r\n", ["# Ana", "- Lives in Oslo"]),
        ("Pays 3.50 at acme.com. Really?!", ["Pays 3.50 at acme.com", "Really"]),
        ("Sees Dr. Lee in St. Louis.", ["Sees Dr. Lee in St. Louis"]),
        ("Lives on Main St. Has a cat.", ["Lives on Main St", "Has a cat"]),
        ("Reads J.K. Rowling. Runs.", ["Reads J.K. Rowling", "Runs"]),
        ("Lives in L.A. Has a cat.", ["Lives in L.A", "Has a cat"]),
        ("Up at 6 a.m. on Mondays. Runs.", ["Up at 6 a.m. on Mondays", "Runs"]),
        ('She said "Go." He went.', ['She said "Go', "He went"]),
        ("我住在上海。你呢？", ["我住在上海", "你呢"]),
        ("मैं दिल्ली में हूँ। ठीक है", ["मैं दिल्ली में हूँ", "ठीक है"]),
        ("أين أسكن؟ في عمان.", ["أين أسكن", "في عمان"]),
    ],
)
def test_sentences(text, expected):
    assert texts(sentences(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No, Oslo; not Paris - sorry. Bye", ["No", "Oslo", "not Paris", "sorry", "Bye"]),
        ("Paid 1,200 on May 7, 2023 at 9:30", ["Paid 1,200 on May 7, 2023 at 9:30"]),
        ("Site: https://a.org, 3–4 part-time", ["Site", "https://a.org", "3–4 part-time"]),
        ("Plays CS:GO", ["Plays CS:GO"]),
        ("- Lives in Oslo", ["- Lives in Oslo"]),
        ("不对，我住在上海。", ["不对", "我住在上海"]),
    ],
)
def test_clauses(text, expected):
    assert texts(clauses(text)) == expected


def test_a_clause_knows_what_closes_it():
    found = clauses("Yes, tea but when?", re.compile(r"\bbut\b"))

    assert [(one.text, one.mark, one.asks) for one in found] == [
        ("Yes", ",", False),
        ("tea", "but", False),
        ("when", "?", True),
    ]


@pytest.mark.parametrize("split", [sentences, clauses])
@given(st.text() | st.text('aD r1.,?-\n"。上'))
def test_spans_lie_in_order_in_the_original_and_lose_no_word(split, text):
    at, left = 0, ""
    for span in split(text):
        assert at <= span.start < span.end
        assert text[span.start : span.end] == span.text == span.text.strip()
        at, left = span.end, left + text[at : span.start]
    assert not any(map(str.isalnum, left + text[at:]))
