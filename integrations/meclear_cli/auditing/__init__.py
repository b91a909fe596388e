"""The parts of `meclear-guard audit`: where it reads, and what it writes."""
