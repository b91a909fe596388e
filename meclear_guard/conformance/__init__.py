"""The pytest suite that every memory backend must pass. It needs pytest and no plugin."""

from meclear_guard.extras import require

require("pytest", "dev").register_assert_rewrite(
    *(f"{__name__}.{module}" for module in ("adapter", "erasing", "guarding"))
)

from meclear_guard.conformance.adapter import AdapterTests  # noqa: E402
from meclear_guard.conformance.erasing import ErasingTests  # noqa: E402
from meclear_guard.conformance.guarding import GuardingTests  # noqa: E402

__all__ = ["BackendConformance"]


class BackendConformance(AdapterTests, GuardingTests, ErasingTests):
    """Subclass it as `Test...`, with a `memory` fixture that gives an empty backend.

    `memory` may be anything that `MemoryGuard` takes. Its search must rank a text that shares
    words with the query above one that shares none. Override `ledger` to use another database.
    """
