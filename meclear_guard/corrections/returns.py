"""Cuts a denied claim again when it comes back, and takes back what an undone one left behind."""

from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.core import Core
from meclear_guard.corrections import applying, results, standing, studying, unchanged
from meclear_guard.corrections.locating import Hunt
from meclear_guard.corrections.results import PREFIX, Amendment, Docket, Said
from meclear_guard.corrections.standing import Standing
from meclear_guard.errors import LedgerError, ModelError
from meclear_guard.gate import Gated, Passed, gate
from meclear_guard.judges.reading import Change, Pointer, Reading
from meclear_guard.ledger import Transaction, corrections, findings, sources, versions
from meclear_guard.lineage.provenance import message_key
from meclear_guard.lineage.setting import Setting, Source
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import parts
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.words import content_words

_MOST_CLAIMS = 20
_NEAREST = 20
_UNCHECKED = "a new memory was not checked against corrections"


def recheck(
    core: Core,
    scope: str,
    fetched: Gated,
    stands: Standing,
    *,
    every: bool = False,
    source: Source | None = None,
) -> Steps[bool]:
    """Read the versions that are newer than a correction for its claim, once. Says if any is cut.

    A read does this only for a claim that is near, since a user waits. A write does it for `every`.
    `source` is the unread message that they were made from.
    """
    if not _unread(fetched, stands, every, fetched.overview.audits):
        return False
    if stands.whole:
        stands = yield from core.ledger.glance(scope, stands.whole)
    done = yield from core.ledger.glance(scope, findings.audits_of, fetched.passed)
    if not (waiting := _unread(fetched, stands, every, done)):
        return False
    page = list({one.key: one for own in waiting.values() for one in own}.values())
    ids = [
        id for id in stands.ranked(" ".join(one.shown.text[:2000] for one in page)) if id in waiting
    ]
    amendments = [stands.amendments[id] for id in ids[:_MOST_CLAIMS]]
    hunt = Hunt([_change(stands, one) for one in amendments])
    hunt.take(
        (yield from core.ledger.glance(scope, _requested, amendments, hunt.changes, page)), page
    )
    # A rewritten value is mostly what was served or cut before, and only the rest needs a model.
    known = yield from core.ledger.glance(
        scope, lambda tx: {one.key: unchanged.known(tx, stands, amendments, one) for one in page}
    )
    unread = {
        one.key: one
        for index, amendment in enumerate(amendments)
        for one in waiting[amendment.id]
        if not known[one.key][index].complete
    }
    yield from hunt.look_in(core, list(unread.values()))
    for key, own in known.items():
        for cuts, (again, true, _) in zip(hunt.cuts, own, strict=True):
            new = [
                e
                for e in cuts.pop(key, ())
                if not any(a <= e.start and e.end <= b for a, b in true)
            ]
            cuts |= {key: list(dict.fromkeys([*again, *new]))} if again or new else {}
    if hunt.failed:
        carry_on(_UNCHECKED, ModelError("The judge failed."))
    if source and hunt.keys and (yield from core.ledger.read(scope, _is_new, source, amendments)):
        said = MemoryRecord("said", source.text, source.created_at, author=page[0].shown.author)
        if (yield from _heed(core, scope, said, stands, *(one.key for one in page))):
            return False

    def change(tx: Transaction) -> None:
        versions.note(tx, (one.stored for one in page if one.key in hunt.keys))
        still = results.amendments_of(
            corrections.amendments_by_id(tx, ids)
        )  # An undo may have come.
        for amendment, cuts in zip(amendments, hunt.cuts, strict=True):
            keys = [one.key for one in waiting[amendment.id]]
            if amendment.id in still:
                own = {key: edits for key, edits in cuts.items() if key in keys}
                applying.hold_spans(tx, own, results.correction_of(amendment.id), amendment.id)
                findings.mark_audited(tx, [] if hunt.failed else keys, amendment.id)

    yield from core.ledger.write(scope, change)
    return bool(hunt.keys)


def after_write(
    core: Core, scope: str, memories: Sequence[MemoryRecord], setting: Setting
) -> Steps[list[MemoryRecord]]:
    """Returns those of which nothing is left. What is missed here, the first read finds."""
    told = [one for one in setting.sources if one.role == "user"][-1:]
    source = next((one for one in told if not core.recent.was_heard(scope, one.text)), None)
    try:
        written = yield from core.ledger.glance(scope, gate, memories)
        if not written.overview.any_amendment:
            return []
        stands = yield from core.ledger.read(scope, standing.load, written)
        for key, one in list(written.passed.items()):
            # With no message to show, the app vouches that it is the user's own statement.
            is_vouched = one.shown.role == "user" and not (
                one.shown.derived_from or setting.sources
            )
            if is_vouched and (yield from core.ledger.read(scope, _says_more, stands, one)):
                yield from _heed(core, scope, one.shown, stands, key, vouched=True)
        if (yield from recheck(core, scope, written, stands, every=True, source=source)):
            left = (yield from core.ledger.read(scope, gate, memories)).passed
            return [one.stored for key, one in written.passed.items() if key not in left]
    except LedgerError as error:
        carry_on(_UNCHECKED, error)
    return []


def take_back_extracted(core: Core, scope: str, id: str) -> Steps[None]:
    """Cut an undone correction's facts out of what an extractor has made of its message."""
    docket = yield from core.ledger.read(scope, results.load, id)
    if docket.by_hand:
        return
    facts = (yield from core.ledger.read(scope, results.public, docket)).facts
    found = []
    for fact in facts:
        found += yield from core.storage.search_everywhere(fact, scope, _NEAREST)
    found += yield from core.storage.beside(found, scope)
    hunt = Hunt([Change(fact, "") for fact in facts])
    yield from hunt.look_in(core, (yield from core.ledger.read(scope, _extracted, docket, found)))
    if hunt.failed:
        raise ModelError("The judge failed. Undo it again to finish.")

    def change(tx: Transaction) -> None:
        versions.note(tx, (hunt.seen[key].stored for key in hunt.keys))
        edits = {key: [e for cuts in hunt.cuts for e in cuts.get(key, ())] for key in hunt.keys}
        applying.hold_spans(tx, edits, f"undo:{docket.id}")

    if hunt.keys:
        yield from core.ledger.write(scope, change)


def _heed(
    core: Core, scope: str, said: MemoryRecord, stands: Standing, *keys: str, vouched: bool = False
) -> Steps[bool]:
    """The user's own later word outranks a correction: it may change the fact, or take it back.

    Says whether it does. If so, or if they are `vouched` for, the versions in `keys` are never cut.
    """
    docket = Docket(
        Said(said.text, author=said.author, meant=True),
        status="proposed",
        created_at=said.created_at or utc_now(),
    )
    earlier = [id for id, one in stands.amendments.items() if one.created_at <= docket.created_at]
    if not earlier:
        return False
    every = replace(stands, anchored=stands.ranked(said.text))
    hunt, taken_back, _ = yield from studying.read(core, docket, {}, every)
    if hunt.failed:
        carry_on(_UNCHECKED, ModelError("The judge failed."))
    # The new memory itself says what holds now.
    hunt.changes = [replace(change, fact="") for change in hunt.changes]
    docket = replace(docket, taken_back=taken_back)
    docket = (yield from core.ledger.read(scope, studying.concluded, docket, hunt)).docket

    def change(tx: Transaction) -> None:
        for id in earlier if vouched or docket.changes_something else ():
            findings.mark_audited(tx, keys, id)
        if docket.changes_something:
            applying.apply(tx, results.save(tx, replace(docket, read=keys)).id)

    yield from core.ledger.write(scope, change)
    return docket.changes_something


def _says_more(tx: Transaction, stands: Standing, one: Passed) -> bool:
    """Whether it is more than a corrected value that is written back."""
    cutting = [each for each in stands.amendments.values() if one.stored.id in each.ids]
    return not any(k.complete and not k.cuts for k in unchanged.known(tx, stands, cutting, one))


def _is_new(tx: Transaction, source: Source, amendments: Sequence[Amendment]) -> bool:
    """Whether it is neither a correction's own message nor the one that its claim came from."""
    for id in {results.correction_of(one.id) for one in amendments}:
        if results.load(tx, id).said.text.strip() == source.text.strip():
            return False
    rows = sources.of(tx, (key for one in amendments for key in one.cuts))
    if source.id:
        return message_key(tx, source) not in {row.message for row in rows}
    return bool(source.created_at) or Fingerprinter(tx).digest(source.text) not in {
        row.content for row in rows
    }


def _may_return(one: Passed, amendment: Amendment, just_written: bool) -> bool:
    """What was there when the correction was made has been searched already."""
    memory = one.shown
    is_anothers = (
        amendment.personal and amendment.author and memory.author not in (None, amendment.author)
    )
    is_older = memory.created_at and memory.created_at < amendment.created_at
    is_rewritten = memory.id in amendment.ids
    return (
        bool(amendment.denied)
        and not is_anothers
        and not memory.id.startswith(PREFIX)
        and (is_rewritten or just_written or not is_older)
    )


def _unread(
    fetched: Gated, stands: Standing, every: bool, done: set[tuple[str, str]]
) -> dict[str, list[Passed]]:
    """By amendment, the versions that have yet to be read for its claim."""
    waiting: dict[str, list[Passed]] = {}
    for id, amendment in stands.amendments.items():
        _, *later = stands.successors([id])
        is_rewritten = any(not stands.amendments[one].forget for one in later[-1:])
        if is_rewritten and not any(map(stands.fact, [id, *later])):
            continue  # The user has written what holds since, and it may be this very claim.
        claim = content_words(amendment.denied) - {"user"}
        for one in fetched.passed.values():
            if (one.key, id) not in done and _may_return(one, amendment, every):
                is_near = (
                    id in stands.anchored
                    or one.stored.id in amendment.ids
                    or claim & content_words(one.shown.text)
                )
                if every or is_near:
                    waiting.setdefault(id, []).append(one)
    return waiting


def _change(stands: Standing, amendment: Amendment) -> Change:
    facts = filter(None, map(stands.fact, stands.successors([amendment.id])))
    return Change(amendment.denied, " ".join(fact.text for fact in facts), forget=amendment.forget)


def _requested(
    tx: Transaction,
    amendments: Sequence[Amendment],
    changes: Sequence[Change],
    page: Sequence[Passed],
) -> Reading:
    return Reading(
        tuple(
            replace(change, pointers=tuple(_requests(tx, one, page) if one.forget else ()))
            for one, change in zip(amendments, changes, strict=True)
        )
    )


def _requests(tx: Transaction, amendment: Amendment, page: Sequence[Passed]) -> list[Pointer]:
    """A request to forget that is stored as it was said may quote the claim without stating it."""
    said = results.load(tx, results.correction_of(amendment.id)).said.text.strip()
    claim = content_words(amendment.denied) - {"user"}
    return [
        Pointer(one.key, part, None)
        for one in page
        if one.shown.text.strip() == said
        for part in sorted(_parts_of(said))
        if claim & content_words(part)
    ]


def _parts_of(text: str) -> set[str]:
    return {text[start:end] for start, end in parts(text)}


def _extracted(tx: Transaction, docket: Docket, found: Sequence[MemoryRecord]) -> list[Passed]:
    """What came from the message, and what was written since from nobody knows where."""
    passed = gate(tx, found).passed
    rows = sources.of(tx, passed)
    message = docket.digest or Fingerprinter(tx).digest(docket.said.text)
    told = {row.key for row in rows if row.content == message}
    vouched = {
        key
        for key, one in versions.by_key(tx, passed).items()
        if one.written and one.memory.role == "user"
    }
    explained = {row.key for row in rows} | vouched
    return [
        one
        for key, one in passed.items()
        if key in told
        or (
            key not in explained and (one.shown.created_at or docket.created_at) > docket.created_at
        )
    ]
