"""What each command does. Each returns its exit code."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from eval.locomo import dataset, preflight
from eval.locomo.experiment import Experiment
from eval.locomo.files import claimed
from eval.locomo.hosted_mem0 import hosted_key
from eval.locomo.models.calls import Calls
from eval.locomo.plan import plan
from eval.locomo.profile import ROLES, Profile, RoleName, load_profile
from eval.locomo.qa.benchmark import Benchmark
from eval.locomo.qa.rows import summary
from eval.locomo.report import inspection, tables
from eval.locomo.report.writing import write_report
from meclear_guard.errors import InvalidInputError


def _run(options: Namespace) -> int:
    profile = _profile(options)
    preflight.insist(preflight.setup_checks(profile))
    _need_leave(options, profile, ROLES)
    experiment = _experiment(options, profile)
    with _progress() as progress:
        made = experiment.run(progress)
        progress.console.print(f"{made} new model calls.")
    return _report(options)


def _report(options: Namespace) -> int:
    out, console = _out(options), _console()
    metrics = write_report(out)
    console.print(tables.overview(metrics))
    tables.show(console, tables.overall(metrics, tables.HEADLINE, ["exact"]))
    console.print(f"Shares are in percent, with a 95% interval in brackets. {metrics['grading']}")
    console.print(f"All metrics, figures and departures from the paper: {out / 'report.html'}")
    return int(bool(metrics["failed"]) or not metrics["cases"])


def _preflight(options: Namespace) -> int:
    profile = _profile(options)

    def inputs() -> str:
        experiment = _experiment(options, profile)
        experiment.refuse_changes()
        count = len(experiment.conversations)
        return f"{count} conversations of {experiment.data}, into {experiment.out}"

    return _show([preflight.attempt("inputs", inputs), *preflight.setup_checks(profile)])


def _plan(options: Namespace) -> int:
    profile, console = _profile(options), _console()
    tables.show(console, plan(profile, _experiment(options, profile).conversations))
    console.print(
        "A rough estimate for all methods on a fresh folder, at the paper's yields. It leaves out "
        "embeddings, retries and hidden reasoning tokens."
    )
    return 0


def _probe(options: Namespace) -> int:
    profile = _profile(options)
    _need_leave(options, profile, ROLES)
    with closing(Calls(None)) as calls:
        return _show(preflight.probe(profile, calls))


def _inspect(options: Namespace) -> int:
    if options.target:
        inspection.show_case(_console(), _out(options), options.target)
    else:
        inspection.show_run(_console(), _out(options))
    return 0


def _qa(options: Namespace) -> int:
    profile, out, step, console = _profile(options), _out(options), options.target, _console()
    uses_hosted = options.mem0 == "hosted" and step != "judge"
    roles = _qa_roles(options)
    preflight.insist(preflight.setup_checks(profile, roles, report=False))
    if uses_hosted:
        hosted_key()
    _need_leave(options, profile, roles if step != "cleanup" else (), also=uses_hosted)
    everyone = dataset.load(dataset.locate(options.data))
    chosen = dataset.choose(everyone, options.conversations or profile.conversations)
    if span := options.sessions or (profile.sessions and (1, profile.sessions)):
        chosen = [conversation.within(*span) for conversation in chosen]

    with claimed(out), closing(Calls(out / "calls.db")) as calls, _progress() as progress:
        benchmark = Benchmark(
            profile,
            chosen,
            out,
            calls,
            progress,
            store=options.mem0,
            guard=options.guard == "on",
            screening=options.screening,
            adversarial=options.adversarial,
            prefix=options.user_prefix,
        )
        if step == "cleanup":
            console.print(f"Deleted {benchmark.clean_up()} memories. The answers stay in {out}.")
            return 0
        if step != "judge":
            benchmark.refuse_changes()
        if step == "ingest":
            benchmark.ingest()
            console.print(f"Ingested {', '.join(conversation.id for conversation in chosen)}.")
            return 0
        if step != "judge":
            benchmark.answer()
        if step != "answer":
            benchmark.judge()
    rows = benchmark.rows()
    tables.show(console, summary(rows))
    console.print(f"Rows: {benchmark.sheet.csv}")
    if failed := sum(bool(row.error) for row in rows):
        console.print(f"{failed} rows failed and are not scored: run again to retry them.")
    return int(bool(failed))


def _qa_roles(options: Namespace) -> list[RoleName]:
    step = options.target
    answers = step in (None, "answer")
    stores = step != "judge" and options.mem0 == "open-source"
    screens = answers and options.guard == "on" and options.screening == "profile"
    used = {
        "memory": stores,
        "embedding": stores,
        "answer": answers,
        "judge": screens or step in (None, "judge"),
    }
    return [name for name in ROLES if used.get(name)]


def _need_leave(
    options: Namespace, profile: Profile, roles: Sequence[RoleName], *, also: bool = False
) -> None:
    paid = [f"the {name} role" for name in roles if profile.roles[name].hosted]
    if (paid := paid + ["hosted Mem0"] * also) and not options.allow_provider_calls:
        raise InvalidInputError(
            f"Calls to {', '.join(paid)} may cost money. Pass --allow-provider-calls to make them."
        )


def _profile(options: Namespace) -> Profile:
    given = {name: getattr(options, name) for name in ("workers", "without_hybrid_search")}
    return load_profile(options.profile).model_copy(update={k: v for k, v in given.items() if v})


def _out(options: Namespace) -> Path:
    kind = "qa" if options.command == "qa" else "locomo"
    return Path(options.out or f"runs/{kind}-{Path(options.profile).stem}")


def _experiment(options: Namespace, profile: Profile) -> Experiment:
    return Experiment(
        profile,
        dataset.locate(options.data),
        _out(options),
        options.conversations,
        options.methods,
        options.faults,
        options.redo,
    )


def _show(checks: Iterable[preflight.Check]) -> int:
    rows = [[name, "ok" if passed else "FAILED", detail] for name, passed, detail in checks]
    tables.show(_console(), [["Check", "Result", "Detail"], *rows], figures=False)
    return int(any(result != "ok" for _, result, _ in rows))


def _console(*, stderr: bool = False) -> Console:
    """A pipe or a log is wide enough for every table."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def _progress() -> Progress:
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    return Progress(
        *columns,
        console=_console(stderr=True),
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
    )


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "run": _run,
    "preflight": _preflight,
    "plan": _plan,
    "probe": _probe,
    "inspect": _inspect,
    "report": _report,
    "qa": _qa,
}
