"""What the benchmarks of judges share: naming a judge, and printing a rate."""

from collections.abc import Sequence
from math import sqrt

from meclear_guard.judges import Judge, Ruling, resolve_judge

JUDGE_HELP = "words, local, or a chat model as PROVIDER:NAME. Repeat it to compare several."


def judge_named(name: str) -> Judge:
    if ":" not in name:
        return resolve_judge(name)  # type: ignore[arg-type]
    from langchain.chat_models import init_chat_model

    return resolve_judge(init_chat_model(name))


def share(hits: int, total: int) -> str:
    """A percentage with its 95% Wilson interval."""
    if not total:
        return "n/a"
    z = 1.96
    middle = (hits + z**2 / 2) / (total + z**2)
    reach = z * sqrt(hits * (total - hits) / total + z**2 / 4) / (total + z**2)
    low, high = 100 * max(0.0, middle - reach), 100 * (middle + reach)
    return f"{100 * hits / total:.1f}% [{low:.1f}, {high:.1f}]"


def yeses(rulings: Sequence[Ruling]) -> str:
    """The share of yeses. A failed call is no ruling, so it is counted apart."""
    made = [one.answer for one in rulings if one.answer not in ("failed", "unsupported")]
    lost = len(rulings) - len(made)
    return share(made.count("yes"), len(made)) + (f", {lost} failed" if lost else "")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print(f"{'|---' * len(cells)}|")
