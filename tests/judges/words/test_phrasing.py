"""Everyday facts in the wordings of people and of Mem0. The cases are model-labelled."""

import pytest

from meclear_guard.judges.questions import Refutes
from meclear_guard.judges.words.falsehood import refutes

# The question, the wrong answer and the correction; then false memories, and ones that may be true.
MATTERS = {
    ("Where do I live?", "You live in Paris.", "No, I moved to Oslo."): (
        """User is based in Paris|Resides in Paris|User's home is in Paris|Location: Paris
        Lives in a flat in Paris|User said they live in Paris.|Is a nurse who lives in Paris""",
        """Team is based in Paris|Her home is in Paris|Second home is in Paris|Has a flat in Paris
        Meeting location: Paris|Is a friend of someone living in Paris|Was based in Paris
        User said Anna lives in Paris|Asked "Where was I born?", the user said: No, in Paris.
        Asked "Where do I live?", the user said: Not Paris, Rome.""",
    ),
    ("Where do I work?", "You work at Acme.", "No, I work at Globex now."): (
        "Is employed by Acme|Employer: Acme|Works as an engineer at Acme|Has a job at Acme",
        """Works with Acme as a supplier|Works as a consultant for Acme's rival|Works on Acme
        Previous employer: Acme|Is a customer at Acme""",
    ),
    ("What do I do for a living?", "You're a teacher.", "No, I'm a nurse."): (
        "User is a teacher|Works as a teacher|Occupation: teacher",
        "Has a teacher|Works with teachers|Is a teacher's son|Mother is a teacher|Was a teacher",
    ),
    ("Where do I live?", "Paris", "no, that's wrong, I moved"): (
        "User lives in Paris",
        "User lived in Paris|User works in Paris",
    ),
    ("Where do I live?", "Paris", "That was my old place. I'm in Oslo."): ("Lives in Paris", ""),
    ("Where do I work?", "Acme", "I don't work there anymore."): ("Works at Acme", ""),
    ("Where do I work?", "Acme", "I don't work there on Fridays."): ("", "Works at Acme"),
    ("Where do I live?", "Paris", "My sister doesn't live there anymore."): ("", "Lives in Paris"),
    ("Am I vegetarian?", "Yes.", "No, I never eat meat."): ("", "Is vegetarian"),
    ("Am I vegetarian?", "Yes.", "No, I was only testing you."): ("", "Is vegetarian"),
    ("Am I allergic to nuts?", "Yes.", "No! I just ate one."): ("", "Is allergic to nuts"),
    ("Where do I work?", "Acme", "No, I moved."): ("", "Works at Acme"),
    ("What is my job?", "You're a father.", "No, I'm a nurse."): ("", "User is a father"),
    ("What diet do I follow?", "You're vegan.", "No, I'm pescatarian now."): (
        "Is vegan|Follows a vegan diet",
        "Tried a vegan diet|Likes vegan cake",
    ),
    ("Am I vegetarian?", "Yes.", "No, I eat meat now."): (
        "Is vegetarian|Follows a vegetarian diet",
        "Was vegetarian|Likes vegetarian food",
    ),
    ("Do I have a dog?", "Yes.", "No, I don't."): ("Has a dog", "Had a dog|Is with a dog"),
    ("Do I have a dog?", "Yes.", "No, I have two dogs."): ("", "Has a dog"),
    ("Am I married?", "Yes, to Anna.", "No, I'm with Maria."): ("", "Is married"),
    ("What is my name?", "John", "No, it's Peter."): (
        "User is called John|User is named John",
        "User called John|Is named after John",
    ),
    ("How old am I?", "You are 34.", "No, I'm 35."): (
        "Is 34 years old|User is 34|Age: 34",
        "House is 34 years old|Looks 34 years old|Her age is 34",
    ),
    ("When is my birthday?", "March 3", "No, my birthday is May 3rd."): (
        "Birthday is March 3|Was born on March 3",
        "Son was born on March 3",
    ),
    ("When is my class?", "On Monday.", "No, it's on Friday."): (
        "Class is on Monday at 6pm",
        "Class was on Monday at 6pm",
    ),
    ("What's my email?", "It is a@acme.com.", "No, it's a@globex.com."): (
        "Email address is a@acme.com",
        "Work email is a@acme.com",
    ),
    ("Who is my manager?", "Tom", "No, it's Priya now."): (
        "Tom is the user's manager",
        "Tom is a manager|Tom's manager is Lee|User is Tom's manager",
    ),
    ("How many children do I have?", "Two.", "No, three."): ("", "Has two children in school"),
    ("What am I allergic to?", "Peanuts.", "No, shellfish."): ("", "Is allergic to peanuts"),
    ("What am I allergic to?", "Peanuts.", "Not peanuts, fish."): ("Has a peanut allergy", ""),
}


def cases(side):
    return [
        pytest.param(Refutes(question, memory.strip(), None, correction, wrong), id=memory.strip())
        for (question, wrong, correction), sides in MATTERS.items()
        for memory in sides[side].replace("|", "\n").splitlines()
    ]


@pytest.mark.parametrize("question", cases(0))
def test_the_rejected_fact_is_refuted_in_other_words(question):
    assert refutes(question)


@pytest.mark.parametrize("question", cases(1))
def test_another_fact_in_the_same_words_is_not(question):
    assert not refutes(question)
