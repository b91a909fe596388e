"""Where memories are kept: the protocol, LangGraph stores and their values."""
