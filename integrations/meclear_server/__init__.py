"""The HTTP API, the review page, the MCP server and the worker, with the settings they share."""
