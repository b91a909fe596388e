"""The keyed hash behind every key in the ledger."""

import hashlib
from dataclasses import dataclass

from meclear_guard.records import MemoryRecord, stored_of


@dataclass(frozen=True)
class Hasher:
    """Keyed hashes, which mean nothing outside one ledger and one scope."""

    secret: bytes
    scope: str

    def digest(self, *texts: str) -> str:
        message = b""
        for text in (self.scope, *texts):
            data = text.encode("utf-8", "surrogatepass")
            message += len(data).to_bytes(8) + data
        return hashlib.blake2b(message, key=self.secret, digest_size=16).hexdigest()

    def key(self, memory: MemoryRecord) -> str:
        """Names this version of the memory: the same id with other text has another key."""
        return self.digest("memory", memory.id, stored_of(memory).text)
