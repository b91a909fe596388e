"""Splits and cuts text, and holds the fingerprints that stored hashes rest on."""
