"""Measures the attribution methods on recorded games and with a live model."""
