"""The assignments on the site: a page of questions and a blank notebook for each."""

import posixpath
import re
from pathlib import Path
from typing import Any

import nbformat
from joblib import Memory

from protolab.publish.classroom import CODE
from protolab.publish.classroom.sources import Assignment, load
from protolab.publish.contents import UNSUITED, assignments, nest

PLACEHOLDER = "<!-- protolab:assignments -->"
_OFFER = """\
{{download}}`Download the blank notebook <{name}-blank.ipynb>`, which also has a check
under each answer. In a class, use your instructor's copy instead: it holds your class's
data. See [how to work on one](../{parent}.md)."""


def add_pages(root: Path, page: str, text: str, toc: Any) -> dict[str, bytes]:
    """Return ``page`` with its list, and the files under it. Add those to ``toc``."""
    files, parent, paths = {}, posixpath.basename(page), assignments(root)
    lines = ["| Assignment | Goals | Points |", "|---|---|---|"]
    blank = Memory(root / "_build" / "handouts", verbose=0).cache(_blank)
    for assignment in (load(path, 0) for path in paths):
        name, notebook = assignment.name, blank(assignment, CODE)
        own = _page(notebook, _OFFER.format(name=name, parent=parent))
        files[f"{page}/{name}.md"] = own.encode()
        files[f"{page}/{name}-blank.ipynb"] = nbformat.writes(notebook).encode()
        found = re.search(r"(?s)\*\*Goals\.\*\*(.*?)\n\n", own)
        goals = " ".join(found[1].split()) if found else ""
        points = sum(assignment.points.values())
        lines.append(f"| []({parent}/{name}.md) | {goals} | {points:g} |")
    nest(toc, page, [{"file": f"{page}/{path.stem}"} for path in paths])
    table = "\n".join(lines) if paths else f"**{UNSUITED}**"
    return files | {f"{page}.md": text.replace(PLACEHOLDER, table).encode()}


def _blank(assignment: Assignment, code: str) -> nbformat.NotebookNode:
    from protolab.publish.classroom.handout import handout  # nbgrader is slow to load

    return handout(assignment)


def _page(notebook: nbformat.NotebookNode, offer: str) -> str:
    """Show the questions, the given code and the stubs, as the handout has them."""
    parts = [notebook.cells[0].source, offer]
    for cell in notebook.cells[1:]:
        if not re.search("--(rules|check-|demo-|written-)", cell.id):
            code = cell.cell_type == "code"
            parts.append(f"````python\n{cell.source}\n````" if code else cell.source)
    return "\n\n".join(parts) + "\n"
