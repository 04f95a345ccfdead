"""A book on disk, and its chapters."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import jupytext
import nbformat
from nbformat import NotebookNode

from protolab.publish import BookError

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def find_root() -> Path:
    """Return the book that the working folder is in."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file() and (folder / "book").is_dir():
            return folder
    raise BookError(
        "There is no book here (no _toc.yml beside a book folder). "
        "Go to a clone of protolab, or make a copy with `protolab init DIR`."
    )


@dataclass(frozen=True)
class Chapter:
    """A percent-format script, or a notebook. ``page`` is its address on the site."""

    root: Path
    page: str
    suffix: str = ".py"

    @property
    def name(self) -> str:
        return Path(self.page).name

    @property
    def source(self) -> Path:
        return self.root / f"{self.page}{self.suffix}"

    @property
    def is_notebook(self) -> bool:
        return self.suffix == ".ipynb"

    def read(self) -> NotebookNode:
        """Return the chapter as a notebook that has not been run."""
        try:
            text = self.source.read_text(encoding="utf-8-sig")
            if self.is_notebook:
                cells = nbformat.reads(text, as_version=4).cells
            else:
                cells = jupytext.reads(text, fmt="py:percent").cells
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise BookError(f"Can't read {self.source}: {error}") from None
        number_cells(cells)
        return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})

    def companions(self) -> list[Path]:
        """Return the files that the chapter names by a path from its own folder."""
        if self.is_notebook:
            text = "\n".join(cell.source for cell in self.read().cells)
        else:  # which is slow to cut into cells
            text = self.source.read_text(encoding="utf-8", errors="replace")
        return named_files(text, self.source.parent)


def named_files(text: str, folder: Path) -> list[Path]:
    """Return the files that ``text`` names, in quotation marks or in a link."""
    found = re.findall(r"""(?=["']([^"'\n]+)["']|\]\(<?([^"()<>\n]+))""", text)
    names = {quoted or unquote(linked.strip()) for quoted, linked in found}
    paths = {os.path.normpath(folder / name) for name in names}
    return sorted(Path(path) for path in paths if os.path.isfile(path))


def number_cells(cells: list[NotebookNode]) -> None:
    """Give the cells ids that are the same in every build."""
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"


def tags(cell: NotebookNode) -> list[str]:
    """Return a cell's tags."""
    return cell.metadata.get("tags", [])


def title(notebook: NotebookNode) -> str | None:
    """Return the first heading, if it is of the top level."""
    prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    first = re.search(r"^(#+) +(.+)", prose, re.M)
    return first[2].strip() if first and first[1] == "#" else None
