"""Hand out assignments, check them and grade them. See :doc:`/book/teaching/guide`."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

# What a class's folder holds, beside its notebooks and submissions.
RECORD, SOURCES = "release.json", "instructor-only"
GRADEBOOK, OWNERS, TOTALS = "gradebook.csv", "owners.csv", "totals.csv"
MARKING, FEEDBACK = "marking.html", "feedback"
BACKUPS, UPLOADS = "gradebook-backups", "gradebook-uploads"
OURS = (RECORD, SOURCES, OWNERS, TOTALS, MARKING, FEEDBACK, BACKUPS, UPLOADS)


@dataclass(frozen=True)
class Cell:
    """``role`` is text, given, demo, answer, check, hidden, model or written.

    A hidden cell checks one ``part`` of a question. Only hidden and written cells
    carry points. Grading adds the roles harness and unrun.
    """

    id: str
    role: str
    source: str
    question: str = ""
    part: str = ""
    points: float = 0


@dataclass(frozen=True)
class Limits:
    """Processor time for each cell, so that a busy machine costs nobody points."""

    seconds: float = 10
    megabytes: float = 1000


def digest(value: object) -> str:
    """A short fingerprint of plain values."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


# This package's own fingerprint, under which its results are kept.
CODE = digest([x.read_bytes() for x in sorted(Path(__file__).parent.glob("*.py"))])
