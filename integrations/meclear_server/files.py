"""Reads a text file however an editor or a shell saved it."""

import codecs
from pathlib import Path

from meclear_guard import InvalidInputError

MAX_FILE_BYTES = 256 * 2**20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """The file's text, with `\\n` line ends and no byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB.")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        # Guessing a code page would store wrong letters for good.
        line = data[: error.start].count(b"\n") + 1
        raise InvalidInputError(
            f"{path}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8."
        ) from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Files that were joined end to end have a mark at each seam.
    return "\n".join(line.lstrip("\ufeff") for line in lines)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # JSON and TOML start with an ASCII character, which UTF-16 pairs with a zero.
    if data[:1] == b"\0":
        return "utf-16-be"
    return "utf-16-le" if data[1:2] == b"\0" else "utf-8"
