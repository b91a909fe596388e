"""An OpenAI-compatible model that loses nothing between the chat route and its server.

`ChatOpenAI` keeps only the fields that it knows. DeepSeek's `reasoning_content` and Gemini's
`extra_content` are among the others, and a tool loop fails without them.
"""

from typing import Any

from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI

from meclear_server.models import RELAYED, RELAYED_CALLS


class RelayChatModel(ChatOpenAI):
    """A call with an `extra_body` is the route's. Any other is made as `ChatOpenAI` makes it."""

    def _use_responses_api(self, payload: dict[str, Any]) -> bool:
        return payload.get("extra_body") is None and super()._use_responses_api(payload)

    def _get_request_payload(self, input_: Any, **kwargs: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, **kwargs)
        if (extra := payload.get("extra_body")) is None:
            return payload
        messages = self._convert_input(input_).to_messages()
        for sent, message in zip(payload["messages"], messages, strict=True):
            kept = message.additional_kwargs
            sent |= {name: kept[name] for name in kept.get(RELAYED, ()) if name in kept}
            for call in sent.get("tool_calls", ()):
                call |= kept.get(RELAYED_CALLS, {}).get(call["id"], {})
                if call["type"] != "function":
                    del call["function"]
        if "max_tokens" in extra:  # Not every server knows the name that it would be given.
            payload.pop("max_completion_tokens", None)
        if "response_format" in payload:  # The client would parse the reply, and raise if cut off.
            payload["extra_body"] = extra | {"response_format": payload.pop("response_format")}
        return payload

    def _create_chat_result(self, response: Any, *args: Any, **kwargs: Any) -> ChatResult:
        result = super()._create_chat_result(response, *args, **kwargs)
        raw = response if isinstance(response, dict) else response.to_dict(warnings=False)
        result.generations[0].message.response_metadata[RELAYED] = [raw]
        return result

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], *args: Any, **kwargs: Any
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args, **kwargs)
        if converted is not None:
            # With no id: LangChain would merge the chunks that share one.
            converted.message.response_metadata[RELAYED] = [_without_nulls(chunk | {"id": None})]
        return converted


def _without_nulls(value: Any) -> Any:
    """The SDK fills in a null for each field that a chunk did not have."""
    if isinstance(value, dict):
        return {name: _without_nulls(part) for name, part in value.items() if part is not None}
    return [_without_nulls(part) for part in value] if isinstance(value, list) else value
