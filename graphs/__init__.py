"""Reference agents: one on `create_agent`, and one built by hand from the guard's nodes."""

from pathlib import Path

SYSTEM_PROMPT = (Path(__file__).parents[1] / "prompts" / "agent.txt").read_text("utf-8").strip()
