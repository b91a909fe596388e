"""Stage 2: the questions that the agent gets right every time, before any fault."""

from eval.locomo.bench import Bench, each
from eval.locomo.cases import Asked, Memory
from eval.locomo.dataset import ADVERSARIAL
from eval.locomo.reader import Agent


def ask_all(bench: Bench) -> list[Asked]:
    blanks = [
        Asked(index=question.index, question=question.text, gold=question.answer)
        for question in bench.conversation.questions
        if question.category != ADVERSARIAL
    ]
    agent = bench.agent
    return each(
        lambda blank: ask(bench, agent, blank),
        blanks,
        lambda blank, why: blank.model_copy(update={"error": why}),
        bench.profile.workers,
        bench.bar("clean questions", len(blanks)),
    )


def ask(bench: Bench, agent: Agent, asked: Asked) -> Asked:
    """The agent recalls from Mem0 for the first trial. Later ones repeat its context."""
    said = agent.ask(asked.question, bench.conversation.id, bench.draws("clean")[0])
    clean, answers = False, [said.text]
    if bench.grade(asked.question, asked.gold, said.text).right:
        clean, answers = bench.trials(
            asked.question, asked.gold, said.memories, "clean", right=True
        )
    memories = [Memory(id=m.id, text=m.text, created_at=m.created_at) for m in said.memories]
    return asked.model_copy(update={"memories": memories, "answers": answers, "clean": clean})
