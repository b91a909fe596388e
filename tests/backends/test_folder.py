import pytest

from meclear_guard import BackendError, MarkdownFolder, MemoryGuard, MemoryRecord, ScopeError
from meclear_guard.conformance import BackendConformance
from tests.corrections import scripted
from tests.fakes import served

NOTES = "# Zoë\n- Lives in Paris\n- Keeps bees\n"


class TestMarkdownFolder(BackendConformance):
    @pytest.fixture
    def memory(self, tmp_path):
        return MarkdownFolder(tmp_path / "notes")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_is_cut_and_updated_as_it_was_saved(tmp_path, encoding, newline):
    file, folder = tmp_path / "MEMORY.md", MarkdownFolder(tmp_path, scope="ana")
    file.write_text(NOTES, encoding, newline=newline)
    file.chmod(0o640)
    before = file.read_bytes()
    with MemoryGuard(folder, ledger="sqlite://", judge=scripted.judge(), screening=False) as guard:
        guard.correct("cut Lives in Paris", scope="ana")
        assert [text.splitlines() for text in served(guard)] == [["# Zoë", "- Keeps bees"]]
        assert served(guard, scope="bo") == []
    assert file.read_bytes() == before
    folder.update("/MEMORY.md", "a\nb\n", scope="ana")
    assert file.read_bytes() == f"a{newline}b{newline}".encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o640


def test_no_id_scope_or_link_leaves_the_scopes_folder(tmp_path):
    root, outside = tmp_path / "notes", tmp_path / "outside.md"
    folder = MarkdownFolder(root)
    outside.write_text("Not a note")
    folder.add(MemoryRecord("/a.md", "Of bo"), scope="bo")
    folder.add(MemoryRecord("/a.md", "Of ana"), scope="ana")
    (root / "ana" / "link.md").symlink_to(outside)
    (root / "ana" / "bo").symlink_to(root / "bo")
    (root / "cy").symlink_to(root / "bo")
    for id in ("/../bo/a.md", "../bo/a.md", "/link.md", "/bo/a.md", f"/{outside}"):
        assert folder.get(id, scope="ana") is None
        folder.update(id, "Changed", scope="ana")
        folder.delete(id, scope="ana")
        assert folder.add(MemoryRecord(id, "New"), scope="ana").id != id
    for scope in ("..", ".", "ana/../bo", "cy"):
        assert list(folder.scan(scope=scope)) == []
    with pytest.raises(ScopeError):
        folder.add(MemoryRecord("x", "New"), scope="cy")
    assert (outside.read_text(), (root / "bo" / "a.md").read_text()) == ("Not a note", "Of bo")


def test_a_write_that_fails_leaves_the_file_whole(tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text(NOTES, "utf-8")

    def full(handle):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        MarkdownFolder(tmp_path, scope="ana").update("/a.md", "New", scope="ana")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir() if path.is_file()] == [NOTES]


def test_a_file_in_a_code_page_is_read_and_never_rewritten(tmp_path):
    (tmp_path / "a.md").write_text(NOTES, "cp1252")
    folder = MarkdownFolder(tmp_path, scope="ana")
    assert "Keeps bees" in folder.get("/a.md", scope="ana").text
    with pytest.raises(BackendError, match="not UTF-8"):
        folder.update("/a.md", "New", scope="ana")
