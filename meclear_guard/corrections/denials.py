"""A correction's fact can give an erased one away by denying it: "Oslo, not Paris"."""

from collections.abc import Iterable, Iterator

from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.fingerprints import Fingerprinter


def without_denials(reader: Fingerprinter, fact: str, erased: Iterable[str]) -> str:
    """The fact without each clause that only denies an erased claim, by a distinctive word."""
    edits = sorted({edit for text in erased for edit in _denials(reader, fact, text)})
    left = cut(fact, edits) if edits else fact
    return left if not edits or reader.words(left) else ""


def _denials(reader: Fingerprinter, fact: str, erased: str) -> Iterator[Edit]:
    telling = reader.distinctive(erased) - reader.subject(erased)
    for sentence in reader.sentences(fact) if telling & reader.words(fact) else ():
        first, last = sentence.clauses[0], sentence.clauses[-1]
        # As in "This is not true: ...".
        if first.negated and fact.startswith(":", first.end) and sentence.words & telling:
            yield Edit(first.start, last.end)
            continue
        for clause in sentence.clauses:
            # One word beyond the claim's is the negation itself.
            if (clause.negated and clause.words & telling) and any(
                clause.names <= claim.words
                and (len(clause.words - claim.words) <= 1 or claim.words <= clause.words)
                for claim in reader.facts(erased)
            ):
                yield Edit(clause.start, clause.end)
