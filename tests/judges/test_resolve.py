from dataclasses import dataclass

import pytest
from langchain_core.language_models import FakeListChatModel

from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.judges import Question, Ruling, resolve_judge
from meclear_guard.judges.chat import ChatJudge
from meclear_guard.judges.questions import Agrees
from meclear_guard.local.chat_model import LocalChatModel


def test_names_and_models_become_judges():
    choices = [None, "words", "local", LocalChatModel()]

    assert [resolve_judge(one).name for one in choices] == ["words", "words", "local", "local"]
    assert isinstance(resolve_judge(FakeListChatModel(responses=["yes"])), ChatJudge)


def test_a_judge_of_ones_own_is_kept():
    class Own:
        def decide(self, questions):
            return [Ruling("unsure")] * len(questions)

    own = Own()
    assert resolve_judge(own) is own


@pytest.mark.parametrize("choice", ["Local", "", 3, object()])
def test_anything_else_is_refused(choice):
    with pytest.raises(InvalidInputError, match="judge must be"):
        resolve_judge(choice)


def test_a_local_judge_without_its_model_fails_and_says_why(tmp_path, monkeypatch):
    @dataclass(frozen=True)
    class Unheard(Question):
        pass

    (tmp_path / "models").write_text("a file")
    monkeypatch.setenv("MECLEAR_MODELS", str(tmp_path / "models"))

    with pytest.warns(GuardWarning, match="cannot be stored"):
        rulings = resolve_judge("local").decide(
            [Agrees("My job?", "physician", "doctor"), Unheard()]
        )

    assert [ruling.answer for ruling in rulings] == ["failed", "unsupported"]
