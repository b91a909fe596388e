"""Finds the memories that made an answer wrong. It knows no storage and no graph."""

from meclear_guard.attribution.diagnosis import Method, adiagnose, diagnose, diagnosing
from meclear_guard.attribution.replays import Answerer
from meclear_guard.attribution.report import Diagnosis, Replay, Step

__all__ = [
    "Answerer",
    "Diagnosis",
    "Method",
    "Replay",
    "Step",
    "adiagnose",
    "diagnose",
    "diagnosing",
]
