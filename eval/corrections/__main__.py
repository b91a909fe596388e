"""Prints how many corrections are noticed, how many false alarms go with them, and the cost."""

import argparse
import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from eval.data import data_file, read_rows
from eval.judges.report import JUDGE_HELP, judge_named, print_heading, print_row, share, yeses
from meclear_guard.errors import GuardError
from meclear_guard.judges import Judge, Ruling
from meclear_guard.judges.questions import Corrects
from meclear_guard.judges.suspects import may_correct


def labelled(part: str) -> dict[str, list[Corrects]]:
    """Model-written and model-labelled messages."""
    rows = read_rows(Path(__file__).with_name(f"{part}.jsonl"))
    groups = {
        "Corrections ↑": [row for row in rows if row["corrects"]],
        "of which not in English ↑": [r for r in rows if r["corrects"] and r["language"] != "en"],
        "Near misses ↓": [row for row in rows if not row["corrects"]],
    }
    return {
        name: [Corrects(row["question"], row["answer"], row["message"]) for row in group]
        for name, group in groups.items()
    }


def locomo_turns(folder: Path | None) -> list[Corrects]:
    """Each turn of LoCoMo's friendly talks, with the two turns before it in its session."""
    turns = []
    for sample in json.loads(data_file("locomo10.json", folder).read_bytes()):
        for key, session in sample["conversation"].items():
            if re.fullmatch(r"session_\d+", key):
                texts = ["", "", *(turn["text"] for turn in session)]
                turns += [Corrects(*a, b[1]) for a, b in pairwise(pairwise(texts))]
    return turns


def noticed(judge: Judge, cases: Sequence[Corrects]) -> list[Ruling]:
    """As in an agent: the cheap filter first, then the judge."""
    passed = [case for case in cases if may_correct(case.message, case.answer)]
    return [*judge.decide(passed), *[Ruling("no")] * (len(cases) - len(passed))]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.corrections", description=__doc__)
    parser.add_argument("--judge", action="append", help=JUDGE_HELP)
    parser.add_argument("--data", type=Path, help="the folder with locomo10.json")
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    options = parser.parse_args(arguments)
    try:
        judges = {name: judge_named(name) for name in options.judge or ("words", "local")}
        groups = {**labelled(options.part), "LoCoMo turns ↓": locomo_turns(options.data)}
    except GuardError as error:
        parser.error(str(error))

    print_heading("Taken for a correction", "Cases", "filter alone", *judges)
    for name, cases in groups.items():
        passed = sum(may_correct(case.message, case.answer) for case in cases)
        rates = (yeses(noticed(judge, cases)) for judge in judges.values())
        print_row(name, len(cases), share(passed, len(cases)), *rates)


if __name__ == "__main__":
    main()
