"""A book's table of contents, and the file that each of its entries stands for."""

import posixpath
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from protolab.publish import BookError
from protolab.publish.book import Chapter

SUFFIXES = (".py", ".md", ".ipynb")


def pages(root: Path) -> dict[str, Path]:
    """Return each page's source, in order, by its address on the site."""
    found: dict[str, Path] = {}
    for entry in _entries(read_yaml(root / "_toc.yml")):
        source = _source(root, entry)
        page = source.relative_to(root).with_suffix("").as_posix()
        if page in found:
            raise BookError(f"_toc.yml lists {page} twice. Rename or remove one.")
        found[page] = source
    return found


def chapters(root: Path) -> dict[str, Chapter]:
    """Return the pages that are run, by name."""
    found: dict[str, Chapter] = {}
    for page, source in pages(root).items():
        if source.suffix != ".md":
            chapter = Chapter(root, page, source.suffix)
            # Case is ignored, as it is by Sphinx's labels and by many disks.
            other = found.setdefault(chapter.name.casefold(), chapter)
            if other is not chapter:
                raise BookError(
                    f"_toc.yml lists two chapters named {chapter.name!r}: {other.page} "
                    f"and {page}. A chapter is known by its file's name, so rename one."
                )
    return {chapter.name: chapter for chapter in found.values()}


UNSUITED = (
    "This choice of chapters has no assignment. Each source in book/assignments "
    "begins with the chapters that it needs: list those in _toc.yml."
)


def assignments(root: Path) -> list[Path]:
    """Return the assignments' sources, less those that need a chapter left out.

    A source's first cell may name the chapters that it needs, as ``chapters="a b"``.
    """
    kept = []
    for path in sorted(root.glob("book/assignments/*.py")):
        needs = re.search(rb'^# %%.* chapters="(.*?)"', path.read_bytes(), re.M)
        if not needs or {*needs[1].decode().split()} <= {*chapters(root)}:
            kept.append(path)
    return kept


def report_shadowed(root: Path) -> None:
    """Name each file that an entry could mean, but that another file hides."""
    for page, source in pages(root).items():
        for path in _existing(root, page):
            if path != source:
                print(
                    f"Note: {page} is made from {source.name}, not from {path.name}.",
                    file=sys.stderr,
                )


def read_yaml(path: Path) -> dict[str, Any]:
    """Return the contents of ``_toc.yml`` or ``_config.yml``."""
    try:
        return dict(yaml.safe_load(path.read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise BookError(f"{path.name} is not valid: {error}") from None


def table_of_contents(root: Path) -> dict[str, Any]:
    """Return ``_toc.yml``, less any part from which every page has been deleted."""
    toc = read_yaml(root / "_toc.yml")
    if "parts" in toc:
        toc["parts"] = [part for part in toc["parts"] if part.get("chapters")]
    return toc


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    """Refuse a name that is no chapter's."""
    for name in names:
        if name not in known:
            raise BookError(
                f"There is no chapter {name!r}. The chapters: {', '.join(known)}."
            )


def _entries(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if "glob" in node:
            raise BookError("_toc.yml has a `glob`. List each page as `- file: PAGE`.")
        yield from (str(node[key]) for key in ("root", "file") if key in node)
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _entries(item)


def _source(root: Path, entry: str) -> Path:
    listed = f"_toc.yml lists {entry}"
    if entry.endswith(".py"):
        raise BookError(f"{listed}. Leave off the .py: write {entry[:-3]}.")
    if entry != posixpath.normpath(entry) or entry[:3] == "../" or entry[0] == "/":
        raise BookError(f"{listed}. Give a plain path inside the book, as book/NAME.")
    if entry.endswith(SUFFIXES) and (root / entry).is_file():
        return root / entry
    if not (found := _existing(root, entry)):
        raise BookError(f"{listed}, but no .py, .ipynb or .md file has that path.")
    return found[0]


def _existing(root: Path, page: str) -> list[Path]:
    return [path for s in SUFFIXES if (path := root / f"{page}{s}").is_file()]


def nest(node: Any, page: str, sections: list[dict[str, str]]) -> None:
    """List these sections under ``page``, in a table of contents."""
    if isinstance(node, dict):
        if sections and str(node.get("file", "")).removesuffix(".md") == page:
            node["sections"] = [*node.get("sections", []), *sections]
        node = list(node.values())
    for item in node if isinstance(node, list) else ():
        nest(item, page, sections)
