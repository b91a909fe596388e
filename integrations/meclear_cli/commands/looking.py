"""The commands that change nothing."""

from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text
from rich.tree import Tree

from meclear_cli import printing
from meclear_cli.options import Json, Limit, Offset, Scope, SettingsFile
from meclear_cli.output import note, out, plain, print_json, say, table, working
from meclear_cli.printing import clipped, day, facts, short, tinted
from meclear_cli.session import CORRECTION, Session, opened

if TYPE_CHECKING:
    from meclear_guard import Activity, Lineage

State = Literal[
    "active", "corrected", "flagged", "suppressed", "withheld", "quarantined", "deleted", "erased"
]
_DEEPEST_TREE = 12
_MOST_SCOPES = 20


def list_(
    state: Annotated[
        State | None, typer.Option(metavar="STATE", help="Such as quarantined.")
    ] = None,
    contains: Annotated[str | None, typer.Option(help="Words that the text must hold.")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List memories with their states, the newest first, without what was cut."""
    with opened(settings, scope, as_json) as s:
        page = s.guard.list_memories(
            scope=s.scope, state=state, contains=contains, limit=limit, offset=offset
        )
    if s.printed(page):
        return
    rows = (
        (
            short(one.memory.id),
            tinted(one.state),
            day(one.memory.created_at),
            clipped(one.shown or one.memory.text),
        )
        for one in page
    )
    table(("id", "state", "learnt", "memory"), rows)
    s.note_rest(page, offset, "such memories" if state or contains else "memories")


def search(
    query: str,
    limit: Limit = 5,
    purpose: Annotated[str | None, typer.Option(help="What the memories are for.")] = None,
    as_of: Annotated[str | None, typer.Option(help="What held on this date.")] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Show the memories that a model would get for a question."""
    from meclear_cli.files import read_date
    from meclear_guard import Page

    with opened(settings, scope, as_json, with_models=True) as s, working("Searching"):
        found = s.guard.recall(
            query, scope=s.scope, k=limit, purpose=purpose, as_of=read_date(as_of)
        )
    page = Page(tuple(found), len(found))
    if not s.printed(page):
        printing.print_records(found)
        s.note_rest(page, 0, "usable memories")


def show(
    id: Annotated[str, typer.Argument(help='Any id, or "last" for the newest answer.')],
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Show a memory with its lineage, a correction, or an answer or a repair with its replays."""
    from meclear_guard import UnknownIdError

    with opened(settings, scope, as_json) as s:
        for attempt in (_show_correction, _show_repair, _show_answer, _show_memory):
            with suppress(UnknownIdError):
                return attempt(s, id)
    raise UnknownIdError("memory, answer, correction or repair", id)


def answers(
    thread: Annotated[str | None, typer.Option(help="Only this thread's.")] = None,
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the recorded answers, the newest first."""
    with opened(settings, scope, as_json) as s:
        page = s.guard.list_answers(scope=s.scope, thread=thread, limit=limit, offset=offset)
    if not s.printed(page):
        rows = (
            (short(a.id), day(a.created_at), clipped(a.question), clipped(a.text)) for a in page
        )
        table(("id", "given", "question", "answer"), rows)
        s.note_rest(page, offset, "answers")


def impact(
    id: Annotated[str, typer.Argument(help="A memory or a correction.")],
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the answers and tool calls that were shown a claim."""
    with opened(settings, scope, as_json) as s:
        page = s.guard.impact(s.whole_ids([id])[0], scope=s.scope, limit=limit, offset=offset)
    if s.printed(page):
        return
    if not page.total:
        note("No recorded answer or tool call was shown it.")
        return
    rows = (
        (
            one.answer_id,
            day(one.created_at),
            "used it" if one.used else "only saw it",
            clipped(f"{one.tool}({one.arguments})" if one.tool else one.text),
        )
        for one in page
    )
    table(("answer", "when", "claim", "said or done"), rows)
    s.note_rest(page, offset, "answers and tool calls")


def corrections(
    id: Annotated[str | None, typer.Argument(help='One to show in full, or "last".')] = None,
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the corrections, the newest first, or show what one changes in each memory."""
    with opened(settings, scope, as_json) as s:
        page = s.guard.list_corrections(scope=s.scope, limit=limit, offset=offset)
        if id is not None:
            return _show_correction(s, page.items[0].id if id == "last" and page.items else id)
    if not s.printed(page):
        rows = (
            (
                short(c.id),
                tinted(c.status),
                day(c.created_at),
                len(c.cuts),
                clipped("(an edit)" if c.by_hand else c.message),
            )
            for c in page
        )
        table(("id", "status", "said", "cuts", "message"), rows)
        s.note_rest(page, offset, "corrections")
    return None


def repairs(
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the repairs, the newest first."""
    from meclear_server.evidence import verdict

    with opened(settings, scope, as_json) as s:
        page = s.guard.list_repairs(scope=s.scope, limit=limit, offset=offset)
    if not s.printed(page):
        rows = (
            (
                short(r.id),
                f"{r.created_at:%Y-%m-%d %H:%M}",
                tinted(r.status),
                verdict(r.diagnosis)[0],
                clipped(r.correction or r.reference),
            )
            for r in page
        )
        table(("id", "time (UTC)", "status", "verdict", "correction"), rows)
        s.note_rest(page, offset, "repairs")


def review(
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the flagged memories, and the proposed repairs and corrections."""
    from meclear_server import views
    from meclear_server.evidence import shorten, verdict

    with opened(settings, scope, as_json) as s:
        found = views.review(s.guard, s.scope, limit, offset)
    if s.printed(found):
        return
    for one in found.flagged.items:
        facts(
            ("Memory", Text.assemble(short(one.memory.id), "  ", plain(clipped(one.memory.text)))),
            (
                "Rival",
                one.rival
                and Text.assemble(short(one.rival.id), "  ", plain(clipped(one.rival.text))),
            ),
            ("Withheld" if one.withheld else "Flagged", plain(shorten(one.reason), "yellow")),
        )
        say()
    rows = (
        (short(r.id), verdict(r.diagnosis)[0], clipped(r.correction)) for r in found.proposed.items
    )
    table(("id", "proposed repair", "correction"), rows)
    table(
        ("id", "proposed correction"),
        ((short(c.id), clipped(c.message)) for c in found.corrections),
    )
    flagged, proposed = found.flagged.total, found.proposed.total + found.corrections.total
    if flagged:
        note(f"{flagged} flagged: restore or quarantine.")
    if proposed:
        note(f"{proposed} proposed: show, then approve or reject.")
    if not (flagged or proposed):
        note(f"Nothing waits for review in the scope {s.scope!r}.")
    if max(flagged, found.proposed.total, found.corrections.total) > offset + limit:
        note(f"Next: --offset {offset + limit}")


def stats(
    since: Annotated[
        str | None, typer.Option(help="Show activity since, such as 24h, 7d or 2026-03-02.")
    ] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Count a scope's memories, or with --since what the guard did, in every scope unless named."""
    with opened(settings, scope, as_json) as s:
        if since is not None:
            return _show_activity(
                s, s.guard.activity(since=since, scopes=[scope] if scope else None)
            )
        found = s.guard.stats(scope=s.scope)
    if not s.printed(found):
        memories, mended = (
            ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "0"
            for counts in (found.memories, found.repairs)
        )
        facts(
            ("Scope", s.scope),
            ("Memories", memories),
            ("Answers", str(found.answers)),
            ("Repairs", mended),
        )
        note("`stats --since 7d` shows what the guard did in every scope.")
    return None


def scopes(
    limit: Limit = 50, offset: Offset = 0, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """List the scopes that the ledger knows."""
    with opened(settings, None, as_json) as s:
        page = s.guard.list_scopes(limit=limit, offset=offset)
    if as_json:
        return print_json(page)
    for name in page:
        say(name)
    if not page.total:
        return note("The ledger is empty. `meclear-guard doctor` says which one is in use.")
    return s.note_rest(page, offset, "scopes")


def _show_activity(s: Session, found: "Activity") -> None:
    from meclear_server.figures import FIGURES, described

    if s.printed(found):
        return
    facts(("Since", f"{found.since:%Y-%m-%d %H:%M} UTC"), *described(found.total))
    rows = ((name, *(getattr(one, f) for f in FIGURES)) for name, one in found.scopes.items())
    say()
    table(("scope", *FIGURES.values()), islice(rows, _MOST_SCOPES))
    if len(found.scopes) > _MOST_SCOPES:
        note(f"{_MOST_SCOPES} of {len(found.scopes)} scopes. --json has them all.")


def _show_correction(s: Session, id: str) -> None:
    correction = s.guard.get_correction(id, scope=s.scope)
    if not s.printed(correction):
        printing.print_correction(correction)


def _show_repair(s: Session, id: str) -> None:
    from meclear_server.evidence import Evidence

    repair = s.guard.get_repair(id, scope=s.scope)
    if not s.printed(repair):
        printing.print_repair(Evidence.load(s.guard, repair, s.scope))


def _show_answer(s: Session, id: str) -> None:
    from meclear_server.evidence import Evidence

    answer = s.guard.get_answer(s.answer_id(id), scope=s.scope)
    if not s.printed(answer):
        printing.print_answer(answer)
        for repair in s.guard.list_repairs(scope=s.scope, answer_id=answer.id):
            say()
            printing.print_repair(Evidence.load(s.guard, repair, s.scope))


def _show_memory(s: Session, id: str) -> None:
    from meclear_server import views
    from meclear_server.evidence import shorten

    (id,) = s.whole_ids([id])
    status, lineage = s.guard.get_memory(id, scope=s.scope), s.guard.lineage(id, scope=s.scope)
    if s.as_json:
        return print_json(dict(views.of(status)) | {"lineage": views.of(lineage)})
    memory, causes = status.memory, shorten(", ".join(status.causes))
    facts(
        ("Memory", plain(status.shown or memory.text, "bold")),
        ("Stored as", status.shown and memory.text),
        ("Id", plain(memory.id, "cyan")),
        ("State", Text.assemble(tinted(status.state), plain(causes and f"  ({causes})"))),
        ("Until", day(status.until)),
        ("Said by", memory.author or memory.role),
        ("Learnt", day(memory.created_at)),
        ("True from", day(memory.valid_from)),
        ("True until", day(memory.valid_to)),
        ("Purposes", ", ".join(memory.purposes)),
    )
    for title, up in (("Came from", True), ("Led to", False)):
        if (tree := _tree(lineage, title, up)).children:
            say()
            out.print(tree)
    if not lineage.known and not id.startswith(CORRECTION):
        note("It is older than the guard, so where it came from is unknown.")
    return None


def _tree(lineage: "Lineage", title: str, up: bool) -> Tree:
    nodes, seen = {node.key: node for node in lineage.nodes}, {lineage.root}
    root = Tree(plain(title, "dim"), guide_style="dim")
    branches = [(lineage.root, root, 0)]
    for key, branch, depth in branches:
        for link in lineage.links:
            near, far = (link.child, link.parent) if up else (link.parent, link.child)
            if near != key:
                continue
            node = nodes[far]
            state = "" if node.state == "active" else f"  {node.state}"
            label = Text.assemble(
                plain(f"{node.kind} ({link.kind}) ", "dim"),
                short(node.id or ""),
                plain(f"  {clipped(node.text)}"),
                plain(state, "yellow"),
            )
            twig = branch.add(label)
            if far not in seen and depth < _DEEPEST_TREE:
                seen.add(far)
                branches.append((far, twig, depth + 1))
    return root
