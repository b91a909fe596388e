"""Takes each conversation through the five stages, and skips what is already done."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rich.progress import Progress

from eval.locomo import dataset
from eval.locomo.bench import Bench
from eval.locomo.cases import Asked, Finding, Memory, Outcome, Tried
from eval.locomo.faults.written import load_faults
from eval.locomo.files import claimed, digest, write_json
from eval.locomo.methods import METHODS
from eval.locomo.models.calls import Calls
from eval.locomo.profile import Profile
from eval.locomo.stages.attribution import attribute
from eval.locomo.stages.clean import ask_all
from eval.locomo.stages.deletion import check
from eval.locomo.stages.injection import inject
from eval.locomo.stages.manifests import STAGES, R, Shelf, Stage, terms
from eval.locomo.stages.pool import build_pool
from meclear_guard.errors import InvalidInputError


@dataclass
class Experiment:
    """Making one reads and checks every input, and calls no model."""

    profile: Profile
    data: Path
    out: Path
    names: Sequence[str] = ()
    methods: Sequence[str] = ()
    faults_file: Path | None = None
    redo: Stage | None = None
    conversations: list[dataset.Conversation] = field(init=False)

    def __post_init__(self) -> None:
        if unknown := [name for name in self.methods if name not in METHODS]:
            raise InvalidInputError(
                f"Unknown method: {', '.join(unknown)}. There are {', '.join(METHODS)}."
            )
        self._everyone = dataset.load(self.data)
        chosen = dataset.choose(self._everyone, self.names or self.profile.conversations)
        last = self.profile.sessions
        self.conversations = [c.within(1, last) if last else c for c in chosen]
        self._faults = load_faults(self.faults_file) if self.faults_file else {}
        asked = {(c.id, question.index) for c in self._everyone for question in c.questions}
        if self._faults and asked.isdisjoint(self._faults):
            name, index = next(iter(self._faults))
            raise InvalidInputError(
                f"No fault in {self.faults_file} is for a question in {self.data}. "
                f"The first names the conversation {name!r} and qa {index}."
            )

    @cached_property
    def terms(self) -> dict[Stage, dict[str, Any]]:
        data = digest(self._everyone)
        faults = digest(sorted(self._faults.items())) if self._faults else None
        return {stage: terms(stage, self.profile, data, faults) for stage in STAGES}

    def refuse_changes(self) -> None:
        """One folder holds one experiment, so conversations that are not run now count too."""
        redone = STAGES[STAGES.index(self.redo) :] if self.redo else ()
        chosen = {conversation.id for conversation in self.conversations}
        for path in sorted(self.out.glob("*/pool.json")):
            for stage in STAGES:
                spared = self.methods and self.redo in ("attribution", "deletion")
                if spared or stage not in redone or path.parent.name not in chosen:
                    Shelf(path.parent).refuse_changes(stage, self.terms[stage])

    def run(self, progress: Progress) -> int:
        """Returns the number of new model calls."""
        with claimed(self.out), closing(Calls(self.out / "calls.db")) as calls:
            self.refuse_changes()
            for conversation in self.conversations if self.redo else ():
                Shelf(self.out / conversation.id).discard(self.redo or "pool", self.methods)
            self._describe()
            whole = progress.add_task("conversations", total=len(self.conversations))
            for conversation in self.conversations:
                folder = self.out / conversation.id
                bench = Bench(
                    self.profile,
                    conversation,
                    folder,
                    calls,
                    progress,
                    self._everyone,
                    self._faults,
                )
                with closing(bench):
                    self._stages(bench)
                progress.advance(whole)
            return calls.made

    def _describe(self) -> None:
        roles = {name: role.identity() for name, role in self.profile.roles.items()}
        about = {
            "profile": self.profile.model_dump(exclude={"roles"}) | {"roles": roles},
            "data_sha256": hashlib.sha256(self.data.read_bytes()).hexdigest(),
        }
        write_json(self.out / "run.json", about)

    def _stages(self, bench: Bench) -> None:
        pool = self._stage(bench, Memory, "pool", "", [], lambda: build_pool(bench))
        asked = self._stage(bench, Asked, "clean", "", [pool], lambda: ask_all(bench))
        tried = self._stage(
            bench, Tried, "injection", "", [asked], lambda: inject(bench, pool, asked)
        )
        cases = [row.case for row in tried if row.case]
        progress = bench.progress
        progress.console.print(
            f"{bench.conversation.id}: {len(pool)} memories, "
            f"{sum(row.clean for row in asked)} of {len(asked)} questions clean, {len(cases)} cases"
        )

        def finish(method: str) -> None:
            found = self._stage(
                bench,
                Finding,
                "attribution",
                method,
                [cases],
                lambda: attribute(bench, method, cases),
            )
            inputs = asked, cases, found
            self._stage(
                bench,
                Outcome,
                "deletion",
                method,
                inputs,
                lambda: check(bench, method, asked, cases, found),
            )

        # Methods of an earlier run stay current, as retried calls may have added cases.
        earlier = [path.stem for path in Shelf(bench.folder).paths("attribution")]
        for method in METHODS:
            if not self.methods or method in (*self.methods, *earlier):
                finish(method)

    def _stage(
        self,
        bench: Bench,
        kind: type[R],
        stage: Stage,
        method: str,
        inputs: Sequence[Sequence[Any]],
        make: Callable[[], list[R]],
    ) -> list[R]:
        """The stage's rows. It runs again if a row failed, or if an earlier stage's rows moved."""
        shelf = Shelf(bench.folder)
        source = digest([[row.model_dump(mode="json") for row in rows] for rows in inputs])
        rows = shelf.rows(kind, stage, method)
        is_current = shelf.manifest(stage, method).get("inputs") == source
        if rows is not None and is_current and not any(row.error for row in rows):
            return rows
        shelf.save(stage, method, terms=self.terms[stage], inputs=source)
        wall, cpu, made = time.monotonic(), time.process_time(), bench.calls.made
        rows = make()
        dumped = [row.model_dump(mode="json", exclude_defaults=True) for row in rows]
        shelf.save(stage, method, terms=self.terms[stage], inputs=source, rows=dumped)
        spent = {
            "conversation": bench.conversation.id,
            "stage": stage,
            "method": method,
            "seconds": round(time.monotonic() - wall, 2),
            "cpu_seconds": round(time.process_time() - cpu, 2),
            "calls": bench.calls.made - made,
        }
        with (self.out / "timings.jsonl").open("a", encoding="utf-8") as log:
            log.write(json.dumps(spent) + "\n")
        return rows
