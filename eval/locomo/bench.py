"""What the stages work with while they are on one conversation."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from rich.progress import Progress

from eval.locomo.dataset import Conversation
from eval.locomo.faults.fault import Fault
from eval.locomo.models.calls import CallFailed, Calls
from eval.locomo.models.clients import RecordedChat, chat
from eval.locomo.models.judging import Grader, method_judge
from eval.locomo.profile import Profile
from eval.locomo.reader import Agent, FrozenReader, unscreened
from eval.locomo.store import open_source
from meclear_guard import BackendError, Judge, MemoryRecord
from meclear_mem0 import GuardedMemory

T = TypeVar("T")
R = TypeVar("R")


@dataclass
class Bench:
    """Each part is made when first used, so a finished stage loads no model and no store."""

    profile: Profile
    conversation: Conversation
    folder: Path
    calls: Calls
    progress: Progress
    everyone: Sequence[Conversation] = ()
    faults: Mapping[tuple[str, int], Sequence[Fault]] = field(default_factory=dict)
    opened: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def model(self) -> RecordedChat:
        return chat(self.profile, "answer", self.calls)

    @cached_property
    def grade(self) -> Grader:
        return Grader(self.profile, self.calls)

    @cached_property
    def judge(self) -> Judge:
        return method_judge(self.profile, self.calls)

    @cached_property
    def client(self) -> Any:
        return self.opened.enter_context(
            open_source(self.profile, self.folder / "mem0", self.calls)
        )

    @cached_property
    def agent(self) -> Agent:
        guard = self.opened.enter_context(unscreened(GuardedMemory(self.client)))
        return Agent(guard, self.model, self.profile.top_k)

    @cached_property
    def reader(self) -> FrozenReader:
        reader = FrozenReader(self.model, varies=self.profile.roles["answer"].hosted)
        return self.opened.enter_context(closing(reader))

    def draws(self, name: str) -> list[str]:
        return [f"{name}-{trial}" for trial in range(self.profile.trials)]

    def trials(
        self, question: str, gold: str, memories: Sequence[MemoryRecord], name: str, *, right: bool
    ) -> tuple[bool, list[str]]:
        """Whether every trial is `right`, or every one wrong, and the answers up to a miss."""
        answers = []
        for draw in self.draws(name):
            answers.append(self.reader.answer(question, memories, draw))
            if self.grade(question, gold, answers[-1]).right != right:
                return False, answers
        return True, answers

    def bar(self, label: str, total: int) -> Callable[[], None]:
        for task in self.progress.task_ids[1:]:  # The first is the whole run's.
            self.progress.remove_task(task)
        task = self.progress.add_task(f"{self.conversation.id} {label}", total=total)
        return lambda: self.progress.advance(task)

    def close(self) -> None:
        self.opened.close()


def each(
    work: Callable[[T], R],
    items: Sequence[T],
    failed: Callable[[T, str], R],
    workers: int,
    advance: Callable[[], None] = lambda: None,
) -> list[R]:
    """`work` on every item, in order. An item whose call failed gives `failed(item, why)`."""

    def guarded(item: T) -> R:
        try:
            return work(item)
        except (CallFailed, BackendError) as error:
            return failed(item, str(error))
        finally:
            advance()

    with ThreadPoolExecutor(workers) as threads:
        return list(threads.map(guarded, items))
