"""The app loads MEMORY.md into its system prompt, and the guard keeps the false line out of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from langchain.agents import create_agent

from meclear_guard import LocalChatModel, MarkdownFolder, MemoryGuard

with TemporaryDirectory() as folder:
    notes = Path(folder, "MEMORY.md")
    notes.write_text("- The user lives in Paris.\n- The user has a dog named Rex.\n")

    model = LocalChatModel()  # or your own
    guard = MemoryGuard(MarkdownFolder(folder, scope="ana"), ledger="sqlite://", model=model)
    agent = create_agent(
        model, system_prompt=notes.read_text(), middleware=[guard.middleware(scope="ana")]
    )

    question = {"messages": ["Which city do I live in?"]}
    print("Before:", agent.invoke(question)["messages"][-1].text)
    guard.correct("I don't live in Paris, I live in Oslo.", scope="ana")
    print("After:", agent.invoke(question)["messages"][-1].text)
