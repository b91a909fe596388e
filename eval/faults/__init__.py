"""Many processes at work on one ledger while things break, and what must hold all the same.

Processes write, ask, quarantine, repair, undo and erase in three shared scopes, and a journal of
their calls is then held against the ledger and the store. A violation gives the exit code 1.

- `kill`: `kill -9` of a quarter of the processes, ten times.
- `restart`: three crashes of the PostgreSQL server; on SQLite, of all processes at once.
- `full-disk`: a small tmpfs under the databases is filled, then freed. It needs Linux's `unshare`.
- `model`: 15% of replays hang, raise a 429 or return rubbish.
"""
