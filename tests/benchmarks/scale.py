"""Costs that have no peer: sweeps, growth with the rows, memory and compilation."""

import cProfile
import json
import os
import pstats
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import protolab as pl
from protolab._fast.threads import Workers
from tests.benchmarks import survey
from tests.benchmarks.clock import timed
from tests.benchmarks.tables import blobs, cloud, uniform

ONE, TWO, NM = pl.TypeIRoughCMeans, pl.TypeIIRoughCMeans, pl.RoughNonMetricModel
SWEEPS = {
    "RCM-I": (ONE, {}),
    "SRCM-I": (ONE, {"sequential": True}),
    "RFCM-I": (ONE, {"boundary": "fuzzy"}),
    "ERFCM-I": (ONE, {"boundary": "entropy"}),
    "RNM": (NM, {}),
    "RFNM": (NM, {"boundary": "fuzzy"}),
    "ERFNM": (NM, {"boundary": "entropy"}),
}
METHODS = {
    "k-means": (pl.KMeans, {}),
    "FCM": (pl.FuzzyCMeans, {"m": 2}),
    "Entropy FCM": (pl.EntropyFuzzyCMeans, {"lam": 0.02}),
    "Rough c-means": (pl.RoughCMeans, {"beta": 0.01}),
    "RSCM": (pl.RoughSetCMeans, {}),
    "RMCM": (pl.RoughMembershipCMeans, {}),
    "RMCM2": (pl.RoughMembershipCMeans2, {}),
    "RCM-II": (TWO, {}),
    "RFCM-II": (TWO, {"boundary": "fuzzy"}),
    **SWEEPS,
    "Online SOM": (pl.SOM, {}),
    "Batch SOM": (pl.BatchSOM, {}),
    "Heskes": (pl.HeskesSOM, {}),
    "SOM-OLP": (pl.SOMOLP, {"gamma": 0.1, "lam": 0.01}),
}


def make(name, X):
    """A 10×10 map, or 5 clusters. In 3-D, a point has about 10 neighbours."""
    method, options = METHODS[name]
    if hasattr(method, "shape"):
        return method((10, 10), **options)
    if hasattr(method, "delta"):
        options = {"delta": (2.4 / len(X)) ** (1 / 3)}
    return method(5, init=X[:5], tol=0, **options)


def iteration_time(name, X):
    """The median of iterations 2 to 8, with no snapshots made."""
    model, ends = make(name, X), {}
    with Workers():
        for state in model._steps(*model._set_up(X, None)):
            if state.iteration > 8 or state.run:
                break
            ends[state.iteration] = time.perf_counter()
    return float(np.median(np.diff(list(ends.values())[1:])))


def paired(first, second, rounds):
    """Time two things in turn. Return the second time, and its ratios to the first."""
    times = np.array([(first(), second()) for _ in range(rounds)])
    return {
        "seconds": float(np.median(times[:, 1])),
        "ratios": list(times[:, 1] / times[:, 0]),
    }


def sweeps():
    X = uniform(100_000, 8)
    for name in SWEEPS:
        both = (partial(iteration_time, method, X) for method in ("k-means", name))
        times = paired(*both, rounds=5)
        yield {"method": name, **times, "sequential": _sequential_share(name, X)}


def _sequential_share(name, X):
    """The part of a profiled iteration that is in the object-by-object loop."""
    with cProfile.Profile() as profile:
        iteration_time(name, X)
    calls = pstats.Stats(profile).stats.items()

    def spent(*names):
        return sum(times[3] for (_, _, called), times in calls if called in names)

    return 1 - spent("_measure", "_follow") / spent("_attach", "_follow")


def growth():
    """Ten times the rows: for one iteration, and for a whole default fit."""
    sizes = uniform(50_000, 3), uniform(500_000, 3)
    for name in METHODS:
        both = (partial(iteration_time, name, X) for X in sizes)
        yield {"method": name, **paired(*both, rounds=3)}


def whole_growth():
    large = blobs(300_000, 6, 7, 2.0)
    for name, method in survey.METHODS.items():
        fit = survey.default(method, 7, 12).fit
        fit(large[:10_000])
        both = (partial(timed, fit, X) for X in (large[:30_000], large))
        yield {"method": name, **paired(*both, rounds=3)}


def doubling():
    """The most that twice the rows, features, clusters or nodes cost a default fit."""
    usual = {"rows": 8000, "features": 8, "prototypes": 16}
    ranges = {"rows": (500, 9), "features": (2, 9), "prototypes": (2, 9)}

    def seconds(method, rows, features, prototypes):
        X, side = cloud(rows, features), 2 ** int(np.log2(prototypes) / 2)
        shape = 2 * side, 2 * prototypes // side  # a map has four nodes to a cluster
        size = shape if hasattr(method, "shape") else prototypes
        fits = (method(size, random_state=seed).fit for seed in range(3))
        return float(np.median([timed(fit, X) for fit in fits]))

    for name in ("k-means", "FCM", "Rough c-means", "Batch SOM", "SOM-OLP"):
        for knob, (first, count) in ranges.items():
            sizes = [first * 2**k for k in range(count)]
            times = [seconds(survey.METHODS[name], **usual | {knob: x}) for x in sizes]
            yield {"method": name, "of": knob, "sizes": sizes, "seconds": times}


def placing():
    X = blobs(50_000, 16)
    transform = pl.SOMOLP().fit(X).transform
    yield {"seconds": float(np.median([timed(transform, X) for _ in range(5)]))}


def precision():
    X = uniform(50_000, 16)
    both = (partial(iteration_time, "SOM-OLP", A) for A in (X, X.astype(np.float32)))
    yield {"method": "SOM-OLP", **paired(*both, rounds=5)}


def compilation():
    for name in (
        "k-means",
        "FCM",
        "RMCM2",
        "RCM-I",
        "Online SOM",
        "Batch SOM",
        "SOM-OLP",
    ):
        with tempfile.TemporaryDirectory() as empty:
            yield {
                "method": name,
                **_in_new_process(["first-call", name], NUMBA_CACHE_DIR=empty),
            }


def million():
    yield _in_new_process(["million"])


def _in_new_process(arguments, **variables):
    command = [sys.executable, "-W", "ignore", "-m", __name__, *arguments]
    return json.loads(subprocess.check_output(command, env={**os.environ, **variables}))


def _first_call(name):
    X = uniform(150, 3)
    first, second = (timed(make(name, X).fit, X) for _ in range(2))
    return {"seconds": first - second}


def _million():
    X, model = blobs(1_000_000, 16), pl.SOMOLP((32, 32))
    pl.SOMOLP().fit(X[:20_000])  # to compile
    seconds = {
        use.__name__: timed(use, X)
        for use in (model.fit, model.predict, model.transform)
    }
    for error in (pl.metrics.quantization_error, pl.metrics.topographic_error):
        seconds[error.__name__] = timed(error, X, model)
    # Unlike `resource`'s peak, Linux's does not begin at the parent process's.
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return {"seconds": seconds, "iterations": model.n_iter_, "peak_mb": int(peak) / 1e3}


MEASURES = [million, placing, sweeps, growth, whole_growth, doubling]
MEASURES += [precision, compilation]

if __name__ == "__main__":
    task = {"first-call": _first_call, "million": _million}[sys.argv[1]]
    print(json.dumps(task(*sys.argv[2:])))
