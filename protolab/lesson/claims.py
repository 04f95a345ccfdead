"""A source's statement, set beside what a chapter computed."""

from typing import Any

import numpy as np

from protolab._agreed import KINDS, NO_VERDICT, VERDICTS
from protolab.lesson.text import say


def claim(
    statement: str,
    result: str,
    *,
    computed: Any,
    expected: Any,
    tolerance: float = 0,
    verdict: str = "reproduced",
    source: str = "The talk",
    kind: str | None = None,
) -> None:
    """Show a claim with its verdict, and record it for the claims page.

    ``statement`` is what ``source`` says, and ``result`` is what we found, in words.
    The verdict stands only if ``computed`` is ``expected``, to within ``tolerance``.
    If it is not, there is no verdict, and a strict build fails. ``kind`` says if the
    statement is a definition, a theorem or the outcome of an experiment.
    """
    if verdict not in VERDICTS:
        raise ValueError(f"verdict must be one of {VERDICTS}; got {verdict!r}.")
    if kind not in (*KINDS, None):
        raise ValueError(f"kind must be one of {KINDS}; got {kind!r}.")
    got, wanted = np.asarray(computed), np.asarray(expected)
    if got.shape != wanted.shape:
        agrees = False
    elif tolerance:
        agrees = bool(np.allclose(got, wanted, rtol=0, atol=tolerance))
    else:
        agrees = bool(np.array_equal(got, wanted))
    heading = verdict if agrees else NO_VERDICT
    say(
        f"> **Claim{f' ({kind})' if kind else ''}: {heading}.**\n>\n"
        f"> *{source}:* {statement}\n>\n> *Here:* {result}",
        kind="claim",
        nature=kind,
        source=source,
        statement=statement,
        result=result,
        verdict=verdict if agrees else NO_VERDICT,
        departure=None
        if agrees
        else f"computed {got.tolist()}, expected {wanted.tolist()}",
    )
