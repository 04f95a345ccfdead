"""Print the bound book with Chromium."""

import io
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import Browser, Error, Page, Route, sync_playwright
from pypdf import PdfReader, PdfWriter

from protolab.publish import BookError
from protolab.publish.paper import NAME, link
from protolab.publish.paper.binding import ORIGIN, bind

_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
# Paper can't scroll, so what is too wide shrinks, the innermost first.
_FIT = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  for (const spoken of document.querySelectorAll("mjx-assistive-mml")) spoken.remove();
  const inner = "span.math *, mjx-container *, svg *, img";
  const boxes = document.querySelectorAll(`article :not(${inner})`);
  for (const box of [...boxes].reverse()) {
    const fit = Math.min(box.clientWidth, innerWidth) / (box.scrollWidth - 1);
    if (box.clientWidth > 1 && fit < 1) box.style.zoom = 0.98 * fit;
  }
}"""
_NUMBER = """numbers => document.querySelectorAll("a[href^='#to-']").forEach(
  (link) => link.dataset.page = numbers[link.hash.slice(1)] ?? "")"""
_CONTENTS = """links => links.map(
  (link) => [link.title, link.dataset.page - 1, link.matches(".fw-bold")])"""


@contextmanager
def browser() -> Iterator[Browser]:
    """Start the first browser that can number pages, cut off from the network."""
    paths = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    places: list[dict] = [{"executable_path": path} for path in paths if path]
    with sync_playwright() as playwright:
        for place in (*places, {"channel": "chrome"}, {"channel": "msedge"}, {}):
            try:
                found = playwright.chromium.launch(args=_OFFLINE, **place)
            except Error:
                continue
            if int(found.version.partition(".")[0]) >= 131:
                yield found
                return
    raise BookError(
        "The PDF needs Chrome, Chromium or Edge, version 131 or later, and none would "
        f'start. Install one, or run: "{sys.executable}" -m playwright install chromium'
    )


def print_book(site: Path) -> None:
    """Write the PDF into a built site, and link to it."""
    print("Printing the PDF ...", flush=True)
    document = bind(site)

    def answer(route: Route) -> None:
        address = route.request.url
        path = site / unquote(address.removeprefix(ORIGIN).partition("?")[0])
        if address == ORIGIN:
            route.fulfill(body=document, content_type="text/html")
        elif path.resolve().is_relative_to(site.resolve()) and path.is_file():
            route.fulfill(path=path)
        else:
            print(f"Note: the PDF lacks {address}, which is not in the site.")
            route.abort()

    with browser() as chromium:
        page = chromium.new_page(viewport={"width": 642, "height": 956})  # as book.css
        page.route("**/*", answer)
        page.emulate_media(media="print")
        page.goto(ORIGIN, timeout=0)
        page.evaluate(_FIT)
        pdf = PdfWriter(_numbered(page), incremental=True)
        contents = page.eval_on_selector_all("main > nav a", _CONTENTS)
    # Chromium's own bookmarks lose their formulas, and some say a title twice.
    for words, number, is_chapter in contents:
        if is_chapter:
            top = pdf.add_outline_item(title=words, page_number=number, is_open=False)
        else:
            pdf.add_outline_item(title=words, page_number=number, parent=top)
    pdf.write(whole := site.with_name(NAME))
    whole.replace(site / NAME)
    link(site)
    (site / NAME).touch()  # or the landing page would be the newer
    print(f"The PDF is at {site / NAME}")


def _numbered(page: Page) -> PdfReader:
    """Print until the links' page numbers, which may move the text, are right."""
    numbers: dict[str, int] = {}
    for _ in range(8):
        page.evaluate(_NUMBER, printed := numbers)
        pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
        numbers = {
            name.lstrip("/"): (pdf.get_destination_page_number(place) or 0) + 1
            for name, place in pdf.named_destinations.items()
        }
        if numbers == printed:
            return pdf
    raise BookError("The PDF's page numbers did not settle.")
