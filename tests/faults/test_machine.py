"""The guard against a model of it: a set of holds, each a subject, a cause and an origin."""

from itertools import count
from random import Random

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    invariant,
    multiple,
    rule,
    run_state_machine_as_test,
)
from langchain_core.messages import SystemMessage

from eval.faults.actor import Fact, Reader, made_up_name
from meclear_guard import MemoryGuard
from tests.fakes import word_store

RUNS = count()


class Machine(RuleBasedStateMachine):
    """Two guards share a ledger. One does all that changes it, and the other is checked."""

    memories = Bundle("memories")
    repairs = Bundle("repairs")

    def __init__(self, acting, watching):
        super().__init__()
        self.guard, self.watching = acting, watching
        self.scopes = [f"{name}{next(RUNS)}" for name in ("ana", "ben")]
        self.names = Random(0)
        self.facts, self.scope_of, self.parents = {}, {}, {}
        self.holds, self.erased = set(), set()

    def fact(self):
        return Fact(made_up_name(self.names), made_up_name(self.names))

    def family(self, id):
        children = (child for child, parents in self.parents.items() if id in parents)
        return {id}.union(*map(self.family, children))

    def in_use(self):
        return self.facts.keys() - self.erased - {subject for subject, _, _ in self.holds}

    def add(self, scope, parents=()):
        fact = self.fact()
        id = self.guard.remember(fact.text, scope=scope, derived_from=parents).id
        self.facts[id], self.scope_of[id], self.parents[id] = fact, scope, parents
        self.holds |= {(id, cause, origin) for s, cause, origin in self.holds if s in parents}
        return id

    @rule(target=memories, scope=st.integers(0, 1))
    def remember(self, scope):
        return self.add(self.scopes[scope])

    @rule(target=memories, one=memories, other=memories)
    def derive(self, one, other):
        scope = self.scope_of[one]
        parents = {id for id in (one, other) if self.scope_of[id] == scope} - self.erased
        return self.add(scope, parents)

    @rule(id=memories)
    def quarantine(self, id):
        if id not in self.erased:
            assert (
                self.guard.quarantine([id], scope=self.scope_of[id])
                >= self.family(id) - self.erased
            )
            self.holds |= {(subject, "manual", id) for subject in self.family(id)}

    @rule(id=memories)
    def restore(self, id):
        if id not in self.erased:
            self.guard.restore([id], scope=self.scope_of[id])
            self.holds = {hold for hold in self.holds if id not in (hold[0], hold[2])}

    @rule(target=repairs, id=memories)
    def repair(self, id):
        if id not in self.in_use():
            return multiple()
        fact, scope, model = self.facts[id], self.scope_of[id], Reader()
        reply = self.guard.wrap_model(model, recall=True, scope=scope).invoke(fact.question)
        repair = self.guard.repair(
            reply.id, scope=scope, reference=self.fact().city, action="quarantine"
        )
        assert repair.diagnosis.blamed == {id}
        self.holds |= {(subject, repair.id, id) for subject in self.family(id)}
        return repair.id, scope

    @rule(repair=consumes(repairs))
    def undo(self, repair):
        self.guard.undo(repair[0], scope=repair[1])
        self.holds = {hold for hold in self.holds if hold[1] != repair[0]}

    @rule(id=memories)
    def erase(self, id):
        assert self.guard.erase([id], scope=self.scope_of[id]).complete
        self.erased |= self.family(id)

    @invariant()
    def only_what_is_in_use_is_recalled_or_left_in_a_cached_prompt(self):
        for scope in self.scopes:
            own = {id for id in self.facts if self.scope_of[id] == scope}
            found = self.watching.recall("Who lives where?", scope=scope, k=100)
            assert {memory.id for memory in found} == own & self.in_use()

            model, known = Reader(), own - self.erased
            cached = SystemMessage("\n".join(f"- {self.facts[id].text}" for id in known))
            guarded = self.watching.wrap_model(model, scope=scope, policy="off")
            guarded.invoke([cached, "Where does Nobody live?"])
            shown = {id for id in known if self.facts[id].text in model.prompt}
            assert shown == own & self.in_use()


def test_the_guard_agrees_with_its_model(any_ledger):
    store = word_store()
    # With a chat model of its own, the guard would also write held summaries anew.
    options = {"ledger": any_ledger, "model": lambda name: Reader(), "screening": False}
    with MemoryGuard(store, **options) as acting, MemoryGuard(store, **options) as watching:
        # Shrinking would take minutes, and twenty steps can be read as they are.
        quick = settings(max_examples=4, stateful_step_count=20, phases=[Phase.generate])
        run_state_machine_as_test(lambda: Machine(acting, watching), settings=quick)
