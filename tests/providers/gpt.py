"""OpenAI's two APIs, by its guides to tools, reasoning and conversation state."""

from itertools import pairwise

from langchain_openai import ChatOpenAI

from tests.providers.mock import Mock, events, require, seal

_CALL = {"name": "weather", "arguments": "{}"}


def _last_text(item):
    content = item.get("content") if item.get("role") == "user" else None
    return content[-1].get("text") if isinstance(content, list) else content


class Chat(Mock):
    def model(self, **options):
        return ChatOpenAI(
            model="gpt-test", api_key="k", base_url=self.url, max_retries=0, **options
        )

    def answer(self, body, path):
        awaited = []
        for message in body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in awaited, "must respond to 'tool_calls'")
                awaited.remove(message["tool_call_id"])
            else:
                require(not awaited, "'tool_calls' must be followed by tool messages")
                awaited = [call["id"] for call in message.get("tool_calls", ())]
                require(awaited or message["content"] is not None, "content is null")
        require(body.get("tools", True), "tools is an empty array")
        reply = self.think(body["messages"], _last_text(body["messages"][-1]))
        call = {"index": 0, "id": f"call_{reply.id}", "type": "function", "function": _CALL}
        said = {"content": reply.text} if reply.text else {"content": None, "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "stop" if reply.text else "tool_calls"}
        choice["delta" if body.get("stream") else "message"] = {"role": "assistant", **said}
        result = {"id": f"chatcmpl-{reply.id}", "model": body["model"], "choices": [choice]}
        return events([result], named=False) if body.get("stream") else result


class Responses(Chat):
    """`stored` has the items of each response that was kept, and of each conversation."""

    history = "input"

    def __init__(self):
        super().__init__()
        self.stored, self._thoughts = {}, {}

    def model(self, **options):
        return super().model(use_responses_api=True, **options)

    def answer(self, body, path):
        previous, conversation = body.get("previous_response_id"), body.get("conversation")
        require(not previous or previous in self.stored, "Previous response not found")
        items = [*self.stored.get(previous or conversation, ()), *body["input"]]
        self._check(items, body)
        thoughts = [self._thoughts.get(item.get("id")) for item in items]
        reply = self.think([items, thoughts], _last_text(items[-1]))
        self._thoughts[f"rs_{reply.id}"] = seal(reply.thought)
        text = {"type": "output_text", "text": reply.text, "annotations": []}
        said = {"type": "message", "id": f"msg_{reply.id}", "role": "assistant", "content": [text]}
        call = {"type": "function_call", "id": f"fc_{reply.id}", "call_id": f"call_{reply.id}"}
        output = [{"type": "reasoning", "id": f"rs_{reply.id}", "summary": []}]
        output.append(said if reply.text else call | _CALL)
        if conversation or body.get("store") is not False:
            self.stored[conversation or f"resp_{reply.id}"] = [*items, *output]
        result = {"id": f"resp_{reply.id}", "object": "response", "created_at": 0}
        result |= {"model": body["model"], "status": "completed", "output": output}
        return events(list(_streamed(result, reply))) if body.get("stream") else result

    def _check(self, items, body):
        for before, item in pairwise([{}, *items, {}]):
            kind, _, number = item.get("id", "").partition("_")
            is_paired = kind in ("msg", "fc") and before.get("id") == f"rs_{number}"
            require(is_paired or kind not in ("msg", "fc"), "without its required 'reasoning' item")
            require(is_paired or before.get("type") != "reasoning", "without its following item")
        calls, results = (
            [item["call_id"] for item in items if item.get("type") == kind]
            for kind in ("function_call", "function_call_output")
        )
        require(calls == results, "No tool output found for function call")
        for tool in body.get("tools", ()):
            require(isinstance(tool.get("headers", {}), dict), "headers must be an object")


class Chained(Responses):
    """The provider keeps the history, and gets only what is new."""

    history = None

    def model(self, **options):
        return super().model(use_previous_response_id=True, **options)


def _streamed(result, reply):
    yield {"type": "response.created", "response": {**result, "output": []}}
    for index, item in enumerate(result["output"]):
        place = {"output_index": index, "item_id": item["id"], "content_index": 0}
        empty = dict.fromkeys(item.keys() & {"arguments"}, "")
        yield {"type": "response.output_item.added", "item": item | empty, **place}
        if item["type"] == "message":
            yield {"type": "response.output_text.delta", "delta": reply.text, **place}
            yield {"type": "response.output_text.done", "text": reply.text, **place}
        elif item["type"] == "function_call":
            yield {"type": "response.function_call_arguments.delta", "delta": "{}", **place}
        yield {"type": "response.output_item.done", "item": item, **place}
    yield {"type": "response.completed", "response": result}
