"""Benchmarks. Each runs as `python -m eval.<name>`."""
