import inspect
import re
from pathlib import Path

import meclear_guard
from meclear_guard import MemoryGuard
from tests.release.public import PINNED, listing

METHODS = {name for name in dir(MemoryGuard) if name[0] != "_"}
TWINS = {name for name in METHODS if inspect.iscoroutinefunction(getattr(MemoryGuard, name))}


def test_the_public_names_flags_and_routes_are_the_pinned_ones():
    assert listing() == PINNED.read_text("utf-8").splitlines()


def test_the_reference_names_everything():
    page = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    public = {*meclear_guard.__all__, *METHODS} - TWINS - {"adiagnose", "ascreen"}
    assert public - set(re.findall(r"\w+", page)) == set()
