"""Finds every place where a denied claim is written, and turns a reader's quotes into spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from meclear_guard.core import Core
from meclear_guard.gate import Gated, Passed, gate
from meclear_guard.judges.reading import Change, Note, Reading
from meclear_guard.ledger import Transaction, edges, holds
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import Edit, cut, point
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import content_words

_PAGE = 20
_LONGEST_PAGE = 200_000  # characters


@dataclass
class Hunt:
    """The search for some changes' claims, so far.

    Attributes:
        seen: By key, each version that the reader was shown.
        cuts: For each change, by key, the spans that were pointed at.
        repeats: The id of the earlier correction that the reading says is made again.
        missed: For each change, the keys of those in which a quote found no one place.
    """

    changes: Sequence[Change]
    author: str | None = None
    seen: dict[str, Passed] = field(default_factory=dict)
    cuts: list[dict[str, list[Edit]]] = field(default_factory=list)
    missed: list[set[str]] = field(default_factory=list)
    failed: bool = False
    calls: int = 0
    tokens: int = 0
    repeats: str | None = None

    def __post_init__(self) -> None:
        self.cuts = [{} for _ in self.changes]
        self.missed = [set() for _ in self.changes]

    @property
    def keys(self) -> set[str]:
        return {key for cuts in self.cuts for key in cuts}

    def take(self, reading: Reading, passed: Iterable[Passed]) -> set[str]:
        """Keep the quotes that are in the memories. Returns those memories' keys."""
        shown = {one.key: one for one in passed}
        self.seen |= shown
        self.failed |= reading.failed
        self.calls, self.tokens = self.calls + reading.calls, self.tokens + reading.tokens
        hit = set()
        for change, cuts, missed in zip(reading.changes, self.cuts, self.missed, strict=False):
            for key, quote, value in change.pointers:
                if (one := shown.get(key)) and self.may_cut(change, one):
                    if not (spans := point(one.stored.text, one.edits, quote)):
                        missed.add(key)
                    for span in spans:
                        cuts.setdefault(key, []).append(
                            Edit(*span, None if change.forget else value or "")
                        )
                        hit.add(key)
        return hit

    def may_cut(self, change: Change, one: Passed) -> bool:
        """One author's "I" never corrects another's."""
        is_anothers = self.author and one.shown.author not in (None, self.author)
        return bool(change.denied) and not (change.personal and is_anothers)

    def look_in(self, core: Core, page: Sequence[Passed]) -> Steps[set[str]]:
        """One call of the reader. Returns the keys that it pointed into."""
        if not page:
            return set()
        about = " ".join(change.denied for change in self.changes)
        notes = [note_of(one, about, max(_LONGEST_PAGE // len(page), 2000)) for one in page]
        return self.take((yield from core.reader.locate(self.changes, notes)), page)

    def is_emptied(self, key: str) -> bool:
        one = self.seen[key]
        edits = [edit for cuts in self.cuts for edit in cuts.get(key, ())]
        return not cut(one.stored.text, [*one.edits, *edits])


def locate(core: Core, scope: str, hunt: Hunt, pages: int, again: Iterable[Passed]) -> Steps[None]:
    """Search for each claim until a page holds no echo, and follow lineage.

    Those in `again` are on the first page, though the reader has seen them.
    """
    claims = [change.denied for change in hunt.changes if change.denied]
    page = {one.key: one for one in again}
    for number in range(pages if claims else 0):
        found = []
        for claim in claims:
            found += yield from core.storage.search_everywhere(claim, scope, _PAGE << number)
        found += yield from core.storage.beside(found, scope)
        kin = yield from core.ledger.read(scope, _kin, hunt)
        gated: Gated = yield from core.ledger.read(scope, gate, [*found, *kin])
        page |= {key: one for key, one in gated.passed.items() if key not in hunt.seen}
        if not (yield from hunt.look_in(core, list(page.values()))) or hunt.failed:
            break
        page = {}
    if hunt.keys:
        yield from core.ledger.read(scope, _take_what_rests_on_nothing, hunt)


def note_of(one: Passed, about: str, longest: int, *, shown: bool = False) -> Note:
    memory = one.shown
    return Note(
        one.key, excerpt(memory.text, about, longest), memory.created_at, memory.author, shown
    )


def excerpt(text: str, about: str, longest: int) -> str:
    """The text, or if it is too long, the sentences that share most words with `about`."""
    if len(text) <= longest:
        return text
    words, chosen = content_words(about), []
    for one in sorted(sentences(text), key=lambda one: -len(words & content_words(one.text))):
        chosen.append((one.start, (one.text + one.mark)[:longest]))
        if (longest := longest - len(chosen[-1][1])) <= 0:
            break
    return "\n".join(sentence for _, sentence in sorted(chosen))


def _kin(tx: Transaction, hunt: Hunt) -> list[str]:
    """What was written from the cut memories, and the rows in which a cut fact is served."""
    children = [edge.child for edge in edges.leaving(tx, hunt.keys, "derived", "carried", "seen")]
    served = holds.from_origins(tx, (hunt.seen[key].stored.id for key in hunt.keys))
    return [*sorted(children), *(hold.subject for hold in served)]


def _take_what_rests_on_nothing(tx: Transaction, hunt: Hunt) -> None:
    """A memory that was declared to be made from wholly false ones alone goes with them."""
    level = gone = {key for key in hunt.keys if hunt.is_emptied(key)}
    while level:
        children = {edge.child for edge in edges.leaving(tx, level, "derived")} - hunt.keys
        parents: dict[str, set[str]] = {}
        for edge in edges.entering(tx, children, "derived", "carried"):
            parents.setdefault(edge.child, set()).add(edge.parent)
        orphans = gate(tx, sorted(key for key in parents if parents[key] <= gone)).passed
        hunt.seen |= orphans
        for key, one in orphans.items():
            cuts = next(cuts for cuts in hunt.cuts if parents[key] & cuts.keys())
            cuts[key] = [Edit(0, len(one.stored.text))]
        level, gone = set(orphans), gone | orphans.keys()
