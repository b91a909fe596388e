"""Where planted faults come from."""
