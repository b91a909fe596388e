import json

import pytest

from meclear_cli.files import read_date
from meclear_cli.memory_files import read_memories
from meclear_guard import InvalidInputError
from tests.cli.test_transfer import exported

BOTH = ["Lives in Ghent", "Keeps bees"]


def saved(tmp_path, name, content):
    path = tmp_path / name
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("MEMORY.md", "# Memory\n## About the user\n- Lives in Ghent\n- Keeps bees\n", BOTH),
        ("a.md", "---\nname: me\n---\n<!-- a\nb -->\n1. Lives in Ghent\n***\nKeeps bees", BOTH),
        ("list.txt", "Lives in Ghent\n\nKeeps bees", BOTH),
        ("list.txt", "Lives in Ghent\nKeeps bees", BOTH),
        ("list.txt", "Saved memories:\n  • Lives in Ghent\n  • Keeps bees", BOTH),
        ("list.txt", "```\nLives in Ghent\nKeeps bees\n```", BOTH),
        ("list.txt", "[2026-03-01] Keeps bees", ["[2026-03-01] Keeps bees"]),
        ("a.json", BOTH, BOTH),
        ("a.json", [{"content": text} for text in BOTH], BOTH),
        ("a.json", {"memories": BOTH}, BOTH),
        ("a.md", "Does not\neat meat.", ["Does not\neat meat."]),
        ("a.md", "- Allergies\n  - nuts\n- Keeps bees", ["Allergies\n  - nuts", "Keeps bees"]),
        ("a.md", "# Me\n## Likes\n- tea\n## Hates\n- coffee", ["Likes: tea", "Hates: coffee"]),
        ("a.md", "Likes:\n- tea\n\n**Hates:**\n- coffee", ["Likes: tea", "Hates: coffee"]),
        ("a.txt", "Likes:\n- tea\nHates:\n- coffee", ["Likes: tea", "Hates: coffee"]),
        ("a.md", "| Who | City |\n|-|-|\n| Bo | Rome |", ["Who: Bo; City: Rome"]),
        ("a.md", "- Uses uv\n\nRun:\n```\n{}\n```", ["Uses uv", "Run:\n```\n{}\n```"]),
    ],
)
def test_what_people_have_is_read(tmp_path, name, content, texts):
    rows = read_memories(saved(tmp_path, name, content)).rows
    assert [row.fields["text"] for row in rows] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "holds no memories"),
        ("a.md", "# Memory\n", "holds no memories"),
        ("a.json", [], "holds no memories"),
        ("a.txt", '[{"text": "Keeps bees"', "not valid JSON"),
        ("a.txt", 'Sure!\n```json\n["Keeps bees"]\n```\nAnything else?', "keep the JSON alone"),
        ("a.csv", "text,user\nKeeps bees,ana", "not valid JSON"),
        ("a.json", {"ana": BOTH, "bo": BOTH}, "The row has ana, bo"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_memories(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    "row",
    [
        lambda user, text: {"memory": text, "userId": user, "createdAt": "2020-03-14", "hash": "x"},
        lambda user, text: {"User ID": user, "created_at": "2020-03-14", "memories": [text]},
        lambda user, text: {
            "namespace": ["memories", user],
            "key": "1",
            "value": {"content": text},
            "updated_at": "2020-03-14",
        },
        lambda user, text: {
            "namespace": [user, "facts"],
            "key": "1",
            "value": {"kind": "Memory", "content": {"content": text}},
            "createdAt": "2020-03-14",
        },
    ],
    ids=["camel-case", "wrappers", "items", "other-layout"],
)
def test_two_users_rows_are_never_merged(cli, tmp_path, row):
    saved(tmp_path, "in.json", [row("ana", "Has asthma"), row("bo", "Takes warfarin")])
    assert "holds 2 scopes" in cli("import", "in.json", code=2)
    cli("import", "in.json", "-s", "bo")
    (found,) = exported(cli, "-s", "bo")
    assert (found["text"], found["created_at"][:10]) == ("Takes warfarin", "2020-03-14")


def test_no_row_loses_its_limit_or_its_state(cli, tmp_path):
    rows = [
        {"text": "a", "purposes": "care, billing", "state": "withheld"},
        {"text": "b", "purpose": "care", "state": "suppressed"},
        {"memory": "c", "Purposes": ["care"], "State": "Quarantined"},
    ]
    assert "2 were out of use" in cli("import", saved(tmp_path, "in.json", rows))
    assert sorted((r["text"], r["purposes"], r["state"]) for r in exported(cli)) == [
        ("a", ["care", "billing"], "quarantined"),
        ("b", ["care"], "quarantined"),
        ("c", ["care"], "quarantined"),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "Thu Apr 02 2026 10:00:00 GMT+0200",
        "Thu Apr 02 2026 10:00:00 GMT+0200 (Central European Summer Time)",
        "2026-04-02 10:00 GMT+2",
        "2026-04-02 13:30 UTC+5:30",
        "2026-04-02 03:00 utc-5",
        "02.04.2026 08:00",
    ],
)
def test_a_zone_keeps_its_sign_and_dots_put_the_day_first(written):
    assert read_date(written).isoformat() == "2026-04-02T08:00:00+00:00"
