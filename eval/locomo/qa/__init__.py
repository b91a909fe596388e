"""The plain memory benchmark: ingest, answer, judge."""
