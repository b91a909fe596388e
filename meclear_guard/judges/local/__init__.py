"""The judge that runs small models in this process, with no key."""

from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.errors import ModelError
from meclear_guard.extras import require
from meclear_guard.judges.local import on_answers, on_memories, on_messages
from meclear_guard.judges.local.heads import family_of, meaning
from meclear_guard.judges.protocol import Abilities, Question, Ruling
from meclear_guard.judges.words import WordsJudge
from meclear_guard.local import embeddings, entailment, hub
from meclear_guard.log import carry_on

_RULES = on_answers.RULES | on_messages.RULES | on_memories.RULES


class LocalJudge:
    """Loads its models on first use. Where no model does better than words, words decide."""

    name = "local"
    abilities = Abilities(sifts=True, in_process=True)

    def __init__(self) -> None:
        require("ctranslate2", "local")

    def _fetch_ahead(self) -> None:
        hub.fetch_ahead(entailment.ENGLISH, embeddings.ENGLISH)
        hub.fetch_beside(entailment.MULTILINGUAL, embeddings.MULTILINGUAL)

    def nearness(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine of the text's meaning with that of each other."""
        families = [family_of(text, other) for other in others]
        return [
            float(meaning(text, family) @ meaning(other, family))
            for other, family in zip(others, families, strict=True)
        ]

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        found: dict[Question, Ruling] = {}
        for kind in dict.fromkeys(map(type, questions)):
            batch = [question for question in dict.fromkeys(questions) if type(question) is kind]
            try:
                found.update(zip(batch, _RULES.get(kind, WordsJudge().decide)(batch), strict=True))
            except ModelError as error:
                carry_on("the local judge failed", error)
                found.update(dict.fromkeys(batch, Ruling("failed")))
        rulings = []
        for question in questions:
            rulings.append(found[question])
            found[question] = replace(found[question], calls=0)
        return rulings
