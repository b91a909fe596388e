"""Judges say whether answers agree, and whether statements contradict one another."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.protocol import Judge, Question, Ruling, ask
from meclear_guard.judges.words import WordsJudge

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

JudgeChoice: TypeAlias = "Literal['words', 'local'] | BaseChatModel | Judge | None"

__all__ = ["Judge", "JudgeChoice", "Question", "Ruling", "ask", "resolve_judge"]


def resolve_judge(choice: JudgeChoice) -> Judge:
    """Turn a `judge=` argument into a judge. `None` means `"words"`."""
    if choice is None or choice == "words":
        return WordsJudge()
    if choice == "local":
        from meclear_guard.judges.local import LocalJudge

        return LocalJudge()
    if isinstance(choice, Judge):
        return choice
    from langchain_core.language_models import BaseChatModel

    if isinstance(choice, BaseChatModel):
        from meclear_guard.judges.chat import ChatJudge

        return ChatJudge(choice)
    raise InvalidInputError(
        f"judge must be 'words', 'local', a LangChain chat model or a Judge, not {choice!r}."
    )
