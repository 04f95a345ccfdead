"""Hand a source tree to Jupyter Book."""

import html
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from protolab.publish import BookError, uncoloured
from protolab.publish.contents import read_yaml

_SCRIPTS = Path(__file__).with_name("browser") / "site"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_WAITING = """\
import gc, json, sys, jupyter_book.sphinx, myst_nb.sphinx_ext, sphinx.builders.html
from jupyter_book.cli.main import main
gc.freeze(), gc.set_threshold(200_000)  # or collecting takes a third of a rebuild
main(json.load(sys.stdin))"""


def configuration(root: Path) -> dict[str, Any]:
    """Return the book's ``_config.yml``, as it applies to the tree that we stage."""
    config = read_yaml(root / "_config.yml")
    config.pop("exclude_patterns", None)  # the tree holds only what is listed
    sphinx = config.setdefault("sphinx", {}).setdefault("config", {})
    # Notebooks often skip a level of heading, which does no harm.
    sphinx.setdefault("suppress_warnings", []).append("myst.header")
    ours = sorted(path.name for path in _SCRIPTS.iterdir())
    sheets = [f"protolab/{name}" for name in ours if name.endswith(".css")]
    scripts = [[f"protolab/{n}", {"defer": "defer"}] for n in ours if n.endswith(".js")]
    sphinx["html_css_files"] = sheets + sphinx.get("html_css_files", [])
    sphinx["html_js_files"] = scripts + sphinx.get("html_js_files", [])
    sphinx["html_static_path"] = sorted(
        {"book/_static", *sphinx.get("html_static_path", [])}
    )
    # An example is copied without its prompts and its output.
    sphinx.setdefault("copybutton_prompt_text", r">>> |\.\.\. ")
    sphinx.setdefault("copybutton_prompt_is_regexp", True)
    # Or every formula would be a stop for the Tab key.
    sphinx.setdefault("mathjax3_config", {}).setdefault("options", {}).setdefault(
        "menuOptions", {"settings": {"inTabOrder": False}}
    )
    return config


def static_files(root: Path) -> dict[str, bytes]:
    """Return the book's style sheets and pictures, and our scripts, by path."""
    ours = {
        f"book/_static/protolab/{p.name}": p.read_bytes() for p in _SCRIPTS.iterdir()
    }
    return ours | _contents(root, (root / "book" / "_static").rglob("*"))


def pictures(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    """Return those of these files that are pictures inside the book, by path."""
    return _contents(root, (p for p in paths if p.suffix.lower() in _PICTURES))


def image(path: str, note: dict[str, Any]) -> str:
    """Return the markup of a staged picture, with its recorded width and alt text."""
    alt = html.escape(note["alt"])
    return f'<img src="/{path}" width="{note["width"]}" alt="{alt}">'


def _contents(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    found = (path for path in paths if path.is_file() and path.is_relative_to(root))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


@contextmanager
def jupyter_book() -> Iterator[Popen]:
    """Start the process for one `render`, so that it loads while the chapters run."""
    utf8 = {**os.environ, "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], PIPE)
    command = [sys.executable, "-c", _WAITING]
    with Popen(command, encoding="utf-8", env=utf8, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def render(
    process: Popen, files: dict[str, bytes], destination: Path, strict: bool = True
) -> Path:
    """Build ``files`` into ``destination/_build/html``, and return that folder.

    Only files that differ from the last build's are written, so Sphinx reads no
    others. With ``strict``, any warning is an error.
    """
    build = destination / "_build"
    source, site = build / "source", build / "html"
    staged = (path for path in source.rglob("*") if path.is_file())
    stale = any(path.relative_to(source).as_posix() not in files for path in staged)
    unfinished = build / "unfinished"
    if stale or unfinished.exists():
        # Sphinx keeps the pages of deleted files, and gives each warning only once.
        for folder in (source, site, build / ".doctrees"):
            shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        path = source / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    unfinished.touch()
    command = ["build", str(source), "--path-output", str(destination), "-q"]
    command += ["-W", "-n", "--keep-going"] if strict else []
    _, errors = process.communicate(json.dumps(command))
    if process.returncode:
        report = errors.partition("Traceback (most")[0].strip() or errors
        raise BookError(f"The site did not build:\n{uncoloured(report)}")
    unfinished.unlink()
    return site
