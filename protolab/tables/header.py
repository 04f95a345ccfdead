"""Which row of a file names the columns."""

import re
from statistics import multimode

import numpy as np

from protolab.tables.cells import is_missing, is_number, read_cell
from protolab.tables.split import Row

# More likely a spoilt number than a name: inf, #DIV/0!, about 1.5, <5.
_BROKEN = re.compile(r"^-?inf(inity)?$|^#.*[!?]$|[0-9][.,][0-9]|^[<>~]", re.IGNORECASE)


def usual_width(rows: list[Row]) -> int:
    """Return the commonest number of cells in a row."""
    return max(multimode(len(row.cells) for row in rows))


def header_index(rows: list[Row], header: str) -> int | None:
    """Return the index of the row that names the columns, if one does."""
    if header == "auto":
        return _find_header(rows)
    if header == "none":
        return None
    lines = [str(row.line) for row in rows]
    if header not in lines:
        raise ValueError(
            "header must be auto, none, or the number of a line that is not blank; "
            f"got {header!r}."
        )
    return lines.index(header)


def _find_header(rows: list[Row]) -> int | None:
    """Take the row that has the most words above the first row of numbers."""
    width = usual_width(rows)
    grid = [(row.cells + [""] * width)[:width] for row in rows]
    filled = np.array([[not is_missing(cell) for cell in row] for row in grid])
    number = np.array([[is_number(cell) for cell in row] for row in grid])
    broken = np.array([[bool(_BROKEN.search(cell)) for cell in row] for row in grid])
    words = filled & ~number
    late = len(rows) // 3  # titles would outvote a short table's rows
    numeric = number[late:].sum(axis=0) > words[late:].sum(axis=0)
    if not numeric.any():
        return int(filled.sum(axis=1).argmax())
    named = 2 * words[:, numeric].sum(axis=1) >= numeric.sum()
    full = 2 * filled.sum(axis=1) > np.median(filled.sum(axis=1))
    whole = np.array([len(row.cells) >= width for row in rows])
    data = number[:, numeric].any(axis=1) & ~named & full & whole
    start = int(data.argmax()) if data.any() else len(rows)
    if candidates := np.flatnonzero(named[:start]).tolist():
        # Of equals, the first is the header and the next holds units. But a title can
        # equal the header of a narrow table, or stand off from it.
        def rank(k: int) -> tuple[int, int, bool, int]:
            touches = all(r.line == rows[k].line + 1 for r in rows[k + 1 : k + 2])
            return words[k].sum(), -broken[k].sum(), touches, k if width <= 2 else -k

        return max(candidates, key=rank)
    # Years and wavelengths can be names. Measurements seldom rise from left to right.
    first = [cell for cell, wanted in zip(grid[start], numeric) if wanted]
    values = [np.fmax(*read_cell(cell)[:2]) for cell in first]
    fractions = any(re.search(r"[0-9][.,][0-9]", cell) for cell in first)
    rising = len(values) > 1 and bool((np.diff(values) > 0).all())
    if start == 0 and fractions and not rising and not words[0, numeric].any():
        return None
    line, cells = rows[start]
    raise ValueError(
        f"Line {line} ({', '.join(cells)[:60]}) could be column names or data. Set "
        f"header to the line that names the columns, such as {line}, or to none."
    )
