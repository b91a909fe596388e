"""The benchmark's tables. Each is a header and rows, which come as they are measured."""

from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import TypeAlias

from eval import baselines
from eval.attribution.games import PAPER_STRUCTURES, Game, chatty, haystack, meaningless, misleading
from eval.attribution.live import Reader, RepairCase, live_games
from eval.attribution.trials import (
    Figure,
    Signal,
    Trial,
    calls,
    completed,
    exact,
    mean,
    play,
    play_surrogate,
    precision,
    recall,
    recovery,
)
from meclear_guard.attribution import diagnose
from meclear_guard.judges import resolve_judge
from meclear_guard.local.embeddings import LocalEmbeddings

Rows: TypeAlias = Iterator[Sequence[str]]
Setting: TypeAlias = tuple[str, Sequence[Trial], Sequence[Figure]]

_NOISE_SEEDS = 5
_HAYSTACKS = 20
_SIZES = (5, 10, 20, 50, 100, 200, 500)


def targets(games: Sequence[Game], *, local: bool) -> Rows:
    yield from _rows(settings(games, local=local))


def settings(games: Sequence[Game], *, local: bool) -> Iterator[Setting]:
    """The adaptive method with its default arguments, in each setting that has a target."""
    faulty, absent, innocent = (
        [game for game in games if game.structure in structures]
        for structures in (PAPER_STRUCTURES, ["absent"], ["innocent"])
    )
    t = [play(game, "reference") for game in faulty]
    yield "Reference", t, [exact(t, 0.93), recovery(t, 0.98), calls(t, 5.5)]
    t = [play(game, "correction") for game in faulty]
    yield "Correction", t, [exact(t, 0.90), recovery(t, 0.95), calls(t, 6)]
    if local:
        t = [play(game, "correction", embeddings=LocalEmbeddings()) for game in faulty]
        yield "Correction, MiniLM embeddings", t, [exact(t), recovery(t), calls(t)]
    t = [play(game, "wrong") for game in faulty]
    yield 'Only "wrong"', t, [precision(t, 0.90), recall(t, 0.75), calls(t)]

    t = [play(game, "correction") for game in absent]
    told = mean(t, lambda t: t.found.verdict == "missing" and t.game.guilty <= t.found.blamed)
    yield "Absent", t, [Figure("missing, and planted blamed, %", told, 0.90), exact(t), calls(t)]
    for name in ("words", "local") if local else ("words",):
        judge = resolve_judge(name)
        t = [play(game, "correction", judge=judge) for game in innocent]
        harm = mean(t, lambda t: bool(t.found.refuted))
        yield f"Innocent, {name} judge", t, [Figure("anything refuted, %", harm, most=0.05)]
        t = [play(game, "correction", judge=judge) for game in faulty + absent]
        yield (
            f"Faulty and absent, {name} judge",
            t,
            _refutations(t, 0.75 if name == "local" else None),
        )

    signals: tuple[Signal, ...] = ("reference", "correction")
    for signal in signals:
        t = [play(g, signal, chatty(g, seed)) for g in faulty for seed in range(_NOISE_SEEDS)]
        yield f"Chatty, 10% strays, {signal}", t, [exact(t, 0.80), recovery(t), calls(t, 10)]
    for disguise in (meaningless, misleading):
        paper = [play(disguise(game), "reference", method="meclear") for game in faulty]
        least, most = recovery(paper).found.value, calls(paper).found.value / 3
        t = [play(disguise(game), "reference") for game in faulty]
        yield f"{disguise.__name__.capitalize()} texts", t, [recovery(t, least), calls(t, most)]
    t = [*_haystacks(50, "redundant"), *_haystacks(50, "joint")]
    yield "2 guilty among 50, no hints", t, [exact(t, 1.0), calls(t, 25)]


def methods(games: Sequence[Game]) -> Rows:
    """Every method on the paper's three structures, given the reference."""
    faulty = [game for game in games if game.structure in PAPER_STRUCTURES]
    yield "Method", "Exact, %", "Complete, %", "Ranked first, %", "Extra", "Recovery, %", "Calls"
    surrogates = {"ContextCite": baselines.contextcite, "ProxySPEX": baselines.proxyspex}
    for name in ("adaptive", "meclear", "shapley", "loo", *surrogates):
        t = [
            play_surrogate(game, surrogates[name])
            if name in surrogates
            else play(game, "reference", method=name)
            for game in faulty
        ]
        yield (
            name,
            exact(t).text(),
            mean(t, lambda t: t.game.guilty <= t.found.blamed).text(100),
            mean(t, lambda t: t.ranked_first, lambda t: len(t.game.guilty)).text(100),
            mean(t, lambda t: len(t.found.blamed) - t.caught).text(digits=2),
            recovery(t).text(),
            calls(t).text(),
        )


def growth() -> Rows:
    """Calls for two guilty memories among many, with no hints."""
    yield "Memories", "Each enough: calls", "most", "Joint: calls", "most", "Exact, %"
    for size in _SIZES:
        both = [_haystacks(size, structure) for structure in ("redundant", "joint")]
        costs = [(calls(t).text(), str(max(one.found.replays for one in t))) for t in both]
        yield str(size), *costs[0], *costs[1], exact(both[0] + both[1]).text()


def live(games: Sequence[Game], reader: Reader, count: int) -> Rows:
    played = list(islice(live_games(games, reader), count))

    def measured() -> Iterator[Setting]:
        t = [play(game, "reference", concurrency=4) for game in played]
        yield "Reference", t, [exact(t), recovery(t), calls(t)]
        t = [play(game, "correction", concurrency=4) for game in played]
        yield "Correction", t, [exact(t), recovery(t), calls(t), *_refutations(t, None)]
        t = [play(game, "wrong", concurrency=4) for game in played]
        yield 'Only "wrong"', t, [precision(t), recall(t), calls(t)]

    yield from _rows(measured())


def repairs(cases: Sequence[RepairCase], reader: Reader, *, local: bool) -> Rows:
    yield "Case", "Verdict", "Guilty", "Blamed", "Refuted", "Calls"
    for case in cases:
        found = diagnose(
            case.question,
            case.memories,
            reader,
            wrong_answer=case.wrong_answer,
            correction=case.correction,
            judge="local" if local else "words",
        )
        completed(found)
        sets = (" ".join(sorted(ids)) for ids in (case.guilty, found.blamed, found.refuted))
        yield case.kind, found.verdict, *sets, str(found.replays)


def _haystacks(size: int, structure: str) -> list[Trial]:
    return [play(haystack(size, structure, seed), "correction") for seed in range(_HAYSTACKS)]


def _refutations(trials: Sequence[Trial], least: float | None) -> list[Figure]:
    planted = mean(trials, lambda t: bool(t.found.refuted & t.game.guilty))
    others = mean(trials, lambda t: bool(t.found.refuted - t.game.guilty))
    name = "a planted memory refuted, %"
    first = Figure(name, planted) if least is None else Figure(name, planted, least)
    return [first, Figure("another memory refuted, %", others)]


def _rows(measured: Iterator[Setting]) -> Rows:
    yield "Setting", "Runs", "Rounds", "Judge calls", "Measure", "Result", "Target"
    for name, trials, figures in measured:
        if not trials:
            continue
        rounds = fmean(trial.found.rounds for trial in trials)
        judge_calls = fmean(trial.found.judge_calls for trial in trials)
        start = [name, str(len(trials)), f"{rounds:.1f}", f"{judge_calls:.1f}"]
        for figure in figures:
            yield *start, figure.name, figure.text(), figure.target()
            start = [""] * len(start)
