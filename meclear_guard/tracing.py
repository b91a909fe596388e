"""Keeps the guard's own model calls out of the user's stream, and groups them in one span."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import (
    RunnableConfig,
    ensure_config,
    get_callback_manager_for_config,
    var_child_runnable_config,
)

from meclear_guard import telemetry


@contextmanager
def quiet() -> Iterator[None]:
    """Drop the handlers that stream to the caller: `astream_events` ignores the tag `nostream`."""
    config = var_child_runnable_config.get()
    callbacks = config and config.get("callbacks")
    if not config or not isinstance(callbacks, BaseCallbackManager):
        yield
        return
    manager = callbacks.copy()
    for handler in callbacks.handlers:
        if hasattr(handler, "tap_output_iter"):
            manager.remove_handler(handler)
    manager.add_tags(["nostream"], inherit=True)
    with configured({**config, "callbacks": manager}):
        yield


@contextmanager
def span(name: str, **ids: Any) -> Iterator[dict[str, Any]]:
    """One traced run around the calls inside. What the caller puts in the dict is its metadata."""
    with quiet(), telemetry.span(name) as exported:
        config = ensure_config()
        run = get_callback_manager_for_config(config).on_chain_start(None, ids, name=name)
        result = dict(ids)
        try:
            with configured({**config, "callbacks": run.get_child()}):
                yield result
        except BaseException as error:
            run.on_chain_error(error)
            raise
        # An app may name a memory by its content, so memories are only counted.
        for key, value in result.items():
            if value is not None:
                exported.set_attribute(
                    f"meclear.{key}", len(value) if type(value) is list else value
                )
        for handler in run.handlers:
            if traced := getattr(handler, "run_map", {}).get(str(run.run_id)):
                traced.add_metadata(result)
        run.on_chain_end(result)


def current_tracer() -> Any:
    """LangSmith's handler, if this code is being traced."""
    handlers = getattr(_callbacks(), "handlers", ())
    return next((h for h in handlers if hasattr(h, "run_map") and hasattr(h, "client")), None)


def current_trace() -> dict[str, Any] | None:
    tracer = current_tracer()
    run = tracer and tracer.run_map.get(str(_callbacks().parent_run_id))
    if not run:
        return None
    address = getattr(run, "address", None)  # An agent's address stands in place of a project.
    place = {"address": address} if address else {"project": run.session_name}
    return {"id": str(run.trace_id), **place}


def _callbacks() -> Any:
    return (var_child_runnable_config.get() or {}).get("callbacks")


@contextmanager
def configured(config: RunnableConfig) -> Iterator[None]:
    token = var_child_runnable_config.set(config)
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)
