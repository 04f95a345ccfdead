"""The instructor's tables: read as spreadsheets save them, written to stay text."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from protolab._text import decoded
from protolab.publish import BookError
from protolab.publish.classroom import BACKUPS, digest

Row = dict[str, str]
_NUMBER = re.compile(r"\d+([.,]\d*)?|[.,]\d+", re.ASCII)
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def number(text: str) -> float | None:
    """Read a mark. None is in the thousands, so a comma is a decimal mark."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def read_table(path: Path, needed: set[str]) -> tuple[str, int, list[list[str]]] | None:
    """Return the delimiter, the index of the row of these names, and rows from it."""
    text = decoded(path.read_bytes())[0]
    for delimiter in ",;\t":
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        try:
            table = list(lines)
        except csv.Error as error:
            cause = f"line {lines.line_num}: {error}"
            raise refusal(path, f"{cause}. Save it as CSV") from None
        for top, header in enumerate(table):
            if {name.strip().lower() for name in header} >= needed:
                return delimiter, top, table[top:]
    return None


def read_sheet(path: Path, columns: Sequence[str], needed: str) -> dict[int, Row]:
    """Return the rows, by their numbers in a spreadsheet. There are none if no file."""
    if not path.exists():
        return {}
    if not (found := read_table(path, set(needed.split()))):
        raise refusal(
            path,
            f"no row names the columns {', '.join(needed.split())}, with commas, "
            "semicolons or tabs between them. Put that row back",
        )
    header, *table = ([cell.strip() for cell in line] for line in found[2])
    names = [name.lower() if name.lower() in columns else name for name in header]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise refusal(path, f"two columns are called {twice[0]}. Rename one")
    rows = {}
    for place, line in enumerate(table, found[1] + 2):
        row = {}
        for k, cell in enumerate(line):
            name = names[k] if k < len(names) else ""
            if name or cell:
                guarded = cell.startswith("'") and _FORMULA.match(cell)
                row[name or f"column {k + 1}"] = cell[1:] if guarded else cell
        if any(line) and line != header:
            rows[place] = dict.fromkeys(columns, "") | row
    return rows


def refusal(path: Path, cause: str) -> BookError:
    """The error for a table that can't be read without guessing."""
    return BookError(f"{path}: {cause}, and try again. Nothing was changed.")


def write_sheet(path: Path, columns: Sequence[str], rows: list[Row]) -> None:
    """Write the rows, with no cell that a spreadsheet would take for a formula."""
    names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    lines = [names, *([row.get(name, "") for name in names] for row in rows)]
    write_table(path, [["'" * bool(_FORMULA.match(c)) + c for c in x] for x in lines])


def write_table(path: Path, lines: list[list[str]], delimiter: str = ",") -> None:
    """Replace the file in one step, and keep a copy of what it was."""
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(lines)
    content = text.getvalue().encode("utf-8-sig")  # Excel needs the BOM for accents
    if path.exists() and (before := path.read_bytes()) != content:
        (backups := path.with_name(BACKUPS)).mkdir(exist_ok=True)
        count = len(list(backups.glob(f"*{path.stem}*"))) + 1
        (backups / f"{path.stem}-{count:03}-{digest(before)}.csv").write_bytes(before)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    try:
        draft.replace(path)
    except PermissionError:
        raise BookError(f"{path} is open in another program. Close it.") from None
