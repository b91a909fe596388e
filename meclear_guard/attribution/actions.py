"""Finds the earlier model call of a turn that memories steered. No tool runs."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from meclear_guard.attribution.case import NOTHING, Case, Subset
from meclear_guard.attribution.replays import Answerer, Inconclusive, Replays
from meclear_guard.attribution.report import Diagnosis, Step
from meclear_guard.attribution.votes import Votes, is_changed
from meclear_guard.judges import Judge
from meclear_guard.judges.questions import SameArgument
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.words import carries, content_words

_LEADS = 3


@dataclass(frozen=True)
class Decision:
    """One model call. `said` is its `spelled` tool calls, or else a sub-agent's answer."""

    id: str
    number: int
    question: str
    memories: tuple[MemoryRecord, ...]
    said: str
    acts: bool
    answerer: Answerer
    results: str = ""


def spelled(calls: Iterable[Mapping[str, Any]]) -> str:
    """Tool calls as one text, whatever their ids and order."""
    pairs = (_json([call["name"], call["args"]]) for call in calls)
    return f"[{', '.join(sorted(pairs))}]"


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else _json(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


class _CallReplays(Replays):
    """A replay is `"wrong"` if it asks for the recorded calls again, in any wording."""

    def difference(self, answer: str) -> Steps[tuple[str | None, str | None]]:
        """The first recorded tool that is not called so again, and the argument that differs."""
        others = json.loads(answer)
        for tool, old in (calls := json.loads(self.case.wrong_answer)):
            rivals = [call for call in others if call[0] == tool]
            if [tool, old] in rivals:
                others.remove([tool, old])
                continue
            if not rivals:
                return tool, None
            others.remove(rival := next((one for one in rivals if one not in calls), rivals[0]))
            for name in sorted(old.keys() | rival[1].keys()):
                one, other = old.get(name), rival[1].get(name)
                asked = SameArgument(self.case.question, tool, name, as_text(one), as_text(other))
                if one != other and not (yield from self.affirms(asked)):
                    return tool, name
        return (others[0][0] if others else None), None

    def _grade(self, answers: Iterable[str]) -> Steps[None]:
        for answer in answers:
            tool, _ = yield from self.difference(answer)
            self.grade(answer, "other" if tool else "wrong")


class Tracer:
    """The replays of a turn's calls, under one budget."""

    def __init__(
        self, case: Case, judge: Judge, budget: int | None, deadline: float | None
    ) -> None:
        self._case, self._judge, self._budget, self._deadline = case, judge, budget, deadline
        self._made: list[Replays] = []
        self._by_step: dict[str, Replays] = {}
        self._false: dict[MemoryRecord, bool] = {}

    def needs_no_memory(self, answerer: Answerer) -> Steps[bool]:
        """Whether the last call gives the wrong answer from the tools' results alone."""
        replays = self._open(Replays, self._case, answerer)
        return not (yield from self._changes(replays, NOTHING))

    def trace(self, decisions: Sequence[Decision]) -> Steps[Diagnosis]:
        """The likeliest calls are tried first. `not_memory` has tried them all."""
        leads = {one.id: _leads(one) for one in decisions}
        yield from self._refute(one.memories[p] for one in decisions for p in leads[one.id])
        told = f"{self._case.wrong_answer} {self._case.correction or ''}"

        def promise(one: Decision) -> tuple[bool, ...]:
            false = any(self._false.get(one.memories[p]) for p in leads[one.id])
            shows = carries(told, f"{one.said} {one.results}", self._case.question)
            return false, bool(leads[one.id]), shows

        unsteady, best = None, None
        for one in sorted(decisions, key=promise, reverse=True):
            if best and (
                best.refuted or all(one.memories[p].id in best.blamed for p in leads[one.id])
            ):
                continue
            first = sorted(leads[one.id], key=lambda p: not self._false.get(one.memories[p]))
            found = yield from self._culprits(self._replays(one), first)
            if found is None:
                unsteady = one
            elif found[0]:
                best = _either(best, (yield from self._blame(one, *found, decisions)))
        if best:
            return best
        if unsteady:
            raise Inconclusive(f"Step {unsteady.number} varies too much between calls.")
        return Diagnosis("not_memory", confidence=min(map(_sure, self._made), default=0.0))

    def with_cost(self, found: Diagnosis) -> Diagnosis:
        evidence = (*found.evidence, *(one for made in self._made for one in made.evidence))
        return replace(
            found,
            evidence=evidence,
            replays=len(evidence),
            judge_calls=found.judge_calls + sum(made.judge_calls for made in self._made),
            tokens=found.tokens + sum(made.tokens for made in self._made),
            rounds=found.rounds + sum(made.rounds for made in self._made),
        )

    @property
    def spent(self) -> int:
        return sum(len(made.evidence) for made in self._made)

    def spend(self, replays: int) -> None:
        """Count replays that were made elsewhere."""
        self._budget = None if self._budget is None else self._budget - replays

    def _culprits(self, replays: Replays, leads: list[int]) -> Steps[tuple[Subset, Subset] | None]:
        """A least removal that changes the call, and all that it needs. `None` if it is erratic."""
        whole = replays.case.everything
        order = [*leads, *sorted(whole.difference(leads))]

        def changes(out: Subset) -> Steps[bool]:
            return self._changes(replays, whole - out)

        for suspects in (leads[:1], order):
            if suspects and (yield from changes(frozenset(suspects))):
                break
        else:
            return NOTHING, NOTHING
        out = yield from _least(changes, suspects)

        def suffices(more: Subset) -> Steps[bool]:
            return not (yield from self._changes(replays, out | more))

        partners = NOTHING
        if not (yield from suffices(NOTHING)):
            if not (yield from suffices(whole)):
                return None
            words = content_words(" ".join(one.text for one in replays.case.records(out)))
            rest = [p for p in order if p not in out]
            rest.sort(key=lambda p: -len(words & content_words(replays.case.memories[p].text)))
            partners = yield from _least(suffices, rest)
        # One odd reply must not blame a memory.
        holds = yield from self._changes(replays, whole - out, lead=2)
        return (out, out | partners) if holds else None

    def _blame(
        self, step: Decision, out: Subset, needed: Subset, decisions: Sequence[Decision]
    ) -> Steps[Diagnosis]:
        replays = self._replays(step)
        guilty, cleared = replays.case.records(needed), replays.case.records(out)
        confidence = Votes(replays, is_changed).confidence([replays.case.everything - out])
        yield from self._refute(guilty)
        if false := [memory for memory in guilty if self._false.get(memory)]:
            guilty = cleared = false  # The others only fed the call.
        for one in decisions:
            own = frozenset(p for p, memory in enumerate(one.memories) if memory in cleared)
            if one is step or own.intersection(_leads(one)):
                replays = self._replays(one)
                kept = replays.case.everything - own
                if (yield from self._changes(replays, kept)) or one is step:
                    break
        tool = argument = None
        if isinstance(replays, _CallReplays):
            tool, argument = yield from replays.difference(Votes(replays, is_changed).answer(kept))
        blamed = frozenset(memory.id for memory in guilty)
        return Diagnosis(
            "unverified",  # Only running the tool could show that the answer is then right.
            blamed=blamed,
            refuted=frozenset(memory.id for memory in false),
            structure="single" if len(guilty) == 1 else "redundant" if len(out) > 1 else "joint",
            scores={memory.id: float(memory.id in blamed) for memory in step.memories},
            confidence=confidence,
            step=Step(one.number, one.id, tool, argument),
        )

    def _refute(self, memories: Iterable[MemoryRecord]) -> Steps[None]:
        new = tuple(dict.fromkeys(one for one in memories if one not in self._false))
        if new and not self._case.bare:
            asking = self._open(Replays, replace(self._case, memories=new), lambda *_: "")
            false = yield from asking.refuted(asking.case.everything)
            self._false |= {memory: p in false for p, memory in enumerate(new)}

    def _changes(self, replays: Replays, kept: Subset, lead: int = 1) -> Steps[bool]:
        if self._budget is not None:
            replays.budget = len(replays.evidence) + self._budget - self.spent
        votes = Votes(replays, is_changed)
        yield from replays.cover([kept])
        yield from votes.settle({kept: lead})
        return votes.passes(kept)

    def _replays(self, one: Decision) -> Replays:
        if one.id not in self._by_step:
            case, kind = Case(one.question, one.memories, one.said), Replays
            self._by_step[one.id] = self._open(
                _CallReplays if one.acts else kind, case, one.answerer
            )
        return self._by_step[one.id]

    def _open(self, kind: type[Replays], case: Case, answerer: Answerer) -> Replays:
        budget = 16 + 2 * len(case.memories)
        self._made.append(
            kind(case, answerer, self._judge, budget=budget, concurrency=2, deadline=self._deadline)
        )
        return self._made[-1]


def _either(best: Diagnosis | None, other: Diagnosis) -> Diagnosis:
    """Where other memories steered another call, only the tools could tell which are at fault."""
    if best is None or other.refuted:
        return other
    if other.blamed <= best.blamed:
        return best
    blamed, scores = best.blamed | other.blamed, dict.fromkeys(other.blamed, 1.0)
    return replace(best, blamed=blamed, structure="mixed", scores={**best.scores, **scores})


def _sure(replays: Replays) -> float:
    return Votes(replays, is_changed).confidence(replays.seen.keys() & {NOTHING})


def _leads(one: Decision) -> list[int]:
    """The memories whose words are in the call. They order the search, and prove nothing."""
    values = [v for _, args in json.loads(one.said) for v in args.values()] if one.acts else None
    said = one.said if values is None else " ".join(map(as_text, values))
    words = content_words(said) - content_words(one.question) - {"user"}
    shared = {p: len(words & content_words(memory.text)) for p, memory in enumerate(one.memories)}
    return sorted(filter(shared.get, shared), key=lambda p: -shared[p])[:_LEADS]


def _least(passes: Callable[[Subset], Steps[bool]], order: list[int]) -> Steps[Subset]:
    """A least subset that passes, as all of `order` does and nothing does not, by halving."""
    found = NOTHING
    while order:
        low, high = 0, len(order)
        while high - low > 1:
            middle = (low + high) // 2 if low else 1
            enough = yield from passes(found.union(order[:middle]))
            low, high = (low, middle) if enough else (middle, high)
        found, order = found | {order[low]}, order[:low]
        if order and (yield from passes(found)):
            break
    return found
