"""Labs and exercises: a chapter's own functions, for a reader to change."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from protolab.lesson import session
from protolab.lesson.answers import then_at_random
from protolab.lesson.controls import Control
from protolab.lesson.figures import picture
from protolab.lesson.sketch import Viewpoint, around
from protolab.lesson.source import program, text_of
from protolab.lesson.still import still
from protolab.lesson.text import literal, say
from protolab.plot.style import MARKERS, colour

_exercises: dict[str, dict[str, str]] = {}  # by the names of their functions
_AT_RANDOM = """
from protolab.lesson.answers import then_at_random
{check} = then_at_random({check}, {cases})
"""
_RIGHT = "**Right.** Your function passes every check."
_RIGHT_SO_FAR = (
    "**Right so far.** Your function passes the small cases. If a folded cell stands "
    "just above this one, run it and then this one, to try random cases too."
)


def lab(
    name: str,
    view: Callable,
    /,
    *,
    challenge: str,
    caption: str,
    question: str | None = None,
    extent: Sequence[float] | None = None,
    pace: float = 0.5,
    **arguments: Any,
) -> None:
    """Show a lab: on the site a canvas, controls and code, and elsewhere a still.

    ``view(**arguments)`` returns sketches and sentences, or yields them step by step.
    An argument that is a control is the reader's to change. The reader is asked
    ``question`` first. ``extent`` is the data plane's left, right, bottom and top. Play
    shows a step every ``pace`` seconds.
    """
    inputs = [
        {"name": key, **(value if isinstance(value, Control) else Control(value)).spec}
        for key, value in arguments.items()
    ]
    if extent is None:
        shown = [i["value"] for i in inputs if i["type"] in ("points", "handles")]
        extent = around(np.vstack(shown), margin=1.2) if shown else (0, 1.2, 0, 1)
    viewpoint, code = Viewpoint(list(map(float, extent))), program(view)
    run = session.Run(code, view.__name__, json.dumps(inputs))
    run.advance(None)
    scene = run.render(viewpoint)
    spec = {
        "code": code,
        "view": view.__name__,
        "inputs": inputs,
        "extent": viewpoint.extent,
        "pace": pace,
        "scene": scene,
        "colours": [colour(c) for c in range(64)],
        "markers": MARKERS,
    }
    if question:  # the span puts it on the lab's slide
        say(f"<span>**Predict first:** {question}</span>")
    say(f"**Challenge.** {challenge}")
    figure = still(run.render(replace(viewpoint, pixels=720)), viewpoint.aspect)
    picture(figure, caption, kind="lab", name=_checked(name), spec=json.dumps(spec))
    readings = " ".join(map(literal, scene["sentences"]))
    say(f"{readings} *(A still. The lab runs on the book's site.)*", still=True)
    say(caption, kind="caption")


def exercise(
    name: str, answer: Callable, check: Callable, given: Sequence[Callable] = ()
) -> None:
    """Set a coding exercise, and say how ``answer`` fares. At first it is a stub.

    ``check(answer)`` raises an AssertionError that says what is wrong. Then, for an
    answer called ``f``, the chapter's ``random_f(rng, n)`` supplies random arguments
    and their right result. It holds the answer, so it stands in a folded cell. In the
    page the reader may call NumPy, and the chapter's functions that are ``given``.
    """
    cases = check.__globals__.get(f"random_{answer.__name__}")
    helpers = [f"{helper.__name__}{inspect.signature(helper)}" for helper in given]
    offer = f"You may call: {', '.join(['NumPy as np', *helpers])}."
    spec = _exercises[answer.__name__] = {
        "code": f"# {offer}\n{text_of(answer)}\n",
        "function": answer.__name__,
        "given": program(*given, check, *filter(None, [cases])),
        "check": check.__name__,
    }
    if cases:
        spec["given"] += _AT_RANDOM.format(check=check.__name__, cases=cases.__name__)
        check = then_at_random(check, cases)
    try:
        check(answer)
        verdict = _RIGHT if cases else _RIGHT_SO_FAR
    except AssertionError as fault:
        verdict = f"**Not yet.** {literal(fault)}\n\n{literal(offer)}"
    say(verdict, kind="exercise", name=_checked(name), spec=json.dumps(spec))


def verify(solution: Callable) -> None:
    """Check the book's solution to an exercise, just as the page checks a reader's."""
    code = text_of(solution)
    session.judge(**_exercises[solution.__name__] | {"code": code})
    say("This passes the exercise's checks.", solves=solution.__name__, code=code)


def _checked(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]+", name):
        raise ValueError(f"A name has small letters, digits and hyphens; got {name!r}.")
    return name
