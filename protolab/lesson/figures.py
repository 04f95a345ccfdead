"""Still figures and live ones, each with a caption and alt text."""

import base64
import html
import io
import itertools
import os
import re
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from protolab.lesson.files import export_file
from protolab.lesson.text import say

_PIXELS_PER_INCH = 100  # on the page; pictures hold more, to stay sharp
_numbers = itertools.count(1)  # of the figures that are written as files


def show(
    figure: Figure, caption: str, *, name: str | None = None, talk: str | None = None
) -> None:
    """Show a figure and its caption, which is also its alt text.

    ``name`` lets other pages use the picture. ``talk`` describes the figure of the
    talk that this one replots, and lists it in the table of those.
    """
    picture(figure, caption, kind="figure", name=name, talk=talk)
    say(caption, kind="caption")


def picture(figure: Figure, caption: str, **record: Any) -> None:
    """Show a figure alone. ``record`` is kept with it, for the site."""
    if kind := os.environ.get("PROTOLAB_FIGURES"):
        name = "-".join(filter(None, [f"figure-{next(_numbers):02}", record["name"]]))
        figure.savefig(export_file(f"{name}.{kind}"))
    size = {"width": _width(figure), "alt": _plain(caption)}
    metadata = {"image/png": size, "protolab": record | size}
    display({"image/png": _encode(figure, "png", dpi=150)}, raw=True, metadata=metadata)


def slider(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    label: Callable[[Any], str],
    *,
    question: str,
    caption: str,
    start: int = 0,
    still: bool = False,
) -> None:
    """Show the frames ``draw(value)`` under a slider with a play button.

    ``label(value)`` names a frame in plain text. The reader is asked ``question``
    first. Frame number ``start`` is shown at first, and is the still picture where
    there is no JavaScript. With ``still``, the slider stands in for a lab, and is left
    out wherever labs run.
    """
    frames, values = [], list(values)
    start = range(len(values))[start]
    layout = None
    for index, value in enumerate(values):
        figure, text = draw(value), html.escape(label(value))
        if layout:  # reuse the first frame's layout, so that the axes don't jitter
            figure.set_layout_engine("none")
            for ax, box in zip(figure.axes, layout, strict=True):
                ax.set_position(box)
        frame = _encode(figure, "webp", dpi=120, pil_kwargs={"quality": 70})
        layout = layout or [ax.get_position(original=True) for ax in figure.axes]
        hidden = "" if index == start else "display:none;"
        frames.append(
            f'<img src="data:image/webp;base64,{frame}" width="{_width(figure)}" '
            f'style="{hidden}max-width:100%" data-label="{text}" '
            f'alt="{text}. {html.escape(_plain(caption))}">'
        )
    first = html.escape(label(values[start]))
    script = (files(__package__) / "slider.js").read_text(encoding="utf-8")
    markup = (
        f'<div class="protolab-slider">{"".join(frames)}<div class="protolab-controls">'
        '<button type="button" style="display:none">Play</button>'
        f'<input type="range" style="display:none" min="0" max="{len(values) - 1}" '
        f'value="{start}" autocomplete="off" aria-label="Frame" '
        'data-lm-suppress-shortcuts="true" '  # or JupyterLab takes the arrow keys
        f'aria-valuetext="{first}"><output>{first}</output>'
        "<p>The slider needs JavaScript. In a notebook, run this cell.</p></div></div>"
        f"<script>{script}</script>"
    )
    say(f"<span>**Before you move the slider:** {question}</span>", still=still)
    display({"text/html": markup}, raw=True, metadata={"protolab": {"still": still}})
    say(caption, kind="caption", still=still)


def _width(figure: Figure) -> int:
    return round(figure.get_figwidth() * _PIXELS_PER_INCH)


def _encode(figure: Figure, kind: str, **options: Any) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, facecolor="white", **options)
    plt.close(figure)
    return base64.b64encode(buffer.getvalue()).decode()


def _plain(caption: str) -> str:
    """Strip a caption's Markdown and TeX marks, for a screen reader."""
    text = re.sub(r"\]\([^)]*\)|<[^>]*>|[$*`{}\[\]]", "", caption).replace("\\", " ")
    return " ".join(html.unescape(text).split())
