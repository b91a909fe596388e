"""The review page, in Chromium."""

import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from meclear_mem0 import GuardedMemory
from meclear_server.page.visit import PAGE_SIZE
from tests.fakes import CORRECTION, QUESTION, seed
from tests.mem0.clients import open_source
from tests.surfaces import ANA, FALSE, TEA, TOKENS, TRUE, running

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
HOSTILE = '"><img src=x onerror="document.title=1"></foreignObject></svg><script>alert(1)</script>'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails the test if the page asks any other server for anything, or breaks its own policy."""
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        page, problems = context.new_page(), []
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1") or problems.append(r.url))
        page.on("console", lambda m: "Security Policy" in m.text and problems.append(m.text))
        page.on("pageerror", problems.append)
        yield page
        assert not problems


def press(page, name, role="button"):
    page.evaluate("sessionStorage.clear()")  # Or two quick presses would be a double click.
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def propose(service):
    answer = service.answer(QUESTION, "ana")
    return service.guard.propose(answer, scope="ana", correction=CORRECTION)


@pytest.fixture
def service(request, open_service, monkeypatch, tmp_path):
    """On a LangGraph store and SQLite, unless a test names another backend."""
    backend, settings = getattr(request, "param", "store"), {}
    with ExitStack() as stack:
        if backend == "mem0":
            client = stack.enter_context(open_source("Memory", tmp_path / "mem0"))
            monkeypatch.setattr("tests.surfaces.store", GuardedMemory(client))
        elif backend == "postgres":
            monkeypatch.setattr("tests.surfaces.store", request.getfixturevalue("postgres_store"))
            settings = {"ledger": request.getfixturevalue("postgres")}
        yield stack.enter_context(open_service(scope="ana", **settings))


@pytest.mark.parametrize("service", ["store", "mem0", "postgres"], indirect=True)
def test_the_story_in_the_browser(page, url, service):
    def state():
        (found,) = service.guard.list_memories(scope="ana", contains="Paris")
        return found.state

    page.goto(f"{url}/ui/")
    press(page, "Memories", "link")
    for text in (FALSE, TRUE, TEA):
        page.get_by_label("New memory").fill(text)
        press(page, "Remember")

    press(page, "Answers", "link")
    page.get_by_label("Question").fill(QUESTION)
    press(page, "Ask")
    expect(page.locator("blockquote")).to_have_text("You live in Paris.")
    page.get_by_label("Correction").fill(CORRECTION)
    press(page, "Propose a repair")

    guilty = page.locator("tr.guilty")
    expect(guilty).to_contain_text(FALSE)
    assert set(guilty.locator("td.wrong").all_text_contents()) == {"in"}
    assert set(guilty.locator("td.right").all_text_contents()) == {"out"}
    assert state() == "active"

    expect(page.locator(".effects del")).to_have_text(FALSE)
    expect(page.locator(".effects ins")).to_contain_text("Oslo")  # Approving adds this too.

    press(page, "Approve")
    expect(page.locator(".story .right")).to_contain_text("You live in Oslo.")
    assert state() == "quarantined"
    press(page, "Undo")
    assert state() == "active"

    press(page, FALSE, "link")
    expect(page.locator(".lineage .node.answer")).to_contain_text("You live in Paris.")
    page.get_by_text("Edit the text").click()
    page.get_by_label("Text", exact=True).fill("User lives near Paris")
    press(page, "Save")
    press(page, "Write to the store…", "link")
    press(page, "Write")
    (edited,) = service.guard.list_memories(scope="ana", contains="Paris")
    assert edited.memory.text == "User lives near Paris"
    press(page, "Open", "link")
    press(page, "Erase…", "link")
    assert state() == "active"
    press(page, "Erase for good")
    press(page, "Verify again")
    expect(page.locator(".receipt .badge").first).to_have_text("complete")
    assert service.guard.list_memories(scope="ana", contains="Paris").total == 0


def test_signing_in_and_deciding_by_keyboard(page, open_service, app_for):
    service = open_service(**TOKENS)
    seed(service.guard)
    repair = propose(service)
    with running(app_for(service), service) as url:
        page.goto(f"{url}/ui/")
        expect(page.get_by_label("token")).to_be_focused()
        with page.expect_navigation():
            page.keyboard.type(ANA + "\n")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")  # The link that skips the bar.
        for _ in range(3):  # The repair, Approve, Reject.
            page.keyboard.press("Tab")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.get_by_text("Nothing waits for you.")).to_be_visible()
        press(page, "Sign out")
        expect(page.get_by_label("token")).to_be_visible()
    assert service.guard.get_repair(repair.id, scope="ana").status == "rejected"


def test_a_flagged_memory_is_restored_in_one_click(page, open_service, app_for):
    service = open_service(screening=True)
    old = service.guard.remember(FALSE, scope="ana", created_at="2026-01-05").id
    service.guard.remember("User moved to Oslo", scope="ana")
    with running(app_for(service), service) as url:
        page.goto(f"{url}/ui/")
        expect(page.locator(".rival")).to_contain_text("User moved to Oslo")
        press(page, "Restore")
    assert service.guard.get_memory(old, scope="ana").state == "active"


def test_hostile_text_stays_text_and_fits_a_phone(page, url, service):
    text = f"User lives in Paris {HOSTILE} {'w' * 200}"
    rows = [{"id": "../a b?c", "text": text}, {"text": TRUE}]
    service.guard.import_memories(rows, scope="ana")
    repair = propose(service)
    page.set_viewport_size({"width": 360, "height": 720})
    ids = {
        "repair": repair.id,
        "answer": repair.answer_id,
        "memory": "../a b%3Fc",
        "erase": "../a b%3Fc",
    }
    for screen in ("", "memories", *(f"{name}?id={id}" for name, id in ids.items())):
        page.goto(f"{url}/ui/{screen}")
        assert HOSTILE in page.locator("main").text_content(), screen
        assert page.locator("main img, main script").count() == 0, screen
        assert page.evaluate("document.documentElement.scrollWidth") == 360, screen


def test_long_lists_are_paged(page, url, service):
    rows = [{"text": f"Note {n}"} for n in range(PAGE_SIZE + 3)]
    service.guard.import_memories([*rows, {"text": TEA}], scope="ana")
    page.goto(f"{url}/ui/memories?q=note")
    first = page.locator(".rows .text").all_text_contents()
    press(page, "Older", "link")
    second = page.locator(".rows .text").all_text_contents()
    assert (len(first), sorted(first + second)) == (PAGE_SIZE, sorted(row["text"] for row in rows))


def test_a_form_on_another_site_changes_nothing(page, url, service):
    memory = service.guard.remember(TEA, scope="ana")
    form = f'<form method="post" action="{url}/ui/erase?id={memory.id}"><button>Win</button></form>'
    page.route("http://127.0.0.1:1111/", lambda r: r.fulfill(body=form, content_type="text/html"))
    page.goto("http://127.0.0.1:1111/")
    press(page, "Win")
    expect(page.locator("body")).to_contain_text(re.compile("other sites are refused"))
    assert service.guard.get_memory(memory.id, scope="ana").state == "active"


def test_a_correction_is_approved_and_undone(page, url, service):
    id = service.guard.remember(f"{FALSE}. {HOSTILE}", scope="ana").id
    service.correct(CORRECTION, "ana", propose=True)
    page.goto(f"{url}/ui/")
    expect(page.locator("del")).to_contain_text(FALSE)
    expect(page.locator(".diff").first).to_contain_text(HOSTILE)
    press(page, "Approve")
    assert service.guard.get_memory(id, scope="ana").state == "corrected"
    press(page, "Corrections", "link")
    press(page, "Undo")
    expect(page.get_by_role("status")).to_have_text("The correction is undone.")
    assert service.guard.get_memory(id, scope="ana").state == "active"


def test_a_correction_is_written_to_the_store_after_its_diff(page, url, service):
    id = service.guard.remember(f"{FALSE}. {HOSTILE}", scope="ana").id
    service.correct(CORRECTION, "ana")
    page.goto(f"{url}/ui/")
    press(page, "Corrections", "link")
    press(page, CORRECTION, "link")
    press(page, "Write to the store…", "link")
    expect(page.locator(".diff")).to_contain_text(HOSTILE)
    press(page, "Write")
    expect(page.get_by_role("status")).to_have_text("The correction is written to the store.")
    assert FALSE not in service.guard.get_memory(id, scope="ana").memory.text


def test_it_opens_on_the_activity(page, url, service):
    service.guard.remember(FALSE, scope=HOSTILE)
    for message in (CORRECTION, "That's wrong, I moved to Oslo."):
        service.guard.correct(message, scope=HOSTILE, policy="shadow")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    expect(page.locator(".twice > b")).to_have_text("1")
    expect(page.locator("rect.corrections title")).to_contain_text("2 corrections")
    expect(page.get_by_role("rowheader")).to_have_text(HOSTILE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    press(page, "24 hours", "link")
    expect(page.get_by_role("img", name="Changes by hour")).to_be_visible()
    page.locator(".repeats a").click()
    expect(page.locator("h1")).to_contain_text(CORRECTION)
