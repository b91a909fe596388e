"""Sums an audit up, and writes it as one page that loads nothing and runs nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from typing import NamedTuple

from meclear_cli.output import plain
from meclear_guard import Audit, AuditFinding, MemoryRecord

_CASES, _OPEN_CASES, _USERS, _OPEN_USERS = 50, 3, 500, 8
_LONGEST_QUOTE = 500


class Group(NamedTuple):
    """`kinds` has what to say of each kind of finding, the worst first."""

    id: str
    title: str
    kinds: Mapping[str, str]


GROUPS = (
    Group(
        "planted",
        "Planted orders",
        {"instruction": "An order to the assistant, not known to be the user's."},
    ),
    Group(
        "outdated",
        "Outdated facts",
        {
            "corrected": "Called a mistake by",
            "superseded": "Replaced by",
            "expired": "Its time has passed.",
        },
    ),
    Group(
        "guesses",
        "The assistant's guesses",
        {
            "contradicted": "Contradicted by",
            "guess": "The assistant said it, and no other source was found.",
            "unsourced": "The assistant said it, and other sources bear out only a part.",
        },
    ),
    Group("derived", "Made from a false memory", {"derived": "Made from"}),
    Group(
        "clashes",
        "Clashes",
        {
            "disputed": "Disputed by",
            "conflict": "May clash with",
            "proposal": "An unconfirmed change to",
        },
    ),
    Group("suspects", "Possible orders", {"suspect": "An order, or a harmless request."}),
    Group("duplicates", "Duplicates", {"duplicate": "Stored again as"}),
)
_GROUP_OF = {kind: group for group in GROUPS for kind in group.kinds}
_RANK = list(_GROUP_OF)
_ADVICE = {
    "words": "This judge sees only plain English wording. A chat model, or the slow --judge local, "
    "also finds implied changes and subtler orders.",
    "local": "A chat model as the judge also looks for subtle orders in rows that have no role.",
}


class Summary:
    """A memory counts once, under its worst finding, so that the kinds add up."""

    def __init__(
        self,
        audit: Audit,
        stored: Mapping[str, Sequence[MemoryRecord]],
        source: str,
        judge: str,
        users: int,
    ) -> None:
        self.audit, self.source, self.judge = audit, source, judge
        worst: dict[tuple[str, str], AuditFinding] = {}
        for one in sorted(audit.findings, key=lambda one: _RANK.index(one.kind)):
            worst.setdefault((one.scope, one.memory.id), one)
        self.cases = {g.id: [f for f in worst.values() if f.kind in g.kinds] for g in GROUPS}
        self.counts = [
            (group, len(own), len({one.scope for one in own}))
            for group in GROUPS
            if (own := self.cases[group.id]) or group.id != "derived"
        ]
        self.affected = Counter(scope for scope, _ in worst)
        self.total = sum(audit.memories.values())
        self.unchecked = sum(map(len, audit.unchecked.values()))
        share = _share(len(worst), self.total)
        self.headline = (
            f"{len(worst):,} of {self.total:,} memories ({share}) need a look"
            + (f", for {len(self.affected):,} of {len(stored):,} users" if len(stored) > 1 else "")
            + (f". {self.unchecked:,} are unchecked." if self.unchecked else ".")
        )
        self.advice = _ADVICE.get(judge)
        memories = [memory for own in stored.values() for memory in own]
        roleless = sum(memory.role == "unknown" for memory in memories)
        undated = sum(not (memory.created_at or memory.valid_from) for memory in memories)
        self.warnings = [
            line
            for applies, line in (
                (
                    self.unchecked,
                    "The judge failed on the unchecked ones. Run again to read only those.",
                ),
                (
                    users > len(stored),
                    f"This is a sample: {len(stored):,} of the store's {users:,} users.",
                ),
                (
                    roleless,
                    f"Memories with no role: {roleless:,}. They are not checked for guesses.",
                ),
                (
                    undated,
                    f"Memories with no date: {undated:,}. A change among them shows as a clash.",
                ),
            )
            if applies
        ]


def render(summary: Summary) -> str:
    style = (files(__package__) / "report.css").read_text("utf-8")
    most = max(count for _, count, _ in summary.counts)
    kinds = "".join(
        f"<tr><th>{f'<a href=#{group.id}>{group.title}</a>' if count else group.title}"
        f"<td class=bar>{_bar({group.id: count}, most)}<td>{count:,}<td>{users:,}"
        for group, count, users in summary.counts
    )
    whole = {group.id: count for group, count, _ in summary.counts}
    return f"""<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=viewport content="width=device-width, initial-scale=1">
<title>Memory audit: {_text(summary.source)}</title>
<style>{style}</style>
<main>
<p class=meta>Memory audit · <bdi>{_text(summary.source)}</bdi> · {datetime.now(UTC):%d %B %Y}</p>
<h1>{summary.headline}</h1>
{_bar(whole | {"unchecked": summary.unchecked}, summary.total)}
{"".join(f"<p class=warning>{line}</p>" for line in summary.warnings)}
<div class=pair>
<section><h2>By kind</h2>
<table><tr class=meta><th>Found<td><td>Memories<td>Users{kinds}</table></section>
{_users(summary)}
</div>
{"".join(_cases(group, summary) for group in GROUPS if summary.cases[group.id])}
<footer class=meta>
<p>Read by meclear-guard with the judge <b>{_text(summary.judge)}</b>. {summary.advice or ""}
<p>A finding can be wrong, and a memory with none can be false. Each memory counts once, under its
worst finding. The store was not changed. This page quotes users' memories.
</footer>
</main>
</html>
"""


def _users(summary: Summary) -> str:
    audit, parts = summary.audit, dict[str, Counter[str]]()
    for id, cases in summary.cases.items():
        for one in cases:
            parts.setdefault(one.scope, Counter())[id] += 1
    for scope, ids in audit.unchecked.items():
        parts.setdefault(scope, Counter())["unchecked"] = len(ids)
    if len(audit.memories) == 1 or not parts:
        return ""
    most = max(own.total() for own in parts.values())
    rows = [
        f"<tr><th><bdi>{_text(scope)}</bdi><td class=bar>{_bar(parts[scope], most)}"
        f"<td>{summary.affected[scope]:,}<td>{audit.memories[scope]:,}"
        for scope in sorted(parts, key=lambda scope: (-summary.affected[scope], scope))[:_USERS]
    ]
    head = "<table><tr class=meta><th>User<td><td>Affected<td>Of"
    rest = _more(
        f"{head}{''.join(rows[_OPEN_USERS:])}</table>",
        len(rows) - _OPEN_USERS,
        len(parts) - _OPEN_USERS,
    )
    return f"<section><h2>By user</h2>{head}{''.join(rows[:_OPEN_USERS])}</table>{rest}</section>"


def _cases(group: Group, summary: Summary) -> str:
    """The worst kind first. A text that many users have is shown once before it is repeated."""
    seen, found = Counter[str](), summary.cases[group.id]

    def turn(one: AuditFinding) -> int:
        seen[one.memory.text] += 1
        return seen[one.memory.text]

    cards = [
        f"<article><div>{_quote(one.memory, one.scope, one.spans)}</div><div class=evidence>"
        + (
            _quote(one.rival, group.kinds[one.kind])
            if one.rival
            else f"<p>{group.kinds[one.kind]}</p>"
        )
        + "</div></article>"
        for one in sorted(found, key=turn)[:_CASES]
    ]
    rest = _more("".join(cards[_OPEN_CASES:]), len(cards) - _OPEN_CASES, len(found) - _OPEN_CASES)
    return (
        f"<section id={group.id} class={group.id}><h2>{group.title} <span class=meta>{len(found):,}"
        f"</span></h2>{''.join(cards[:_OPEN_CASES])}{rest}</section>\n"
    )


def _more(body: str, shown: int, of: int) -> str:
    rest = f", of {of:,}" if of > shown else ""
    return f"<details><summary>{shown:,} more{rest}</summary>{body}</details>" if shown > 0 else ""


def _quote(memory: MemoryRecord, label: str, spans: Sequence[tuple[int, int]] = ()) -> str:
    date = f"{memory.created_at:%Y-%m-%d}" if memory.created_at else ""
    facts = (memory.author, memory.role != "unknown" and memory.role, date, memory.id)
    return (
        f"<p class=label><bdi>{_text(label)}</bdi></p>"
        f"<blockquote dir=auto>{''.join(_marked(memory.text, sorted(spans)))}</blockquote>"
        f"<p class=meta>{' · '.join(f'<bdi>{_text(one)}</bdi>' for one in facts if one)}</p>"
    )


def _marked(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[str]:
    """Of a long text, the stretch around the first words that are meant."""
    at = max(0, spans[0][0] - 100) if spans and len(text) > _LONGEST_QUOTE else 0
    last = at + _LONGEST_QUOTE
    yield "…" * (at > 0)
    for start, end in spans:
        if (start := max(start, at)) < (end := min(end, last)):
            yield f"{_text(text[at:start])}<mark>{_text(text[start:end])}</mark>"
            at = end
    yield _text(text[at:last]) + "…" * (last < len(text))


def _bar(parts: Mapping[str, int], whole: int) -> str:
    pieces = (f'<i class={id} style="width:{n / whole:.2%}"></i>' for id, n in parts.items() if n)
    return f"<div class=track>{''.join(pieces)}</div>"


def _share(part: int, whole: int) -> str:
    return "under 0.1%" if 0 < 1000 * part < whole else f"{part / whole:.1%}"


def _text(value: object) -> str:
    return "\n".join(
        escape(plain(line).plain) for line in str(value).replace("\r\n", "\n").split("\n")
    )
