"""Spreads a hold from a memory to all that grew from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from meclear_guard.core import Core
from meclear_guard.judges import ask
from meclear_guard.judges.questions import Restates
from meclear_guard.ledger import Transaction, answers, edges, holds, sources, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.edges import Edge
from meclear_guard.ledger.holds import Hold, HoldKind
from meclear_guard.steps import Steps
from meclear_guard.text.fingerprints import Fingerprinter, Words, repeats
from meclear_guard.text.words import carries

# The most questions that one cascade puts to the judge.
_MOST_QUESTIONS = 200


@dataclass
class Reach:
    """Where a cascade gets to.

    Attributes:
        keys: For each root, its own key and those of all that follows it.
        repeating: The keys that follow only because they repeat a root that their writer had seen.
        onlookers: By key and root, each other memory that may repeat it, in words of its own.
    """

    keys: dict[str, set[str]] = field(default_factory=dict)
    repeating: set[str] = field(default_factory=set)
    onlookers: dict[tuple[str, str], Restates] = field(default_factory=dict)

    @property
    def all(self) -> set[str]:
        return set().union(*self.keys.values())


@dataclass
class Judged:
    """`repeats` gives the root that a key repeats. The judge could not say for `unjudged`."""

    repeats: dict[str, str] = field(default_factory=dict)
    unjudged: set[str] = field(default_factory=set)


def reach(
    tx: Transaction,
    roots: Iterable[str],
    judged: Mapping[str, str] | None = None,
    spared: Collection[str] = (),
) -> Reach:
    """Follow the roots to any depth. `judged` is from `judge_onlookers`. It only reads."""
    roots, judged = list(roots), judged or {}
    graph, reader, found = _Descent(tx, spared), Fingerprinter(tx), Reach()
    graph.load(roots)
    known = versions.by_key(tx, roots)
    for root in roots:
        fact = known[root].memory.text if root in known else ""
        keys, names = set[str](), reader.distinctive(fact)
        level = {root}
        while level:
            keys |= (new := graph.closure(level, keys))
            level = set()
            onlookers = graph.onlookers(new, keys)
            borrowers = _borrowers(tx, reader, names, onlookers, keys)
            for key, text in onlookers.items():
                is_known = key in borrowers or judged.get(key) == root
                if is_known or repeats(reader.facts(fact), reader.sentences(text)):
                    level.add(key)
                elif fact:
                    found.onlookers[key, root] = Restates(fact, text)
            found.repeating |= level
        found.keys[root] = keys
    taken = found.all
    found.onlookers = {pair: q for pair, q in found.onlookers.items() if pair[0] not in taken}
    return found


def judge_onlookers(core: Core, scope: str, roots: Collection[str]) -> Steps[Judged]:
    """Ask the judge which of the memories that only saw a root repeat it all the same."""
    result, asked = Judged(), set[tuple[str, str]]()
    while roots:
        found = yield from core.ledger.read(scope, reach, roots, result.repeats)
        waiting = sorted(found.onlookers.keys() - asked, key=lambda p: _unlike(found.onlookers[p]))
        batch = waiting[: _MOST_QUESTIONS - len(asked)]
        asked.update(batch)
        rulings = yield from ask(core.judge, [found.onlookers[pair] for pair in batch])
        answered = list(zip(batch, (ruling.answer for ruling in rulings), strict=True))
        result.repeats |= {key: root for (key, root), answer in answered if answer == "yes"}
        result.unjudged |= {key for (key, _), answer in answered if answer == "failed"}
        if not any(answer == "yes" for _, answer in answered):
            left = waiting[len(batch) :]
            result.unjudged |= {pair[0] for pair in left if not _unlike(found.onlookers[pair])}
            break
    return result


def spread(
    tx: Transaction,
    roots: Iterable[str],
    cause: str,
    kind: HoldKind = "quarantined",
    *,
    judged: Mapping[str, str] | None = None,
) -> set[str]:
    """Hold the roots as `kind`, and quarantine what follows them. Returns the keys of both."""
    found = reach(tx, roots, judged)
    holds.add(tx, holds_for(tx, found, cause, kind))
    return found.all


def holds_for(tx: Transaction, found: Reach, cause: str, kind: HoldKind) -> list[Hold]:
    """What `spread` adds. It only reads."""
    made = []
    for root, keys in found.keys.items():
        made += [Hold(k, cause, root, kind if k == root else "quarantined") for k in keys]
        made += [Hold(row.exchange, cause, root, "withdrawn") for row in echoes(tx, keys)]
    return made


def inherit(tx: Transaction, key: str, parents: Collection[str], *, declared: bool = True) -> None:
    """A child that is written late is held like one that was there in time.

    A correction takes it whole only if it is `declared` to be made from false memories alone.
    """
    held = [h for h in holds.on(tx, parents) if h.kind in ("quarantined", "deleted", "erased")]
    rests_on_them = declared and {hold.subject for hold in held} == set(parents)
    spreading = (hold for hold in held if rests_on_them or not hold.cause.startswith("cor_"))
    holds.add(tx, (replace(hold, subject=key, kind="quarantined") for hold in spreading))


def echoes(tx: Transaction, keys: Collection[str]) -> list[AnswerRow]:
    """The answers that were shown one of these memories and repeat it."""
    shown = edges.leaving(tx, keys, "shown")
    known = versions.by_key(tx, (edge.parent for edge in shown))
    rows = {row.id: row for row in answers.by_id(tx, (edge.child for edge in shown)) if row.body}
    repeating = {
        row.id: row
        for edge in shown
        if (row := rows.get(edge.child))
        and carries(row.body["text"], known[edge.parent].memory.text, row.body["question"])
    }
    return list(repeating.values())


def independent(tx: Transaction, keys: Collection[str]) -> set[str]:
    """The versions that the user stated: in a message, or on the word of the app."""
    rows = sources.of(tx, keys)
    stated = {row.key for row in rows if row.role == "user" and row.stated}
    explained = {row.key for row in rows}
    explained |= {edge.child for edge in edges.entering(tx, keys, "derived", "carried")}
    unexplained = versions.by_key(tx, (key for key in keys if key not in explained))
    return stated | {key for key, one in unexplained.items() if one.memory.role == "user"}


class _Descent:
    """The edges below the roots, each read once however many roots lead to it."""

    def __init__(self, tx: Transaction, spared: Collection[str]) -> None:
        self._tx, self._spared = tx, spared
        self._loaded: set[str] = set()
        self._edges: dict[str, list[Edge]] = defaultdict(list)

    def load(self, keys: Iterable[str]) -> None:
        new = set(keys) - self._loaded
        self._loaded |= new
        for edge in edges.leaving(self._tx, new, "derived", "carried", "seen"):
            if edge.kind == "derived" or edge.child not in self._spared:
                self._edges[edge.parent].append(edge)

    def closure(self, level: set[str], known: set[str]) -> set[str]:
        reached: set[str] = set()
        while level := level - known - reached:
            reached |= level
            self.load(level)
            level = {e.child for key in level for e in self._edges[key] if e.kind != "seen"}
        return reached

    def onlookers(self, parents: set[str], known: set[str]) -> dict[str, str]:
        """By key, the text of each memory that only saw a parent and is not the user's own."""
        keys = {edge.child for key in parents for edge in self._edges[key]} - known
        found = versions.by_key(self._tx, keys - independent(self._tx, keys))
        return {key: one.memory.text for key, one in found.items() if not one.erased}


def _borrowers(
    tx: Transaction, reader: Fingerprinter, names: Words, texts: Mapping[str, str], taken: set[str]
) -> set[str]:
    """Those that only reword what they saw, and have a name that none but `taken` could lend."""
    having = {key: held for key, text in texts.items() if (held := names & reader.words(text))}
    loans = edges.entering(tx, having, "borrowed", "carried")
    others = versions.by_key(tx, {edge.parent for edge in loans} - taken)
    for edge in loans:
        if edge.parent in others:
            having[edge.child] -= reader.words(others[edge.parent].memory.text)
    return {
        e.child for e in loans if e.kind == "borrowed" and e.parent in taken and having[e.child]
    }


def _unlike(question: Restates) -> bool:
    return not carries(question.text, question.fact)
