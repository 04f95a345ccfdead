"""What labs and slides run on: Pyodide, NumPy, reveal.js and our scripts, pinned."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from protolab._agreed import IN_THE_PAGE

BROWSER = Path(__file__).with_name("browser")
_LESSON = [Path(__file__).parents[1] / "lesson" / f"{name}.py" for name in IN_THE_PAGE]
_RECIPE = ("package.json", "package-lock.json", "numpy.txt", "bundle.js")
_NUMPY = "--python-version 3.14 --platform pyemscripten_2026_0_wasm32"
_NOTICE = """\
The labs run on these, which are unchanged but for bundling.
Pyodide: Mozilla Public License 2.0. Source: https://github.com/pyodide/pyodide
Python: the Python Software Foundation License.
NumPy: the BSD licences inside its wheel.
"""


class Unavailable(Exception):
    """The labs can't be built here. The message says what they need."""


def runtime(root: Path) -> dict[str, bytes]:
    """Return the runtime's files by name. They are made again only after a change."""
    sources = [
        *(BROWSER / n for n in _RECIPE),
        *sorted(BROWSER.glob("labs/*")),
        *_LESSON,
    ]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    folder = root / "_build" / "runtime" / key[:16]
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _make(Path(scratch)).rename(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def _make(scratch: Path) -> Path:
    npm, node, out = shutil.which("npm"), shutil.which("node"), scratch / "out"
    if not (npm and node):
        raise Unavailable("Node.js 18 or later, with npm")
    for name in _RECIPE:
        shutil.copy(BROWSER / name, scratch)
    shutil.copytree(BROWSER / "labs", scratch / "labs")
    install = (
        "ci --omit=dev --ignore-scripts --engine-strict --prefer-offline --no-audit"
    )
    _call("Pyodide from npm", scratch, npm, *install.split(), "--fetch-retries=0")
    download = f"-m pip download --no-deps --only-binary=:all: {_NUMPY} --retries 1"
    arguments = [*download.split(), "-r", "numpy.txt", "--dest", out.name]
    _call("NumPy from pip", scratch, sys.executable, *arguments)
    with zipfile.ZipFile(out / "lesson.zip", "w") as archive:
        for path in _LESSON:  # with no __init__.py, which would import the library
            archive.writestr(
                zipfile.ZipInfo(f"protolab/lesson/{path.name}"), path.read_bytes()
            )
    _call("esbuild to run", scratch, node, "bundle.js", out.name)
    licences = {p.read_bytes() for p in scratch.glob("node_modules/**/LICENSE")}
    notice = b"\n\n".join(
        [_NOTICE.encode(), b"The editor, and reveal.js:", *sorted(licences)]
    )
    (out / "LICENCES.txt").write_bytes(notice)
    return out


def _call(need: str, folder: Path, *command: str) -> None:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        print(result.stderr.strip(), file=sys.stderr)
        raise Unavailable(f"{need}, which failed as shown above")
