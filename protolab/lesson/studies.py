"""Labelled data for the book's comparisons, and studies too long to run in a build."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import datasets

from protolab.lesson.files import data_file, export_file
from protolab.lesson.text import counted, say

Labelled = tuple[NDArray[np.float64], NDArray[np.intp]]


def labelled_sets(
    archive: str = "labelled.npz", penguins: str = "penguins.csv"
) -> dict[str, Labelled]:
    """Return real data sets by name, in alphabetical order, each as ``(X, y)``.

    ``X`` holds the features in their own units, with no gaps, and ``y`` numbers the
    classes from 0. ``book/data/labelled.md`` credits each set. A chapter passes both
    files' names, because a build watches only the files that a chapter names.
    """
    found = {
        "Breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "Digits": datasets.load_digits(return_X_y=True),
        "Iris": datasets.load_iris(return_X_y=True),
        "Wine": datasets.load_wine(return_X_y=True),
    }
    birds = pd.read_csv(data_file(penguins))
    measured = birds.filter(regex="_(mm|g)$").dropna()
    found["Penguins"] = measured, birds["species"][measured.index]
    with np.load(data_file(archive)) as stored:
        for name in {key.removesuffix(".X").removesuffix(".y") for key in stored}:
            found[name] = stored[f"{name}.X"], stored[f"{name}.y"]
    return {
        name: (np.array(X, np.float64, order="C"), np.unique(y, return_inverse=True)[1])
        for name, (X, y) in sorted(found.items())
    }


def stored_study(
    name: str,
    *,
    whole: Callable[[], pd.DataFrame],
    part: Callable[[], pd.DataFrame],
    keys: Sequence[str],
    tolerances: Mapping[str, float],
    remake: bool = False,
) -> pd.DataFrame:
    """Return a study's table, from the CSV file ``name`` in ``book/data`` or afresh.

    The study's code is visible in its chapter, which passes on its own parameter
    ``remake``. If that is false, the stored table is returned, once ``part()`` has
    rerun a slice of the study to check it. The columns ``keys`` identify a row, and
    each column in ``tolerances`` must agree to within that absolute amount; others,
    such as times, are not compared. A difference is shown, and fails a strict build.

    ``protolab run CHAPTER -p remake True`` calls ``whole()`` instead, and writes its
    table beside the run's notebook. Copy that file to ``book/data`` to keep it.
    """
    if remake:
        path = export_file(name)
        whole().to_csv(path, index=False, float_format="%.6g", lineterminator="\n")
        say(f"The whole study was run again, and its table is in `{path.name}`.")
        return pd.read_csv(path)
    stored = pd.read_csv(data_file(name))
    fresh = part().set_index(list(keys))
    if fresh.empty or not tolerances:
        raise ValueError("The check needs at least one row and one column to compare.")
    kept = stored.set_index(list(keys)).reindex(fresh.index)
    differing = [
        column
        for column, atol in tolerances.items()
        if not np.allclose(fresh[column], kept[column], 0, atol, equal_nan=True)
    ]
    if differing:
        departure = f"The rerun differs from `{name}` in {', '.join(differing)}."
        say(
            f"> **{departure}** What follows uses the stored table. Set "
            "`remake = True` to make a new one.",
            statement="the stored study",
            departure=departure,
        )
    else:
        say(
            f"The stored table has {counted(len(stored), 'row')}. This run made "
            f"{len(fresh):,} of them again, and they agree with it."
        )
    return stored
