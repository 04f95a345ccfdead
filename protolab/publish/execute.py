"""Run one chapter through papermill, and read what it produced."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_core.utils import ensure_event_loop
from nbformat import NotebookNode

from protolab.publish import BookError, uncoloured
from protolab.publish.book import Chapter, number_cells, tags
from protolab.publish.kernel import own_kernel
from protolab.publish.parameters import inject

# The library's files that a chapter loaded, and its own modules beside it.
_LIST_MODULES = """\
import os, sys
for name, module in list(sys.modules.items()):
    top = name.partition(".")[0]
    if top == "protolab" or os.path.exists(top + ".py"):
        sys.stdout.write(getattr(module, "__file__", "") + "\\n")"""
logging.getLogger("papermill").addHandler(logging.NullHandler())  # we report failures


def execute(
    chapter: Chapter,
    parameters: dict[str, Any],
    folder: Path,
    variables: dict[str, str],
    progress: bool = False,
) -> tuple[NotebookNode, list[Path]]:
    """Run a chapter with these environment variables. Return it, and its modules.

    A script runs in ``folder``. A notebook runs where it lies, as it did in Jupyter.
    """
    notebook = chapter.read()
    inject(notebook, parameters)
    notebook.cells.append(nbformat.v4.new_code_cell(_LIST_MODULES))
    folder = chapter.source.parent if chapter.is_notebook else folder
    with own_kernel(variables | {"PROTOLAB_BOOK": str(chapter.root)}) as manager:
        try:
            notebook = papermill.execute_notebook(
                notebook,
                None,
                resources={"metadata": {"path": str(folder)}},
                progress_bar={"desc": chapter.name, "unit": "cell"}
                if progress
                else False,
                kernel_manager_class=manager,
                # Or the interrupt that precedes a shutdown is logged as an error.
                extra_arguments=["--log-level=CRITICAL"],
            )
        except papermill.PapermillExecutionError as error:
            trace = uncoloured("\n".join(error.traceback[2:3]))
            cause = f"Chapter {chapter.name} failed: {error.ename}: {error.evalue}"
            raise BookError(f"{cause}\n{trace}".strip()) from None
        except RuntimeError as error:  # the kernel died, or never started
            raise BookError(f"Chapter {chapter.name} failed: {error}") from None
        finally:
            ensure_event_loop().close()  # papermill leaves one open on each thread
    if any(cell.metadata.papermill.status != "completed" for cell in notebook.cells):
        raise BookError(f"Chapter {chapter.name} stopped before its last cell.")
    imported = "".join(output.text for output in notebook.cells.pop().outputs)
    # Timings and local paths would make each build differ, and be published.
    del notebook.metadata["papermill"]
    number_cells(notebook.cells)
    for cell in notebook.cells:
        cell.metadata = _metadata(cell)
    return notebook, [Path(line) for line in imported.splitlines()]


def _metadata(cell: NotebookNode) -> dict[str, Any]:
    """Keep a cell's tags and slide, and have JupyterLab fold what the site folds."""
    kept = tags(cell)
    metadata = {k: v for k in ("tags", "slideshow") if (v := cell.metadata.get(k))}
    if {"solution", "hint", "hide-input"} & {*kept}:
        folded = {"source_hidden": True, "outputs_hidden": "solution" in kept}
        metadata["jupyter"] = folded
    return metadata


def outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """Yield every output of every cell."""
    for cell in notebook.cells:
        yield from cell.get("outputs", [])


def record(output: NotebookNode) -> dict[str, Any]:
    """Return what `protolab.lesson` noted on an output."""
    return output.get("metadata", {}).get("protolab", {})


def records(notebook: NotebookNode, kind: str) -> list[dict[str, Any]]:
    """Return a notebook's claims, figures, labs or exercises."""
    return [note for note in map(record, outputs(notebook)) if note.get("kind") == kind]


def warnings_in(notebook: NotebookNode) -> list[str]:
    """Return whatever the cells wrote to standard error."""
    return [o.text.strip() for o in outputs(notebook) if o.get("name") == "stderr"]


def departures(notebooks: dict[Chapter, NotebookNode], strict: bool) -> str:
    """Return a note on the claims and stored studies that departed, or fail on them."""
    listed = "".join(
        f"\n  {chapter.name}: {note['statement']}\n    {note['departure']}"
        for chapter, notebook in notebooks.items()
        for note in map(record, outputs(notebook))
        if note.get("departure")
    )
    text = f"These results depart from what the book expects, and say so:{listed}\n"
    if listed and strict:
        raise BookError(text.rstrip())
    return text if listed else ""
