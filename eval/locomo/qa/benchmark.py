"""Ingests conversations, answers their questions, and judges the answers."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from langchain_core.messages import AIMessage
from rich.progress import Progress

from eval.locomo.bench import each
from eval.locomo.dataset import ADVERSARIAL, Conversation
from eval.locomo.files import digest, prompt, read_json, write_json
from eval.locomo.hosted_mem0 import hosted
from eval.locomo.models.calls import CallFailed, Calls
from eval.locomo.models.clients import chat
from eval.locomo.models.judging import Grader, method_judge
from eval.locomo.profile import Profile
from eval.locomo.qa.rows import Answered, Sheet
from eval.locomo.reader import Agent, request
from eval.locomo.stages.manifests import changes
from eval.locomo.store import entries_of, ingest, open_source, rows_of
from meclear_guard import ConflictError, InvalidInputError, MemoryGuard, MemoryRecord
from meclear_mem0 import GuardedMemory

Store = Literal["open-source", "hosted"]
Screening = Literal["off", "words", "local", "profile"]


@dataclass
class Benchmark:
    """All ways of answering share the folder's memories and its record of calls.

    Attributes:
        screening: The judge that screens, or `"off"`. It means nothing without `guard`.
        prefix: Starts each conversation's `user_id`.
    """

    profile: Profile
    conversations: Sequence[Conversation]
    out: Path
    calls: Calls
    progress: Progress
    store: Store = "open-source"
    guard: bool = True
    screening: Screening = "words"
    adversarial: bool = False
    prefix: str = "locomo"

    def __post_init__(self) -> None:
        mode = f"screening-{self.screening}" if self.guard else "guard-off"
        self.sheet = Sheet(self.out / f"qa-{mode}.json")

    def refuse_changes(self) -> None:
        for conversation in self.conversations:
            if (path := self.out / conversation.id / "ingested.json").is_file():
                _refuse(
                    f"{conversation.id} was ingested", read_json(path), self._pool(conversation)
                )
        if self.sheet.rows:
            _refuse(
                f"{self.sheet.csv} was made", self.sheet.terms.get("answer", {}), self._answering()
            )

    def ingest(self) -> None:
        for conversation in self.conversations:
            with self._open(conversation) as client:
                self._fill(conversation, client)

    def answer(self) -> None:
        """Ingest what is missing, and answer each question that has no response yet."""
        self.sheet.terms["answer"] = self._answering()
        for conversation in self.conversations:
            if waiting := [row for row in self._rows(conversation) if row.response is None]:
                with self._open(conversation) as client:
                    self._fill(conversation, client)
                    with self._answerer(conversation, client) as answerer:
                        self._each(f"{conversation.id} answers", answerer, waiting)

    def judge(self) -> None:
        """Judge each response that has no result yet, or all of them if the judge has changed."""
        answered = [row for row in self.sheet.rows.values() if row.response is not None]
        if not self.sheet.rows:
            raise InvalidInputError(f"{self.sheet.csv} has no answers to judge. Run `qa answer`.")
        terms = self.profile.settings("judge") | {"prompt": digest(prompt("grade"))}
        for row in answered if self.sheet.terms.get("judge") != terms else ():
            row.result, row.reasoning = None, ""
        self.sheet.terms["judge"] = terms
        grader = Grader(self.profile, self.calls)

        def judged(row: Answered) -> dict[str, Any]:
            grade = grader(row.question, row.answer, row.response or "")
            return {"result": "CORRECT" if grade.right else "WRONG", "reasoning": grade.reason}

        self._each("judging", judged, [row for row in answered if row.result is None])

    def clean_up(self) -> int:
        """Delete the conversations' memories, and keep the answers. Returns how many went."""
        deleted = 0
        for conversation in self.conversations:
            folder, user = self.out / conversation.id, self._user(conversation)
            if (marker := folder / "ingested.json").is_file():
                made = read_json(marker)
                where = {name: made.get(name) for name in ("mem0", "user_id")}
                _refuse(
                    f"{conversation.id} was ingested", where, {"mem0": self.store, "user_id": user}
                )
            if self.store == "hosted" or marker.is_file():
                with self._open(conversation) as client:
                    deleted += len(rows_of(client, user))
                    client.delete_all(user_id=user)
            if marker.is_file():
                shutil.rmtree(folder)
        return deleted

    def rows(self) -> list[Answered]:
        """The chosen questions, as far as they have been asked."""
        chosen = (row for c in self.conversations for row in self._rows(c))
        return [row for row in chosen if row.question_id in self.sheet.rows]

    def _rows(self, conversation: Conversation) -> list[Answered]:
        blanks = (
            Answered(
                sample_id=conversation.id,
                question_id=f"{conversation.id}-q{question.index}",
                question=question.text,
                answer=question.answer,
                category=question.category,
            )
            for question in conversation.questions
            if self.adversarial or question.category != ADVERSARIAL
        )
        return [self.sheet.rows.get(blank.question_id, blank) for blank in blanks]

    def _each(
        self, label: str, work: Callable[[Answered], dict[str, Any]], rows: list[Answered]
    ) -> None:
        task = self.progress.add_task(label, total=len(rows))
        done = each(
            lambda row: row.model_copy(update=work(row) | {"error": None}),
            rows,
            lambda row, why: row.model_copy(update={"error": why}),
            self.profile.workers,
            lambda: self.progress.advance(task),
        )
        self.sheet.save(done)
        self.progress.remove_task(task)

    @contextmanager
    def _answerer(
        self, conversation: Conversation, client: Any
    ) -> Iterator[Callable[[Answered], dict[str, Any]]]:
        model, user = chat(self.profile, "answer", self.calls), self._user(conversation)
        k = self.profile.top_k
        if not self.guard:
            yield _timed(
                lambda question: model.invoke(request(question, _search(client, question, user, k)))
            )
            return
        by_profile = self.screening == "profile"
        with MemoryGuard(
            GuardedMemory(client),
            ledger="sqlite://",
            judge=method_judge(self.profile, self.calls)
            if by_profile
            else "local"
            if self.screening == "local"
            else "words",
            screening=self.screening != "off",
            on_error="raise",
        ) as guard:
            agent = Agent(guard, model, k)
            yield _timed(lambda question: agent.reply(question, user, "0"))

    def _open(self, conversation: Conversation) -> AbstractContextManager[Any]:
        if self.store == "hosted":
            return hosted()
        return open_source(self.profile, self.out / conversation.id / "mem0", self.calls)

    def _fill(self, conversation: Conversation, client: Any) -> None:
        folder, entries = self.out / conversation.id, entries_of(conversation, infer=self._infers)
        write_json(folder / "ingested.json", self._pool(conversation))
        task = self.progress.add_task(f"{conversation.id} ingest", total=len(entries))
        ingest(
            client,
            self._user(conversation),
            entries,
            folder / "journal.json",
            infer=self._infers,
            advance=lambda: self.progress.advance(task),
        )
        self.progress.remove_task(task)

    @property
    def _infers(self) -> bool:
        return self.store == "hosted" or self.profile.roles["memory"].hosted

    def _user(self, conversation: Conversation) -> str:
        return f"{self.prefix}-{conversation.id}"

    def _pool(self, conversation: Conversation) -> dict[str, Any]:
        own = () if self.store == "hosted" else ("memory", "embedding", "without_hybrid_search")
        return self.profile.settings(*own) | {
            "mem0": self.store,
            "user_id": self._user(conversation),
            "--data or --sessions": digest(entries_of(conversation, infer=self._infers)),
        }

    def _answering(self) -> dict[str, Any]:
        roles = ("answer", "judge") if self.guard and self.screening == "profile" else ("answer",)
        return self.profile.settings("top_k", *roles) | {
            "prompts/agent.txt": digest(prompt("agent"))
        }


def _refuse(what: str, old: dict[str, Any], new: dict[str, Any]) -> None:
    if changed := list(changes(old, new)):
        raise ConflictError(
            f"{what} with another {', '.join(changed)}. Undo the change, or choose another --out."
        )


def _search(client: Any, question: str, user: str, k: int) -> list[MemoryRecord]:
    try:
        found = client.search(question, filters={"user_id": user}, top_k=k)["results"]
    except CallFailed:
        raise
    except Exception as error:
        raise CallFailed(f"Mem0's search raised {type(error).__name__}.") from error
    return [MemoryRecord(row["id"], row["memory"], row.get("created_at")) for row in found]


def _timed(reply: Callable[[str], AIMessage]) -> Callable[[Answered], dict[str, Any]]:
    def answered(row: Answered) -> dict[str, Any]:
        started = time.monotonic()
        message = reply(row.question)
        seconds = time.monotonic() - started + message.response_metadata["seconds_saved"]
        usage: dict[str, Any] = dict(message.usage_metadata or {})
        tokens = {
            name: usage.get(name) for name in ("input_tokens", "output_tokens", "total_tokens")
        }
        return {"response": str(message.text), "time_cost": round(seconds, 3), **tokens}

    return answered
