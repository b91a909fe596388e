"""Reads corrections with no key: splits memories into parts, and has a judge rule on each."""

from meclear_guard.judges.keyless.parts import Claim, claims_in
from meclear_guard.judges.keyless.reader import PartsReader

__all__ = ["Claim", "PartsReader", "claims_in"]
