"""Bind the site's pages into one document, with hints and solutions at the back."""

import re
from copy import copy
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urljoin

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, PackageLoader

from protolab.publish.contents import read_yaml
from protolab.publish.paper import built_pages
from protolab.publish.search import readable

ORIGIN = "http://book.invalid/"  # where the browser is told that the site is
_SCREEN_ONLY = (
    ".headerlink, .toctree-wrapper, details.hide, .protolab-slides, .protolab-pdf,"
    ".protolab-hint > summary, .protolab-solution > summary,"
    ".tag_exercise:not(.tag_remove-input) .cell_output"  # the verdict on a stub
)
_PUBLIC = re.compile(r"mailto:|https?://(?!book\.invalid|localhost\b|127\.|0\.|\[::)")


def bind(site: Path) -> str:
    """Return the document. Each link within it is to an id that starts with "to-"."""
    chapters = [_chapter(site, page) for page in built_pages(site)]
    config = read_yaml(site.with_name("source") / "_config.yml")
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    markup = templates.get_template("book.html").render(config, chapters=chapters)
    book = BeautifulSoup(markup, "html.parser")
    targets = {part["data-address"]: part for part in book.select("[data-address]")}
    for number, link in enumerate(book.select("a[href]")):
        if target := targets.get(unquote(str(link["href"]))):
            # Other ids are left alone, as a notebook's styles and scripts use them.
            target["id"] = target.attrs.setdefault("data-id", f"to-{number}")
            link["href"] = f"#{target['id']}"
        elif not _PUBLIC.match(str(link["href"]).lower()):
            del link["href"]
    return str(book)


def _chapter(site: Path, page: Path) -> dict[str, Any]:
    address = ORIGIN + page.relative_to(site).as_posix()
    base = quote(address, safe=":/")
    soup = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    (article,) = soup.select("article.bd-article")
    for element in article.select(_SCREEN_ONLY):
        element.extract()
    for fold in article.select("details"):
        fold["open"] = ""
    back: list[dict[str, Any]] = []
    for number, fold in enumerate(article.select(".protolab-hint, .protolab-solution")):
        kind = "Hint" if "protolab-hint" in fold["class"] else "Solution"
        fold.name, fold["id"] = "div", f"paper-fold-{number}"
        pointer = {"href": f"#{fold['id']}", "class": "pointer fst-italic me-4"}
        fold.insert_before(soup.new_tag("a", attrs=pointer, string=kind))
        exercise = fold.find_parent("section") or article
        back.append({"kind": kind, "fold": fold, **_entry(exercise, base)})
    for element in article.select("[id]"):
        element["data-address"] = f"{address}#{element['id']}"
    article["data-address"] = address
    for element in soup.find_all(["a", "link", "script", "img"]):
        for key in {"href", "src"} & set(element.attrs):
            # Only some pages name a version, and MathJax hangs if it is loaded twice.
            plain = re.sub(r"(?<=\.js)\?v=\w+$", "", str(element[key]))
            element[key] = urljoin(base, plain)
    for each in back:
        each["fold"].extract()
    head = (soup.head or soup).select("link[rel=stylesheet], script")
    part = soup.select_one("nav.bd-links .caption:has(+ .current)")
    return _entry(article, base) | {
        "article": article,
        "back": back,
        "head": [str(e) for e in head if e.name == "link" or "mathjax" in str(e)],
        "part": part.text if part else "",
        "sections": [_entry(s, base) for s in article.select("section:has(> h2)")],
    }


def _entry(part: Tag, base: str) -> dict[str, str]:
    """A page's or a section's address, and its heading as markup and as words."""
    heading = copy(part.select_one("h1, h2, h3, h4, h5, h6") or Tag(name="h1"))
    for link in heading.select("a"):
        link.unwrap()
    markup = heading.decode_contents()
    for formula in heading.select(".math"):
        formula.replace_with(readable(formula.text))
    href = f"{base}#{part['id']}" if part.get("id") else base
    return {"href": href, "heading": markup, "words": heading.text}
