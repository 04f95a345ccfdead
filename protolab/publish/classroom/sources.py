"""An assignment's source: a percent-format script whose cells are given roles."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from protolab._shipped import BOOK_ROOT
from protolab.publish import BookError
from protolab.publish.book import Chapter, find_root, tags
from protolab.publish.classroom import Cell, digest
from protolab.publish.contents import UNSUITED, assignments

_SHIPPED = BOOK_ROOT / "book" / "assignments"
EARLIER = _SHIPPED / "released.zip"  # the sources of 0.1.0 and 0.2.0
_ROLES = dict.fromkeys(("answer", "check", "hidden", "model"), "code")
_ROLES["written"] = "markdown"
_JUPYTEXT = ("lines_to_next_cell", "cell_marker")
_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,24}", re.ASCII)  # two must fit in a cell's id
_SOLUTION = re.compile(r"(?s)BEGIN SOLUTION(.*?)END SOLUTION")
_POINTS = re.compile(r"\{\{points ?([\w-]*)\}\}")
_TELLING = 50  # tokens


@dataclass(frozen=True)
class Assignment:
    """A source, with the release's seed written into its parameters cell."""

    name: str
    seed: int
    cells: tuple[Cell, ...]

    def having(self, *roles: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @property
    def points(self) -> dict[str, float]:
        """Each question's points, in order."""
        points: dict[str, float] = {}
        for cell in self.having("hidden", "written"):
            points[cell.question] = points.get(cell.question, 0) + cell.points
        return points

    def worded(self, cell: Cell) -> Cell:
        """Return a cell with each ``{{points NAME}}`` in its text filled in."""
        table = {"": sum(self.points.values()), **self.points}

        def points(match: re.Match) -> str:
            if match[1] not in table:
                raise BookError(f"{self.name}: {match[0]} names no question.")
            return f"{table[match[1]]:g} point{'s' * (table[match[1]] != 1)}"

        if cell.role not in ("text", "written"):
            return cell
        return replace(cell, source=_POINTS.sub(points, cell.source))

    @property
    def solution(self) -> str:
        """The code among whose names the hidden checks run."""
        return "\n".join(c.source for c in self.having("given", "answer", "model"))

    def stubs(self) -> set[str]:
        """Return the lines of the answer cells that are handed out."""
        code = "\n".join(cell.source for cell in self.having("answer"))
        return {line.strip() for line in _SOLUTION.sub("", code).split("\n")}

    def pasted(self, text: str) -> list[str]:
        """Return the questions whose model solution is in ``text``, token for token.

        A short one is no evidence, since anyone might write it so.
        """
        theirs, found = _tokens(text), []
        for cell in self.having("answer", "written"):
            blocks = map(_tokens, _SOLUTION.findall(cell.source) or [cell.source])
            if sum(len(x.split()) for x in blocks if x in theirs) >= _TELLING:
                found.append(cell.question)
        return found

    @property
    def fingerprint(self) -> str:
        return digest(self.cells)


def _tokens(code: str) -> str:
    """Return code without its comments and layout."""
    return " ".join(re.findall(r"\w+|\S", re.sub("#.*", "", code)))


def source_folder() -> Path:
    """The assignments of the book that we are in, or else of the shipped one."""
    try:
        return find_root() / "book" / "assignments"
    except BookError:
        return _SHIPPED


def load_all(seed: int) -> dict[str, Assignment]:
    """Return every assignment, by name."""
    if not (paths := assignments(source_folder().parents[1])):
        raise BookError(UNSUITED)
    return {path.stem: load(path, seed) for path in paths}


def load(path: Any, seed: int) -> Assignment:
    """Read a source, loose or in a zip. Refuse a slip that leaks or loses points."""
    try:
        if not _NAME.fullmatch(path.stem):
            raise ValueError("its name must be at most 25 letters, digits, - or _")
        found = Chapter(path.parent, path.stem).read().cells
        if sum("parameters" in tags(cell) for cell in found) != 1:
            raise ValueError('it needs one cell tagged "parameters", to hold the seed')
        counts: Counter[str] = Counter()
        cells = [_cell(path.stem, cell, seed, counts) for cell in found]
        for question in dict.fromkeys(cell.question for cell in cells if cell.question):
            own = (cell.role for cell in cells if cell.question == question)
            roles = " ".join(sorted(role for role in own if role != "model"))
            if not re.fullmatch("written|answer check( hidden)+", roles):
                raise ValueError(
                    f"question {question} needs one answer cell, one check cell and "
                    "some hidden cells, or else one written cell"
                )
    except ValueError as error:
        raise BookError(f"{path}: {error}.") from None
    return Assignment(path.stem, seed, tuple(cells))


def _cell(name: str, cell: NotebookNode, seed: int, counts: Counter[str]) -> Cell:
    notes, where = cell.metadata, f"the cell that starts {cell.source[:40]!r}"
    known = {*_ROLES, "part", "points", "chapters", "tags", *_JUPYTEXT}
    roles = [role for role in _ROLES if role in notes]
    if set(notes) - known or len(roles) > 1 or (not roles and "points" in notes):
        raise ValueError(f"{where} needs one of {', '.join(_ROLES)}; got {dict(notes)}")
    role = roles[0] if roles else "text" if cell.cell_type != "code" else "given"
    if role != "answer" and re.search("(BEGIN|END) (SOLUTION|HIDDEN)", cell.source):
        raise ValueError(f"{where} has a BEGIN or END line, but is no answer cell")
    if "parameters" in tags(cell):
        return Cell(f"{name}--seed", "given", f"seed = {seed}  # your class's data")
    role = "demo" if role == "given" and "demo" in tags(cell) else role
    # Numbered by role, so that a hidden check added after a release renames no other.
    counts[role] += 1
    if not roles:
        return Cell(f"{name}--{role}-{counts[role]}", role, cell.source)
    question, points = notes[role], notes.get("points", 0)
    if cell.cell_type != _ROLES[role]:
        raise ValueError(f"{where} must be a {_ROLES[role]} cell")
    if not _NAME.fullmatch(str(question)) or question == "total":
        raise ValueError(f"{question!r} can't be a question's name")
    scored = role in ("hidden", "written")
    if type(points) not in (int, float) or not (points > 0 if scored else points == 0):
        raise ValueError(f"{where}: hidden and written cells, only, need points > 0")
    label = f"{role}-{counts[role] if role in ('hidden', 'model') else question}"
    part = notes.get("part", "Other inputs")
    return Cell(f"{name}--{label}", role, cell.source, str(question), part, points)
