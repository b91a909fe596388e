"""Gemini. The rules are those of ai.google.dev/gemini-api/docs/thought-signatures."""

from itertools import pairwise

from langchain_google_genai import ChatGoogleGenerativeAI

from tests.providers.mock import Mock, events, require, seal


def _parts(content, kind):
    return [part for part in content["parts"] if kind in part]


class Gemini(Mock):
    history = "contents"

    def model(self, **options):
        options = {"base_url": self.url, "max_retries": 1, "vertexai": False, **options}
        return ChatGoogleGenerativeAI(model="gemini-3.5-flash", api_key="k", **options)

    def answer(self, body, path):
        contents = body["contents"]
        require(all(content.get("parts") for content in contents), "parts must not be empty")
        for before, content in pairwise(contents):
            calls, results = _parts(before, "functionCall"), _parts(content, "functionResponse")
            require(len(calls) == len(results), "each function call needs its response")
        turn = max(i for i, c in enumerate(contents) if c["role"] == "user" and _parts(c, "text"))
        for content in contents[turn:]:
            for call in _parts(content, "functionCall")[:1]:
                require("thoughtSignature" in call, "Function call is missing a thought_signature")
        context = [body.get("systemInstruction"), contents]
        reply = self.think(context, contents[-1]["parts"][-1].get("text"))
        call = {"functionCall": {"name": "weather", "args": {}, "id": f"call_{reply.id}"}}
        part = {"text": reply.text} if reply.text else call
        content = {"role": "model", "parts": [{**part, "thoughtSignature": seal(reply.thought)}]}
        result = {"candidates": [{"content": content, "finishReason": "STOP"}]}
        return events([result], named=False) if "stream" in path else result
