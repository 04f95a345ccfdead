"""The site's search: a Pagefind index of the prose, with an entry for each section."""

import hashlib
import html
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from protolab.publish import BookError

_NOT_PROSE = (
    "script, style, pre, div.math, .cell_input, details.hide, .headerlink,"
    ".toctree-wrapper, .protolab-slider, .protolab-exercise, .sig-param, .sig-paren,"
    ".sd-stretched-link, .protolab-slides"
)
_SYMBOLS = {
    **{"le": "≤", "ge": "≥", "ne": "≠", "to": "→", "in": "∈", "infty": "∞", "|": "‖"},
    **{"times": "×", "cdot": "·", "sum": "Σ", "approx": "≈", "pm": "±", "sqrt": "√"},
    **{"dots": "…", "%": "%", ",": " "},
}


def index(site: Path, pages: Iterable[str]) -> None:
    """Index these pages of a built site, into its ``pagefind`` folder.

    Parsing takes most of the time, so a page's entries are kept until it changes.
    """
    kept, current = site.with_name("search"), set()
    for page in pages:
        inputs = Path(__file__).read_bytes() + (site / f"{page}.html").read_bytes()
        current.add(folder := kept / hashlib.sha256(inputs).hexdigest()[:16])
        if not (folder / "complete").exists():
            folder.mkdir(parents=True, exist_ok=True)
            for number, entry in enumerate(_entries(site, page)):
                (folder / f"{number}.html").write_text(entry, encoding="utf-8")
            (folder / "complete").touch()
    for folder in {*kept.iterdir(), site / "pagefind"} - current:
        shutil.rmtree(folder, ignore_errors=True)
    command = [sys.executable, "-m", "pagefind", "--site", ".", "--silent"]
    command += ["--output-path", str(site.resolve() / "pagefind")]
    result = subprocess.run(command, capture_output=True, cwd=kept)
    if result.returncode:
        raise BookError(f"The search index did not build:\n{result.stderr!r}")


def _entries(site: Path, page: str) -> Iterator[str]:
    soup = BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser")
    (article,) = soup.select("article.bd-article")
    for element in article.select(_NOT_PROSE):
        element.decompose()
    for formula in article.select(".math"):
        formula.replace_with(readable(formula.text))
    chapter = next((h.text for h in article.select("h1")), page)
    for term in article.select("dl.glossary > dt[id]"):
        meaning = term.find_next_sibling("dd") or term
        yield _entry(f"{page}.html#{term['id']}", chapter, term.text, meaning)
    for glossary in article.select("dl.glossary"):
        glossary.decompose()
    # Innermost first, so that each leaves its parent only the parent's own text.
    for part in reversed(article.select("section[id], dl.py")):
        heading = part.select_one("h1, h2, h3, h4, h5, h6, dt")
        anchor = part.get("id") or (heading and heading.get("id"))
        if heading and anchor:
            title = " ".join(heading.extract().text.split())
            if heading.name == "dt":  # a class or function, by the name that users type
                title = str(anchor).rpartition(".")[2]
            yield _entry(f"{page}.html#{anchor}", chapter, title, part.extract())


def _entry(address: str, chapter: str, title: str, part: Tag) -> str:
    # Where a term is set in bold, it is being defined.
    for term in part.select("strong, dt"):
        term["data-pagefind-weight"] = "4"
    for cell in part.select("td, th"):
        cell.append(" ")
    meta = {"address": address, "chapter": chapter}
    heading = "".join(
        f'<meta data-pagefind-meta="{key}[content]" content="{html.escape(value)}">'
        for key, value in meta.items()
    )
    return (
        f'<html lang="en"><head><meta charset="utf-8">{heading}</head>'
        f"<body><h1>{html.escape(title)}</h1>{part}</body></html>"
    )


def readable(tex: str) -> str:
    """Return an inline formula as it might be typed in a message."""
    tex = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    tex = re.sub(r"\\(?=(?:log|ln|exp|min|max|arg)(?![a-z]))", "", tex)
    tex = re.sub(r"\\([a-zA-Z]+|.)", lambda name: _symbol(name[1]), tex)
    return re.sub(r"[{}_]", "", tex)


def _symbol(name: str) -> str:
    letter = html.unescape(
        f"&{name.removeprefix('var')};"
    )  # HTML names Greek as TeX does
    return _SYMBOLS.get(name) or (letter if "Α" <= letter <= "ω" else "")
