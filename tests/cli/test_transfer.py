import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_cli.files import read_date
from meclear_guard import InvalidInputError, MemoryRecord
from meclear_mem0.rows import metadata

ROWS = [
    {"id": "a", "text": "Zoë lives in Tromsø", "created_at": "2026-03-14", "state": "quarantined"},
    {"id": "b", "text": "Buy her a coat", "created_at": "2026-03-15", "derived_from": ["a"]},
]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def exported(cli, *more):
    return [json.loads(line) for line in cli("export", *more).splitlines() if line[0] == "{"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        ("\n" + CLEAN.replace("\n", "\n \n")).encode(),
        CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-03-15", "March 15, 2026").encode(),
        json.dumps(ROWS, indent=2).encode(),
        f"Here they are:\n\n```json\n{CLEAN}```\n".encode(),
        f"// From March\n{CLEAN}# The end".encode(),
        json.dumps({"data": {"Memories": ROWS}}).encode(),
        CLEAN.replace("_at", "At").replace("text", "content").replace("quar", "Quar").encode(),
    ],
    ids=[
        "bom",
        "utf-16",
        "no-mark",
        "empty-lines",
        "dates",
        "array",
        "fence",
        "comments",
        "wrapper",
        "names",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, tmp_path, saved):
    (tmp_path / "in").write_bytes(saved)
    cli("import", "in")
    assert [(r["text"], r["created_at"][:10], r["state"]) for r in exported(cli)] == [
        ("Zoë lives in Tromsø", "2026-03-14", "quarantined"),
        ("Buy her a coat", "2026-03-15", "quarantined"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "x", "created_at": "03/04/2026"}', "ambiguous: write 2026-03-04 or 2026-04-03"),
        (b'{"text": "x", "created_at": "March 2026"}', "not a whole date"),
        (b'{"text": "x"', "not valid JSON"),
        (b'{"text": "Zo\xeb"}', "not UTF-8"),
        (b'{"txt": "x"}', "text"),
        (b'{"text": "x", "id": "a"}', "used twice"),
        (b'{"text": "x", "derived_from": ["z"]}', "'z'"),
        (b'{"text": "x", "state": "gone"}', "state"),
        (b"7", "JSON object"),
        (b'{"text": "x", "created_at": "26-03-14"}', "ambiguous: write 2014-03-26 or 2026-03-14"),
        (b'{"id": "1", "memory": ""}', "memory must be a non-empty string"),
        (b'{"text": "x", "state": "active", "State": "quarantined"}', "state is given twice"),
        (b'{"text": "x", // Ana\n "id": "1"}', "a comment cannot stand inside"),
        (b'{"text": "x", "role": "tol"}', "'tol' is no role"),
        (b"{'results': []}", "json.dump"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(cli, tmp_path, line, cause):
    (tmp_path / "in").write_bytes(CLEAN.encode() + b"\n" + line)
    said = cli("import", "in", code=2)
    assert "in, line 4" in said
    assert cause in said
    assert exported(cli) == []


def test_a_round_trip_through_a_private_file(cli, tmp_path):
    (tmp_path / "in").write_text(CLEAN + '{"text": "Cut \\ud83d"}', encoding="utf-8")
    cli("import", "in", "-s", "ana")
    cli("export", "out", "-s", "ana")
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0
    assert len(cli("import", "out", "--json")["present"]) == 3
    cli("import", "out", "-s", "bo")
    assert exported(cli, "-s", "bo") == [
        row | {"scope": "bo"} for row in exported(cli, "-s", "ana")
    ]


def test_mem0s_get_all_goes_to_its_owner(cli, tmp_path):
    row = {
        "role": " Tool ",
        "hash": "0",
        "metadata": None,
        "created_at": "2026-03-14T01:00:00-07:00",
        "score": None,
    }
    rows = [row | {"id": name, "memory": f"Is {name}", "user_id": name} for name in ("ana", "bo")]
    (tmp_path / "one").write_text(json.dumps({"results": rows[:1]}, indent=2))
    (tmp_path / "both").write_text(json.dumps({"results": rows}))
    assert cli("import", "one", "--json")["scope"] == "ana"
    assert "'ana', 'bo'" in cli("import", "both", code=2)
    cli("import", "both", "-s", "bo")
    (bo,) = exported(cli, "-s", "bo")
    assert (bo["text"], bo["role"], bo["created_at"]) == (
        "Is bo",
        "tool",
        "2026-03-14T08:00:00+00:00",
    )


def test_mem0s_rows_keep_what_the_guard_reads_from_a_live_mem0(cli, tmp_path):
    noted = MemoryRecord("-", "Has asthma", purposes=["care"], derived_from=["a", "deleted"])
    rows = [
        {
            "id": "a",
            "memory": "Lives in Oslo",
            "created_at": "2025-01-01",
            "updated_at": "2026-05-01",
        },
        {"id": "b", "memory": noted.text, "metadata": metadata(noted) | {"topic": "health"}},
    ]
    (tmp_path / "in").write_text(json.dumps({"results": rows, "next": "?page=2"}))
    said = cli("import", "in")
    assert "metadata.topic" in said
    assert "before the last page" in said
    found = {row["id"]: row for row in exported(cli)}
    assert "created_at" not in found["a"]  # Its update may have changed the text, or only a tag.
    assert (found["b"]["purposes"], found["b"]["derived_from"]) == (["care"], ["a"])


def test_a_field_that_is_dropped_is_named(cli, tmp_path):
    (tmp_path / "in").write_text('{"text": "Has asthma", "topic": "care"}')
    assert "lacks: topic" in cli("import", "in")


@given(
    st.dates(datetime(1990, 1, 1, tzinfo=UTC).date(), datetime(2060, 1, 1, tzinfo=UTC).date()),
    st.sampled_from(["%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%A, %B %d, %Y", "%Y%m%d"]),
)
def test_a_date_is_read_rightly_or_called_ambiguous(day, spelling):
    if spelling == "%m/%d/%Y" and day.month != day.day <= 12:
        with pytest.raises(InvalidInputError, match="ambiguous"):
            read_date(day.strftime(spelling))
    else:
        assert read_date(day.strftime(spelling)).date() == day
