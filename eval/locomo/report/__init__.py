"""Turns a finished run into metrics, tables, figures and a page."""
