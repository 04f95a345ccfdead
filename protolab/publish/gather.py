"""Tables that gather what the chapters recorded.

A Markdown page asks for one with a line such as ``<!-- protolab:claims -->``.
"""

import platform
import re
from collections import Counter
from importlib.metadata import version

from nbformat import NotebookNode

from protolab._agreed import KINDS, NO_VERDICT, VERDICTS
from protolab.publish.book import Chapter, title
from protolab.publish.execute import records
from protolab.publish.layout import anchor

Notebooks = dict[Chapter, NotebookNode]


def fill_in(markdown: str, notebooks: Notebooks) -> str:
    """Replace each placeholder line with its table."""
    tables = {"claims": _claims, "talk-figures": _talk_figures, "versions": _versions}
    placeholder = rf"^<!-- protolab:({'|'.join(tables)}) -->"
    return re.sub(placeholder, lambda m: tables[m[1]](notebooks), markdown, flags=re.M)


def _claims(notebooks: Notebooks) -> str:
    sections, counts = [], Counter[tuple[str, str, str]]()
    for chapter, notebook in notebooks.items():
        claims = records(notebook, "claim")
        if claims:
            sections.append(f"## {_title(chapter, notebook)}")
        for number, claim in enumerate(claims, 1):
            kind = claim["nature"]
            counts[claim["source"], kind or "unmarked", claim["verdict"]] += 1
            link = _link(claim["verdict"].capitalize(), chapter, "claim", number)
            sections.append(
                f":::{{div}} protolab-claim\n> **{link}**{f' ({kind})' if kind else ''}"
                f"\n>\n> *{claim['source']}:* {claim['statement']}"
                f"\n>\n> *Here:* {claim['result']}\n:::"
            )
    return "\n\n".join([_tally(counts), *sections])


def _tally(counts: Counter[tuple[str, str, str]]) -> str:
    """Count each source's claims apart, so that none answers for another's."""
    columns = dict(zip(VERDICTS, ["Reproduced", "Qualified", "Not reproduced"]))
    if any(verdict == NO_VERDICT for *_, verdict in counts):
        columns[NO_VERDICT] = "No verdict"
    rows = [["Source", "Kind", *columns.values()], ["---"] * (2 + len(columns))]
    for source in dict.fromkeys(source for source, _, _ in counts):
        for kind in (*KINDS, "unmarked"):
            found = [counts[source, kind, verdict] for verdict in columns]
            if any(found):
                rows.append([source, kind, *map(str, found)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _talk_figures(notebooks: Notebooks) -> str:
    rows = []
    for chapter, notebook in notebooks.items():
        for number, figure in enumerate(records(notebook, "figure"), 1):
            if figure["talk"]:
                link = _link(_title(chapter, notebook), chapter, "figure", number)
                rows.append(f"| {figure['talk']} | {link} |")
    return "\n".join(["| In the talk | In this book |\n|---|---|", *rows])


def _versions(notebooks: Notebooks) -> str:
    names = ("protolab", "numpy", "scipy", "scikit-learn", "numba", "networkx")
    listed = ", ".join(f"{name} {version(name)}" for name in names)
    return f"Python {platform.python_version()}, {listed}."


def _link(text: str, chapter: Chapter, kind: str, number: int) -> str:
    return f"[{text}](#{anchor(chapter.name, kind, number)})"


def _title(chapter: Chapter, notebook: NotebookNode) -> str:
    return title(notebook) or chapter.name
