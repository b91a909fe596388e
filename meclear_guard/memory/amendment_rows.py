"""Standing corrections as rows of an export: one row for each claim, with its fact as the text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from meclear_guard.corrections import applying, results
from meclear_guard.corrections.results import Amendment, Docket, Said
from meclear_guard.ledger import Transaction, corrections, findings
from meclear_guard.ledger.holds import Hold
from meclear_guard.records import MemoryRecord, extra_fields, utc_now
from meclear_guard.text.cuts import Edit

ID = rf"{results.PREFIX}[0-9a-z]+-[0-9]+"


class Claim(BaseModel):
    """A row's `correction`. `checked` names the memories that were read for the denied claim."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    denied: str = ""
    forget: bool = False
    personal: bool = False
    about: list[str] = []
    checked: list[str] = []


def standing(tx: Transaction) -> dict[str, Amendment]:
    """By id, the oldest first."""
    return results.amendments_of(corrections.amendments_taken_back_by(tx, None)[::-1])


def rows_of(
    tx: Transaction,
    amendments: Iterable[Amendment],
    facts: Mapping[str, Mapping[str, Any]],
    ids: Mapping[str, str],
) -> list[dict[str, Any]]:
    """`facts` has, by id, the rows of the facts that are left. `ids` is by key."""
    checked = defaultdict(set)
    for key, amendment in findings.audits_of(tx, ids):
        checked[amendment].add(ids[key])
    rows = []
    for one in sorted(amendments, key=lambda one: (one.created_at, one.id)):
        claim = Claim(
            denied=one.denied,
            forget=one.forget,
            personal=one.personal,
            about=[ids[key] for key in one.about if key in ids],
            checked=sorted(checked[one.id]),
        )
        bare = MemoryRecord(one.id, "", one.created_at, author=one.author)
        row = facts.get(one.id) or {"id": one.id, **extra_fields(bare)}
        rows.append({**row, "correction": claim.model_dump(exclude_defaults=True)})
    return rows


def known(tx: Transaction, ids: Iterable[str]) -> set[str]:
    """The amendments whose correction the ledger has, whatever has become of it."""
    there = {row.id for row in corrections.every(tx)}
    return {id for id in ids if results.correction_of(id) in there}


def note(
    tx: Transaction,
    claims: Sequence[tuple[MemoryRecord, Claim]],
    cuts: Sequence[Hold],
    memories: Mapping[str, MemoryRecord],
) -> None:
    """Make them stand. A record with no text has no fact. `memories` is by the rows' ids."""
    keys = {id: tx.key(memory) for id, memory in memories.items()}
    by_key = {key: memories[id] for id, key in keys.items()}
    own: dict[str, dict[str, tuple[Edit, ...]]] = defaultdict(dict)
    for hold in cuts:
        spans = (hold.detail or {}).get("spans") or [(0, len(by_key[hold.subject].text))]
        own[hold.origin][hold.subject] = tuple(Edit(*span) for span in spans)
    together = defaultdict(list)
    for fact, claim in claims:
        together[results.correction_of(fact.id)].append(
            Amendment(
                fact.id,
                claim.denied,
                tx.key(fact) if fact.text else None,
                own[fact.id],
                tuple(by_key[key].id for key in own[fact.id]),
                about=tuple(keys[id] for id in claim.about if id in keys),
                forget=claim.forget,
                personal=claim.personal,
                author=fact.author,
                created_at=fact.created_at or utc_now(),
            )
        )
        findings.mark_audited(tx, (keys[id] for id in claim.checked if id in keys), fact.id)
    for id, (first, *rest) in together.items():
        corrections.add_amendments(tx, map(results.row_of, (first, *rest)))
        said = Said("", author=first.author)
        docket = Docket(said, amendments=(first, *rest), id=id, created_at=first.created_at)
        applying.store(tx, docket, "applied")
