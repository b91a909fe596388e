import pytest

from meclear_guard.local.entailment import ENGLISH, MULTILINGUAL, model_for


@pytest.mark.parametrize(
    "text", ["", "42", "Paris", "Lives in São Paulo", "I live in Los Angeles with my fiancée."]
)
def test_english_needs_only_the_english_model(text):
    assert model_for("User has a cat.", text) == ENGLISH


@pytest.mark.parametrize(
    "text", ["Vivo en Madrid.", "Ich wohne in Bonn.", "Я живу в Казани.", "我住在北京", "मेरा घर"]
)
def test_one_text_in_another_language_needs_the_multilingual_model(text):
    assert model_for("User has a cat.", text) == MULTILINGUAL
