"""The book as one PDF, and the site's link to it. This file needs no `pdf` extra."""

import os
import re
from pathlib import Path

from protolab.publish.contents import pages

NAME = "book.pdf"
_ARTICLE = '<article class="bd-article">'
_LINK = '<p class="protolab-pdf text-end"><a href="{}">The book as a PDF</a></p>'


def built_pages(site: Path) -> list[Path]:
    """Return the site's pages in order, with those that the build adds."""
    return [site / f"{page}.html" for page in pages(site.with_name("source"))]


def link(site: Path) -> None:
    """Make the landing page link to the PDF if it is there, and not otherwise."""
    landing = built_pages(site)[0]
    text = re.sub(_LINK.format('[^"]*'), "", landing.read_text(encoding="utf-8"))
    if (site / NAME).exists():
        address = Path(os.path.relpath(site / NAME, landing.parent)).as_posix()
        text = text.replace(_ARTICLE, _ARTICLE + _LINK.format(address), 1)
    landing.write_text(text, encoding="utf-8")


def withdraw_if_old(site: Path) -> None:
    """Delete the PDF if a build has changed the site since it was printed."""
    if (pdf := site / NAME).exists():
        inputs = [*built_pages(site), *site.with_name("source").rglob("*.*")]
        if any(path.stat().st_mtime > pdf.stat().st_mtime for path in inputs):
            pdf.unlink()
            link(site)
            print(f"Removed the old {NAME}. For a new one, run: protolab build --pdf")
