"""Finds by replay what made an answer wrong, and acts on it."""
