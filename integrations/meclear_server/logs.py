"""The servers' log. It holds routes, ids and types, never a key or a user's text."""

import logging
import traceback

log = logging.getLogger("meclear_server")


def start_logging() -> None:
    """To standard error. Other libraries stay quiet, since Mem0 and others log what they store."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(logging.NullHandler())
    for name, level in (
        ("meclear_server", logging.INFO),
        ("meclear_guard", logging.INFO),
        ("uvicorn.error", logging.WARNING),
    ):
        logging.getLogger(name).addHandler(handler)
        logging.getLogger(name).setLevel(level)


def log_crash(error: BaseException) -> None:
    """Where it happened, without the message, which may quote a memory."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s\n%s", type(error).__name__, frames)
