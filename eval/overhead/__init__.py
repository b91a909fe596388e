"""What the guard costs: time, bytes and memory, each as a ratio within one run."""
