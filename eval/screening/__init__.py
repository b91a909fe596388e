"""Measures screening: `python -m eval.screening`."""
