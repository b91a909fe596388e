"""Makes replays and has them judged, within a budget and a deadline."""

import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any, TypeAlias

from meclear_guard.attribution.case import Case, Subset
from meclear_guard.attribution.report import Outcome, Replay
from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.judges import Judge, Question, ask
from meclear_guard.judges.questions import Refutes, Repeats, SameArgument
from meclear_guard.judges.rate_limits import retry_after, wait_out
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Call, Steps, gather
from meclear_guard.telemetry import count_call

Answerer: TypeAlias = Callable[[str, list[MemoryRecord]], Any]

_CACHED = (
    "The answerer returned the same message twice, so its replays come from an LLM cache and "
    "confirm nothing. Give its model cache=False."
)


class Inconclusive(Exception):
    """Ends a diagnosis that cannot go on. It never leaves the package."""


class Replays:
    """Everything that one diagnosis has asked of the answerer and the judge."""

    def __init__(
        self,
        case: Case,
        answerer: Answerer,
        judge: Judge,
        *,
        budget: int,
        concurrency: int,
        deadline: float | None,
        recalled: str | None = None,
    ) -> None:
        self.case = case
        self.budget = budget
        self.concurrency = concurrency
        self.evidence: list[Replay] = []
        self.seen: dict[Subset, list[Replay]] = {}
        self.judge_calls = self.tokens = self.rounds = 0
        self._answerer = answerer
        self._judge = judge
        self._deadline = deadline
        self._recalled = recalled
        self._affirmed: dict[Question, bool] = {}
        self._message_ids: set[str] = set()
        # No judge is needed for the rejected answer, nor for a model that only asked for a tool.
        self._outcomes: dict[str, Outcome] = {"": "other", _plain(case.wrong_answer): "wrong"}

    @property
    def left(self) -> int:
        return self.budget - len(self.evidence)

    def cover(self, subsets: Iterable[Subset]) -> Steps[None]:
        """Replay those of the subsets that have no answer yet."""
        yield from self.make([s for s in dict.fromkeys(subsets) if s not in self.seen])

    def make(self, subsets: Sequence[Subset]) -> Steps[None]:
        """Replay each subset afresh, all in one round, and wait out rate limits."""
        for attempt in count():
            if not (failures := (yield from self._round(subsets))):
                return
            subsets, errors = zip(*failures, strict=True)
            if (error := (yield from wait_out(errors, attempt, self._deadline))) is None:
                continue
            if (wait := retry_after(error, attempt)) is None:
                raise self._failure(f"The answerer raised {type(error).__name__}.")
            raise Inconclusive(f"The model is rate limited: retry in {wait:.0f} s.")

    def refuted(self, blamed: Subset) -> Steps[Subset]:
        """Those of the memories that the judge finds false."""
        case = self.case
        questions = {
            position: Refutes(
                case.question,
                case.memories[position].text,
                case.reference,
                case.correction,
                case.wrong_answer,
            )
            for position in sorted(blamed)
            if not _has_ended(case.memories[position])
        }
        affirmed = yield from self._ask(questions.values())
        return frozenset(p for p, question in questions.items() if question in affirmed)

    def affirms(self, question: Question) -> Steps[bool]:
        if question not in self._affirmed:
            self._affirmed[question] = bool((yield from self._ask([question])))
        return self._affirmed[question]

    def grade(self, answer: str, outcome: Outcome) -> None:
        self._outcomes[_plain(answer)] = outcome

    def _round(self, subsets: Sequence[Subset]) -> Steps[list[tuple[Subset, Exception]]]:
        if not subsets:
            return []
        if len(subsets) > self.left:
            raise Inconclusive(f"It needs more than max_replays={self.budget} replays.")
        if self._late():
            raise Inconclusive("The time ran out.")
        self.rounds += 1
        replies = yield from gather(
            [self._call(subset) for subset in subsets],
            limit=self.concurrency,
            deadline=self._deadline,
        )
        for reply in replies:
            count_call("replay", reply)
        answers = [self._read(reply) for reply in replies]
        try:
            yield from self._grade(answer for answer in answers if isinstance(answer, str))
        finally:
            for subset, answer in zip(subsets, answers, strict=True):
                self._note(subset, answer if isinstance(answer, str) else None)
        return [(s, a) for s, a in zip(subsets, answers, strict=True) if isinstance(a, Exception)]

    def _call(self, subset: Subset) -> Call[Any]:
        arguments = self.case.question, self.case.records(subset)
        twin = getattr(self._answerer, "acall", None)
        return Call(partial(self._answerer, *arguments), twin and partial(twin, *arguments))

    def _read(self, reply: Any) -> str | Exception:
        if isinstance(reply, InvalidInputError):
            raise reply  # The caller's mistake, which no retry would mend.
        if isinstance(reply, str | Exception):
            return reply
        text = getattr(reply, "text", None)
        if not isinstance(text, str):
            raise InvalidInputError(
                f"The answerer must return a string or a message, not {type(reply).__name__}."
            )
        self.tokens += (getattr(reply, "usage_metadata", None) or {}).get("total_tokens", 0)
        self._check_fresh(getattr(reply, "id", None))
        return str(text)

    def _check_fresh(self, message_id: str | None) -> None:
        """An LLM cache hands back the same message, id and all."""
        if message_id in self._message_ids:
            warnings.warn(_CACHED, GuardWarning, stacklevel=2)
        elif message_id:
            self._message_ids.add(message_id)

    def _note(self, subset: Subset, answer: str | None) -> None:
        outcome = "failed" if answer is None else self._outcomes.get(_plain(answer), "failed")
        replay = Replay(self.case.ids(subset), answer, outcome)
        self.evidence.append(replay)
        if outcome != "failed":
            self.seen.setdefault(subset, []).append(replay)

    def _grade(self, answers: Iterable[str]) -> Steps[None]:
        """Judge each new wording once. Both questions go out together, to wait only once."""
        case = self.case
        new = {key: a for a in answers if (key := _plain(a)) not in self._outcomes}
        agrees = {} if case.bare else {key: case.about(answer) for key, answer in new.items()}
        repeats = {
            key: Repeats(case.question, answer, case.wrong_answer, case.correction, self._recalled)
            for key, answer in new.items()
        }
        affirmed = yield from self._ask([*agrees.values(), *repeats.values()])
        for key in new:
            right, wrong = agrees.get(key) in affirmed, repeats[key] in affirmed
            self._outcomes[key] = "right" if right else "wrong" if wrong else "other"

    def _ask(self, questions: Iterable[Question]) -> Steps[set[Question]]:
        """The questions to which the judge says yes."""
        distinct = list(dict.fromkeys(questions))
        rulings = yield from ask(self._judge, distinct, deadline=self._deadline)
        self.judge_calls += sum(ruling.calls for ruling in rulings)
        self.tokens += sum(ruling.tokens for ruling in rulings)
        for question, ruling in zip(distinct, rulings, strict=True):
            if ruling.answer == "failed":
                raise self._failure("The judge failed, or its reply was unreadable.")
            # A judge that cannot tell falsehood refutes nothing, which is safe.
            if ruling.answer == "unsupported" and not isinstance(question, Refutes | SameArgument):
                raise Inconclusive(f"The judge does not support {type(question).__name__}.")
        return {q for q, ruling in zip(distinct, rulings, strict=True) if ruling.answer == "yes"}

    def _late(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def _failure(self, reason: str) -> Inconclusive:
        return Inconclusive("The time ran out." if self._late() else reason)


def _has_ended(memory: MemoryRecord) -> bool:
    """A fact that is on record as over was true of its time, whatever holds now."""
    return memory.valid_to is not None and memory.valid_to <= utc_now()


def _plain(answer: str) -> str:
    return " ".join(answer.casefold().split()).rstrip(".!")
