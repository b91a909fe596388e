"""Guarded reads and writes: a backend holds the memories, and the ledger says which may be used."""
