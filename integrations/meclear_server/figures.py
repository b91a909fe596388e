"""The activity's figures in words, for the page and the command line."""

from meclear_guard import Counts

FIGURES = {
    "repeated": "twice",
    "corrections": "corrections",
    "cuts": "cuts",
    "findings": "findings",
    "undos": "undos",
    "calls": "calls",
    "tokens": "tokens",
}


def described(counts: Counts) -> list[tuple[str, str]]:
    """The one that matters most comes first."""
    rows = [
        ("Corrections made twice", counts.repeated),
        ("Corrections", counts.corrections),
        ("Memories cut", counts.cuts),
        *[("Would be cut", counts.would_cut)] * bool(counts.would_cut),
        ("Findings", counts.findings),
        *[("Would be withheld", counts.would_withhold)] * bool(counts.would_withhold),
        ("Other repairs", counts.repairs),
        ("Undos", counts.undos),
        ("Turns", counts.turns),
        ("Guard's calls", counts.calls),
        ("Guard's tokens", counts.tokens),
    ]
    seconds = counts.seconds / (counts.turns or 1)
    delay = f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
    return [
        *((name, f"{n:,}") for name, n in rows),
        ("Delay a turn" if counts.turns else "Delay", delay),
    ]
