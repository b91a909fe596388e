"""Finds the memories that made an answer wrong, takes them out of use, and answers again."""
