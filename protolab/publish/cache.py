"""Executed chapters, kept until something that they depend on changes."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from protolab.publish.book import Chapter


def load(chapter: Chapter) -> NotebookNode | None:
    """Return the chapter's last run, if it is still current."""
    try:
        entry = json.loads(_path(chapter).read_bytes())
    except (OSError, ValueError):  # never run, or interrupted while saving
        return None
    current = entry["key"] == _key(chapter, map(Path, entry["imported"]))
    return nbformat.from_dict(entry["notebook"]) if current else None


def save(
    chapter: Chapter, notebook: NotebookNode, imported: list[Path], started: float
) -> None:
    """Keep a run, unless one of its files has changed since it ``started``."""
    if any(path.stat().st_mtime > started for path in _inputs(chapter, imported)):
        return
    key, names = _key(chapter, imported), list(map(str, imported))
    _path(chapter).parent.mkdir(parents=True, exist_ok=True)
    _path(chapter).write_text(
        json.dumps({"key": key, "imported": names, "notebook": notebook})
    )


def _path(chapter: Chapter) -> Path:
    return chapter.root / "_build" / "executed" / f"{chapter.name}.json"


def _inputs(chapter: Chapter, imported: Iterable[Path]) -> list[Path]:
    """The source, the data it names, the modules it loaded and their data."""
    modules = {*imported, Path(__file__).with_name("execute.py")}
    beside = {
        file
        for module in modules
        if module.is_relative_to(Path(__file__).parents[1])
        for file in module.parent.glob("*")
        if file.suffix != ".py"
    }
    source = chapter.source.read_bytes()
    data = (chapter.root / "book" / "data").rglob("*")
    data = (file for file in data if file.name.encode() in source)
    found = {chapter.source, *chapter.companions(), *modules, *beside, *data}
    return sorted(file for file in found if file.is_file())


def _key(chapter: Chapter, imported: Iterable[Path]) -> str:
    digest = hashlib.sha256(_environment().encode())
    for path in _inputs(chapter, imported):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@cache
def _environment() -> str:
    # Importing setuptools adds its own copies of some packages to the path.
    path = [folder for folder in sys.path if Path(folder).name != "_vendor"]
    packages = sorted({f"{d.name}=={d.version}" for d in distributions(path=path)})
    return " ".join([sys.version, str(Path(__file__).parent), *packages])
