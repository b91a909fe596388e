"""Scores yes-or-no prompts with flan-t5."""

from collections.abc import Sequence

from meclear_guard.extras import require
from meclear_guard.local import hub
from meclear_guard.local.writers import load_writer


def probability_of_yes(
    prompts: Sequence[str], model_name: str = "google/flan-t5-base"
) -> list[float]:
    """For each prompt, the odds of "yes" against "no" as the reply's first word."""
    if not prompts:
        return []
    np = require("numpy", "local")
    writer = load_writer(model_name)
    tokenizer = writer.tokenizer
    ids = [tokenizer.token_to_id(f"▁{word}") for word in ("yes", "Yes", "no", "No")]
    results = writer.model.translate_batch(  # type: ignore[attr-defined]
        [tokenizer.encode(hub.encodable(prompt)).tokens for prompt in prompts],
        max_batch_size=16,
        beam_size=1,
        max_decoding_length=1,
        return_logits_vocab=True,
    )
    logits = np.array([np.array(result.logits[0][0]).ravel()[ids] for result in results])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return list(map(float, odds[:, :2].sum(axis=1) / odds.sum(axis=1)))
