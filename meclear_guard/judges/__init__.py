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
    """Turn a `judge=` argument into a judge. `None` means `"words"`.

    A `LocalChatModel` means `"local"`: so small a model cannot follow the chat judge's prompts.
    """
    if choice is None or choice == "words":
        return WordsJudge()
    if isinstance(choice, Judge):
        return choice
    if choice != "local":
        from langchain_core.language_models import BaseChatModel

        from meclear_guard.judges.chat import ChatJudge
        from meclear_guard.local.chat_model import LocalChatModel

        if not isinstance(choice, BaseChatModel):
            raise InvalidInputError(
                f"judge must be 'words', 'local', a chat model or a Judge, not {choice!r}."
            )
        if not isinstance(choice, LocalChatModel):
            return ChatJudge(choice)
    from meclear_guard.judges.local import LocalJudge

    return LocalJudge()
