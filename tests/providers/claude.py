"""Claude, on Anthropic's API and on Bedrock's Converse.

The rules are those of platform.claude.com/docs/build-with-claude/preserved-thinking, and of its
pages on tool use.
"""

import json
import struct
from zlib import crc32

from langchain_anthropic import ChatAnthropic
from langchain_aws import ChatBedrockConverse

from tests.providers.mock import Mock, digest, events, require, seal, unseal


class Claude(Mock):
    def reply_to(self, head, messages):
        """Each message is a role and its blocks, in Anthropic's form. Gives the signature too."""
        awaited = []
        for index, (role, blocks) in enumerate(messages):
            require(blocks, "messages must have non-empty content")
            first = [block.get("tool_use_id") for block in blocks[: len(awaited)]]
            require(first == awaited, "tool_use ids without tool_result blocks immediately after")
            results = sum(block["type"] == "tool_result" for block in blocks)
            require(results == len(awaited), "unexpected tool_use_id in tool_result blocks")
            awaited = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for block in blocks:
                require(block["type"] != "text" or block["text"].strip(), "text must be non-empty")
                if block["type"] == "thinking":
                    thought, prefix = unseal(block["signature"])
                    require(role == "assistant" and thought == block["thinking"], "modified")
                    is_bound = prefix == digest([head, messages[:index]])
                    require(is_bound, "The block is bound to a different conversation")
        reply = self.think([head, messages], messages[-1][1][-1].get("text"))
        return reply, seal(reply.thought, [head, messages])


class Anthropic(Claude):
    def model(self, **options):
        options = {"thinking": {"type": "adaptive"}, "max_retries": 0, **options}
        return ChatAnthropic(model="claude-opus-5-5", api_key="k", base_url=self.url, **options)

    def answer(self, body, path):
        messages = [(m["role"], _blocks(m["content"])) for m in body["messages"]]
        head = [_blocks(body.get("system", [])), _blocks(body.get("tools", []))]
        reply, signature = self.reply_to(head, messages)
        thinking = {"type": "thinking", "thinking": reply.thought, "signature": signature}
        call = {"type": "tool_use", "id": f"toolu_{reply.id}", "name": "weather", "input": {}}
        said = {"type": "text", "text": reply.text} if reply.text else call
        end = {"stop_reason": "end_turn" if reply.text else "tool_use"}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{reply.id}", "type": "message", "role": "assistant", "usage": usage}
        message["model"] = body["model"]
        if not body.get("stream"):
            return {**message, **end, "content": [thinking, said]}

        def block(index, start, *deltas):
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
            yield {"type": "content_block_stop", "index": index}

        thought = block(
            0,
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": reply.thought},
            {"type": "signature_delta", "signature": signature},
        )
        rest = (
            block(1, {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})
            if reply.text
            else block(1, call, {"type": "input_json_delta", "partial_json": "{}"})
        )
        start = {"type": "message_start", "message": {**message, "content": []}}
        stop = [{"type": "message_delta", "delta": end, "usage": usage}, {"type": "message_stop"}]
        return events([start, *thought, *rest, *stop])


class Bedrock(Claude):
    def model(self, **options):
        return ChatBedrockConverse(
            model="us.anthropic.claude-opus-5-5",
            region_name="us-east-1",
            endpoint_url=self.url,
            aws_access_key_id="k",
            aws_secret_access_key="s",
            disable_streaming=False,
            additional_model_request_fields={"thinking": {"type": "adaptive"}},
            **options,
        )

    def answer(self, body, path):
        messages = [(m["role"], list(map(_from_converse, m["content"]))) for m in body["messages"]]
        uses_tools = any(b["type"] == "tool_use" for _, blocks in messages for b in blocks)
        require("toolConfig" in body or not uses_tools, "The toolConfig field must be defined")
        reply, signature = self.reply_to([body.get("system"), body.get("toolConfig")], messages)
        call = {"toolUseId": f"tooluse_{reply.id}", "name": "weather"}
        end = {"stopReason": "end_turn" if reply.text else "tool_use"}
        usage = {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}
        cost = {"usage": usage, "metrics": {"latencyMs": 1}}
        if not path.endswith("stream"):
            thought = {"reasoningText": {"text": reply.thought, "signature": signature}}
            said = {"text": reply.text} if reply.text else {"toolUse": {**call, "input": {}}}
            message = {"role": "assistant", "content": [{"reasoningContent": thought}, said]}
            return {"output": {"message": message}, **end, **cost}

        def part(index, kind, **fields):
            return _frame(f"contentBlock{kind}", {"contentBlockIndex": index, **fields})

        frames = [
            _frame("messageStart", {"role": "assistant"}),
            part(0, "Delta", delta={"reasoningContent": {"text": reply.thought}}),
            part(0, "Delta", delta={"reasoningContent": {"signature": signature}}),
            part(0, "Stop"),
            b"" if reply.text else part(1, "Start", start={"toolUse": call}),
            part(
                1,
                "Delta",
                delta={"text": reply.text} if reply.text else {"toolUse": {"input": "{}"}},
            ),
            part(1, "Stop"),
            _frame("messageStop", end),
            _frame("metadata", cost),
        ]
        return "application/vnd.amazon.eventstream", b"".join(frames)


def _blocks(content):
    """Cache marks are no part of the prefix."""
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [{name: v for name, v in block.items() if name != "cache_control"} for block in blocks]


def _from_converse(block):
    match block:
        case {"reasoningContent": {"reasoningText": {"text": text, "signature": signature}}}:
            return {"type": "thinking", "thinking": text, "signature": signature}
        case {"toolUse": call}:
            return {"type": "tool_use", "id": call["toolUseId"], **call}
        case {"toolResult": result}:
            return {"type": "tool_result", "tool_use_id": result["toolUseId"], **result}
    return {"type": next(iter(block)), **block}


def _frame(kind, payload):
    """One message of AWS's event stream."""
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH{len(v)}s", len(name), name, 7, len(v), v)
        for name, v in [(b":event-type", kind.encode()), (b":message-type", b"event")]
    )
    data = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(data), len(headers))
    message = prelude + struct.pack(">I", crc32(prelude)) + headers + data
    return message + struct.pack(">I", crc32(message))
