"""A request with slots: how it is recorded, rendered and replayed."""
