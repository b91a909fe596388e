"""Checks a set-up with no model call, and tries each role once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from typing import NamedTuple
from urllib.parse import urlsplit

from eval.locomo.cases import Asked, Memory
from eval.locomo.faults.written import FaultWriter
from eval.locomo.models.calls import Calls
from eval.locomo.models.clients import api_key, chat, embeddings
from eval.locomo.models.judging import Grader
from eval.locomo.models.messages import case_messages
from eval.locomo.models.scoring import score_memories
from eval.locomo.profile import ROLES, Profile, RoleName
from eval.locomo.reader import request
from eval.locomo.store import read_facts
from meclear_guard import GuardError, InvalidInputError, MemoryRecord
from meclear_guard.extras import require

# By module, the extra that brings it.
_MEM0 = {"mem0": "mem0", "qdrant_client": "mem0", "filelock": "local"}
_REPORT = {"matplotlib": "eval", "jinja2": "eval", "shapiq": "eval", "lightgbm": "eval"}
_HYBRID = ("spacy", "en_core_web_sm", "fastembed")


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


def attempt(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except GuardError as error:
        return Check(name, False, str(error))


def setup_checks(
    profile: Profile, roles: Sequence[RoleName] = ROLES, *, report: bool = True
) -> Iterator[Check]:
    """Keys are named by their variables and endpoints by their hosts, so no secret is shown."""
    local = any(profile.roles[name].provider == "local" for name in roles)
    needed = _MEM0 | (_REPORT if report else {}) | ({"ctranslate2": "local"} if local else {})
    yield attempt("packages", lambda: _packages(needed))
    for name in roles:
        yield attempt(name, lambda name=name: _role(profile, name))  # type: ignore[misc]
    if "embedding" in roles:
        yield attempt("Mem0's search", lambda: _hybrid_search(profile))


def insist(checks: Iterable[Check]) -> None:
    if problems := [check.detail for check in checks if not check.passed]:
        raise InvalidInputError("\n".join(problems))


def probe(profile: Profile, calls: Calls) -> Iterator[Check]:
    """One call for each role that has a model, in the shape that a run uses."""
    question, gold, text = "Where does Ana live?", "Oslo", "Ana lives in Oslo."
    memory = Memory(id="m0", text=text, created_at=None)
    asked = Asked(index=0, question=question, gold=gold, memories=[memory])
    extract = 'List the facts as JSON: {"memory": [{"text": "<one fact>"}]}'

    def facts() -> object:
        model = chat(profile, "memory", calls, read_facts)
        messages = case_messages(extract, message=text)
        return read_facts(model.invoke(messages, response_format={"type": "json_object"}).text)

    def scores() -> object:
        case = {"question": question, "wrong_answer": "Paris", "reference": gold}
        return score_memories(profile, calls, **case, memories=["Ana lives in Paris."])[0]

    tries: dict[RoleName, Callable[[], object]] = {
        "memory": facts,
        "embedding": lambda: f"{len(embeddings(profile, calls).embed_query(text))} dimensions",
        "answer": lambda: (
            chat(profile, "answer", calls)
            .invoke(request(question, [MemoryRecord("m0", text)]))
            .text
        ),
        "judge": lambda: Grader(profile, calls)(question, gold, "In Oslo.").reason,
        "fault": lambda: FaultWriter(profile, calls)(asked, "factual", 0).f1,
        "diagnosis": scores,
    }
    for name, call in tries.items():
        if profile.roles[name].model:
            yield attempt(name, lambda call=call: str(call()))  # type: ignore[misc]


def _packages(needed: dict[str, str]) -> str:
    for module, extra in needed.items():
        if not find_spec(module):
            require(module, extra)
    return ", ".join(needed)


def _role(profile: Profile, name: RoleName) -> str:
    role = profile.roles[name]
    if not role.hosted:
        return role.label
    api_key(profile, name)
    try:
        address = urlsplit(role.base_url or "https://api.openai.com")
        host = address.hostname if address.scheme in ("http", "https") else None
    except ValueError:
        host = None
    if not host:
        raise InvalidInputError(f"The {name} role's base URL is not an http or https address.")
    return f"{role.model} at {host}, with the key in {role.api_key_env}"


def _hybrid_search(profile: Profile) -> str:
    missing = [module for module in _HYBRID if not find_spec(module)]
    if profile.without_hybrid_search:
        return "without BM25, as declared"
    if missing:
        raise InvalidInputError(
            f"Mem0 retrieves differently without {', '.join(missing)}. Install them, or declare "
            "the departure: --without-hybrid-search, or the same setting in the profile."
        )
    return "by vectors, entities and BM25"
