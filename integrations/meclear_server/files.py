"""Reads a text file however an editor or a shell saved it."""

import json
from pathlib import Path

from meclear_guard import InvalidInputError

MAX_FILE_BYTES = 256 * 2**20


def read_text(path: Path) -> str:
    """The file's text, with `\\n` line ends and no byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        # Guessing a code page would store wrong letters for good.
        line = data[: error.start].count(b"\n") + 1
        raise InvalidInputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8."
        ) from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Files that were joined end to end have a mark at each seam.
    return "\n".join(line.lstrip("\ufeff") for line in lines)
