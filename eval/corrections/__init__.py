"""Measures how corrections are noticed: `python -m eval.corrections`."""
