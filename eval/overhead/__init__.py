"""What the guard costs: time, bytes and memory, each as a ratio within one run.

Source `.ci/postgres` first for the PostgreSQL rows. The embedder hashes words.

- Turn: the baseline is `create_agent` with a checkpointer and a middleware that pastes five search
  results. Each user has about 55 sound memories, and asks 20 questions in threads of 10 turns.
  The process that reads has also written them, so its caches are warm.
- Wait: the same turns on SQLite. Every call takes 300 ms, and the judge finds nothing amiss.
- Mem0: embedded Qdrant, with memories that the guard has never seen, and then the same searches
  again. A Qdrant server searches faster, so there the same milliseconds would be a larger share.
- File: one Markdown list in a store in RAM, read by `get`, with 20 corrections standing.
- Ledger size: one user's rows are copied to thousands of scopes, and only the middleware is timed.
- Diagnosis: five memories, at 1 s a call. A judge that is a chat model would add its own calls.
- Workers: real processes, from the first job queued to the last one done.
- Memory: `wrap_model` with a new user every ten turns, on a backend that stores nothing.
"""
