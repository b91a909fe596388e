"""Finds the earlier corrections that a message takes back."""

import re

from meclear_guard.judges.keyless.message import parse
from meclear_guard.judges.keyless.rulings import yeses
from meclear_guard.judges.keyless.scene import voiced, wordings
from meclear_guard.judges.keyless.wording import is_denial, value_in
from meclear_guard.judges.protocol import Judge
from meclear_guard.judges.questions import Restates
from meclear_guard.judges.reading import Hearing
from meclear_guard.judges.words.claims import CHATTER, marks, terms
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.judges.words.restating import tells_of_the_past
from meclear_guard.steps import Steps

_EMPHASIS = re.compile(r"(?i) after all|(?<=\bI) do(?= (?!not)\w)")


def said_again(judge: Judge, hearing: Hearing, user: str | None) -> Steps[list[str]]:
    """Those whose denied claim the user states. "I moved back to Paris" is a change instead."""
    statements = parse(hearing.message).statements
    asked = (
        (note.id, Restates(*pair))
        for note in hearing.notes
        if note.replaced
        for said in statements
        if terms(said) & terms(note.replaced) and not read_fact(said).signals("change")
        for pair in wordings(voiced(note.replaced, user), voiced(_EMPHASIS.sub("", said), user))
    )
    return (yield from yeses(judge, asked))


def withdrawn(hearing: Hearing) -> list[str]:
    """The one that "You were right" means: by its old value, by its topic, or as the last said."""
    said = parse(hearing.message)
    if not said.takes_back:
        return []
    values = terms(" ".join(value_in(_EMPHASIS.sub("", one)) for one in said.statements))
    last = next((line.text for line in hearing.conversation[::-1] if line.role == "user"), "")
    only_explains = all(map(tells_of_the_past, said.statements))
    found = []
    for note in hearing.notes:
        old, new = (terms(text or "") - CHATTER for text in (note.replaced, note.text))
        was_last = (new - old) & terms(last) or (
            is_denial(note.text) and (parse(last).bare or new <= terms(last))
        )
        on_topic = len(old & new & terms(hearing.message)) > 1
        names_another = marks(hearing.message) - old - new
        means_it = on_topic or (was_last and only_explains)
        if old and new and ((old - new) & values or (means_it and not names_another)):
            found.append(note.id)
    return found if len(found) == 1 else []
