"""Asks the judge which of the sentences that mention an erased fact state it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from meclear_guard.core import Core
from meclear_guard.erasure import marks
from meclear_guard.erasure.surveying import Survey
from meclear_guard.erasure.traces import Found, Hint, Span
from meclear_guard.judges import ask, is_evident
from meclear_guard.judges.protocol import abilities_of
from meclear_guard.judges.questions import Overrides, Restates
from meclear_guard.judges.reading import Change, Note
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import point
from meclear_guard.text.fields import fields
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.sentences import sentences

_MOST_QUESTIONS = 200  # The rest of the doubts stay on the receipt.
_MOST_CLAIMS = 3  # that one sentence is compared with
_PAGE = 20
_NAME = re.compile(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)*")
_ANOTHER = "Marlow"


@dataclass
class Rulings:
    """`passages` and `cleared` are marks. `pointed` has, by key, a memory's spans that state it."""

    passages: set[str] = field(default_factory=set)
    cleared: set[str] = field(default_factory=set)
    pointed: dict[str, list[Span]] = field(default_factory=dict)


def rule(
    core: Core, reader: Fingerprinter, survey: Survey, logged: Mapping[str, Found]
) -> Steps[Rulings]:
    hinted = [(text, h) for text, found in logged.items() for h in found.hints]
    hinted += [(survey.staying[k].text, h) for k, own in survey.hints.items() for h in own]
    waiting = sorted({hint for _, hint in hinted}, key=lambda hint: (not hint.doubtful, hint.id))
    claims = _nearest(reader, survey.claims, waiting[:_MOST_QUESTIONS])
    # A lone word says nothing that could be ruled on.
    pairs = [(h, c) for h, near in claims.items() if not h.text.isalnum() for c in near]
    if is_keyless := abilities_of(core.judge).in_process:
        # It would take "Play some piano music" for "User plays the piano".
        pairs = [
            (h, c)
            for h, c in pairs
            if h.doubtful and _personal(reader, h.text) >= _personal(reader, c)
        ]
    rulings = yield from ask(core.judge, [Restates(claim, hint.text) for hint, claim in pairs])
    answers = defaultdict(set)
    for (hint, _), ruling in zip(pairs, rulings, strict=True):
        answers[hint].add(ruling.answer)
    found, stating = Rulings(), {hint for hint, given in answers.items() if "yes" in given}
    # A judge with no key tells only a plain restatement. Its reader knows more, and its no is none.
    if is_keyless:
        located = yield from _locate(core, {h.id: (h.text, claims[h]) for h, _ in pairs})
        stating |= {hint for hint in answers if hint.id in located}
        stating |= yield from _settling(core, reader, [p for p in pairs if p[0] not in stating])
    else:
        found.cleared = {hint.id for hint, given in answers.items() if given == {"no"}}
    for text, hint in (one for one in hinted if one[1] in stating):
        own = (c.digest for c in marks.clauses(reader, hint.text) if c.words & hint.words)
        found.passages |= {reader.digest(text), *own}
    # The reader points within a clause, and sees a JSON value with its field's name.
    found.pointed = yield from _locate(
        core,
        {
            key: (one.text, {claim for hint in hints for claim in claims.get(hint, ())})
            for key, hints in survey.hints.items()
            if (one := survey.every.get(key)) and (fields(one.text) or stating.intersection(hints))
        },
    )
    return found


def _personal(reader: Fingerprinter, text: str) -> bool:
    return any(one.personal for one in reader.sentences(text))


def _nearest(
    reader: Fingerprinter, texts: Iterable[str], hints: Iterable[Hint]
) -> dict[Hint, list[str]]:
    """For each hint, the sentences of the texts that have the rarest of its words."""
    by_word = defaultdict(list)
    for claim in dict.fromkeys(one.text for text in texts for one in sentences(text)):
        for word in reader.words(claim):
            by_word[word].append(claim)
    having = {h: [by_word[word] for word in sorted(h.words) if word in by_word] for h in hints}
    return {hint: min(lists, key=len)[:_MOST_CLAIMS] for hint, lists in having.items() if lists}


def _settling(
    core: Core, reader: Fingerprinter, pairs: Iterable[tuple[Hint, str]]
) -> Steps[set[Hint]]:
    """Those that would override the claim with another name in it, and leave it standing as it is.

    "I moved to Paris" rules out that the user lives anywhere else, so it says where.
    """
    asked = []
    for hint, claim in (pair for pair in pairs if pair[0].doubtful):
        names = [one for one in _NAME.finditer(claim) if reader.words(one[0]) & hint.words]
        if len(names) == 1 and reader.words(names[0][0]) <= reader.words(hint.text):
            other = claim[: names[0].start()] + _ANOTHER + claim[names[0].end() :]
            asked.append((hint, Overrides(other, hint.text), Overrides(claim, hint.text)))
    rulings = yield from ask(core.judge, [question for _, *both in asked for question in both])
    answers = zip(asked, rulings[::2], rulings[1::2], strict=True)
    return {
        hint
        for (hint, question, _), other, own in answers
        if own.answer == "no" and (other.answer == "yes" or is_evident(question))
    }


def _locate(
    core: Core, texts: Mapping[str, tuple[str, Collection[str]]]
) -> Steps[dict[str, list[Span]]]:
    """By id, where each text states one of its claims."""
    notes, found = defaultdict(list), defaultdict[str, list[Span]](list)
    for id, (text, claims) in texts.items():
        for claim in sorted(claims):
            notes[claim].append(Note(id, text))
    for claim, own in notes.items():
        for start in range(0, len(own), _PAGE):
            change, page = Change(claim, "", forget=True), own[start : start + _PAGE]
            reading = yield from core.reader.locate([change], page)
            for id, quote, _ in (one for change in reading.changes for one in change.pointers):
                found[id] += point(texts[id][0], (), quote) if id in texts else []
    return {id: spans for id, spans in found.items() if spans}
