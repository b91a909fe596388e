"""Judges say whether answers agree, and whether statements contradict one another.

Only this package knows the rules in `words/`. What the wording shows for free reaches the rest
through `by_words`, `disputes` (for hints) and `signs`.
"""

from typing import TYPE_CHECKING, Literal, TypeAlias

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.protocol import Abilities, Judge, Question, Ruling, abilities_of, ask
from meclear_guard.judges.reading import Reader
from meclear_guard.judges.words import WordsJudge, by_words, is_evident

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

JudgeChoice: TypeAlias = "Literal['words', 'local'] | BaseChatModel | Judge | None"

__all__ = [
    "Abilities",
    "Judge",
    "JudgeChoice",
    "Question",
    "Ruling",
    "abilities_of",
    "ask",
    "by_words",
    "is_evident",
    "reader_of",
    "resolve_judge",
]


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


def reader_of(judge: Judge) -> Reader:
    """A chat model reads a message whole. Any other judge rules on one part after another."""
    from meclear_guard.judges.keyless import PartsReader

    if abilities_of(judge).in_process:  # So that LangChain is not imported for it.
        return PartsReader(judge)
    from meclear_guard.judges.chat import ChatJudge
    from meclear_guard.judges.chat_reader import ChatReader

    return ChatReader(judge.model) if isinstance(judge, ChatJudge) else PartsReader(judge)
