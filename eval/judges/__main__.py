"""Prints how often each judge says yes, on cases where it should (↑) and should not (↓)."""

import argparse
import random
from pathlib import Path

from eval.judges import cases
from eval.judges.report import JUDGE_HELP, judge_named, print_heading, print_row, yeses
from meclear_guard.errors import GuardError


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.judges", description=__doc__)
    parser.add_argument("--judge", action="append", help=JUDGE_HELP)
    parser.add_argument("--data", type=Path, help="the folder with judged-answers.jsonl")
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--sample", type=int, help="at most this many cases a row, drawn by seed")
    options = parser.parse_args(arguments)
    if options.sample is not None and options.sample < 1:
        parser.error("--sample must be at least 1")
    try:
        judges = {name: judge_named(name) for name in options.judge or ("words", "local")}
        groups = cases.judged_answers(options.data)
    except GuardError as error:
        parser.error(str(error))
    groups |= cases.repairs(options.part) | cases.restatements(options.part)

    print_heading("Share of yeses", "Cases", *judges)
    for name, questions in groups.items():
        if options.sample and options.sample < len(questions):
            questions = random.Random(0).sample(questions, options.sample)
        print_row(name, len(questions), *(yeses(one.decide(questions)) for one in judges.values()))


if __name__ == "__main__":
    main()
