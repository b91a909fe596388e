"""Where a memory came from, what grew from it, and what stops a removed fact from returning."""
