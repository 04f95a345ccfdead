"""A report does not mislead, and its model places new rows as it placed the old."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from protolab import report
from protolab.tables import read_table, select

RNG = np.random.default_rng(0)
GROUP = np.arange(240) % 3
THREE = pd.DataFrame(RNG.normal(size=(240, 3)) + 8 * np.eye(3)[GROUP], columns=[*"abc"])


@pytest.fixture
def table(tmp_path):
    def table(frame):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return read_table(tmp_path / "t.csv")

    return table


@pytest.fixture
def analyse(table):
    return lambda frame, **options: report.analyse(
        select(table(frame), gaps=True), **options
    )


def test_gaps_skew_and_a_far_row_do_not_hide_the_groups(analyse):
    frame = THREE.assign(
        income=np.exp(2 * RNG.normal(size=240)), kind=np.array([*"xyz"])[GROUP]
    )
    frame.loc[::5, "a"], frame.loc[7, "b"] = np.nan, 9999
    found = analyse(frame)
    rows = found.rows
    assert len(rows.labels) == 240 and adjusted_rand_score(GROUP, rows.labels) > 0.95
    assert [s.name for s in found.model.space.scales if s.bend] == ["income"]
    assert np.flatnonzero(rows.far).tolist() == [7] and found.model.clear
    assert_array_equal(rows.fuzzy.argmax(axis=1), rows.labels)
    assert rows.upper[np.arange(240), rows.labels].all()
    assert not any(s.bend for s in analyse(frame, transform="none").model.space.scales)


@pytest.mark.parametrize("noise", ["uniform", "normal", "lognormal", "poisson"])
def test_noise_has_no_clear_groups(analyse, noise):
    rows = getattr(np.random.default_rng(1), noise)(size=(500, 2))
    assert not analyse(pd.DataFrame(rows, columns=["x", "y"])).model.clear


def test_copies_make_no_groups_and_a_small_far_group_is_one(analyse):
    noise = np.random.default_rng(0).normal(size=(40, 3)).round(2).repeat(12, axis=0)
    assert not analyse(pd.DataFrame(noise, columns=[*"abc"])).model.clear
    rows = np.repeat([[0, 0], [20, 0], [10, 20]], [40, 40, 8], axis=0)
    frame = pd.DataFrame(rows + RNG.normal(size=(88, 2)), columns=["x", "y"])
    assert len(analyse(frame).grouping.valleys) == 3


def test_a_category_is_clustered_on_only_on_request(analyse):
    frame = pd.DataFrame(
        {
            "x": RNG.normal(size=240),
            **{k: np.array([*"pq"])[GROUP % 2] for k in "stuvw"},
        }
    )
    assert (
        adjusted_rand_score(GROUP % 2, analyse(frame, n_clusters=2).rows.labels) < 0.1
    )
    labels = analyse(frame, n_clusters=2, categories="all").rows.labels
    assert adjusted_rand_score(GROUP % 2, labels) == 1
    with pytest.raises(ValueError, match="categories names 'x'"):
        analyse(frame, categories="x")


def test_a_saved_model_places_rows_as_the_run_did(analyse, table, tmp_path):
    first = analyse(THREE)
    first.model.save(path := tmp_path / "model.json")
    model = report.Model.load(path)
    strangers = pd.DataFrame({"a": [0, 8], "b": [70, 8], "c": [0, 8]})
    later = report.apply(model, table(pd.concat([THREE[:5], strangers])[[*"cab"]])).rows
    assert_array_equal(later.labels[:5], first.rows.labels[:5])
    assert_allclose(later.fuzzy[:5], first.rows.fuzzy[:5])
    assert_allclose(later.positions[:5], first.rows.positions[:5], atol=1e-6)
    assert later.far.tolist() == [False] * 5 + [True] * 2
    assert report.apply(model, table(THREE[:1])).rows.labels == first.rows.labels[0]
    assert (
        "empty" in report.apply(model, table(THREE.assign(c=np.nan))).data.doubts["c"]
    )
    with pytest.raises(ValueError, match="The model names 'c'"):
        report.apply(model, table(THREE[["a", "b"]]))
    saved = json.loads(path.read_bytes())
    for change, cause in ({"version": 2}, "version 2"), ({"nodes": [[1]]}, "damaged"):
        path.write_text(json.dumps(saved | change))
        with pytest.raises(ValueError, match=cause):
            report.Model.load(path)
