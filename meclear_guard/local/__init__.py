"""Small models that run in this process, with no key and no PyTorch."""
