"""Erasure: `planning` says what goes, `eraser` takes it off each surface, `receipts` reports it."""
