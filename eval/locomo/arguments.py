"""The command line. It imports nothing heavy, so `--help` is quick."""

import argparse
import re
from pathlib import Path

_COMMANDS = """commands:
  run (the default)  the five stages, then the report; the same command resumes
  preflight          check the set-up, with no model call
  plan               estimate calls and tokens
  probe              try each role once
  inspect [CASE]     show a run's stages, or one case
  report             redraw from a finished run
  qa [STEP]          the plain memory benchmark; a step is ingest, answer, judge or cleanup"""
_QA_STEPS = ("ingest", "answer", "judge", "cleanup")
_QA_ONLY = ("sessions", "mem0", "guard", "screening", "adversarial", "user_prefix")
_NOT_QA = ("methods", "faults", "redo")


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m eval.locomo",
        description="The MeClear paper's experiment on LoCoMo. See docs/locomo.md.",
        epilog=_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = ("run", "preflight", "plan", "probe", "inspect", "report", "qa")
    add = parser.add_argument
    add("command", nargs="?", default="run", choices=commands, metavar="COMMAND")
    add("target", nargs="?", metavar="CASE|STEP")
    add("--profile", default="local", help="smoke, local (the default), paper or a TOML file")
    add("--data", type=Path, help="locomo10.json or its folder; else MECLEAR_DATA, else a download")
    add("--out", type=Path, help="the run's folder; else runs/locomo-PROFILE, or runs/qa-PROFILE")
    add("--conversations", type=_names, default=[], metavar="IDS", help="such as conv-26,conv-30")
    add("--workers", type=_count, metavar="N", help="calls under way at once")
    add("--allow-provider-calls", action="store_true", help="allow calls that may cost money")
    add("--without-hybrid-search", action="store_true", help="declare Mem0 without spaCy and BM25")

    add = parser.add_argument_group("the experiment").add_argument
    add("--methods", type=_names, default=[], metavar="NAMES", help="such as adaptive,loo")
    add("--faults", type=Path, metavar="FILE", help="JSON Lines of written faults, tried first")
    add(
        "--redo",
        choices=("pool", "clean", "injection", "attribution", "deletion"),
        help="do the chosen conversations and methods again from this stage",
    )

    add = parser.add_argument_group("qa").add_argument
    add("--sessions", type=_span, metavar="A-B", help="only these chat sessions, such as 1-4")
    add("--mem0", choices=("open-source", "hosted"), default="open-source")
    add("--guard", choices=("on", "off"), default="on")
    add(
        "--screening",
        choices=("off", "words", "local", "profile"),
        default="words",
        help="the guard's screening judge (words by default); profile means the judge role",
    )
    add("--adversarial", action="store_true", help="ask category 5 too")
    add("--user-prefix", type=_word, default="locomo", metavar="WORD", help="starts each user_id")

    options = parser.parse_intermixed_args(arguments)
    is_qa = options.command == "qa"
    if is_qa and options.target not in (None, *_QA_STEPS):
        parser.error(f"qa has no step {options.target!r}: choose from {', '.join(_QA_STEPS)}")
    if options.target and options.command not in ("qa", "inspect"):
        parser.error(f"unexpected {options.target!r}; separate the items of a list with commas")
    for name in _NOT_QA if is_qa else _QA_ONLY:
        if getattr(options, name) != parser.get_default(name):
            parser.error(f"--{name.replace('_', '-')} does not apply to {options.command}")
    return options


def _names(text: str) -> list[str]:
    if not (names := text.replace(",", " ").split()):
        raise argparse.ArgumentTypeError("the list is empty")
    return names


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _span(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    return _count(first), _count(last or first)


def _word(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a plain word")
    return text
