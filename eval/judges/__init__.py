"""Measures the judges: `python -m eval.judges`."""
