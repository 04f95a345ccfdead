"""The labelled collection, and the check of a stored study."""

import numpy as np
import pandas as pd
import pytest

from protolab.lesson import data_file, studies

TABLE = pd.DataFrame({"set": ["a", "b"], "error": [0.25, 0.5], "seconds": [1.0, 2.0]})


def test_every_set_is_complete_and_credited_at_its_true_size():
    credits = data_file("labelled.md").read_text(encoding="utf-8")
    sets = studies.labelled_sets()
    assert len(sets) == 13
    assert list(sets) == sorted(sets)
    for name, (X, y) in sets.items():
        assert X.dtype == np.float64
        assert np.isfinite(X).all()
        assert y.shape == (len(X),)
        assert np.bincount(y).all()
        size = f"{len(X):,} \N{MULTIPLICATION SIGN} {X.shape[1]}, {y.max() + 1}"
        assert f"| {name} | {size} |" in credits


@pytest.fixture
def study(tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "study.csv", index=False)
    (tmp_path / "out").mkdir()
    monkeypatch.setattr(studies, "data_file", tmp_path.joinpath)
    monkeypatch.setenv("PROTOLAB_OUTPUT", str(tmp_path / "out"))

    def run(rows, remake=False):
        return studies.stored_study(
            "study.csv",
            whole=lambda: rows if remake else pytest.fail("ran the whole study"),
            part=lambda: rows,
            keys=["set"],
            tolerances={"error": 0.01},
            remake=remake,
        )

    return run


@pytest.mark.parametrize("change", [{"error": 0.52}, {"error": np.nan}, {"set": "c"}])
def test_a_slice_that_differs_or_is_not_stored_departs(study, change, monkeypatch):
    noted = {}
    monkeypatch.setattr(studies, "say", lambda text, **record: noted.update(record))
    assert study(TABLE[1:].assign(error=0.505, seconds=9.0)).equals(TABLE) and not noted
    assert study(TABLE[1:].assign(**change)).equals(TABLE)
    assert "differs from `study.csv` in error" in noted["departure"]


def test_an_empty_slice_is_no_check(study):
    with pytest.raises(ValueError, match="at least one row"):
        study(TABLE[:0])


def test_a_remake_is_exported_and_leaves_the_stored_table(study, tmp_path):
    new = TABLE.assign(error=[0.125, 0.75])
    assert list(study(new, remake=True)["error"]) == [0.125, 0.75]
    assert list(pd.read_csv(tmp_path / "out" / "study.csv")["error"]) == [0.125, 0.75]
    assert pd.read_csv(tmp_path / "study.csv").equals(TABLE)
