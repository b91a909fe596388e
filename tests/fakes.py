"""Stand-ins for models. Everything else in the tests is real."""

import json
import re
from collections.abc import Callable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.store.memory import InMemoryStore
from pydantic import Field

from eval.standins import CORRECTION as CORRECTION
from eval.standins import DIMS as DIMS
from eval.standins import QUESTION as QUESTION
from eval.standins import WordEmbeddings as WordEmbeddings
from eval.standins import word_index
from meclear_guard.text import notes

CITIES = ("Paris", "Oslo", "Rome")


def word_store():
    return InMemoryStore(index=word_index())


def prompt_of(messages):
    """All the text that a model is sent, the arguments of earlier tool calls included."""
    return "\n".join(f"{m.text}{getattr(m, 'tool_calls', None) or ''}" for m in messages)


def name_a_city(messages):
    """Paris wins wherever it stands in the request, so any trace of it gives the wrong answer."""
    prompt = prompt_of(messages)
    city = next((city for city in CITIES if city in prompt), None)
    return f"You live in {city}." if city else "I don't know."


def search_first(tool, reply=name_a_city):
    """Calls `tool` with the user's words, then replies."""

    def respond(messages):
        if messages[-1].type != "human":
            return reply(messages)
        query = notes.split(messages[-1].text)[1]
        call = {"name": tool, "args": {"query": query}, "id": f"call_{len(messages)}"}
        return AIMessage("", tool_calls=[call])

    return respond


class FakeModel(BaseChatModel):
    """Replies with `respond(messages)`, and keeps each request and its settings."""

    respond: Callable[[list], Any] = name_a_city
    model_name: str = "fake"
    requests: list = Field(default_factory=list)
    settings: list = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "fake"

    @property
    def last_prompt(self):
        return prompt_of(self.requests[-1])

    def bind_tools(self, tools, **kwargs):
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **kwargs)

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.requests.append(messages)
        self.settings.append(kwargs)
        reply = self.respond(messages)
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        reply = self._generate(messages, **kwargs).generations[0].message
        yield ChatGenerationChunk(message=AIMessageChunk("", tool_calls=reply.tool_calls))
        for word in re.findall(r"\S+\s*", reply.text):
            yield ChatGenerationChunk(message=AIMessageChunk(word))


def config(thread="t1", user="ana"):
    return {"configurable": {"thread_id": thread, "user_id": user}}


def say(agent, text, thread="t1", user="ana"):
    """The agent's reply to one message."""
    state = agent.invoke({"messages": [{"role": "user", "content": text}]}, config(thread, user))
    return state["messages"][-1]


def seed(guard, scope="ana"):
    """One false memory, the true one, and two that have nothing to do with it."""
    texts = {
        "false": "User lives in Paris",
        "true": "User's home is a flat in Oslo",
        "tea": "User drinks green tea",
        "cat": "User has a cat called Miso",
    }
    return {name: guard.remember(text, scope=scope).id for name, text in texts.items()}


def recalled(guard, query=QUESTION, scope="ana", **options):
    """The ids of the stored memories that a recall gives, without the corrections' facts."""
    found = guard.recall(query, scope=scope, **{"k": 50, **options})
    return {memory.id for memory in found if not memory.id.startswith("cor_")}


def served(guard, query=QUESTION, scope="ana", **options):
    return [memory.text for memory in guard.recall(query, scope=scope, **{"k": 50, **options})]


def reader(
    read=lambda case: {"changes": []},
    locate=lambda case: {"cut": []},
    compare=lambda case: {"found": []},
):
    """A chat judge that gives these replies to the reader's requests, and "no" to any other."""

    def respond(messages):
        case = json.loads(messages[-1].text)
        replies = {"today": read, "claims": locate, "new": compare}
        reply = next((give(case) for name, give in replies.items() if name in case), "no")
        return reply if isinstance(reply, str) else json.dumps(reply)

    return FakeModel(model_name="judge", respond=respond)
