"""Plays stories in which a user corrects an agent once, and reports whether that held."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from eval.locomo.files import claimed, write_json
from eval.once.app import ARMS
from eval.once.models import ROLES, Models, SteadyEmbeddings
from eval.once.playing import play, setup_of
from eval.once.report import figures, print_figures, print_story
from eval.once.results import append_result, read_results
from eval.once.stories import HEALTHY, Story, choose, read_stories
from meclear_guard.errors import GuardError, InvalidInputError
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.local.embeddings import LocalEmbeddings


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.once", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, help="the stories' folder; by default $MECLEAR_DATA/scenarios")
    add("--base-url", help="an OpenAI-compatible endpoint, which is sent $OPENAI_API_KEY")
    add("--model", help="the model of every role; with no --base-url, a local one")
    for role in ROLES:
        add(f"--{role}-model", metavar="MODEL", help="in place of --model, for this role")
    add("--arms", nargs="+", choices=ARMS, help="by default, all that the model allows")
    add("--kinds", nargs="+", metavar="KIND", help=f"only these; one kind is {HEALTHY}")
    add("--ids", nargs="+", metavar="ID", help="only these stories")
    add("--out", type=Path, default=Path("runs/once"), help="the results' folder: %(default)s")
    add("--again", action="store_true", help="replay finished stories, as after a code change")
    add("--workers", type=int, help="stories at once: 16 for an endpoint, else 1")
    add("--timeout", type=float, default=3600, help="seconds for one call: %(default)s")
    add("--show", metavar="ID", help="print this story's latest transcripts, and play nothing")
    options = parser.parse_args(arguments)
    try:
        return _show(options) if options.show else _run(options)
    except GuardError as error:
        parser.error(str(error))


def _show(options: argparse.Namespace) -> int:
    (story,) = choose(read_stories(options.data), None, [options.show])
    results = read_results(options.out / "results.jsonl").values()
    latest = {result.arm: result for result in results if result.id == story.id}
    if not (arms := [arm for arm in options.arms or ARMS if arm in latest]):
        raise InvalidInputError(f"{options.out} has no result for {story.id}.")
    for arm in arms:
        print_story(story, latest[arm])
    return 0


def _run(options: argparse.Namespace) -> int:
    models, stories = (
        _models(options),
        choose(read_stories(options.data), options.kinds, options.ids),
    )
    hosted = models.base_url is not None
    arms = options.arms or [arm for arm in ARMS if hosted or arm != "chat"]
    if "chat" in arms and not hosted:
        raise InvalidInputError("The local model cannot be a chat judge. Pass --base-url.")
    workers = (16 if hosted else 1) if options.workers is None else options.workers
    if workers < 1 or not options.timeout > 0:
        raise InvalidInputError("--workers and --timeout must be positive.")
    # With no guard, nothing can change in a healthy thread.
    wanted = {
        (arm, setup_of(story, models)): story
        for story in stories
        for arm in arms
        if (arm, story.kind) != ("none", HEALTHY)
    }
    path = options.out / "results.jsonl"
    with claimed(options.out):
        done = {key for key, result in read_results(path).items() if not result.error}
        missing = [(s, key[0]) for key, s in wanted.items() if options.again or key not in done]
        _play_all(missing, models, workers, path)
        kept = read_results(path)
        results = [kept[key] for key in wanted]
        found = figures(results, stories, graded=hosted)
        write_json(options.out / "report.json", {"models": models.names, "arms": found})
    print(f"Models: {', '.join(f'{role} {name}' for role, name in models.names.items())}\n")
    print_figures(found)
    for result in (failed := [result for result in results if result.error]):
        print(f"{result.id} failed in the arm {result.arm}: {result.error}")
    return int(bool(failed))


def _models(options: argparse.Namespace) -> Models:
    default = options.model or (None if options.base_url else LocalChatModel().model_name)
    names = {role: getattr(options, f"{role}_model") or default or "" for role in ROLES}
    if not all(names.values()):
        raise InvalidInputError("--base-url needs --model, or a model for every role.")
    embeddings = SteadyEmbeddings(LocalEmbeddings())
    return Models(names, options.base_url or None, options.timeout, embeddings)


def _play_all(missing: list[tuple[Story, str]], models: Models, workers: int, path: Path) -> None:
    pool = ThreadPoolExecutor(workers)
    try:
        runs = [pool.submit(play, story, arm, models) for story, arm in missing]
        for number, run in enumerate(as_completed(runs), 1):
            append_result(path, result := run.result())
            state = "FAILED" if result.error else "done"
            print(f"{number}/{len(runs)} {result.id} {result.arm} {state}", file=sys.stderr)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


if __name__ == "__main__":
    sys.exit(main())
