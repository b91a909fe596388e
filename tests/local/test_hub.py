import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore

from meclear_guard import GuardWarning, MemoryGuard
from meclear_guard.errors import ModelError
from meclear_guard.local import embeddings, entailment
from meclear_guard.local.__main__ import main
from meclear_guard.local.embeddings import LocalEmbeddings
from meclear_guard.local.hub import cache_folder, fetch_beside, prepare, threads
from tests.fakes import FakeModel, say, search_first, served

PROGRAM = """
from meclear_guard.local.embeddings import LocalEmbeddings
print(LocalEmbeddings("tiny/bert").embed_query("lives in oslo"))
"""


def embed(name="tiny/bert"):
    return LocalEmbeddings(name).embed_query("lives in oslo")


def folders(hub):
    return [path.name for path in (hub.cache / "v1").iterdir() if path.is_dir()]


def test_first_use_announces_itself_and_keeps_only_the_converted_model(hub, capsys):
    assert len(embed()) == 8

    printed = capsys.readouterr()
    assert printed.out == ""
    assert f"Fetching tiny/bert into {hub.cache}" in printed.err
    assert "Converting" in printed.err
    assert folders(hub) == ["tiny--bert"]


def test_a_later_process_needs_no_hub_and_prints_nothing(hub):
    vector = embed()
    hub.files.clear()

    later = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, check=True)

    assert json.loads(later.stdout) == pytest.approx(vector)
    assert later.stderr == b""


def test_a_process_killed_during_the_download_does_no_harm(hub):
    hub.stalls = True
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stderr=subprocess.DEVNULL) as first:
        reached = hub.halfway.wait(120)
        first.kill()
    assert reached
    assert folders(hub) == ["tiny--bert.download"]

    hub.stalls = False
    assert len(embed()) == 8
    assert folders(hub) == ["tiny--bert"]


def test_a_half_written_conversion_is_not_loaded(hub):
    draft = hub.cache / "v1" / "tiny--bert.draft"
    draft.mkdir(parents=True)
    (draft / "model.bin").write_bytes(b"cut off")

    assert len(embed()) == 8
    assert folders(hub) == ["tiny--bert"]


def test_damaged_weights_are_fetched_again(hub):
    whole = hub.files["model.safetensors"]
    hub.files["model.safetensors"] = whole[:-100]
    with pytest.raises(ModelError, match="tiny/bert cannot be converted"):
        embed()
    assert folders(hub) == []

    hub.files["model.safetensors"] = whole
    assert len(embed()) == 8


def test_concurrent_first_uses_download_once(hub):
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(embed, ["tiny/bert"] * 4))

    assert vectors == [vectors[0]] * 4
    assert hub.fetched.count("model.safetensors") == 1


def test_a_damaged_cache_says_what_to_delete(hub):
    folder = hub.cache / "v1" / "tiny--bert"
    folder.mkdir(parents=True)

    with pytest.raises(ModelError, match=f"Delete {folder}"):
        embed()


def test_a_model_that_the_hub_lacks(hub):
    with pytest.raises(ModelError, match="tiny/other cannot be downloaded"):
        embed("tiny/other")


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub):
    hub.files["config.json"] = b'{"model_type": "mamba"}'

    with pytest.raises(ModelError, match="'mamba' cannot be run locally"):
        embed()
    assert hub.fetched == ["config.json"]


@pytest.mark.parametrize("name", ["", "bert", "../bert", "tiny/../bert", "/tiny/bert"])
def test_a_path_is_not_a_model_name(hub, name):
    with pytest.raises(ModelError, match="not a Hugging Face model name"):
        embed(name)
    assert not hub.cache.exists()


def test_a_cache_that_cannot_be_written_names_the_setting(hub):
    hub.cache.write_text("a file")

    with pytest.raises(ModelError, match="MECLEAR_MODELS"):
        embed()


def test_the_cache_is_the_users_unless_moved(monkeypatch, tmp_path):
    monkeypatch.delenv("MECLEAR_MODELS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    assert cache_folder() == tmp_path / "meclear-guard" / "models"


@pytest.mark.parametrize(("setting", "number"), [("3", 3), ("4,2", 4), ("", 0), ("many", 0)])
def test_threads_follow_openmp(monkeypatch, setting, number):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)

    assert threads() == number


def test_models_can_be_fetched_ahead(hub, monkeypatch, capsys):
    monkeypatch.setattr(entailment, "ENGLISH", "tiny/bert")
    monkeypatch.setattr(embeddings, "ENGLISH", "tiny/bert")

    main([])
    assert folders(hub) == ["tiny--bert"]

    with pytest.raises(SystemExit, match="1"):
        main(["--multilingual"])
    assert f"{entailment.MULTILINGUAL} cannot be downloaded" in capsys.readouterr().err


def writing_agent(store):
    """Its one tool stores a memory."""
    guard = MemoryGuard(store, judge="words")

    @tool
    def save(query: str) -> str:
        """Store a memory."""
        return guard.remember(query, scope="ana").id

    model = FakeModel(respond=search_first("save"))
    return guard, create_agent(model, [save], middleware=[guard.middleware()])


def tiny_store():
    return InMemoryStore(index={"dims": 8, "embed": LocalEmbeddings("tiny/bert")})


def test_an_agents_models_are_fetched_before_its_first_turn(hub):
    guard, agent = writing_agent(tiny_store())
    hub.files.clear()
    with guard:
        say(agent, "I live in Oslo")
        assert served(guard) == ["I live in Oslo"]


def test_a_turn_does_not_try_a_failed_download_again(hub):
    with pytest.warns(GuardWarning, match="MiniLM-L6-v2 cannot be downloaded"):
        guard, agent = writing_agent(None)
    with guard, pytest.raises(ModelError, match="a turn does not wait"):
        say(agent, "I live in Oslo")


def test_a_model_that_few_need_is_fetched_beside_the_turn(hub):
    fetch_beside("tiny/bert")
    graph = StateGraph(dict).add_node("use", lambda _: {"it": embed()}).add_edge(START, "use")
    with pytest.raises(ModelError, match="a turn does not wait"):
        graph.compile().invoke({})
    prepare("tiny/bert")  # Waits for it.
    assert len(graph.compile().invoke({})["it"]) == 8
    assert hub.fetched.count("model.safetensors") == 1
