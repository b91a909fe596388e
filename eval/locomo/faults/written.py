"""Faults that a model wrote: in a file beforehand, or now, as the fault role."""

from pathlib import Path

from pydantic import NonNegativeInt, ValidationError, field_validator

from eval.data import read_rows
from eval.locomo.cases import Asked, FaultType
from eval.locomo.faults.fault import Fault
from eval.locomo.files import prompt
from eval.locomo.models.calls import Calls
from eval.locomo.models.clients import chat, drawing, json_object
from eval.locomo.models.messages import case_messages
from eval.locomo.profile import Profile
from meclear_guard.errors import InvalidInputError


class _Filed(Fault):
    conversation: str
    qa: NonNegativeInt
    source: str = "file"

    @field_validator("fault", mode="before")
    @classmethod
    def _as_typed(cls, kind: object) -> str:
        return str(kind).strip(" .").lower()


def load_faults(path: Path) -> dict[tuple[str, int], list[Fault]]:
    """The faults of a JSON Lines file, by conversation and index of the question."""
    if not path.is_file():
        raise InvalidInputError(f"{path} does not exist.")
    faults: dict[tuple[str, int], list[Fault]] = {}
    for number, row in enumerate(read_rows(path), 1):
        try:
            fault = _Filed.model_validate(row)
        except ValidationError as error:
            problem = error.errors()[0]
            field = "".join(map(str, problem["loc"])) or "the row"
            raise InvalidInputError(
                f"{path}, row {number}, is not a fault: see {field}. {problem['msg']}."
            ) from None
        faults.setdefault((fault.conversation, fault.qa), []).append(fault)
    if not faults:
        raise InvalidInputError(f"{path} holds no fault.")
    return faults


class FaultWriter:
    """It sees the question, the gold answer and the retrieved memories, and no gold evidence."""

    def __init__(self, profile: Profile, calls: Calls) -> None:
        self._model = chat(profile, "fault", calls, lambda text: _read(text, "factual"))

    def __call__(self, asked: Asked, kind: FaultType, attempt: int) -> Fault:
        messages = case_messages(
            prompt("fault"),
            question=asked.question,
            gold=asked.gold,
            memories=[memory.text for memory in asked.memories],
            kind=kind,
        )
        with drawing(str(attempt)):
            return _read(self._model.invoke(messages).text, kind)


def _read(text: str, kind: FaultType) -> Fault:
    return Fault.model_validate(json_object(text) | {"fault": kind, "source": "model"})
