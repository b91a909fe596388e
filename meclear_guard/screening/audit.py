"""Reads all of a store as screening would have when it was written, and changes nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from meclear_guard.judges import Judge, JudgeChoice, abilities_of, resolve_judge
from meclear_guard.judges.keyless.comparing import near_by_words
from meclear_guard.judges.reading import Batch
from meclear_guard.judges.timeline import start
from meclear_guard.records import MemoryRecord, check_count, check_memories, utc_now
from meclear_guard.screening.flags import Kind
from meclear_guard.screening.reading import MOST_CHARACTERS, MOST_NEW, MOST_TEXTS, Found, read
from meclear_guard.screening.standing import in_force, out_of_time
from meclear_guard.steps import Call, Steps, arun, gather, run

_AT_ONCE = 4
_MOST_FAILURES = 12  # In a row. Then the judge is down, or its key is wrong.
_PROMPT_TOKENS, _ROW_TOKENS = 750, 25


@dataclass(frozen=True)
class AuditFinding:
    """One thing that is wrong with a memory.

    Attributes:
        kind: As in screening, or `"duplicate"`.
        rival: The memory that is the evidence, if there is one.
        spans: If only a part of the text is meant, where it starts and ends.
    """

    scope: str
    kind: Kind | Literal["duplicate"]
    memory: MemoryRecord
    rival: MemoryRecord | None = None
    spans: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Audit:
    """What an audit has found.

    Attributes:
        memories: How many each audited scope has.
        unchecked: By scope, the ids on which the judge failed. They are not known to be sound.
        judge_calls: Model calls that this run spent.
    """

    findings: tuple[AuditFinding, ...]
    memories: Mapping[str, int]
    unchecked: Mapping[str, tuple[str, ...]]
    judge_calls: int = 0
    tokens: int = 0


class _Reading(NamedTuple):
    scope: str
    key: str  # It changes with any memory in the batch, so a kept result is never stale.
    batch: Batch


class AuditPlan:
    """The readings that an audit takes, so that their cost is known first.

    Args:
        sample: Read only so many scopes. A larger sample holds each smaller one.
        done: What this judge's earlier runs have found, as `keep` was given it.
    """

    def __init__(
        self,
        stored: Mapping[str, Sequence[MemoryRecord]],
        judge: JudgeChoice,
        sample: int | None = None,
        done: Mapping[str, Found] | None = None,
    ) -> None:
        if sample is not None:
            check_count(sample, "sample")
        self._judge: Judge = resolve_judge(judge)
        self.is_free = abilities_of(self._judge).in_process
        self.stored = {
            scope: sorted(check_memories(stored[scope]), key=_age)
            for scope in sorted(sorted(filter(stored.get, stored), key=_digest)[:sample])
        }
        self._readings = [
            _Reading(scope, _digest(scope, batch.memories, len(batch.new)), batch)
            for scope, memories in self.stored.items()
            for batch in _batches(memories)
        ]
        self._done = dict(done or {})
        self.waiting = [one for one in self._readings if one.key not in self._done]

    @property
    def tokens(self) -> int:
        """About what a chat judge would spend on the waiting readings, which take a call each."""
        texts = (memory.text for one in self.waiting for memory in one.batch.memories)
        rows = sum(_ROW_TOKENS + len(text.encode(errors="replace")) // 4 for text in texts)
        return rows + _PROMPT_TOKENS * len(self.waiting)

    def carry_out(
        self,
        progress: Callable[[int, int], object] | None = None,
        keep: Callable[[str, Found], object] | None = None,
    ) -> Steps[Audit]:
        width, total = 1 if self.is_free else _AT_ONCE, sum(map(len, self.stored.values()))
        left = sum(len(one.batch.new) for one in self.waiting)
        calls = tokens = failures = 0
        results = dict(self._done)
        for first in range(0, len(self.waiting), width):
            turn = self.waiting[first : first + width]
            outcomes = yield from gather([_call(self._judge, one.batch) for one in turn])
            for one, found in zip(turn, outcomes, strict=True):
                if isinstance(found, Exception):
                    raise found
                results[one.key] = found
                calls, tokens = calls + found.calls, tokens + found.tokens
                failures = failures + 1 if found.failed else 0
                left -= len(one.batch.new)
                if keep and not found.failed:
                    keep(one.key, found)
            if progress:
                progress(total - left, total)
            if failures >= _MOST_FAILURES:
                break
        return replace(self._summed(results), judge_calls=calls, tokens=tokens)

    def _summed(self, results: Mapping[str, Found]) -> Audit:
        by_scope, unchecked = defaultdict(list), defaultdict[str, list[str]](list)
        for scope, key, batch in self._readings:
            by_scope[scope].append(found := results.get(key, Found(failed=True)))
            if found.failed:
                unchecked[scope] += sorted(batch.new)
        return Audit(
            tuple(
                f for scope, own in self.stored.items() for f in _of(scope, own, by_scope[scope])
            ),
            {scope: len(own) for scope, own in self.stored.items()},
            {scope: tuple(ids) for scope, ids in unchecked.items()},
        )


def _call(judge: Judge, batch: Batch) -> Call[Found]:
    reading = partial(read, judge, batch, {})
    return Call(lambda: run(reading()), lambda: arun(reading()))


def _batches(memories: Sequence[MemoryRecord]) -> Iterator[Batch]:
    """The oldest first, each with the earlier ones near it. In a small scope, all are near."""
    texts, place_of = [m.text for m in memories], {m.id: n for n, m in enumerate(memories)}
    near: list[dict[int, None]] = [{} for _ in memories]
    for place, memory in enumerate(memories):
        near[place] |= {place_of[id]: None for id in memory.derived_from if id in place_of}
        if memory.reply_to in place_of:  # A reply may settle a proposal.
            near[place_of[memory.reply_to]][place] = None
    is_small = len(texts) <= MOST_TEXTS and sum(map(len, texts)) <= MOST_CHARACTERS
    nearest = [range(n) for n in range(len(texts))] if is_small else near_by_words(texts, texts)
    for place, others in enumerate(nearest):
        for other in others:
            near[max(place, other)][min(place, other)] = None

    def fits(places: set[int]) -> bool:
        return len(places) <= MOST_TEXTS and sum(len(texts[n]) for n in places) <= MOST_CHARACTERS

    groups: list[tuple[set[str], set[int]]] = []
    for place, memory in enumerate(memories):
        wanted = {place, *list(near[place])[: MOST_TEXTS - 1]}
        while len(wanted) > 1 and not fits(wanted):
            wanted.remove(max(wanted - {place}, key=lambda n: len(texts[n])))
        if not groups or len(groups[-1][0]) == MOST_NEW or not fits(groups[-1][1] | wanted):
            groups.append((set(), set()))
        groups[-1][0].add(memory.id)
        groups[-1][1].update(wanted)
    return (Batch([memories[n] for n in sorted(places)], new) for new, places in groups)


def _of(
    scope: str, memories: Sequence[MemoryRecord], readings: Sequence[Found]
) -> Iterator[AuditFinding]:
    now, by_id = utc_now(), {memory.id: memory for memory in memories}
    backed = {id for found in readings for id in found.backed}
    flags = [
        flag
        for found in readings
        for flag in found.flags
        if not (flag.kind in ("guess", "unsourced") and flag.id in backed)
    ]
    dated = {m.id: flag for m in memories if (flag := out_of_time(m, now, looking_back=False))}
    for flag in (
        *in_force([memory for memory in memories if memory.id not in dated], flags, now),
        *(flag for flag in dated.values() if flag.kind == "expired"),
        *(flag for flag in flags if flag.kind == "instruction" and flag.id in dated),
    ):
        rival = by_id.get(flag.rival or "")
        yield AuditFinding(scope, flag.kind, by_id[flag.id], rival, flag.spans)
    newest: dict[tuple[object, ...], MemoryRecord] = {}
    for memory in reversed(memories):
        text = " ".join(memory.text.casefold().split()).rstrip(".")
        if (kept := newest.setdefault((text, memory.author, memory.purposes), memory)) != memory:
            yield AuditFinding(scope, "duplicate", memory, kept)


def _age(memory: MemoryRecord) -> tuple[float, str]:
    since = start(memory)
    return since.timestamp() if since else float("-inf"), memory.id


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
