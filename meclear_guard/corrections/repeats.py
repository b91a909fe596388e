"""Tells a correction that its author has had to make before. It only feeds a figure."""

from collections.abc import Sequence

from meclear_guard.corrections.locating import Hunt
from meclear_guard.corrections.results import PREFIX, Amendment, Docket, correction_of, docket_of
from meclear_guard.judges.reading import Change
from meclear_guard.ledger import Transaction, corrections, events, holds, versions
from meclear_guard.text.words import content_words, tokens

_LOOKED_AT = 50


def earlier_one(tx: Transaction, docket: Docket, hunt: Hunt) -> str | None:
    """The id of a correction that said the same, for when the reading has named none.

    A keyless reading cannot, and no reading is shown a correction that is not applied.
    """
    said = [
        (change, {hunt.seen[key].stored.id for key in cuts})
        for change, cuts in zip(hunt.changes, hunt.cuts, strict=True)
        if change.denied or docket.said.meant
    ]
    # A reading finds no change in what a correction's fact says already.
    words = content_words(docket.said.text) - {"user"}
    echoed = {
        correction_of(one.stored.id)
        for one in hunt.seen.values()
        if one.stored.id.startswith(PREFIX) and words & content_words(one.shown.text)
    }
    if not (said or echoed) or docket.taken_back:
        return None
    for earlier in map(docket_of, corrections.page(tx, None, _LOOKED_AT, 0)[0]):
        is_live = earlier.status in ("applied", "proposed", "shadow")
        if not is_live or earlier.said.author != docket.said.author:
            continue
        if earlier.id in echoed and tokens(earlier.said.text) == tokens(docket.said.text):
            return earlier.id
        for one in earlier.amendments:
            if any(_says_the_same(tx, one, change, ids) for change, ids in said):
                return earlier.id
        if any(ids.intersection(one.ids) for one in earlier.amendments for _, ids in said):
            break  # The last word on this memory was another, so the fact has changed again.
    return None


def note(tx: Transaction, docket: Docket) -> None:
    if docket.repeats:
        events.add(tx, "correction.repeated", earlier=docket.repeats)


def _says_the_same(tx: Transaction, one: Amendment, change: Change, ids: set[str]) -> bool:
    keys: Sequence[str] = [one.fact] if one.fact else []
    if one.forget != change.forget or holds.on(tx, keys):  # A later word has replaced it.
        return False
    texts = [version.memory.text for version in versions.by_key(tx, keys).values()]
    old = content_words(" ".join(["user", *(texts or [one.denied])]))
    new = content_words(f"user {change.fact or change.denied}")
    return old == new or (not ids.isdisjoint(one.ids) and (old <= new or new <= old))
