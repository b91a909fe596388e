"""Many processes at work on one ledger while things break, and what must hold all the same."""
