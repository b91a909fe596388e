"""All that a read asks about the memories it has fetched, in one statement."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from meclear_guard.ledger.findings import FindingRow
from meclear_guard.ledger.statements import execute
from meclear_guard.ledger.transaction import Transaction

_SQL = """
SELECT CASE WHEN written THEN 'written' ELSE 'version' END, "key", fields, NULL, NULL
    FROM meclear_versions WHERE scope = {scope} AND "key" {among}
UNION ALL SELECT 'finding', subject, kind, rival, detail
    FROM meclear_findings WHERE scope = {scope} AND subject {among}
UNION ALL SELECT 'audit', "key", judge, NULL, NULL
    FROM meclear_audits WHERE scope = {scope} AND "key" {among}
UNION ALL SELECT 'hold', subject, NULL, NULL, NULL
    FROM meclear_holds WHERE scope = {scope} AND subject {among}
UNION ALL SELECT 'any hold', NULL, NULL, NULL, NULL
    WHERE EXISTS (SELECT 1 FROM meclear_holds WHERE scope = {scope})
UNION ALL SELECT 'hold mark', mark, NULL, NULL, NULL FROM meclear_hold_marks WHERE scope = {scope}
UNION ALL SELECT 'any amendment', NULL, NULL, NULL, NULL
    WHERE EXISTS (SELECT 1 FROM meclear_amendments WHERE scope = {scope})
UNION ALL SELECT 'unfinished', NULL, NULL, NULL, NULL
    WHERE EXISTS (SELECT 1 FROM meclear_corrections WHERE scope = {scope} AND due_at IS NOT NULL)
"""
# The keys are bound as one text, so that one prepared statement serves any number of them.
_SQLITE = _SQL.format(scope=":scope", among="IN (SELECT value FROM json_each(:keys))")
_POSTGRES = _SQL.format(scope="%(scope)s", among="= ANY(string_to_array(%(keys)s, ','))")


@dataclass
class Overview:
    """What the ledger has on some keys.

    Attributes:
        noted: The keys of versions that it knows.
        learnt: By key, the `extra_fields` of those that the guard saw being written.
        first_dated: By key, the time that each of the others had when the guard first saw it.
        audits: Each key, with what it has been read by or for.
        held: The keys that have a hold, which may have lapsed or be for another question.
        any_hold: Whether the scope has a hold on anything.
        hold_mark: It changes with each new hold of the scope.
        unfinished: Whether it has a correction that is being read, or was left half done.
    """

    noted: set[str] = field(default_factory=set)
    learnt: dict[str, dict[str, Any]] = field(default_factory=dict)
    first_dated: dict[str, str | None] = field(default_factory=dict)
    audits: set[tuple[str, str]] = field(default_factory=set)
    findings: list[FindingRow] = field(default_factory=list)
    held: set[str] = field(default_factory=set)
    any_hold: bool = False
    hold_mark: str | None = None
    any_amendment: bool = False
    unfinished: bool = False


def of(tx: Transaction, keys: Iterable[str]) -> Overview:
    is_sqlite = tx.db.dialect.name == "sqlite"
    values = {"scope": tx.scope, "keys": json.dumps(list(keys)) if is_sqlite else ",".join(keys)}
    found = Overview()
    for row in execute(tx.db, _SQLITE if is_sqlite else _POSTGRES, values).fetchall():
        match row:
            case "written", key, fields, *_:
                found.noted.add(key)
                found.learnt[key] = json.loads(fields)
            case "version", key, fields, *_:
                found.noted.add(key)
                found.first_dated[key] = json.loads(fields).get("created_at")
            case "finding", key, kind, rival, detail:
                found.findings.append(
                    FindingRow(key, kind, rival, detail=json.loads(detail or "null"))
                )
            case "audit", key, judge, *_:
                found.audits.add((key, judge))
            case "hold", key, *_:
                found.held.add(key)
            case "hold mark", mark, *_:
                found.hold_mark = mark
            case "any amendment", *_:
                found.any_amendment = True
            case "unfinished", *_:
                found.unfinished = True
            case _:
                found.any_hold = True
    return found
