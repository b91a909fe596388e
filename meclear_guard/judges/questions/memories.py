"""Questions that screening asks about stored memories."""
