"""``protolab build``: run what has changed, then make the site."""

import tempfile
import time
from pathlib import Path
from subprocess import Popen

import nbformat
import yaml
from joblib import cpu_count
from nbformat import NotebookNode

from protolab.publish import (
    BookError,
    cache,
    copies,
    course,
    decks,
    gather,
    launch,
    layout,
    live,
    paper,
    search,
    site,
)
from protolab.publish.book import Chapter, named_files
from protolab.publish.classroom.pages import PLACEHOLDER, add_pages
from protolab.publish.contents import (
    chapters,
    pages,
    report_shadowed,
    table_of_contents,
)
from protolab.publish.execute import departures, execute, warnings_in
from protolab.publish.kernel import ONE_THREAD
from protolab.publish.runners import finished, runners
from protolab.publish.runtime import Unavailable, runtime


def build(root: Path, strict: bool = False) -> Path:
    """Build the book at ``root``, say where its site is, and return that folder.

    With ``strict``, a claim or a stored study that departs is an error.
    """
    with site.jupyter_book() as process:
        return _build(root, strict, process)


def _build(root: Path, strict: bool, process: Popen) -> Path:
    book, config = chapters(root), site.configuration(root)
    started = root / "_build" / "started"  # `serve` goes by this and by "built"
    started.parent.mkdir(exist_ok=True)
    started.touch()
    course.configure(config, absent := course.absent(root))
    address = launch.repository(config)
    report_shadowed(root)
    notebooks = _run_chapters(list(book.values()))
    note = departures(notebooks, strict)
    for path in copies.refresh(root, notebooks):
        print(f"Kept your edited {path}. Delete it to get a fresh copy.")
    print("Building the site ...", flush=True)
    downloads = {c: launch.installing(n, address) for c, n in notebooks.items()}
    launch.write_branch(root / "_build" / "launch", downloads, address)
    files, labs, need = site.static_files(root), live.specs(notebooks), None
    books = notebooks.values()
    try:
        labs |= runtime(root) if labs or any(map(decks.has_deck, books)) else {}
    except Unavailable as error:
        labs, need = {}, error
    files |= {f"{live.FOLDER}/{name}": content for name, content in labs.items()}
    files["_config.yml"] = yaml.safe_dump(config | launch.buttons(address)).encode()
    toc = table_of_contents(root)
    for page, path in pages(root).items():
        if path.suffix == ".md":
            text = gather.fill_in(path.read_text(encoding="utf-8-sig"), notebooks)
            text = decks.fill_in(course.without_labs(text, absent), page)
            text = live.fill_in(launch.fill_in(text, address), notebooks, bool(labs))
            files[f"{page}.md"] = text.encode()
            if PLACEHOLDER in text:
                files |= add_pages(root, page, text, toc)
            files |= site.pictures(root, named_files(text, path.parent))
    files["_toc.yml"] = yaml.safe_dump(toc, sort_keys=False).encode()
    for chapter, notebook in notebooks.items():
        # If a copy of a chapter repeats a figure's name, the first keeps it.
        files = (
            layout.dress(decks.marked(notebook, chapter), chapter, bool(labs)) | files
        )
    html = site.render(process, files, root)
    for chapter, notebook in downloads.items():  # the download button gets it undressed
        nbformat.write(notebook, html / "_sources" / f"{chapter.page}.ipynb")
    decks.write(html, pages(root), bool(labs))
    paper.withdraw_if_old(html)
    search.index(html, pages(root))
    started.replace(started.with_name("built"))
    print(f"The site is at {html / 'index.html'}")
    if need:
        print(f"Its labs are stills. To run, they need {need}. Then build again.")
    elif labs:
        print("To read it with its labs, run `protolab serve` or `make serve`.")
    print(note, end="")
    return html


def _run_chapters(book: list[Chapter]) -> dict[Chapter, NotebookNode]:
    done = {chapter: found for chapter in book if (found := cache.load(chapter))}
    stale, failures = [chapter for chapter in book if chapter not in done], []
    print(f"Chapters: {len(done)} up to date, {len(stale)} to run.", flush=True)
    if stale:
        with runners(min(cpu_count(), 4)) as pool:
            futures = {pool.submit(_run, chapter): chapter for chapter in stale}
            for count, future in enumerate(finished(futures), 1):
                chapter = futures[future]
                try:
                    done[chapter], seconds = future.result()
                    outcome = f"ran in {seconds:.0f} s"
                except BookError as error:
                    failures.append(str(error))
                    outcome = "FAILED"
                print(f"[{count}/{len(stale)}] {chapter.name} {outcome}", flush=True)
    if failures:
        raise BookError("\n\n".join(failures))
    return {chapter: done[chapter] for chapter in book}


def _run(chapter: Chapter) -> tuple[NotebookNode, float]:
    started = time.time()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        notebook, imported = execute(chapter, {}, Path(folder), ONE_THREAD)
    if warnings := warnings_in(notebook):
        raise BookError(
            "\n".join([f"Chapter {chapter.name} gave warnings:", *warnings])
        )
    cache.save(chapter, notebook, imported, started)
    return notebook, time.time() - started
