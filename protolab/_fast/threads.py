"""Compiled code, and passes over the data on threads.

How the rows are cut into blocks, and the order in which the parts are added, depend on
the data's shape alone. So a result is the same on any number of threads.
"""

import operator
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce
from typing import Any, TypeVar

import numpy as np
from numba import njit
from threadpoolctl import ThreadpoolController

from protolab._fast import limits

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_local = threading.local()
# An exception that a signal raises inside these is lost, or leaves a lock held.
_FRAGILE = ("numba", "llvmlite", "concurrent", "threading", "threadpoolctl", __name__)


def compiled(**options: Any) -> Callable[[F], F]:
    """Compile a function on its first call, to run without the interpreter's lock."""

    def decorate(function: Any) -> Any:
        try:
            return njit(function, cache=True, nogil=True, **options)
        except RuntimeError:  # there is no writable folder for the cache
            return njit(function, nogil=True, **options)

    return decorate


@cache
def _pools() -> list[Any]:
    return ThreadpoolController().lib_controllers


def _limit_blas(counts: list[int]) -> None:
    for pool, count in zip(_pools(), counts):
        if pool.user_api == "blas":
            # threadpoolctl ignores every thread but the first that set a limit.
            release = getattr(pool, "clear_controlling_thread", lambda force: None)
            release(force=True)
            pool.set_num_threads(count)
            release(force=True)


class Workers:
    """Inside it, passes have threads, BLAS has one, and Ctrl-C is safe. It nests.

    BLAS's limit is the whole process's, so the last fit to end puts it back.
    """

    _lock, _users, _found = threading.Lock(), 0, [1]

    def __enter__(self) -> "Workers":
        if hasattr(_local, "workers"):
            return _local.workers
        self.interrupted = False
        self.listens = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self.listens:
            signal.signal(signal.SIGINT, self._interrupt)
        with self._lock:
            if not Workers._users:
                Workers._found = [pool.num_threads for pool in _pools()]
                _limit_blas([1] * len(self._found))
            Workers._users += 1
        self.count = min(self._found, default=1)  # what the user's limits allow
        self.pool = ThreadPoolExecutor(self.count - 1 or 1)
        _local.workers, self.errors = self, np.seterr(under="ignore")  # far means 0
        return self

    def __exit__(self, kind: Any, *error: object) -> None:
        if _local.workers is not self:
            return
        del _local.workers
        np.seterr(**self.errors)
        self.pool.shutdown(cancel_futures=True)
        with self._lock:
            Workers._users -= 1
            if not Workers._users:
                _limit_blas(self._found)
        if self.listens:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.interrupted and kind is not KeyboardInterrupt:
            raise KeyboardInterrupt from None

    def _interrupt(self, number: int, frame: Any) -> None:
        """Stop at once where that is safe, and otherwise before the next block."""
        self.interrupted = True
        while frame and not frame.f_globals.get("__name__", "").startswith(_FRAGILE):
            if frame.f_globals.get("__name__", "").startswith("protolab"):
                raise KeyboardInterrupt
            frame = frame.f_back


def add_up(work: Callable[[slice], T], n_rows: int, width: int) -> T:
    """Add ``work(rows)`` over all blocks. ``width`` is the cells a row needs."""
    count = -(-n_rows // min(max(limits.BLOCK_CELLS // width, 32), 16384))
    size = -(-n_rows // (count + count % 2 * (count > 1)))  # threads end together
    blocks = [slice(i, min(i + size, n_rows)) for i in range(0, n_rows, size)]
    step = min(max(len(blocks) // 16, 1), 8)  # a thread takes a few at a time
    groups = range(-(-len(blocks) // step))

    def task(k: int) -> T:
        if workers.interrupted:
            raise KeyboardInterrupt
        return reduce(operator.add, map(work, blocks[k * step : (k + 1) * step]))

    with Workers() as workers:
        # This thread takes its turn too, since it is slow to wake once it has slept.
        turns = workers.count if n_rows * width > limits.BLOCK_CELLS else 1
        jobs = {k: workers.pool.submit(task, k) for k in groups if k % turns}
        parts = (jobs.pop(k).result() if k % turns else task(k) for k in groups)
        return reduce(operator.add, parts)


def collect(work: Callable[[slice], T], n_rows: int, width: int) -> list[T]:
    """List ``work(rows)`` for all blocks, in order."""
    return add_up(lambda rows: [work(rows)], n_rows, width)


def gather(work: Callable[[slice], tuple], n_rows: int, width: int) -> list[np.ndarray]:
    """Join the arrays that ``work(rows)`` returns, each with a line for a row."""
    whole: list[np.ndarray] = []
    lock = threading.Lock()

    def store(rows: slice) -> None:
        parts = work(rows)
        with lock:
            if not whole:
                whole.extend(np.empty((n_rows, *p.shape[1:]), p.dtype) for p in parts)
        for array, part in zip(whole, parts):
            array[rows] = part

    collect(store, n_rows, width)
    return whole
