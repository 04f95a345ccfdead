"""A chapter's functions as a program of their own, which the page can run."""

import inspect
import symtable
import sys
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from protolab._agreed import IN_THE_PAGE


def text_of(function: Callable) -> str:
    """Return a function as the chapter wrote it."""
    return textwrap.dedent(inspect.getsource(function)).strip()


def program(*functions: Callable) -> str:
    """Return the functions, after all that they use of their chapter."""
    chapter = functions[0].__globals__
    imports: set[str] = set()
    constants: dict[str, str] = {}
    definitions: list[str] = []
    seen = set()

    def add(function: Callable) -> None:
        if function in seen:
            return
        seen.add(function)
        text = text_of(function)
        for name in globals_in(symtable.symtable(text, "<chapter>", "exec")):
            if name not in chapter:  # built in
                continue
            value = chapter[name]
            if getattr(value, "__globals__", None) is chapter:
                add(value)
            elif isinstance(value, int | float | str):
                constants[name] = f"{name} = {np.asarray(value).item()!r}"
            else:
                imports.add(_import(name, value, function.__name__))
        definitions.append(text)

    for function in functions:
        add(function)
    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    heading = "\n\n".join(filter(None, map("\n".join, [ordered, constants.values()])))
    return "\n\n\n".join(filter(None, [heading, *definitions])) + "\n"


def globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    """Yield the global names that this code reads, at any depth."""
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from globals_in(child)


def _import(name: str, value: Any, user: str) -> str:
    if isinstance(value, ModuleType):
        origin = value.__name__
        module, _, item = origin.rpartition(".")
    else:
        origin = module = getattr(value, "__module__", None) or ""
        item = getattr(value, "__name__", "")
    ours = origin in (f"protolab.lesson.{file}" for file in IN_THE_PAGE)
    known = origin.partition(".")[0] in {"numpy", *sys.stdlib_module_names}
    if not item or not (ours or known):
        raise ValueError(
            f"{user} uses {name}, which the page will not have. It has NumPy, Python's "
            "own modules and the chapter's functions. Pass data as an argument."
        )
    line = f"from {module} import {item}" if module else f"import {item}"
    return line if item == name else f"{line} as {name}"
