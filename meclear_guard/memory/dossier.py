"""Gathers what the ledger knows about some memories for screening, and records what it finds."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import cast

from meclear_guard.core import Core
from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.gate import Gated, gate
from meclear_guard.judges import Judge, Question
from meclear_guard.ledger import Transaction, events, findings, versions
from meclear_guard.ledger.findings import OVERRULED, PLAIN, REPLY, FindingRow
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.rulings import Rulings
from meclear_guard.steps import Steps
from meclear_guard.text.hashing import Hasher

# These depend on one read's purpose, or on a call that may work the next time.
_PASSING = ("purpose", "premature", "unchecked")
# The other kinds are worked out afresh, since a later memory can lend support or give consent.
_STANDING = ("superseded", "corrected", "contradicted", "instruction", "expired", "proposal")


@dataclass
class Dossier:
    """Memories by key, with the findings on them and those of their rivals that are in use."""

    memories: dict[str, MemoryRecord]
    rows: list[FindingRow] = field(default_factory=list)

    @classmethod
    def of(cls, gated: Gated) -> "Dossier":
        # What a rival had against a memory may lie in the part that is cut, so it is asked anew.
        rows = [
            row
            for row in gated.overview.findings
            if (one := gated.passed.get(row.subject)) and not (one.edits and row.rival)
        ]
        return cls({key: one.shown for key, one in gated.passed.items()}, rows)

    @property
    def known(self) -> list[Flag]:
        return [
            Flag(self.memories[row.subject].id, cast(Kind, row.kind), rival.id if rival else None)
            for row in self.rows
            if row.kind in _STANDING and ((rival := self.memories.get(row.rival)) or not row.rival)
        ]

    @property
    def overruled(self) -> set[str]:
        return {self.memories[row.subject].id for row in self.rows if row.kind == OVERRULED}

    @property
    def plain(self) -> set[str]:
        """Ids of the memories that were audited as plain, and have had no finding since."""
        marked = {row.subject for row in self.rows if row.kind == PLAIN}
        marked -= {row.subject for row in self.rows if row.kind != PLAIN}
        return {self.memories[key].id for key in marked}

    def only(self, keys: Collection[str]) -> "Dossier":
        rows = [row for row in self.rows if row.subject in keys]
        return Dossier({key: self.memories[key] for key in keys}, rows)

    def unrecorded(self, flags: Iterable[Flag]) -> list[FindingRow]:
        keys = {memory.id: key for key, memory in self.memories.items()}
        rows = (
            FindingRow(keys[flag.id], flag.kind, keys[flag.rival] if flag.rival else "")
            for flag in flags
            if flag.kind not in _PASSING
            and not (flag.kind == "expired" and self.memories[keys[flag.id]].valid_to)
        )
        return [row for row in rows if row not in self.rows]


def with_rivals(
    core: Core, scope: str, dossier: Dossier, question: str = "", exclude: Collection[str] = ()
) -> Steps[Dossier]:
    """Follow the findings to rivals that the search did not return, along whole chains."""
    rows, tried = dossier.rows, {"", *dossier.memories, *exclude}
    while wanted := {row.rival for row in rows if row.kind != REPLY} - tried:
        tried |= wanted
        rivals = yield from fetch_versions(core, scope, sorted(wanted), question)
        rows = (yield from core.ledger.glance(scope, findings.on, rivals)) if rivals else []
        dossier = Dossier(dossier.memories | rivals, dossier.rows + rows)
    return dossier


def fetch_versions(
    core: Core, scope: str, keys: Collection[str], question: str = ""
) -> Steps[dict[str, MemoryRecord]]:
    """Those of the versions that pass the gate, and that the backend still has."""
    there: dict[str, MemoryRecord] = {}
    if not keys:
        return there
    for one in (yield from core.ledger.read(scope, gate, keys, [question])).passed.values():
        try:
            stored = yield from core.storage.get(one.stored.id, scope)
        except BackendError as error:
            carry_on(f"going on without {one.stored.id!r}", error)
            continue
        if stored and stored.text == one.stored.text:
            there[one.key] = one.shown
    return there


def record(tx: Transaction, dossier: Dossier, rows: Sequence[FindingRow]) -> None:
    named = {key for row in rows for key in (row.subject, row.rival) if key}
    versions.note(tx, (dossier.memories[key] for key in named))
    findings.add(tx, rows)
    # A proposal that has replaced its rival is a proposal no more.
    replaced = (row for row in rows if row.kind in ("superseded", "corrected"))
    findings.remove(tx, (FindingRow(row.rival, "proposal", row.subject) for row in replaced))
    if flagged := {dossier.memories[row.subject].id for row in rows if row.kind != REPLY}:
        events.add(tx, "flagged", memories=sorted(flagged))


def judge_name(judge: Judge) -> str:
    return str(getattr(judge, "name", None) or type(judge).__qualname__)


def rulings_for(core: Core, scope: str) -> Rulings:
    return Rulings(core.judge, _LedgerArchive(core, scope))


@dataclass(frozen=True)
class _LedgerArchive:
    core: Core
    scope: str

    def load(self, questions: Sequence[Question]) -> Steps[Mapping[Question, str]]:
        hasher = self.core.ledger.hasher(self.scope)
        by_key = {self._key(hasher, question): question for question in questions}
        found = yield from self.core.ledger.read(self.scope, findings.answers, by_key)
        return {by_key[key]: answer for key, answer in found.items()}

    def save(self, answers: Mapping[Question, str]) -> Steps[None]:
        hasher = self.core.ledger.hasher(self.scope)
        by_key = {self._key(hasher, question): answer for question, answer in answers.items()}
        try:
            yield from self.core.ledger.write(self.scope, findings.keep_answers, by_key)
        except LedgerError as error:
            carry_on("the judge's rulings were not kept", error)

    def _key(self, hasher: Hasher, question: Question) -> str:
        name = judge_name(self.core.judge)
        return hasher.digest("ruling", name, type(question).__name__, *astuple(question))
