"""Threads, BLAS's limit and Ctrl-C."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from threadpoolctl import threadpool_info, threadpool_limits

import protolab as pl
from protolab._fast.threads import collect
from protolab.datasets import make_blobs


def test_a_thread_limit_is_respected():
    with threadpool_limits(1):
        used = collect(lambda rows: threading.get_ident(), 100_000, 1)
    assert set(used) == {threading.get_ident()}


@pytest.mark.parametrize("count", [2, 3])
def test_the_caller_is_one_of_the_threads_and_blocks_keep_their_order(count):
    with threadpool_limits(count):
        found = collect(lambda rows: (rows.start, threading.get_ident()), 10**6, 64)
    starts, used = zip(*found)
    assert list(starts) == sorted(set(starts))
    assert threading.get_ident() in used and 1 < len(set(used)) <= count


def test_concurrent_fits_agree_and_restore_the_blas_limit():
    rows = make_blobs(60_000, random_state=0)
    model, before = pl.FuzzyCMeans(init=rows[::20_000]), threadpool_info()
    expected = clone(model).fit(rows).cluster_centers_
    with ThreadPoolExecutor(4) as pool:
        fits = list(pool.map(lambda _: clone(model).fit(rows), range(8)))
    fits += joblib.Parallel(2)(joblib.delayed(clone(model).fit)(rows) for _ in range(2))
    for fit in fits:
        assert_array_equal(fit.cluster_centers_, expected)
    assert threadpool_info() == before


def test_an_interrupt_abandons_the_rest_of_a_pass():
    started = []

    def work(rows):
        started.append(rows)
        if rows.start == 0:
            raise KeyboardInterrupt
        threading.Event().wait(0.001)

    with pytest.raises(KeyboardInterrupt):
        collect(work, 32 * 20_000, 10**6)
    assert len(started) < 10_000


def blas():
    return {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"}


def test_blas_is_held_from_any_thread_until_the_last_fit_ends():
    X, seen = make_blobs(random_state=0), []
    begun, first_over = threading.Barrier(2, timeout=60), threading.Event()

    class Waiting(pl.FuzzyCMeans):
        outlasts: bool = False

        def settle(self, pilot):
            if self.outlasts:
                begun.wait(), first_over.wait(60)
            seen.append(blas())
            return super().settle(pilot)

    class First(Waiting):
        def settle(self, pilot):
            later.append(pool.submit(Waiting(outlasts=True).fit, X))
            begun.wait()
            return super().settle(pilot)

    with threadpool_limits(2), ThreadPoolExecutor(2) as pool:
        before, later = blas(), []
        pool.submit(First().fit, X).result()
        first_over.set()
        later[0].result()
        assert blas() == before
    assert seen == [{1}, {1}]


INTERRUPTED = """
import os, signal, sys, threading, warnings
import numpy as np, protolab as pl
from threadpoolctl import threadpool_info

warnings.simplefilter("ignore")
signal.signal(signal.SIGINT, signal.default_int_handler)
rng, FuzzyCMeans = np.random.default_rng(0), pl.FuzzyCMeans
before = threadpool_info()

class Alarmed(FuzzyCMeans):
    def settle(self, pilot):
        threading.Timer(rng.uniform(0, 0.03), os.kill, [os.getpid(), 2]).start()
        return super().settle(pilot)

    def _stop_reason(self, rows, state):
        return None

for n in [300, 40_000] * 30:
    try:
        Alarmed(8, max_iter=10**9).fit(rng.normal(size=(n, 4)))
    except KeyboardInterrupt:
        continue
    sys.exit("The fit ended.")
assert threadpool_info() == before
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
"""


@pytest.mark.skipif(os.name == "nt", reason="There, os.kill ends the process.")
def test_ctrl_c_is_always_a_keyboard_interrupt_even_while_kernels_compile(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", INTERRUPTED]
    ended = subprocess.run(command, env=env, capture_output=True, timeout=300)
    assert (ended.returncode, ended.stderr) == (0, b"")
