"""The scope's threads: finds them, waits for their runs, and has them rewritten."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from langgraph.checkpoint.base import CheckpointTuple

from meclear_guard.backends.registry import Saver
from meclear_guard.core import Core
from meclear_guard.erasure import files, journal
from meclear_guard.erasure.journal import on_saver
from meclear_guard.erasure.receipts import Surface
from meclear_guard.erasure.tasks import THREAD, Work
from meclear_guard.erasure.traces import Found, Traces, hints_in
from meclear_guard.ledger import Transaction, threads
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.lineage.setting import running_thread
from meclear_guard.records import utc_now
from meclear_guard.steps import Steps, call, pause

NAME = "checkpoints"
OTHERS = "other threads"  # Theirs is a surface of its own, which the server keeps from tenants.

# A run that has saved nothing for this long has crashed, or stopped at a breakpoint.
_SILENCE = timedelta(minutes=5)
_STARTERS = ("branch:to:", "__start__", "__pregel_tasks")
_USER_KEYS = ("user_id", "langgraph_user_id", "langgraph_auth_user_id")
_ENDINGS = ("__interrupt__", "__error__")


def is_live(saver: Saver, thread: str) -> Steps[bool]:
    """Whether the last checkpoint has work waiting that neither paused nor failed."""
    last = yield from _last(saver, thread)
    if last is None or _time(last) < utc_now() - _SILENCE:
        return False
    values = last.checkpoint["channel_values"]
    has_work = any(name.startswith(_STARTERS) and value != [] for name, value in values.items())
    return has_work and not any(write[1] in _ENDINGS for write in last.pending_writes or ())


def wait_for_runs(core: Core, scope: str, seconds: float) -> Steps[None]:
    """A tool that erases cannot wait for its own run, whose end the checkpointer will notice."""
    if not seconds or not core.places.savers:
        return
    deadline = time.monotonic() + seconds
    names = (yield from core.ledger.read(scope, threads.of_scope)) - {running_thread()}
    for saver in list(core.places.savers.values()):
        for thread in names:
            while time.monotonic() < deadline and (yield from is_live(saver, thread)):
                yield from pause(0.05)


def has_news(core: Core, work: Work) -> Steps[bool]:
    """Whether this process can reach a thread that the erasure could not."""
    savers = dict(core.places.savers)
    if not savers:
        return False
    if savers.keys() - set(work.tried) or (
        yield from core.ledger.read(EVERYONE, threads.in_state, "waiting")
    ):
        return True
    for thread in work.missing:
        if (yield from core.ledger.read(EVERYONE, threads.standing, thread)).state == "deleted":
            return True
        for saver in savers.values():
            if (yield from _last(saver, thread)):
                return True
    return False


def read(core: Core, scope: str, work: Work, traces: Traces) -> Steps[dict[str, dict[str, Found]]]:
    """By thread, the texts that have something to cut or to list. It skips one that goes whole."""
    logs = {}
    for thread in (yield from _threads(core, scope, work))[0]:
        for saver in list(core.places.savers.values()):
            if not traces.everything or thread in work.shared:
                yield from _holds_it((yield from journal.history(saver, thread)), traces)
        logs[thread] = traces._take_log()
    return logs


def scrub(core: Core, scope: str, work: Work, traces: Traces) -> Steps[None]:
    for thread in (yield from core.ledger.read(scope, threads.in_state, "rewriting")):
        if (
            yield from core.ledger.read(scope, threads.standing, thread)
        ).saver in core.places.savers:
            yield from journal.finish(core, thread)
    failure = None
    for thread in (yield from _threads(core, scope, work))[0]:
        try:
            yield from _scrub(core, scope, thread, work, traces)
        except Exception as error:  # The other threads can still be cleaned.
            failure = error
    if failure:
        raise failure
    work.tried = sorted({*work.tried, *core.places.savers})


def inspect(core: Core, scope: str, work: Work, traces: Traces) -> Steps[list[Surface]]:
    def pending(tx: Transaction) -> tuple[list[str], list[str]]:
        states = {t: threads.standing(tx, t).state for t in {*threads.of_scope(tx), *work.missing}}
        missing = [thread for thread in work.missing if states[thread] != "deleted"]
        return missing, [t for t, state in states.items() if state in ("waiting", "rewriting")]

    missing, waiting = yield from core.ledger.read(scope, pending)
    if not core.places.savers:
        advice = "Pass their checkpointer to wrap_checkpointer, and the erasure goes on."
        detail = f"These threads held the text: {_some(missing)}. {advice}" if missing else advice
        return [Surface(NAME, "unchecked", detail)] if missing or waiting or work.tried else []
    holding, count, earlier = [], 0, traces._take_log()
    own, nobodys = yield from _threads(core, scope, work)
    unclaimed = []
    for thread in nobodys:
        for saver in list(core.places.savers.values()):
            last = yield from _last(saver, thread)
            if last and (yield from _holds_it([last], traces)):
                unclaimed.append(THREAD + thread)
        if any(hint.doubtful for hint in hints_in(traces._take_log())):
            unclaimed.append(THREAD + thread)
    traces._log.update(earlier)
    for thread in own:
        for saver in list(core.places.savers.values()):
            stored = [
                o for o in (yield from journal.history(saver, thread)) if _time(o) <= traces.before
            ]
            count += bool(stored)
            if _goes_whole(stored, thread, work, traces) or (yield from _holds_it(stored, traces)):
                holding.append(thread)
    found = Surface(NAME, "erased", f"Every checkpoint and write of the scope's threads ({count}).")
    if waiting:
        detail = f"A run is under way in {_some(waiting)}. The erasure goes on when it ends."
        found = Surface(NAME, "unchecked", detail)
    elif holding:
        found = Surface(NAME, "remains", f"Found in the threads {_some(holding)}.")
    elif missing:
        advice = (
            "Wrap the one that does, or call delete_thread on the wrapped one if they are gone."
        )
        found = Surface(NAME, "unchecked", f"No checkpointer has {_some(missing)}. {advice}")
    notes = files.beyond(core.places.savers.values())
    if unclaimed:
        advice = "Erase each that is this user's, and restore the others."
        detail = f"Threads with no known user may hold it: {_some(set(unclaimed))}. {advice}"
        notes.append(Surface(OTHERS, "unchecked", detail))
    elif nobodys and traces.everything:
        detail = f"No user is recorded for {len(nobodys)}. Delete any that is this one's."
        notes.append(Surface(OTHERS, "out_of_reach", detail))
    return [found, *notes]


def _scrub(core: Core, scope: str, thread: str, work: Work, traces: Traces) -> Steps[None]:
    ledger, savers = core.ledger, dict(core.places.savers)
    for saver in savers.values():
        if thread == running_thread() or (yield from is_live(saver, thread)):
            yield from ledger.write(scope, threads.mark, [thread], "waiting", scope=scope)
            return
    for name, saver in savers.items():
        stored = yield from journal.history(saver, thread)
        if traces.everything and any(_user(one) not in (None, scope) for one in stored):
            work.shared = sorted({*work.shared, thread})
        if _goes_whole(stored, thread, work, traces):
            yield from ledger.write(scope, threads.mark, [thread], "deleted", scope=scope)
            yield from on_saver(saver, "delete_thread", thread)
        elif (yield from _holds_it(stored, traces)):
            yield from journal.rewrite(core, name, thread, traces)
        if stored and thread in work.missing:
            work.missing.remove(thread)
    state = (yield from ledger.read(scope, threads.standing, thread)).state
    if state == "deleted" and thread in work.missing:
        work.missing.remove(thread)
    if state == "waiting":
        yield from ledger.write(scope, threads.switch, thread, "waiting", "settled")


def _goes_whole(stored: Sequence[CheckpointTuple], thread: str, work: Work, traces: Traces) -> bool:
    if not (stored and traces.everything) or thread in work.shared:
        return False
    return thread in work.missing or any(traces._takes_all_of(_time(one)) for one in stored)


def _holds_it(stored: Sequence[CheckpointTuple], traces: Traces) -> Steps[bool]:
    contents = [journal.content(one) for one in stored]
    return call(lambda: traces._walk().through(contents, typed=True) is not contents)


def _threads(core: Core, scope: str, work: Work) -> Steps[tuple[list[str], list[str]]]:
    """The scope's threads, those from before the guard included, and those of no known user.

    A user who came from the runtime context is in no checkpoint.
    """
    own = {*work.missing, *(yield from core.ledger.read(scope, threads.of_scope))}
    users = defaultdict(set)
    for saver in list(core.places.savers.values()):
        # Each thread's first checkpoint, and the first of each of the scope's later runs.
        for start in ({"step": -1}, {"user_id": scope}):
            for one in (
                yield from on_saver(saver, "list", None, filter={"source": "input"} | start)
            ):
                users[str(one.config["configurable"]["thread_id"])].add(_user(one))
    own |= {thread for thread, named in users.items() if scope in named}
    nobodys = {thread for thread, named in users.items() if named == {None}} - own - {*work.foreign}
    nobodys -= yield from core.ledger.read(scope, threads.shared, nobodys)
    return sorted(own) if core.places.savers else [], sorted(nobodys)


def _user(one: CheckpointTuple) -> str | None:
    names = (one.metadata.get(key) for key in _USER_KEYS)
    return next((str(name) for name in names if name not in (None, "")), None)


def _last(saver: Saver, thread: str) -> Steps[CheckpointTuple | None]:
    return on_saver(
        saver, "get_tuple", {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
    )


def _time(one: CheckpointTuple) -> datetime:
    return datetime.fromisoformat(one.checkpoint["ts"])


def _some(names: Iterable[str]) -> str:
    return ", ".join(map(repr, sorted(names)[:10]))
