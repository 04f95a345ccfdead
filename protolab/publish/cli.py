"""The ``protolab`` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from protolab.publish import BookError
from protolab.publish.classroom.commands import add_commands

_BOOK = ("jupyter_book", "jupytext", "papermill")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a code page lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        if getattr(options, "pdf", False):
            _require("pdf", (*options.needs, "playwright", "pypdf"))
        _require("book", options.needs)
        return options.command(options) or 0
    except (BookError, OSError) as error:
        print(f"protolab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("protolab: stopped.", file=sys.stderr)
        return 130


def _require(extra: str, modules: Sequence[str]) -> None:
    if not all(map(find_spec, modules)):
        raise BookError(
            f"This command needs the `{extra}` extra. Install protolab again as "
            f'protolab[{extra}]; in a clone, run: pip install ".[{extra}]"'
        )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "protolab", description="Build and run the book, or report on a table."
    )
    parser.set_defaults(needs=_BOOK)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="run the chapters and build the site")
    build.add_argument("--pdf", action="store_true", help="also print it as one PDF")
    build.set_defaults(command=_build, needs=(*_BOOK, "pagefind"))

    serve = commands.add_parser("serve", help="serve the built site to this machine")
    serve.add_argument("--port", type=int, default=8000, help="0 takes a free one")
    serve.set_defaults(command=_serve)

    run = commands.add_parser("run", help="run one chapter with your own parameters")
    run.add_argument("chapter")
    run.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter; repeat for more",
    )
    run.add_argument(
        "--figures", choices=["pdf", "svg"], help="also write each figure as a file"
    )
    run.set_defaults(command=_run)

    for command in (build, run):
        command.add_argument(
            "--strict",
            action="store_true",
            help="fail if a claim or a stored study departs from what is expected",
        )

    # With no prefix, its options pass through. Their parser is slow to import.
    report = commands.add_parser(
        "report", help="report on a table's clusters", add_help=False, prefix_chars="\0"
    )
    report.add_argument("words", nargs="*")
    report.set_defaults(command=_report, needs=())

    init = commands.add_parser("init", help="copy the book's sources into a folder")
    init.add_argument("folder", metavar="DIR", type=Path)
    init.add_argument(
        "--chapters",
        type=lambda names: names.replace(",", " ").split(),
        metavar="NAME,NAME",
        help="make a course of these chapters alone",
    )
    init.set_defaults(command=_init)

    add_commands(commands)
    return parser


# Each command imports its own module, which may need the `book` extra.


def _build(options: argparse.Namespace) -> None:
    from protolab.publish.book import find_root
    from protolab.publish.build import build

    if options.pdf:
        from protolab.publish.paper.printing import browser, print_book

        with browser():  # if there is none, say so before any chapter runs
            pass
    site = build(find_root(), options.strict)
    if options.pdf:
        print_book(site)


def _serve(options: argparse.Namespace) -> None:
    from protolab.publish.book import find_root
    from protolab.publish.serve import serve

    serve(find_root(), options.port)


def _run(options: argparse.Namespace) -> None:
    from protolab.publish.book import find_root
    from protolab.publish.run import run

    run(
        find_root(),
        options.chapter,
        options.parameters,
        options.strict,
        options.figures or "",
    )


def _report(options: argparse.Namespace) -> None:
    from protolab.report.command import main

    try:
        main(options.words)
    except ValueError as error:
        raise BookError(str(error)) from None


def _init(options: argparse.Namespace) -> None:
    from protolab.publish.init import init

    init(options.folder, options.chapters)
    print(f"The book is in {options.folder}. Go there and run: protolab build")
