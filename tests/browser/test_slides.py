"""The decks, as a class sees them on a 1280×720 screen."""

import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from protolab.publish.contents import chapters
from tests.browser.driving import SAYING, UNTOUCHED, Lab, in_sight, spot

BOOK = chapters(Path(__file__).parents[2])
METHODS = [
    n for n, c in BOOK.items() if "/practice/" not in c.page and n != "map-rivals"
]
LECTURE = "one-lecture"

# What is wrong with the slide on show.
FAULTS = """() => {
  const slide = Reveal.getCurrentSlide(), faults = new Set();
  const idea = slide.querySelector('.idea'), room = idea.getBoundingClientRect();
  if (room.bottom > innerHeight || room.right > innerWidth) faults.add('off screen');
  for (const e of idea.querySelectorAll('*')) {
    if (e.closest('svg *, mjx-assistive-mml, .cm-editor *')) continue;
    const box = e.getBoundingClientRect();
    if (!e.checkVisibility() || !box.width || !box.height) continue;
    const beyond = Math.max(box.bottom - room.bottom, box.right - room.right,
                            room.top - box.top, room.left - box.left);
    if (beyond > 3) return [`"${e.textContent.slice(0, 30)}" overflows by ${beyond}`];
    if (e.matches('pre') && e.scrollWidth > e.clientWidth) faults.add('code is cut');
    if (e.matches('div.math svg') && e.width.baseVal.value > 1.3 * e.clientWidth)
      faults.add('a formula has shrunk too far');
    if (e.matches('img')) {
      const wide = Math.min(box.width, box.height * e.naturalWidth / e.naturalHeight);
      const scale = wide / parseInt(e.getAttribute('width') ?? e.style.width);
      if (!(scale >= 1)) faults.add(`a picture is ${scale} of its size in the book`);
    }
  }
  if (slide.querySelector('[data-mjx-error], [fill=red]')) faults.add('bad TeX');
  if (!idea.querySelector('img, svg') && !idea.innerText.trim()) faults.add('empty');
  if (slide.querySelector('h2').offsetHeight > 120) faults.add('a long headline');
  const prose = [...idea.querySelectorAll('p')]
    .filter((p) => !p.closest('table, [data-lab], .protolab-slider'));
  const words = prose.map((p) => p.innerText).join(' ').match(/[a-z’-]{2,}/gi) ?? [];
  if (words.length > 55) faults.add(`${words.length} words`);
  return [...faults];
}"""


@pytest.fixture
def deck(visit):
    def opened(name, query="", **options):
        page = visit(f"slides/{name}.html{query}", height=720, **options)
        page.evaluate("MathJax.startup.promise")
        page.wait_for_function("Reveal.isReady()")
        expect(page.locator("[data-lab]:not(.lab-live)")).to_have_count(0)
        return page

    return opened


def turn_to(page, selector):
    """Show the first slide that has this, and return its number."""
    return page.evaluate(
        """selector => {
          const number = Reveal.getSlides().findIndex((s) => s.querySelector(selector));
          Reveal.slide(number);
          return number;
        }""",
        selector,
    )


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.mark.parametrize("name", [*METHODS, LECTURE])
def test_every_slide_fits_the_screen_and_is_no_paragraph(deck, name):
    page, faults = deck(name, python=False), []
    count = page.evaluate("Reveal.getTotalSlides()")
    for number in range(count):
        page.evaluate("number => Reveal.slide(number, 0, 99)", number)
        faults += [(number + 1, fault) for fault in page.evaluate(FAULTS)]
        if page.locator(".present [data-lab]").count():
            page.locator(".present").get_by_text("Edit the code").click()
            page.wait_for_selector(".present .cm-editor")
            faults += [(number + 1, "editing", each) for each in page.evaluate(FAULTS)]
    assert not faults and 12 <= count <= 25


@pytest.mark.parametrize(
    "selector, style", [("div.math", "font-size: 90px"), ("pre", "font-size: 20px")]
)
def test_an_overflow_would_be_found(deck, selector, style):
    page = deck("kmeans")
    turn_to(page, f".idea {selector}")
    page.add_style_tag(content=f"{selector} {{ {style} !important }}")
    assert page.evaluate(FAULTS)


@pytest.mark.parametrize("name", METHODS)
def test_a_deck_has_the_parts_of_its_chapter_and_its_prose_as_notes(site, name):
    chapter, deck = (
        read(site / f"{BOOK[name].page}.html"),
        read(site / f"slides/{name}.html"),
    )
    assert (
        chapter.select_one(".protolab-slides a")["href"] == f"../../slides/{name}.html"
    )
    first, *_, last = deck.select("section")
    assert first.h2.text == chapter.article.h1.text.removesuffix("#")
    assert (
        "Recap" in last.h2.text
        and deck.select(".idea pre")
        and deck.select(".idea img")
    )
    labs = deck.select(".idea:has([data-lab])")
    assert len(labs) == len(chapter.select("[data-lab]"))
    assert all(lab.p.text.startswith("Predict first") for lab in labs)
    assert chapter.select_one("h1 + p").text in first.aside.text


def test_the_lecture_has_each_lab_of_the_guides_plan_in_order(site):
    link = read(site / "book/teaching/guide.html").select_one(".protolab-slides a")
    plan = [
        Path(a["href"].partition("#")[0]).stem for a in link.find_next("table")("a")
    ]
    deck = read(site / "book/teaching" / link["href"])
    assert [lab["data-lab"] for lab in deck.select("[data-lab]")] == plan


def test_a_class_changes_the_data_and_the_code_and_the_slide_stays(deck, address):
    page = deck("kmeans")
    number, lab = turn_to(page, "[data-lab]"), Lab(page, "kmeans")
    ring, keys = lab.root.locator(".lab-handle:visible").first, page.keyboard
    aim = spot(ring) + (60, 40)
    lab.drag(ring, (60, 40), steps=1)
    assert spot(ring) == pytest.approx(aim, abs=2)  # although the slide is scaled
    keys.press("ArrowRight")
    lab.press("Paint").drag(lab.root.locator("canvas").first, (60, 0), steps=1, at=0.8)
    keys.press("Space")
    assert UNTOUCHED not in lab.settled().reading()
    assert lab.link().startswith(f"{address}book/cmeans/kmeans.html#lab=kmeans.")
    lab.write(SAYING.format("1 / 0")).press("Run")
    assert in_sight(lab.root.get_by_role("alert")) and in_sight(lab.button("Run"))
    lab.write(SAYING.format("'Mine'"))
    keys.type("# snp b.f")  # each is a key of reveal.js's
    assert lab.press("Run").reading() == "Mine" and len(page.context.pages) == 1
    assert page.evaluate("Reveal.getIndices().h") == number
    page.locator(".present h2").click()
    keys.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == number + 1


def test_the_speaker_reads_the_prose_with_its_formulas(deck):
    page = deck("kmeans", python=False)
    turn_to(page, ".idea div.math")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("also called the cost", timeout=30_000)
    assert notes.locator("svg path").count() and not notes.locator("math").count()


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_a_deck_prints_a_page_for_each_slide_with_a_still_for_its_lab(deck, query):
    page = deck("kmeans", query, python=False)
    slides = page.locator("section")
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) == slides.count()
    for sheet, slide in zip(sheets, slides.all()):
        text = "".join(sheet.extract_text().split())
        assert slide.locator("h2").text_content().replace(" ", "")[:8] in text
        assert bool(sheet.images) == bool(slide.locator(".idea img").count())
        assert "Editthecode" not in text and "alsocalled" not in text
