"""The first screen: what the guard did and cost, in every scope that the token covers."""

from contextlib import suppress

from fastapi import APIRouter, Response

from meclear_guard import UnknownIdError
from meclear_server.figures import FIGURES, described
from meclear_server.limits import Name
from meclear_server.page.visit import Visiting

router = APIRouter()

_REPEATS_SHOWN = 5


@router.get("/activity")
def activity(v: Visiting, since: Name = "7d") -> Response:
    found = v.guard.activity(since=since, scopes=v.access.scopes)
    repeats = []
    for one in found.repeats[:_REPEATS_SHOWN]:
        with suppress(UnknownIdError):  # It may have been erased, or have expired.
            repeats.append((one, v.guard.get_correction(one.correction_id, scope=one.scope)))
    return v.show(
        "activity",
        found=found,
        since=since,
        figures=described(found.total)[1:],
        columns=FIGURES,
        repeats=repeats,
    )
