"""The `llm` baseline: the diagnosis role reads the memories and scores them, with no replay."""

from functools import partial

from langchain_core.messages import AIMessage

from eval.locomo.files import prompt
from eval.locomo.models.calls import Calls
from eval.locomo.models.clients import chat, json_object
from eval.locomo.models.messages import case_messages
from eval.locomo.profile import Profile


def score_memories(
    profile: Profile,
    calls: Calls,
    *,
    question: str,
    wrong_answer: str,
    reference: str,
    memories: list[str],
) -> tuple[list[float], list[AIMessage]]:
    """A score from 0 to 1 for each memory, and the replies that gave them."""
    read = partial(_read_scores, len(memories))
    model = chat(profile, "diagnosis", calls, read)
    case = {"question": question, "wrong_answer": wrong_answer, "reference": reference}
    if profile.roles["diagnosis"].hosted:
        reply = model.invoke(case_messages(prompt("diagnose"), **case, memories=memories))
        return read(reply.text), [reply]
    # A small model writes no JSON, so it says yes or no to one memory at a time.
    replies = model.batch([prompt("diagnose_small").format(**case, memory=m) for m in memories])
    return [float(reply.text.lower().startswith("yes")) for reply in replies], replies


def _read_scores(count: int, text: str) -> list[float]:
    scores = [float(score) for score in json_object(text)["scores"]]
    if len(scores) != count or not all(0 <= score <= 1 for score in scores):
        raise ValueError("not one score from 0 to 1 for each memory")
    return scores
