"""Both agents as `langgraph.json` lists them: on the server's own store, with local models."""

from graphs import agent, by_hand
from meclear_guard import LocalChatModel, LocalEmbeddings, MemoryGuard

_model = LocalChatModel()
_guard = MemoryGuard("graph", model=_model)

embeddings = LocalEmbeddings()
agent_graph = agent.build(_guard, _model)
by_hand_graph = by_hand.build(_guard, _model)
