"""What an assignment's checks are written with. This runs in the student's kernel."""

import copy
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from subprocess import run
from typing import Any

import numpy as np

from protolab.publish.classroom.guard import checking as checking


def yours(name: str) -> Any:
    """Return what the student's notebook calls ``name``."""
    try:
        return vars(sys.modules["__main__"])[name]
    except KeyError:
        raise NameError(f"`{name}` has no value yet. Run your answer first.") from None


def numbers(value: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    """Return ``value`` as finite numbers of this shape, or say why it is not."""
    assert value is not None, f"{what}: got None. Is a `return` missing?"
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise AssertionError(f"{what}: got something other than numbers.") from None
    turned = array.ndim == 2 and array.shape == shape[::-1]
    assert array.shape == shape, (
        f"{what}: the shape is {array.shape}, but should be {shape or 'one number'}."
        + " Rows and columns are swapped." * turned
    )
    assert np.isfinite(array).all(), f"{what}: got NaN or infinity. Is 0 a divisor?"
    return array


def expect(
    value: Any,
    wanted: Any,
    what: str,
    slips: dict[str, Any] | None = None,
    tolerance: float = 1e-3,
    zero: float | None = None,
) -> None:
    """Fail unless ``value`` is ``wanted``, within a relative ``tolerance``.

    Near 0 they may differ by ``zero``, which by default is a hundredth of that.
    ``slips`` maps a message to the value that a common mistake gives. A tuple is
    compared item by item.
    """
    if isinstance(wanted, tuple):
        count = len(wanted)
        sized = isinstance(value, tuple | list) or np.ndim(value) > 0
        assert sized and len(value) == count, f"{what}: return {count} things."
        for k in range(count):
            own = {message: slip[k] for message, slip in (slips or {}).items()}
            expect(value[k], wanted[k], f"{what}, result {k + 1}", own, tolerance, zero)
        return
    wanted = np.asarray(wanted, dtype=float)
    got = numbers(value, wanted.shape, what)

    def near(other: Any) -> bool:
        return np.allclose(got, other, rtol=tolerance, atol=zero or tolerance / 100)

    if not near(wanted):
        told = [message for message, slip in (slips or {}).items() if near(slip)]
        shown = np.vectorize(lambda x: float(f"{x:.6g}"), [float])
        plain = f"expected {shown(wanted).tolist()}, got {shown(got).tolist()}."
        raise AssertionError(f"{what}: {told[0] if told else plain}")


def agree(model: Callable, *arguments: Any, zero: float = 1e-7) -> None:
    """Fail unless the student's function of the same name gives the model's result.

    They must agree to five digits, or to within ``zero``.
    """
    agree_any(model.__name__, [model(*copy.deepcopy(arguments))], *arguments, zero=zero)


def agree_any(name: str, results: list, *arguments: Any, zero: float = 1e-7) -> None:
    """Do as `agree`, where rounding may rightly lead to any of several ``results``."""
    got = yours(name)(*copy.deepcopy(arguments))
    for wanted in results[1:]:
        with suppress(AssertionError):
            expect(got, wanted, name, tolerance=1e-5, zero=zero)
            return
    expect(got, results[0], name, tolerance=1e-5, zero=zero)


def notebook() -> None:
    """In Colab, which keeps no file, do as ``protolab assignments check`` does."""
    if "protolab.publish.classroom.harness" in sys.modules:
        return  # the call was left in a notebook that is being checked or graded
    if "google.colab" not in sys.modules:
        print("This is not Colab. Save, and run: protolab assignments check NOTEBOOK")
        return
    ask = import_module("google.colab._message").blocking_request
    content = json.dumps(ask("get_ipynb", timeout_sec=120)["ipynb"])
    command = [sys.executable, "-m", "protolab", "assignments", "check", "/dev/stdin"]
    done = run(command, input=content, capture_output=True, text=True)
    print(done.stdout or done.stderr)
