"""The ways into an agent: middleware, graph nodes, and wrappers for a store and a model."""
