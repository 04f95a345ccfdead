"""Prose and tables that hold computed values."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from IPython.display import display
from sklearn.exceptions import ConvergenceWarning


def say(markdown: str, **record: Any) -> None:
    """Show Markdown as prose. ``record`` is kept with it, for the site."""
    metadata = {"protolab": record} if record else None
    display({"text/markdown": markdown}, raw=True, metadata=metadata)


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
    """Show a table. Cells are Markdown; pass a user's text through `literal`."""
    lines = [header, ["---"] * len(header), *rows]
    say("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines))


def counted(number: int, noun: str) -> str:
    """Return "1 row", or "2 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def literal(text: Any) -> str:
    """Make text stay text in Markdown: no markup, HTML, link or formula."""
    one_line = " ".join(str(text).split())
    escaped = re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", one_line)
    # MathJax reads the finished page, so its delimiters need a wrapper that it skips.
    if "$" in one_line or "\\" in one_line:
        return f'<span class="tex2jax_ignore mathjax_ignore">{escaped}</span>'
    return escaped


@contextmanager
def quoting_warnings() -> Iterator[None]:
    """Show the library's warnings as prose, where they are part of the lesson."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        yield
    for warning in caught:
        if warning.category is ConvergenceWarning:
            say(f"> **The library warns:** {literal(warning.message)}")
        else:
            warnings.warn(warning.message, stacklevel=3)
