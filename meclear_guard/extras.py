"""Imports optional packages when they are first needed."""

import json
from importlib import import_module, metadata
from types import ModuleType

from meclear_guard.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say in one line how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed. Run: pip install {_requirement(extra)}"
        ) from error


def _requirement(extra: str) -> str:
    """Name the place that this copy came from: the project is on no package index."""
    try:
        origin = json.loads(
            metadata.distribution("meclear-guard").read_text("direct_url.json") or ""
        )
    except (metadata.PackageNotFoundError, ValueError):
        return f'".[{extra}]" (in a clone of meclear-guard)'
    prefix = "git+" if "vcs_info" in origin else ""
    editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
    return f'{editable}"meclear-guard[{extra}] @ {prefix}{origin["url"]}"'
