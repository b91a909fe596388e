"""Prints memories, answers, corrections, repairs and receipts for people."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from meclear_cli import evidence
from meclear_cli.output import out, plain, say, table

if TYPE_CHECKING:
    from meclear_guard import Answer, Correction, Cut, MemoryRecord, Receipt
    from meclear_server.evidence import Evidence

_LONGEST_CELL = 300
_COLOURS = {
    "green": ("active", "applied", "ok"),
    "yellow": ("flagged", "withheld", "suppressed", "proposed", "pending", "unchecked"),
    "blue": ("corrected",),
    "red": ("quarantined", "remains", "failed"),
}


def tinted(word: str) -> Text:
    return plain(word, _colour(word))


def short(id: str) -> Text:
    from meclear_server.evidence import shorten

    return plain(shorten(id), "cyan")


def clipped(text: str | None) -> str:
    text = text or ""
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "..."


def day(moment: datetime | None) -> Text:
    return plain(f"{moment:%Y-%m-%d}" if moment else "", "dim")


def facts(*pairs: tuple[str, object]) -> None:
    """Print labelled values, leaving out the empty ones."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True, min_width=11)
    grid.add_column(overflow="fold")
    for label, value in pairs:
        if value:
            grid.add_row(label, value if isinstance(value, Text) else plain(value))
    out.print(grid)


def print_records(memories: Iterable["MemoryRecord"]) -> None:
    rows = ((short(m.id), day(m.created_at), m.role, clipped(m.text)) for m in memories)
    table(("id", "learnt", "role", "memory"), rows)


def print_answer(answer: "Answer") -> None:
    facts(
        ("Question", answer.question),
        ("Answer", plain(answer.text, "bold")),
        ("Model", answer.model),
        ("Id", short(answer.id)),
    )
    if answer.memories:
        say()
        print_records(answer.memories)


def print_repair(case: "Evidence") -> None:
    from meclear_guard import MemoryRecord

    repair, answer = case.repair, case.answer
    facts(
        ("Question", answer and answer.question),
        ("Answer", answer and answer.text),
        ("Correction", repair.correction),
        ("Reference", repair.reference),
    )
    memories = [MemoryRecord(id, clipped(text) or "(erased)") for id, text in case.texts.items()]
    say()
    say(plain("Memories", "bold"))
    evidence.print_memories(memories)
    for number, diagnosis in enumerate(case.diagnoses):
        if diagnosis.evidence:
            say()
            title = "After a fresh recall" if number else "Replays"
            evidence.print_replays(diagnosis, memories, title)
    say()
    evidence.print_verdict(repair.diagnosis, memories)
    cuts = case.correction.cuts if case.correction else ()
    diffed = repair.cut & {cut.memory_id for cut in cuts}
    verb = {"applied": "Took", "undone": "Had taken"}.get(repair.status, "Would take")
    taken = (
        (
            "" if n else verb,
            Text.assemble(short(id), "  ", tinted(state), "  ", plain(clipped(text))),
        )
        for n, (state, id, text) in enumerate(one for one in case.taken if one[1] not in diffed)
    )
    checked = plain("  verified", "green") if repair.verified else plain("  not verified", "yellow")
    facts(
        *taken,
        *(_changes(case.correction, diffed) if case.correction else ()),
        ("New answer", repair.answer and Text.assemble(plain(repair.answer, "bold"), checked)),
        ("Repair", Text.assemble(short(repair.id), "  ", tinted(repair.status))),
    )


def print_correction(correction: "Correction") -> None:
    from meclear_server.evidence import OUTCOMES

    facts(
        ("Said", correction.message and plain(correction.message, "bold")),
        ("Edited", "by hand" if correction.by_hand else None),
        ("By", correction.author),
        *(("Denied", claim) for claim in correction.denied),
        *(("Forgotten", claim) for claim in correction.forgotten),
        *_changes(correction, {cut.memory_id for cut in correction.cuts}),
        *(("Takes back", short(id)) for id in correction.took_back),
        ("Repair", correction.repair_id and short(correction.repair_id)),
        ("Correction", Text.assemble(short(correction.id), "  ", tinted(correction.status))),
        ("", OUTCOMES.get(correction.status)),
    )


def _changes(correction: "Correction", ids: Collection[str]) -> Iterator[tuple[str, Text]]:
    """These memories before and after, as in a diff, and the new facts."""
    yield from diffs(cut for cut in correction.cuts if cut.memory_id in ids)
    for fact in correction.facts:
        yield "New fact", plain(fact, "green")


def diffs(cuts: Iterable["Cut"]) -> Iterator[tuple[str, Text]]:
    from meclear_server.diffs import changes

    for cut in cuts:
        runs = changes(cut.before, cut.after)
        yield "Memory", short(cut.memory_id)
        for sign, own, colour in (("- ", "cut", "red"), ("+ ", "new", "green")):
            words = [
                plain(text, colour) if kind == own else plain(clipped(text))
                for kind, text in runs
                if kind in (own, "kept")
            ]
            yield "", Text.assemble(plain(sign, colour), *words or [plain("(nothing)", "dim")])


def print_receipt(receipt: "Receipt") -> None:
    from meclear_server.evidence import MENTIONS

    result = plain("complete", "green") if receipt.complete else plain("NOT complete", "red")
    facts(
        ("Receipt", Text.assemble(short(receipt.id), "  ", result)),
        ("Erased", Text(" ").join(map(short, sorted(receipt.erased)))),
        ("Mentions", receipt.mentions and f"{receipt.mentions} {MENTIONS}"),
    )
    say()
    rows = [(one.name, tinted(one.status), one.detail) for one in receipt.surfaces]
    rows += [(one.name, tinted("out of reach"), one.detail) for one in receipt.out_of_reach]
    table(("surface", "status", "detail"), rows)


def _colour(word: str) -> str:
    return next((colour for colour, words in _COLOURS.items() if word in words), "dim")
