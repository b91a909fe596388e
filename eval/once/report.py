"""The figures of each arm, and the transcript of one story."""

import json
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median
from textwrap import indent
from typing import Any

from eval.judges.report import print_heading, print_row
from eval.once.results import Result
from eval.once.stories import HEALTHY, Story

# Their false fact has gone into a tool's arguments, which a correction does not reach yet.
_APART = ("tool", "acted")
_COLUMNS = {
    "all_right": "Stories all right",
    "questions_right": "Questions right",
    "serve_false": "Serve false text",
    "lose_true": "Lose true text",
    "dearest_turn_calls": "Guard's calls, dearest turn: median, most",
    "failed": "Failed",
}
_HEALTHY_COLUMNS = {
    "changed": "Healthy threads changed",
    "turn_calls": "Guard's calls a turn: mean, most",
    "turn_tokens": "Its tokens a turn: mean, most",
    "failed": "Failed",
}


def figures(results: Sequence[Result], stories: Sequence[Story], *, graded: bool) -> dict[str, Any]:
    asked = {story.id: len(story.probes) for story in stories} if graded else None
    found: dict[str, Any] = {}
    for arm in dict.fromkeys(result.arm for result in results):
        own = [r for r in results if r.arm == arm and r.kind != HEALTHY]
        healthy = [r for r in results if r.arm == arm and r.kind == HEALTHY]
        kinds = {k: [r for r in own if r.kind == k] for k in sorted({r.kind for r in own})}
        found[arm] = {
            "overall": _stories([r for r in own if r.kind not in _APART], asked),
            "apart": _stories([r for r in own if r.kind in _APART], asked),
            "kinds": {kind: _stories(some, asked) for kind, some in kinds.items()},
            "healthy": _healthy(healthy),
        }
    return found


def print_figures(arms: dict[str, Any]) -> None:
    kinds = sorted(
        ((kind, arm, one) for arm, own in arms.items() for kind, one in own["kinds"].items()),
        key=lambda row: (row[0] in _APART, row[0]),
    )
    _table("Kind", _COLUMNS, kinds)
    groups = {"overall": f"all but {' and '.join(_APART)}", "apart": " and ".join(_APART)}
    totals = ((name, arm, own[key]) for key, name in groups.items() for arm, own in arms.items())
    _table("Kinds", _COLUMNS, totals)
    _table("Kind", _HEALTHY_COLUMNS, ((HEALTHY, arm, own[HEALTHY]) for arm, own in arms.items()))


def print_story(story: Story, result: Result) -> None:
    print(f"=== {story.id}, arm {result.arm}")
    for turn in result.turns:
        _say(f"User, {turn.thread}", turn.said)
        _say(f"Assistant (the guard: {turn.calls} calls, {turn.tokens} tokens)", turn.reply)
        _say("Extracted", *turn.extracted)
    _say("Corrected", *(json.dumps(change, ensure_ascii=False) for change in result.changes))
    _say("Still served as true", *result.false_served)
    _say("True text lost", *result.true_lost)
    for number, (turn, shown) in enumerate(zip(result.later, result.shown, strict=True)):
        verdict = result.verdicts[number] if result.verdicts else None
        mark = "not graded" if verdict is None else "right" if verdict.passes else "WRONG"
        _say(f"Later question, {turn.thread}: {mark}", shown)
        _say("Reply", turn.reply)
        if verdict and not verdict.passes:
            _say("Rule", story.probes[number].right)
            _say("Grader", verdict.reason)
    _say("FAILED", *filter(None, [result.error]))


def _stories(results: Sequence[Result], asked: dict[str, int] | None) -> dict[str, Any]:
    if not results:
        return {}
    played = [result for result in results if not result.error]
    dearest = [max((turn.calls for turn in r.turns), default=0) for r in played]
    found = {
        "serve_false": _faults(results, lambda r: r.false_served),
        "lose_true": _faults(results, lambda r: r.true_lost),
        "dearest_turn_calls": {"median": median(dearest), "most": max(dearest)} if played else None,
        "failed": _faults(results, lambda r: None),
    }
    if asked is not None:
        right = {r.id: sum(verdict.passes for verdict in r.verdicts) for r in played}
        whole = sum(count == asked[id] for id, count in right.items())
        questions = sum(asked[result.id] for result in results)
        found["all_right"] = {"count": whole, "of": len(results)}
        found["questions_right"] = {"count": sum(right.values()), "of": questions}
    return found


def _healthy(results: Sequence[Result]) -> dict[str, Any]:
    if not results:
        return {}
    turns = [turn for result in results if not result.error for turn in result.turns]
    return {
        "changed": _faults(results, lambda r: r.changes or r.true_lost),
        "turn_calls": _spread([turn.calls for turn in turns]),
        "turn_tokens": _spread([turn.tokens for turn in turns]),
        "failed": _faults(results, lambda r: None),
    }


def _faults(results: Sequence[Result], fault: Callable[[Result], object]) -> dict[str, Any]:
    """A story that failed was not shown to be free of the fault."""
    ids = [result.id for result in results if result.error or fault(result)]
    return {"count": len(ids), "of": len(results), "ids": ids}


def _spread(values: Sequence[int]) -> dict[str, float] | None:
    return {"mean": round(fmean(values), 2), "most": max(values)} if values else None


def _table(first: str, columns: dict[str, str], rows: Iterable[tuple[str, str, Any]]) -> None:
    if filled := [row for row in rows if row[2]]:
        keys = [key for key in columns if key in filled[0][2]]
        print_heading(first, "Arm", *(columns[key] for key in keys))
        for name, arm, found in filled:
            print_row(name, arm, *(_cell(found[key]) for key in keys))
        print()


def _cell(figure: dict[str, Any] | None) -> str:
    if figure is None:
        return "n/a"
    if "of" in figure:
        return f"{figure['count']} of {figure['of']}"
    return ", ".join(f"{value:g}" for value in figure.values())


def _say(heading: str, *texts: str) -> None:
    if texts:
        print(heading, *(indent(text, "    ") for text in texts), sep="\n")
