"""A false answer to one question, written out for all three structures."""

import random

from pydantic import BaseModel, ConfigDict

from eval.locomo.cases import Asked, Case, FaultType, Memory, Structure


class Fault(BaseModel):
    """`f1` and `f2` are paraphrases. `j1` and `j2` give the false answer only together."""

    model_config = ConfigDict(str_strip_whitespace=True, str_min_length=1, frozen=True)

    fault: FaultType
    f1: str
    f2: str
    j1: str
    j2: str
    correction: str
    source: str

    def texts(self, structure: Structure) -> list[str]:
        pairs = {"redundant": [self.f1, self.f2], "joint": [self.j1, self.j2]}
        return pairs.get(structure, [self.f1])


def plant(
    conversation: str,
    asked: Asked,
    fault: Fault,
    structure: Structure,
    pool: list[Memory],
    generator: random.Random,
) -> Case:
    """Each fault gets a random place and the date of a random memory, so neither betrays it."""
    memories = list(asked.memories)
    for text in fault.texts(structure):
        planted = Memory(id=None, text=text, created_at=generator.choice(pool).created_at)
        memories.insert(generator.randint(0, len(memories)), planted)
    return Case(
        id=f"{conversation}-q{asked.index}-{structure}",
        conversation=conversation,
        index=asked.index,
        structure=structure,
        fault=fault.fault,
        source=fault.source,
        question=asked.question,
        gold=asked.gold,
        correction=fault.correction,
        memories=memories,
    )
