import pytest

from meclear_guard.judges.keyless import claims_in
from meclear_guard.text.cuts import Edit, cut

# Each memory, with each of its claims and what is left when that one is cut.
CASES = {
    "User lives in Paris": {"User lives in Paris": ""},
    "User lives in Paris and is allergic to nuts.": {
        "User lives in Paris": "User is allergic to nuts.",
        "User is allergic to nuts": "User lives in Paris.",
    },
    "User lives in Paris, works at Acme and has a son.": {
        "User lives in Paris": "User works at Acme and has a son.",
        "User works at Acme": "User lives in Paris and has a son.",
        "User has a son": "User lives in Paris, works at Acme.",
    },
    "Ana lives in Paris and her son is called Emil.": {
        "Ana lives in Paris": "her son is called Emil.",
        "Ana's son is called Emil": "Ana lives in Paris.",
    },
    "User is allergic to nuts and shellfish.": {
        "User is allergic to nuts": "User is allergic to shellfish.",
        "User is allergic to shellfish": "User is allergic to nuts.",
    },
    "User lives in Paris with her husband Tom.": {
        "User lives in Paris": "User lives with her husband Tom.",
        "User lives with her husband Tom": "User lives in Paris.",
    },
    "User lives in Paris with Emil.": {
        "User lives in Paris": "User lives with Emil.",
        "User lives with Emil": "User lives in Paris.",
    },
    "User, who is allergic to nuts, lives in Paris.": {
        "User is allergic to nuts": "User lives in Paris.",
        "User lives in Paris": "User, who is allergic to nuts.",
    },
    "Lives in Ghent and keeps bees": {
        "Lives in Ghent": "keeps bees",
        "keeps bees": "Lives in Ghent",
    },
    "# Notes\n- Lives in Ghent\n- Keeps bees\n": {
        "Lives in Ghent": "# Notes\n- Keeps bees\n",
        "Keeps bees": "# Notes\n- Lives in Ghent\n",
    },
    '{"city": "Paris", "allergies": ["nuts"]}': {
        "city: Paris": '{"city": "", "allergies": ["nuts"]}',
        "allergies: nuts": '{"city": "Paris", "allergies": []}',
    },
    "User is a vegan with a nut allergy": {
        "User is a vegan": "User with a nut allergy",
        "User has a nut allergy": "User is a vegan",
    },
    '{"pets": "a cat, a dog", "address": "2 Elm Road, Leeds"}': {
        "pets: a cat": '{"pets": "a dog", "address": "2 Elm Road, Leeds"}',
        "pets: a dog": '{"pets": "a cat", "address": "2 Elm Road, Leeds"}',
        "address: 2 Elm Road, Leeds": '{"pets": "a cat, a dog", "address": ""}',
    },
    "The author is Ana S. Berg.": {"The author is Ana S. Berg": ""},
    'Asked "Who?", the user said: Tom.': {'Asked "Who?", the user said: Tom.': ""},
    "The shop is open between nine and five.": {"The shop is open between nine and five": ""},
}


@pytest.mark.parametrize("text", CASES)
def test_each_claim_stands_alone_and_can_be_cut_alone(text):
    left = {said: cut(text, [Edit(start, end)]) for start, end, said in claims_in(text)}
    assert left == CASES[text]
