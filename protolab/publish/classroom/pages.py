"""The assignments on the site: a page of questions and a blank notebook for each."""

import posixpath
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from protolab.publish.classroom import CODE, digest
from protolab.publish.classroom.sources import Assignment, load
from protolab.publish.contents import assignments

PLACEHOLDER = "<!-- protolab:assignments -->"
_OFFER = """\
{{download}}`Download the blank notebook <{name}-blank.ipynb>`, which also has a check
under each answer. In a class, use your instructor's copy instead: it holds your class's
data. See [how to work on one](../{parent}.md)."""


def add_pages(root: Path, page: str, text: str, toc: Any) -> dict[str, bytes]:
    """Return ``page`` with its list, and the files under it. Add those to ``toc``."""
    files, parent, lines = {}, posixpath.basename(page), []
    paths = assignments(root)
    for assignment in (load(path, 0) for path in paths):
        name, notebook = assignment.name, _blank(root, assignment)
        own = _page(notebook, _OFFER.format(name=name, parent=parent))
        files[f"{page}/{name}.md"] = own.encode()
        files[f"{page}/{name}-blank.ipynb"] = nbformat.writes(notebook).encode()
        found = re.search(r"(?s)\*\*Goals\.\*\*(.*?)\n\n", own)
        goals = " ".join(found[1].split()) if found else ""
        points = sum(assignment.points.values())
        lines.append(f"| []({parent}/{name}.md) | {goals} | {points:g} |")
    _nest(toc, page, [{"file": f"{page}/{path.stem}"} for path in paths])
    table = "\n".join(["| Assignment | Goals | Points |", "|---|---|---|", *lines])
    return files | {f"{page}.md": text.replace(PLACEHOLDER, table).encode()}


def _blank(root: Path, assignment: Assignment) -> nbformat.NotebookNode:
    """Return the handout. It is kept, since nbgrader is slow to import."""
    key = digest((assignment, CODE, version("nbgrader")))
    path = root / "_build" / "handouts" / f"{key}.ipynb"
    with suppress(OSError, ValueError):  # never made, or interrupted while saving
        return nbformat.read(path, 4)
    from protolab.publish.classroom.handout import handout

    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook := handout(assignment), path)
    return notebook


def _page(notebook: nbformat.NotebookNode, offer: str) -> str:
    """Show the questions, the given code and the stubs, as the handout has them."""
    first, *rest = notebook.cells
    parts = [first.source, offer]
    for cell in rest:
        if not re.search("--(rules|check-|demo-|written-)", cell.id):
            code = cell.cell_type == "code"
            parts.append(f"````python\n{cell.source}\n````" if code else cell.source)
    return "\n\n".join(parts) + "\n"


def _nest(node: Any, page: str, sections: list[dict[str, str]]) -> None:
    if isinstance(node, dict):
        if sections and str(node.get("file", "")).removesuffix(".md") == page:
            node["sections"] = [*node.get("sections", []), *sections]
        node = list(node.values())
    for item in node if isinstance(node, list) else ():
        _nest(item, page, sections)
