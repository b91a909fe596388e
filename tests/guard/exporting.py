"""Runs a guarded agent under OpenTelemetry's SDK, and prints all that is exported."""

from contextlib import suppress

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from meclear_guard import MemoryGuard, tracing
from tests.fakes import CORRECTION, QUESTION, FakeModel, say, seed, word_store

spans, reader, provider = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(spans))
trace.set_tracer_provider(provider)
metrics.set_meter_provider(MeterProvider([reader]))

store, model = word_store(), FakeModel()
with MemoryGuard(store, ledger="sqlite://", model=model, judge="words", screening=False) as guard:
    agent = create_agent(model, middleware=[guard.middleware()], checkpointer=InMemorySaver())
    guard.wrap_store(store).put(("memories", "ana"), "in-Paris", {"text": "User lives in Paris"})
    guard.wrap_store(store).search(("memories", "ana"), query=QUESTION)
    say(agent, QUESTION)
    say(agent, CORRECTION)
    seed(guard, "bo")
    guard.repair(say(agent, QUESTION, "t2", "bo").id, scope="bo", reference="Oslo")
with suppress(RuntimeError), tracing.span("meclear.repair"):
    raise RuntimeError("The provider refused: User lives in Paris")

print(*(span.to_json() for span in spans.get_finished_spans()), reader.get_metrics_data().to_json())
