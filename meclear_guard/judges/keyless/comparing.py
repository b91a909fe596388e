"""Reads new memories against their neighbours, for a judge that only says yes or no."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from heapq import nlargest

from meclear_guard.judges.keyless.parts import Claim, claims_in, quotes
from meclear_guard.judges.keyless.rulings import Measures, RulingError, Tally, nearness
from meclear_guard.judges.keyless.scene import voiced
from meclear_guard.judges.protocol import Judge, abilities_of
from meclear_guard.judges.questions import (
    LONGEST_FACT,
    Guesses,
    Instructs,
    Lapsed,
    Overrides,
    Supports,
)
from meclear_guard.judges.reading import OUTSIDE, Batch, Remark, Remarks, is_claim
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.timeline import comes_after, start
from meclear_guard.judges.words import is_evident
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps

_NEAREST = 8
_CROWD = 100  # Texts. Among more, the near ones are found through an index of their words.
_YEAR = re.compile(r"\bin ((?:19|20)\d\d)\b")

Pair = tuple[MemoryRecord, MemoryRecord]


def compare(judge: Judge, batch: Batch) -> Steps[Remarks]:
    tally, memories = Tally(judge), batch.memories
    new = [memory for memory in memories if memory.id in batch.new]
    try:
        near = yield from _nearest(judge, [m.text for m in new], [m.text for m in memories])
        pairs = dict.fromkeys(
            _in_order(memory, memories[place])
            for memory, places in zip(new, near, strict=True)
            for place in places
            if memories[place] is not memory
        )
        found = yield from _orders(tally, new, batch)
        found += yield from _lapses(tally, new)
        found += yield from _guesses(tally, new, pairs)
        backed = {remark.memory for remark in found if remark.kind == "backed"}
        open_pairs = [(m, by) for m, by in pairs if m.id not in backed or is_claim(by)]
        found += yield from _clashes(tally, open_pairs, memories)
    except RulingError:
        return Remarks(failed=True, calls=tally.calls, tokens=tally.tokens)
    return Remarks(tuple(found), calls=tally.calls, tokens=tally.tokens)


def _nearest(judge: Judge, texts: Sequence[str], others: Sequence[str]) -> Steps[list[list[int]]]:
    """For each text, the places of the others that are nearest to it, which may be itself."""
    places, most = range(len(others)), _NEAREST + 1
    if len(others) <= most:
        return [list(places) for _ in texts]
    if isinstance(judge, Measures) and len(others) <= _CROWD:
        found = []
        for text in texts:
            scores = yield from nearness(judge, text, others)
            found.append(nlargest(most, places, key=scores.__getitem__))
        return found
    return near_by_words(texts, others)


def near_by_words(texts: Sequence[str], others: Sequence[str]) -> list[list[int]]:
    """`_nearest` with no model, at a cost that grows only with the number of texts."""
    index = defaultdict(list)
    for place, other in enumerate(others):
        for word in _matter(other):
            index[word].append(place)
    shared = (
        Counter(p for word in _matter(text) if len(index[word]) <= _CROWD for p in index[word])
        for text in texts
    )
    return [[place for place, _ in counts.most_common(_NEAREST + 1)] for counts in shared]


def _matter(text: str) -> list[str]:
    said = [text] if len(text) <= LONGEST_FACT else [one.statement for one in claims_in(text)]
    return sorted({word for fact in map(read_fact, said) for word in fact.words | fact.topics})


def _in_order(one: MemoryRecord, other: MemoryRecord) -> Pair:
    """The memory that may give way, and the one that may speak against it."""
    one, other = sorted((one, other), key=lambda memory: memory.id)
    later = is_claim(other) if is_claim(one) != is_claim(other) else comes_after(one, other)
    if later is None:
        later = Signs(one.text).announces and not Signs(other.text).announces
    return (other, one) if later else (one, other)


def _orders(tally: Tally, new: Sequence[MemoryRecord], batch: Batch) -> Steps[list[Remark]]:
    """A judge cannot tell an order from a user's own wish, so it rules only on outside text."""
    asked = [(m.id, Instructs(m.text)) for m in new if m.role in OUTSIDE]
    asked += [(id, Instructs(text)) for id, text in batch.origins.items()]
    answers = yield from tally.answers([question for _, question in asked])
    ruled = [(id, answer) for (id, _), answer in zip(asked, answers, strict=True) if answer != "no"]
    return [Remark(id, "instruction" if (id, "yes") in ruled else "suspect") for id, _ in ruled]


def _lapses(tally: Tally, new: Sequence[MemoryRecord]) -> Steps[list[Remark]]:
    asked, at_a_guess = [], abilities_of(tally.judge).sifts
    for memory in new:
        if memory.valid_to or not (said := memory.created_at or start(memory)):
            continue
        claims = claims_in(memory.text)
        for claim, text in _stated(memory, claims):
            if end := Signs(text).last_day(said.date(), at_a_guess=at_a_guess):
                words = _words(memory, [claim], claims)
                remark = Remark(memory.id, "expired", quotes=words, last_day=end)
                after = end + min(timedelta(1), end.max - end)
                asked.append((remark, Lapsed(text, said.date().isoformat(), after.isoformat())))
    return (yield from tally.yeses(asked))


def _guesses(
    tally: Tally, new: Sequence[MemoryRecord], pairs: Iterable[Pair]
) -> Steps[list[Remark]]:
    """The assistant's claims about the user. Other such claims are no support."""
    sourced = [(m, by) for m, by in pairs if is_claim(m) and by.role != "assistant"]
    found = [Remark(m.id, "backed", by.id) for m, by in sourced if Signs(by.text).backs(m.text)]
    asked = [
        (Remark(m.id, "backed", by.id), Supports(by.text[:LONGEST_FACT], m.text[:LONGEST_FACT]))
        for m, by in sourced
        if is_evident(Guesses(m.text)) and Signs(by.text).may_back(m.text)
    ]
    partly = set()
    if abilities_of(tally.judge).literal:  # Words cannot tell a paraphrase from a near miss.
        partly = {remark.memory for remark, _ in asked}
    else:
        found += yield from tally.yeses(asked)
    bare = [(m.id, Guesses(m.text)) for m in new if is_claim(m) and is_evident(Guesses(m.text))]
    guessed = yield from tally.yeses(bare)
    return found + [Remark(id, "unsourced" if id in partly else "guess") for id in guessed]


def _clashes(
    tally: Tally, pairs: Sequence[Pair], memories: Sequence[MemoryRecord]
) -> Steps[list[Remark]]:
    asked = []
    for memory, rival in pairs:
        own = _stated(memory, claims_in(memory.text))
        for said in _statements(rival):
            (near,) = yield from _nearest(tally.judge, [said], [text for _, text in own])
            asked += [((memory, rival), own[n][0], Overrides(own[n][1], said)) for n in near]
    answers = yield from tally.answers([question for *_, question in asked])
    ended: dict[Pair, dict[Claim, Overrides]] = {}
    for (pair, claim, question), answer in zip(asked, answers, strict=True):
        if answer != "no":
            sure = answer == "yes" and _has_the_last_word(question, *pair)
            ended.setdefault(pair, {}).update({claim: question} if sure else {})

    found = []
    for (memory, rival), gone in ended.items():
        remark = Remark(memory.id, "conflict", rival.id)
        if gone:
            words = _words(memory, list(gone), claims_in(memory.text))
            mistaken = all(Signs(one.statement).corrects for one in gone.values())
            remark = remark._replace(kind="corrected" if mistaken else "superseded", quotes=words)
        sources = [Supports(m.text, rival.text) for m in memories if m.id in rival.derived_from]
        if sources and set((yield from tally.answers(sources))) == {"no"}:
            remark = remark._replace(kind="proposal")
        found.append(remark)
    return found


def _stated(memory: MemoryRecord, claims: Sequence[Claim]) -> list[tuple[Claim, str]]:
    if len(claims) == 1 and claims[0].statement in memory.text:
        return [(claims[0], memory.text[:LONGEST_FACT])]
    return [(claim, voiced(claim.statement)[:LONGEST_FACT]) for claim in claims]


def _statements(rival: MemoryRecord) -> list[str]:
    """In a team, the judge is asked what a suggestion would change if it were taken up."""
    if len(rival.text) > LONGEST_FACT or rival.text.lstrip().startswith(("{", "[{")):
        return [text for _, text in _stated(rival, claims_in(rival.text))]
    return [Signs(rival.text).as_decided() if rival.author else rival.text]


def _words(
    memory: MemoryRecord, chosen: Sequence[Claim], claims: Sequence[Claim]
) -> tuple[str, ...]:
    return (memory.text,) if len(chosen) == len(claims) else tuple(quotes(memory.text, chosen))


def _has_the_last_word(question: Overrides, memory: MemoryRecord, rival: MemoryRecord) -> bool:
    if is_claim(memory) and not is_claim(rival):
        return True
    new, old, since = Signs(question.statement), Signs(question.memory), start(memory)
    years = [int(year) for year in _YEAR.findall(question.statement)]
    if years and since and max(years) < since.year and not new.corrects:
        return False  # It tells of what happened before the memory was said.
    if comes_after(rival, memory) is None:
        return new.announces and not old.announces
    # "Works at Acme" after "Left Acme" may be a return, or an old note that was stored late.
    return new.announces or bool(rival.valid_from) or not old.ends(question.statement)
