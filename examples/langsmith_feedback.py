"""Feedback on a traced run sets off a repair. It needs LANGSMITH_API_KEY."""

import uuid

from langchain.agents import create_agent
from langgraph.store.memory import InMemoryStore
from langsmith import Client, tracing_context

from meclear_guard import LocalChatModel, MemoryGuard

model = LocalChatModel()  # or your own
guard = MemoryGuard(InMemoryStore(), ledger="sqlite://", model=model)
guard.remember("The user has a flat in Oslo.", scope="ana")
guard.remember("The user lives in Paris.", scope="ana")
agent = create_agent(model, middleware=[guard.middleware()])

client, run_id = Client(auto_batch_tracing=False), uuid.uuid4()
with tracing_context(enabled=True, client=client, project_name="meclear-example"):
    config = {"run_id": run_id, "configurable": {"user_id": "ana"}}
    out = agent.invoke({"messages": ["Which city do I live in?"]}, config)
    print("Agent:", out["messages"][-1].text)

    # In production this comes from a reviewer, through a webhook or client.list_feedback().
    project = client.read_project(project_name="meclear-example")
    feedback = client.create_feedback(
        run_id, "correctness", score=0, correction={"output": "Oslo"}, session_id=project.id
    )
    print("Repaired:", guard.repair_feedback(feedback, scope="ana").answer)
