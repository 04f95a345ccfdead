"""Cut a chapter's built page into slides, at the cells that Jupyter's slideshow marks.

A slide shows its cell's formulas, tables and pictures, and of the prose only what
stands in a bare ``<span>``. The prose becomes the speaker's notes. A page with no such
span is an ordinary slideshow, whose cells are shown whole.
"""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup, Comment, SoupStrainer, Tag

MARK = "slideshow "  # opens a comment that holds the metadata of the cell after it
_HEADING = "h1, h2, h3, h4, h5, h6"
_EXHIBIT = "div.math, table, img"
_QUOTED = "p > span:not([class], [id], [style])"
_PROSE = "p, ul, ol, dl, blockquote, div.math, .protolab-caption, .protolab-claim"
_UNBROKEN = r'\(?<span class="math[^>]*>[^<]*</span>[.,;:?)]*|\b[kc]-means(?![^<]*>)'
_KEPT = r'<span class="unbroken">\g<0></span>'
_LAST_STOP = r"(?<!\\)(?<!\\right)[.,;]\s*(?=(\\end\{\w+\}\s*)*\\\]$)"  # of a formula


@dataclass
class Slide:
    """Pieces of HTML, and whether the guide's single lecture takes this slide."""

    headline: str
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lecture: bool = False


def article_of(page: bytes) -> Tag:
    """Return a built page without the theme around it."""
    return BeautifulSoup(
        page, "html.parser", parse_only=SoupStrainer("article")
    ).article  # type: ignore[return-value]


def cut(page: bytes) -> list[Slide]:
    """Return a page's slides. Prose goes with those of its own section, or nowhere."""
    slides: list[Slide] = []
    notes: list[str] = []
    heading, article = "", _flattened(article_of(page))
    excerpts = bool(article.select_one(_QUOTED))
    for mark, cell in _cells(article, excerpts):
        kind, blocks = mark.get("slide_type") or ("notes" if excerpts else "-"), cell
        while blocks and blocks[0].css.match(_HEADING):
            heading, blocks = blocks[0].decode_contents(), blocks[1:]
            notes = [] if excerpts else notes
        if kind in ("fragment", "-") and slides:
            shown = _shown(cell, excerpts)
            step = f'<div class="fragment">{shown}</div>'
            slides[-1].body.append(shown if kind == "-" else step)
        elif kind in ("slide", "subslide", "fragment", "-") and cell:
            notes = [] if slides and notes is slides[-1].notes else notes
            headline = html.escape(str(mark.get("headline", ""))) or heading
            body = [_shown(blocks, excerpts)]
            slides.append(Slide(headline, body, notes, "lecture" in mark))
        if kind != "skip":
            notes += [str(block) for block in blocks if _is_prose(block)]
    return slides


def _flattened(article: Tag) -> Tag:
    """Leave a plain run of blocks, which work from the folder of the decks."""
    for element in article.select("details.hide, .headerlink, .protolab-slides"):
        element.decompose()
    for element in article.select("section, .cell, .cell_output, a:not(.external)"):
        element.unwrap()
    for picture in article.select("img[src]"):
        picture["src"] = re.sub(r"^(\.\./)*(?=_images/)", "../", str(picture["src"]))
    for formula in article.select("div.math"):
        formula.string = re.sub(_LAST_STOP, "", formula.text.strip())
    for code in article.select(".cell_input pre"):
        code["style"] = f"--lines: {len(code.text.splitlines())}"
    return article


def _cells(article: Tag, split: bool) -> Iterator[tuple[dict[str, Any], list[Tag]]]:
    """Yield each cell's mark and blocks. With ``split``, a heading ends a cell."""
    mark: dict[str, Any] = {}
    blocks: list[Tag] = []
    for child in article.children:
        if isinstance(child, Comment) and child.startswith(MARK):
            yield mark, blocks
            mark, blocks = json.loads(html.unescape(child.removeprefix(MARK))), []
        elif isinstance(child, Tag) and (child.contents or child.name == "img"):
            headings = [part.css.match(_HEADING) for part in (*blocks[-1:], child)]
            if split and headings == [False, True]:
                yield mark, blocks
                mark, blocks = {}, []
            blocks.append(child)
    yield mark, blocks


def _is_prose(block: Tag) -> bool:
    return block.css.match(_PROSE) and not block.select("img")


def _shown(blocks: list[Tag], excerpts: bool) -> str:
    """Return what a slide shows of a cell: all of it, if nothing stands out."""
    parts = []
    for block in blocks if excerpts else ():
        if block.css.match(_EXHIBIT) or block.select_one(_EXHIBIT):
            parts.append(str(block))
            continue
        for paragraph in [block] if block.name == "p" else block.select("p"):
            if words := " ".join(map(str, paragraph.select(_QUOTED))):
                item = ' class="item"' if paragraph.find_parent("li") else ""
                # A slide with room gives each sentence its own line.
                words = re.sub(r"([.?](</span>)?) ", r"\1\n\n", " ".join(words.split()))
                parts.append(f"<p{item}>{re.sub(_UNBROKEN, _KEPT, words)}</p>")
    return "\n".join(parts or map(str, blocks))
