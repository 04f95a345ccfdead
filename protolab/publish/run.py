"""``protolab run``: one chapter, with the reader's parameters, under ``runs/``."""

import glob
import itertools
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from subprocess import Popen

import nbformat
import yaml
from nbformat import NotebookNode

from protolab.publish import layout, site
from protolab.publish.book import Chapter
from protolab.publish.contents import chapters, check_names
from protolab.publish.execute import departures, execute, warnings_in
from protolab.publish.parameters import parse
from protolab.publish.runners import finished, runners
from protolab.publish.standalone import standalone


def run(
    root: Path,
    name: str,
    pairs: Iterable[tuple[str, str]],
    strict: bool,
    figures: str = "",
) -> None:
    """Run a chapter, and say where its notebook, page and other files are.

    ``figures`` is a format in which each figure is written as a file too.
    """
    book = chapters(root)
    check_names([name], book)
    chapter = book[name]
    parameters = parse(chapter, pairs)
    folder = tempfile.TemporaryDirectory()
    with folder as scratch, site.jupyter_book() as process, runners(1) as pool:
        # Where a chapter puts its exports, and whether its figures are among them.
        variables = {"PROTOLAB_OUTPUT": scratch, "PROTOLAB_FIGURES": figures}
        work = chapter, parameters, Path.cwd(), variables, sys.stderr.isatty()
        notebook, _ = next(finished([pool.submit(execute, *work)])).result()
        stem = _reserve(root / "runs", name)
        nbformat.write(notebook, f"{stem}.ipynb")
        print(f"Notebook: {stem}.ipynb")
        for export in sorted(Path(scratch).iterdir()):
            print(f"File:     {shutil.move(export, f'{stem}-{export.name}')}")
        page = _page(process, chapter, notebook, Path(scratch))
        Path(f"{stem}.html").write_text(page, encoding="utf-8")
        print(f"Page:     {stem}.html")
    for warning in warnings_in(notebook):
        print(warning, file=sys.stderr)
    if strict or not parameters:  # other parameters are expected to give other results
        print(departures({chapter: notebook}, strict), end="")


def _reserve(folder: Path, name: str) -> Path:
    """Take a number that no earlier run has, so that none is ever overwritten."""
    folder.mkdir(exist_ok=True)
    for number in itertools.count(1):
        stem = folder / f"{name}-{number}"
        if not any(folder.glob(f"{glob.escape(stem.name)}[.-]*")):
            try:
                Path(f"{stem}.ipynb").touch(exist_ok=False)
            except FileExistsError:  # another run got there first
                continue
            break
    return stem


def _page(
    process: Popen, chapter: Chapter, notebook: NotebookNode, scratch: Path
) -> str:
    """Render a book of one page, and return that page with all that it needs."""
    config = site.configuration(chapter.root)
    config.pop("repository", None)
    contents = {"format": "jb-book", "root": chapter.page}
    files = site.static_files(chapter.root) | layout.dress(notebook, chapter)
    files["_config.yml"] = yaml.safe_dump(config).encode()
    files["_toc.yml"] = yaml.safe_dump(contents).encode()
    html = site.render(process, files, scratch, strict=False)
    return standalone(html / f"{chapter.page}.html")
