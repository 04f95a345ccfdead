"""Run the benchmark on an idle machine: `make bench`, or `make bench ONLY="fcm rcm"`.

It replaces the stored results, which the book's speed chapter shows. Some parts alone
replace theirs only if the hardware and the versions are the stored ones.
"""

import json
import os
import platform
import sys
import warnings
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info

from tests.benchmarks import defaults, races, scale, survey
from tests.benchmarks.judge import judge

STORED = Path(__file__).parents[2] / "book" / "data" / "benchmark.json"
PACKAGES = ["numpy", "numba", "scikit-learn"]
PACKAGES += ["ubukit", "scikit-fuzzy", "minisom", "umap-learn", "faiss-cpu"]


def report(rows):
    """Print each row as it arrives, and return them all, to 6 significant digits."""
    kept = []
    for row in rows:
        row = json.loads(
            json.dumps(row), parse_float=lambda x: float(f"{float(x):.6g}")
        )
        shown = dict(row)
        if ratios := shown.pop("ratios", None):
            shown["ratio"] = (
                f"{np.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            )
        print("  ".join(f"{key}: {value}" for key, value in shown.items()), flush=True)
        kept.append(row)
    return kept


def hardware():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    kernels = {pool.get("architecture") for pool in threadpool_info()} - {None}
    return ", ".join(
        [
            next(names, platform.processor()),
            f"{os.cpu_count()} cores",
            platform.system(),
            *(f"BLAS on its {kernel} kernel" for kernel in sorted(kernels)),
        ]
    )


def judged(part):
    for race in part():
        yield from judge(race)


def main(only):
    warnings.simplefilter("ignore", ConvergenceWarning)  # fits are cut short on purpose
    tables = {"defaults": defaults.RACES, "races": races.RACES}
    tables["many"] = [defaults.many_clusters]
    parts = {
        part.__name__: (table, partial(judged, part))
        for table in tables
        for part in tables[table]
    }
    parts |= {m.__name__: (m.__name__, m) for m in [*scale.MEASURES, survey.survey]}
    if unknown := set(only) - set(parts):
        sys.exit(f"Unknown: {', '.join(unknown)}. The parts are: {', '.join(parts)}.")
    setting = {
        "hardware": hardware(),
        "versions": {
            "Python": platform.python_version(),
            **{p: version(p) for p in PACKAGES},
        },
        "iterations": races.ITERATIONS,
    }
    stored = json.loads(STORED.read_bytes()) if only else dict(setting)
    for name in only or parts:
        print(f"{name}:")
        table, measure = parts[name]
        rows = [row for row in stored.get(table, []) if row["part"] != name]
        rows += [{"part": name, **row} for row in report(measure())]
        stored[table] = sorted(rows, key=lambda row: list(parts).index(row["part"]))
    if setting.items() <= stored.items():
        STORED.write_text(json.dumps(stored, indent=1) + "\n")
        print(f"Stored in {STORED}")


main(sys.argv[1:])
