"""One process of an app: it writes, asks, corrects, repairs, undoes and erases in shared scopes."""

import json
import random
import re
import time
import warnings
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from eval.faults.journal import Journal
from eval.stacks import beside
from eval.standins import CityModel
from meclear_guard import GuardWarning, MemoryGuard

SCOPES = ("north", "south", "west")
_HANG_SECONDS = 600
_TIMEOUT = 5


class Fact(NamedTuple):
    """Made-up names, so that a fact can be told from every other wherever it turns up."""

    person: str
    city: str

    @property
    def text(self) -> str:
        return f"{self.person} lives in {self.city}"

    @property
    def question(self) -> str:
        return f"Where does {self.person} live?"


class RateLimitError(Exception):
    status_code = 429


class Reader(CityModel):
    """Reads the answer off its prompt, but with the chance `unsound` it fails in some way."""

    unsound: float = 0.0
    prompt: str = ""

    def reply(self, prompt: str) -> str:
        self.prompt = prompt
        if random.random() < self.unsound:
            failure = random.choice(["hang", "limit", "limit", "rubbish", "rubbish"])
            if failure == "rubbish":
                return random.choice(["", "\0\ufffd{]", "<|endoftext|>" * 500])
            time.sleep(_HANG_SECONDS if failure == "hang" else 0)
            raise RateLimitError
        person = re.findall(r"Where does (\w+) live", prompt)[-1]
        city = re.search(rf"{person} lives in (\w+)", prompt)
        return f"In {city[1]}." if city else "I don't know."


class Mute(CityModel):
    def reply(self, prompt: str) -> str:
        return ""


def act(ledger: str, journal: Journal, seed: int, unsound: float) -> None:
    random.seed(seed)
    warnings.simplefilter("ignore", GuardWarning)
    while not journal.is_closed:
        # The journal has each failure, and the checks say which were allowed.
        with suppress(Exception), beside(ledger) as stack:
            replayer = Reader(unsound=unsound)
            with journal.call("start", ""):
                guard = MemoryGuard(stack.store, ledger=ledger, model=replayer, judge="words")
                deaf = MemoryGuard(stack.store, ledger=ledger, judge=Mute())
            actor = Actor(guard, deaf, journal, _TIMEOUT if unsound else None)
            stories = [actor.write, actor.quarantine, actor.repair, actor.undo, actor.erase]
            stories += [actor.correct, actor.leave_pending]
            with guard, deaf:
                while not journal.is_closed:
                    try:
                        random.choice(stories)(random.choice(SCOPES))
                    except Exception:
                        time.sleep(0.2)
        time.sleep(0.1)


class Actor:
    """`deaf` is a guard on the same store and ledger, whose judge is `Mute`."""

    def __init__(
        self, guard: MemoryGuard, deaf: MemoryGuard, journal: Journal, timeout: float | None
    ) -> None:
        self._deaf = deaf
        self._guard, self._journal, self._timeout = guard, journal, timeout
        self._model = Reader()
        self._agent: Any = create_agent(self._model, middleware=[guard.middleware(policy="off")])

    def write(self, scope: str) -> tuple[Fact, list[str], list[str]]:
        """A fact and a memory derived from it: their ids, and their texts."""
        fact, ids = Fact(made_up_name(), made_up_name()), list[str]()
        texts = [fact.text, f"Post for {fact.person} goes to {fact.city}"]
        for text in texts:
            with self._journal.call("write", scope, text=text) as facts:
                facts["id"] = self._guard.remember(text, scope=scope, derived_from=ids).id
            ids.append(facts["id"])
        return fact, ids, texts

    def quarantine(self, scope: str) -> None:
        _, ids, texts = self.write(scope)
        with self._journal.call("quarantine", scope, ids=ids, texts=texts):
            self._guard.quarantine(ids[:1], scope=scope)
        self.ask_about_anyone()

    def erase(self, scope: str) -> None:
        fact, ids, texts = self.write(scope)
        self._ask(scope, fact)
        with self._journal.call("erase", scope, ids=ids, texts=texts) as facts:
            facts["complete"] = self._guard.erase(ids[:1], scope=scope).complete
        self.ask_about_anyone()

    def repair(self, scope: str) -> tuple[str, str]:
        fact, ids, texts = self.write(scope)
        answer = self._ask(scope, fact)
        correction = f"No, {Fact(fact.person, made_up_name()).text}."
        with self._journal.call("repair", scope, ids=ids, timeout=self._timeout) as facts:
            repair = self._guard.repair(
                answer, scope=scope, correction=correction, timeout=self._timeout
            )
            taken = [text for id, text in zip(ids, texts, strict=True) if id in repair.quarantined]
            facts.update(id=repair.id, status=repair.status, texts=taken)
        self.ask_about_anyone()
        return repair.id, repair.status

    def correct(self, scope: str, guard: MemoryGuard | None = None) -> tuple[str, str]:
        fact, ids, texts = self.write(scope)
        moved = Fact(fact.person, made_up_name())
        message = f"{fact.person} does not live in {fact.city}. {moved.text}."
        with self._journal.call("correct", scope, ids=ids) as facts:
            made = (guard or self._guard).correct(message, scope=scope)
            gone = {one.memory_id for one in made.cuts if not one.after}
            taken = [text for id, text in zip(ids, texts, strict=True) if id in gone]
            facts.update(id=made.id, status=made.status, texts=taken)
        self.ask_about_anyone()
        return made.id, made.status

    def leave_pending(self, scope: str) -> None:
        """A correction whose judge fails, which a later call is to finish."""
        with warnings.catch_warnings(action="ignore", category=GuardWarning):
            self.correct(scope, self._deaf)

    def undo(self, scope: str) -> None:
        id, status = random.choice([self.repair, self.correct])(scope)
        if status == "applied":
            with self._journal.call("undo", scope, id=id):
                self._guard.undo(id, scope=scope)

    def ask_about_anyone(self) -> None:
        """Most likely about what another process has just taken out of use."""
        calls = self._journal.calls()
        taken = [c for c in calls if c.acknowledged and c.facts.get("texts")][-4:]
        if taken and (call := random.choice(taken)):
            words = call.facts["texts"][0].split()
            self._ask(call.scope, Fact(words[0], words[-1]), stale=call.facts)

    def _ask(self, scope: str, fact: Fact, stale: dict[str, Any] | None = None) -> str:
        """With `stale`, the thread has an old tool result that holds those memories."""
        messages: list[Any] = [HumanMessage(fact.question)]
        if stale:
            rows = [
                {"id": i, "memory": t} for i, t in zip(stale["ids"], stale["texts"], strict=False)
            ]
            search = AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "1"}])
            messages += [search, ToolMessage(json.dumps(rows), tool_call_id="1")]
        config = {"configurable": {"user_id": scope}}
        with (
            self._journal.call("turn", scope) as facts,
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always", GuardWarning)
            reply = self._agent.invoke({"messages": messages}, config)["messages"][-1]
            recorded = not any("not recorded" in str(one.message) for one in caught)
            facts.update(id=reply.id, prompt=self._model.prompt, recorded=recorded)
        return str(reply.id)


def made_up_name(chance: random.Random | ModuleType = random) -> str:
    return "".join(chance.choice("bdfgklmnprtvz") + chance.choice("aiou") for _ in range(5)).title()
