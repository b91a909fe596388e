"""The schema. Each table's first column is the scope, and no query leaves it out."""
