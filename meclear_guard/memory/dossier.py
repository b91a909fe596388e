"""Gathers what the ledger knows about some memories for screening, and records what it finds."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from meclear_guard.core import Core
from meclear_guard.errors import BackendError
from meclear_guard.gate import Gated, Passed, gate
from meclear_guard.judges import Judge
from meclear_guard.ledger import Transaction, events, findings, versions
from meclear_guard.ledger.findings import OVERRULED, PLAIN, REPLY, FindingRow
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, as_utc
from meclear_guard.screening.flags import REPLACED, Flag, Kind
from meclear_guard.screening.reading import Cuts
from meclear_guard.steps import Steps


@dataclass(frozen=True)
class Dossier:
    """Versions that are in use, by key, with the findings on them.

    Attributes:
        audits: Each key, with the mark of each judge that has read it.
    """

    passed: dict[str, Passed]
    rows: Sequence[FindingRow] = ()
    audits: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of(cls, gated: Gated, keys: Iterable[str] | None = None) -> "Dossier":
        """A thread can hold two texts of one id, of which the later counts."""
        chosen = (gated.passed[key] for key in (gated.passed if keys is None else keys))
        passed = {one.key: one for one in {one.shown.id: one for one in chosen}.values()}
        rows = [r for r in gated.overview.findings if r.subject in passed and r.kind != PLAIN]
        return cls(passed, rows, gated.overview.audits)

    def joined(self, other: "Dossier") -> "Dossier":
        """With those of the other's versions whose ids are new."""
        ids = {memory.id for memory in self.memories}
        more = {key: one for key, one in other.passed.items() if one.shown.id not in ids}
        rows = [*self.rows, *(row for row in other.rows if row.subject in more)]
        return Dossier(self.passed | more, rows, self.audits | other.audits)

    @property
    def memories(self) -> list[MemoryRecord]:
        return [one.shown for one in self.passed.values()]

    @property
    def cuts(self) -> Cuts:
        return {one.shown.id: one.edits for one in self.passed.values()}

    @property
    def overruled(self) -> set[str]:
        return {self.passed[row.subject].shown.id for row in self.rows if row.kind == OVERRULED}

    @property
    def known(self) -> dict[Flag, FindingRow]:
        """The findings whose rival is at hand, and has had no cut since: it may be what spoke."""
        flags = {}
        for row in self.rows:
            rival, detail = self.passed.get(row.rival), row.detail or {}
            speaks = rival and (row.kind == "derived" or len(rival.edits) <= detail.get("cuts", 0))
            if row.kind not in (OVERRULED, REPLY) and (speaks or not row.rival):
                flag = Flag(
                    self.passed[row.subject].shown.id,
                    cast(Kind, row.kind),
                    rival.shown.id if rival else None,
                    tuple((start, end) for start, end in detail.get("spans", ())),
                    as_utc(detail.get("until")),
                )
                flags[flag] = row
        return flags

    def unread(self, judge: Judge) -> list[str]:
        mark = mark_of(judge)
        return [key for key in self.passed if (key, mark) not in self.audits]

    def rows_for(self, flags: Iterable[Flag]) -> list[FindingRow]:
        keys = {one.shown.id: key for key, one in self.passed.items()}
        rows = []
        for flag in flags:
            rival = keys[flag.rival] if flag.rival else ""
            said: dict[str, Any] = {
                "spans": flag.spans,
                "until": flag.until and flag.until.isoformat(),
                "cuts": rival and len(self.passed[rival].edits),
            }
            detail = {name: value for name, value in said.items() if value}
            rows.append(FindingRow(keys[flag.id], flag.kind, rival, detail=detail or None))
        return rows


def with_rivals(
    core: Core, scope: str, dossier: Dossier, question: str = "", exclude: Collection[str] = ()
) -> Steps[Dossier]:
    """Follow the findings to rivals that the search did not return, along whole chains."""
    tried = {"", *exclude}
    while wanted := {r.rival for r in dossier.rows if r.kind != REPLY} - {*tried, *dossier.passed}:
        tried |= wanted
        dossier = dossier.joined((yield from fetch_versions(core, scope, sorted(wanted), question)))
    return dossier


def fetch_versions(
    core: Core, scope: str, keys: Collection[str], question: str = ""
) -> Steps[Dossier]:
    """Those of the versions that pass the gate, and that the backend still has."""
    gated, there = (yield from core.ledger.read(scope, gate, keys, [question])), []
    for one in gated.passed.values():
        try:
            stored = yield from core.storage.get(one.stored.id, scope)
        except BackendError as error:
            carry_on(f"going on without {one.stored.id!r}", error)
            continue
        if stored and stored.text == one.stored.text:
            there.append(one.key)
    return Dossier.of(gated, there)


def record(tx: Transaction, dossier: Dossier, rows: Sequence[FindingRow]) -> None:
    named = {key for row in rows for key in (row.subject, row.rival) if key}
    versions.note(tx, (dossier.passed[key].stored for key in named))
    findings.add(tx, rows)
    # A proposal that has replaced its rival is a proposal no more.
    replaced = (row for row in rows if row.kind in REPLACED)
    findings.remove(tx, (FindingRow(row.rival, "proposal", row.subject) for row in replaced))
    if flagged := {dossier.passed[row.subject].stored.id for row in rows if row.kind != REPLY}:
        events.add(tx, "flagged", memories=sorted(flagged))


def judge_name(judge: Judge) -> str:
    return str(getattr(judge, "name", None) or type(judge).__qualname__)


def mark_of(judge: Judge) -> str:
    """Revision 0004 marked with the bare name, and left some checks to each read."""
    return f"read by {judge_name(judge)}"
