"""Turns a conversation into each model family's prompt, and decodes greedily."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from meclear_guard.errors import ModelError
from meclear_guard.extras import require
from meclear_guard.local import hub
from meclear_guard.local.batching import Batcher

_MAX_PROMPT_TOKENS = 4096


class Turn(NamedTuple):
    role: str
    text: str


class Request(NamedTuple):
    prompt: list[str]
    max_tokens: int


class Writer(ABC):
    """A loaded model that writes text."""

    max_tokens: int

    def __init__(self, folder: Path) -> None:
        self.tokenizer = hub.read_tokenizer(folder)
        self.batcher = Batcher(self._serve)

    def request(self, turns: Sequence[Turn], max_tokens: int | None) -> Request:
        prompt = self._prompt(turns)
        if len(prompt) > _MAX_PROMPT_TOKENS:
            raise ModelError(
                f"The prompt has {len(prompt)} tokens. A local model takes {_MAX_PROMPT_TOKENS}."
            )
        return Request(prompt, max_tokens or self.max_tokens)

    def _serve(self, requests: Sequence[Request]) -> list[list[int]]:
        with hub.failing_as("The local model failed"):
            longest = max(request.max_tokens for request in requests)
            replies = self._write([request.prompt for request in requests], longest)
        return [ids[: request.max_tokens] for ids, request in zip(replies, requests, strict=True)]

    def _tokens(self, text: str) -> list[str]:
        ids = self.tokenizer.encode(hub.encodable(text), add_special_tokens=False).ids
        return [self.tokenizer.id_to_token(id) for id in ids]

    @abstractmethod
    def _prompt(self, turns: Sequence[Turn]) -> list[str]: ...

    @abstractmethod
    def _write(self, prompts: list[list[str]], max_tokens: int) -> list[list[int]]: ...


class _T5(Writer):
    max_tokens = 24

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        runtime = require("ctranslate2", "local")
        self.model = runtime.Translator(str(folder), intra_threads=hub.threads())

    def _prompt(self, turns: Sequence[Turn]) -> list[str]:
        # T5 knows no dialogue, and would answer an earlier question. It is shown the system
        # prompt, this turn's tool results, and the last user message.
        last = max((i for i, turn in enumerate(turns) if turn.role == "user"), default=0)
        parts = [turn.text for turn in turns[:last] if turn.role == "system"]
        parts += [turn.text for turn in turns[last + 1 :] if turn.role != "assistant"]
        question = turns[last].text
        parts.append(question if "Question:" in question else f"Question: {question}")
        text = " ".join(" ".join(parts).split()).removesuffix("Answer:").rstrip()
        return [*self._tokens(f"{text} Answer:"), "</s>"]

    def _write(self, prompts: list[list[str]], max_tokens: int) -> list[list[int]]:
        results = self.model.translate_batch(
            prompts, beam_size=1, max_input_length=0, max_decoding_length=max_tokens
        )
        return [list(map(self.tokenizer.token_to_id, one.hypotheses[0])) for one in results]


class _ChatML(Writer):
    max_tokens = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        runtime = require("ctranslate2", "local")
        self.model = runtime.Generator(str(folder), intra_threads=hub.threads())

    def _prompt(self, turns: Sequence[Turn]) -> list[str]:
        if turns[0].role != "system":
            turns = [Turn("system", "You are a helpful assistant. Answer briefly."), *turns]
        prompt = []
        for role, text in turns:
            said = self._tokens(f"{'user' if role == 'tool' else role}\n{text}")
            prompt += ["<|im_start|>", *said, "<|im_end|>", *self._tokens("\n")]
        return [*prompt, "<|im_start|>", *self._tokens("assistant\n")]

    def _write(self, prompts: list[list[str]], max_tokens: int) -> list[list[int]]:
        # In a batch, CTranslate2 reads whatever exceeds the shortest prompt a token at a time.
        # On a CPU that costs more than batching saves.
        return [
            self.model.generate_batch(
                [prompt], max_length=max_tokens, include_prompt_in_result=False
            )[0].sequences_ids[0]
            for prompt in prompts
        ]


def _open(folder: Path) -> Writer:
    has_decoder_start = "decoder_start_token" in json.loads((folder / "config.json").read_bytes())
    return _T5(folder) if has_decoder_start else _ChatML(folder)


def load_writer(name: str) -> Writer:
    return hub.load(name, _open)
