"""Memory in a file: deep agents, on a store and on disk, and apps that load one themselves."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from deepagents.backends.utils import create_file_data
from langchain.agents import create_agent
from langchain.agents.middleware import dynamic_prompt
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from meclear_guard import GuardWarning, MarkdownFolder, MemoryGuard
from tests.corrections import scripted
from tests.fakes import QUESTION, FakeModel, config, name_a_city, say

NOTES = "# Ana\n- Drinks green tea\n- User lives in Paris\n- Keeps bees\n<!-- by the agent -->\n"
MOVED = "No, cut User lives in Paris -> User moved to Oslo."
HOME = ("memories", "ana")


def open_guard(memory, judge=None):
    judge = judge or scripted.judge()
    return MemoryGuard(memory, ledger="sqlite://", judge=judge, screening=judge == "words")


def deep_app(kind, folder, judge=None, **options):
    calls, store, file = [], InMemoryStore(), folder / "AGENTS.md"
    model = FakeModel(
        respond=lambda m: AIMessage("", tool_calls=[calls.pop()]) if calls else name_a_city(m)
    )
    is_on_disk = kind in ("disk", "windows")
    guard = open_guard(MarkdownFolder(folder, scope="ana") if is_on_disk else store, judge)
    store.put(HOME, "/AGENTS.md", create_file_data(NOTES))
    encoding, newline = ("utf-8-sig", "\r\n") if kind == "windows" else ("utf-8", "\n")
    file.write_text(NOTES, encoding, newline=newline)
    backend = FilesystemBackend(folder) if is_on_disk else StoreBackend(namespace=lambda _: HOME)
    path = "/memories/AGENTS.md" if kind == "routed" else "/AGENTS.md"
    if kind == "routed":
        backend = CompositeBackend(StateBackend(), {"/memories/": backend})
    agent = create_deep_agent(
        model,
        memory=[path],
        backend=backend,
        store=guard.wrap_store(store) if kind == "wrapped" else store,
        checkpointer=InMemorySaver(),
        middleware=[guard.middleware(**options)],
    )

    def use(tool, thread="tools", **arguments):
        """What the model is shown of the tool's result."""
        arguments |= {} if tool == "grep" else {"file_path": path}
        calls.append({"name": tool, "args": arguments, "id": f"call_{len(model.requests)}"})
        say(agent, "Go on.", thread)
        return model.requests[-1][-1].text

    def stored():
        return (
            file.read_text("utf-8")
            if is_on_disk
            else store.get(HOME, "/AGENTS.md").value["content"]
        )

    return SimpleNamespace(agent=agent, guard=guard, model=model, use=use, stored=stored)


@pytest.fixture(params=["store", "wrapped", "routed", "disk", "windows"])
def app(request, tmp_path):
    app = deep_app(request.param, tmp_path, recall=request.param in ("store", "disk"))
    with app.guard:
        yield app


def test_the_false_line_leaves_old_and_new_threads_until_an_undo(app):
    assert say(app.agent, QUESTION, "old").text == "You live in Paris."
    assert app.model.last_prompt.count("Keeps bees") == 1
    assert [m.id for m in app.guard.last_answer(scope="ana").memories] == ["/AGENTS.md"]
    say(app.agent, QUESTION, "today")
    say(app.agent, MOVED, "today")
    for thread in ("old", "new"):
        assert say(app.agent, QUESTION, thread).text == "You live in Oslo."
        for line in ("Drinks green tea", "Keeps bees", "User moved to Oslo"):
            assert app.model.last_prompt.count(line) == 1
    assert "Paris" in app.stored()
    (correction,) = app.guard.list_corrections(scope="ana")
    app.guard.undo(correction.id, scope="ana")
    for thread in ("old", "new"):
        say(app.agent, QUESTION, thread)
        assert "User lives in Paris" in app.model.requests[-1][0].text


def test_reading_and_grepping_show_all_but_the_false_line(app):
    assert "Paris" in app.use("read_file", "earlier", offset=1, limit=2)
    app.guard.correct(MOVED, scope="ana")
    assert say(app.agent, QUESTION, "earlier").text == "You live in Oslo."
    for found in (
        app.use("read_file"),
        app.use("read_file", offset=1, limit=3),
        app.use("grep", pattern="- ", output_mode="content"),
    ):
        assert "Paris" not in found
        assert "Drinks green tea" in found
        assert "Keeps bees" in found


@pytest.mark.parametrize(
    ("app", "old"),
    [
        *((kind, "- Keeps bees") for kind in ("store", "disk")),
        *((kind, "to Oslo.\n- Keeps bees") for kind in ("routed", "wrapped", "windows")),
    ],
    indirect=["app"],
)
def test_an_edit_of_what_was_shown_works_and_loses_nothing(app, old):
    say(app.agent, QUESTION, "old")
    correction = app.guard.correct(MOVED, scope="ana")
    assert "Success" in app.use("edit_file", old_string=old, new_string=f"{old}\n- Has a cat")
    for thread in ("old", "tools", "new"):
        assert say(app.agent, QUESTION, thread).text == "You live in Oslo."
        assert "Drinks green tea" in app.model.last_prompt
    assert "- Keeps bees\n- Has a cat" in app.model.last_prompt
    app.guard.undo(correction.id, scope="ana")
    for line in ("User lives in Paris", "Drinks green tea", "Has a cat", "<!-- by the agent -->"):
        assert app.stored().count(line) == 1


@pytest.mark.parametrize("app", ["store", "wrapped"], indirect=True)
def test_an_edit_leaves_a_healthy_threads_prompt_as_it_began(app):
    app.use("edit_file", old_string="bees", new_string="wasps")
    say(app.agent, QUESTION, "tools")
    assert len({request[0].text for request in app.model.requests}) == 1


@pytest.mark.parametrize("app", ["routed", "disk"], indirect=True)
def test_a_quarantined_file_is_in_no_prompt(app):
    say(app.agent, QUESTION, "old")
    app.guard.quarantine(["/AGENTS.md"], scope="ana")
    app.use("grep", pattern="Paris", output_mode="content")
    assert "lives in Paris" not in app.model.last_prompt
    assert say(app.agent, QUESTION, "old").text == "I don't know."


@pytest.mark.parametrize("kind", ["routed", "disk"])
def test_a_replay_blames_the_file_and_the_repair_is_verified(kind, tmp_path):
    app = deep_app(kind, tmp_path, "words", recall=False)
    answer = say(app.agent, QUESTION)
    repair = app.guard.repair(answer.id, scope="ana", correction="No, I live in Oslo.")
    assert list(repair.diagnosis.blamed) == ["/AGENTS.md"]
    assert (repair.answer, repair.verified) == ("You live in Oslo.", True)
    assert say(app.agent, QUESTION, "new").text == "You live in Oslo."
    assert "Keeps bees" in app.model.last_prompt


def test_a_file_that_is_written_anew_gets_its_line_back_on_undo(tmp_path):
    app = deep_app("disk", tmp_path, recall=False)
    correction = app.guard.correct("cut User lives in Paris", scope="ana")
    app.use("write_file", content="# Ana\n- Drinks green tea\n- Keeps bees\n- Has a cat\n")
    app.guard.undo(correction.id, scope="ana")
    assert app.stored() == NOTES.replace("<!-- by the agent -->", "- Has a cat")


def test_an_erased_file_leaves_a_thread_that_had_loaded_it(tmp_path):
    app = deep_app("routed", tmp_path, recall=False)
    say(app.agent, QUESTION)
    app.guard.erase(["/AGENTS.md"], scope="ana")
    say(app.agent, "Hello")
    assert "Keeps bees" not in app.model.last_prompt


def test_a_file_outside_the_guards_namespace_is_corrected_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "HOME", ("ana", "filesystem"))
    app = deep_app("store", tmp_path)
    say(app.agent, QUESTION)
    say(app.agent, MOVED)
    assert say(app.agent, QUESTION, "new").text == "You live in Oslo."
    assert "Keeps bees" in app.model.last_prompt


async def test_an_async_deep_agent(tmp_path):
    app = deep_app("disk", tmp_path, recall=False)
    await app.guard.acorrect(MOVED, scope="ana")
    state = await app.agent.ainvoke({"messages": [QUESTION]}, config())
    assert state["messages"][-1].text == "You live in Oslo."


@pytest.mark.parametrize("recall", [True, False])
def test_a_file_that_the_app_puts_in_its_system_prompt_is_a_slot(tmp_path, recall):
    (tmp_path / "MEMORY.md").write_text(NOTES, "utf-8-sig", newline="\r\n")
    guard, model = open_guard(MarkdownFolder(tmp_path, scope="ana")), FakeModel()
    notes = (tmp_path / "MEMORY.md").read_text("utf-8-sig").strip()
    middleware = [guard.middleware(recall=recall)]
    agent = create_agent(model, system_prompt=f"Be brief. Notes: {notes}", middleware=middleware)
    answer = say(agent, QUESTION)
    assert model.last_prompt.count("Keeps bees") == 1
    repair = guard.repair(answer.id, scope="ana", correction=MOVED)
    assert list(repair.diagnosis.blamed) == ["/MEMORY.md"]
    assert say(agent, QUESTION, "new").text == "You live in Oslo."
    assert model.last_prompt.count("Keeps bees") == 1
    assert "Be brief." in model.last_prompt


@pytest.mark.parametrize("how", ["loaded", "reworded", "loaded after the guard"])
def test_a_repair_is_not_verified_while_the_claim_is_in_the_prompt(tmp_path, how):
    """The model prefers Oslo, so its answer is right either way."""
    (tmp_path / "MEMORY.md").write_text(NOTES)
    model = FakeModel(
        respond=lambda m: "Oslo." if any("Oslo" in one.text for one in m) else "Paris."
    )
    folder = MarkdownFolder(tmp_path, scope="ana")
    guard = MemoryGuard(folder, ledger="sqlite://", judge="words", screening=False)
    prompt = dynamic_prompt(lambda _: "Your user lives in Paris." if how == "reworded" else NOTES)
    agent = create_agent(
        model, middleware=[prompt, guard.middleware()][:: -1 if "after" in how else 1]
    )
    with pytest.warns(GuardWarning, match="after it") if "after" in how else nullcontext():
        answer = say(agent, QUESTION)
    repair = guard.repair(answer.id, scope="ana", correction="No, I live in Oslo, not Paris.")
    assert repair.verified == (how == "loaded")
    assert repair.answer == (None if "after" in how else "Oslo.")
