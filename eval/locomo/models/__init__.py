"""The models behind a profile's roles, and the record of their calls."""
