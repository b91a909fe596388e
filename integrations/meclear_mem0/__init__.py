"""meclear-guard for Mem0: wrap the client, and keep calling it as before."""

from meclear_mem0.guarded import GuardedMemory

__all__ = ["GuardedMemory"]
