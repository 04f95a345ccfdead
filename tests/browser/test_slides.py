"""The decks, as a class sees them on a 1280×720 screen."""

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
