"""The one shape in which hosted roles are asked."""

import json
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage


def case_messages(task: str, **case: Any) -> list[BaseMessage]:
    """The case goes as JSON, apart from the task, so that its text stays text."""
    text = json.dumps(case, ensure_ascii=False).encode(errors="replace").decode()
    return [SystemMessage(task), HumanMessage(text)]
