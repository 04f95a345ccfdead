"""Right answers that round otherwise pass every check, under many seeds.

A model that saw only the blank notebooks wrote each of `loops` and `algebra`.
For a longer audit: SEEDS=200 pytest tests/publish/classroom/test_other_styles.py
"""

import os
import re
from pathlib import Path

import pytest

from protolab.publish.classroom import checks
from protolab.publish.classroom.sources import load, source_folder

SEEDS = range(int(os.environ.get("SEEDS", 3)))
FILES = sorted(Path(__file__).with_name("answers").glob("*/*.py"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_every_check_passes(path, monkeypatch):
    _, *parts = re.split(r"(?m)^# %% (\w+)$", path.read_text("utf-8"))
    answers, failed, own = dict(zip(parts[::2], parts[1::2])), [], {}
    monkeypatch.setattr(checks, "yours", own.__getitem__)
    for seed in SEEDS:
        assignment, model = load(source_folder() / path.name, seed), {}
        exec(assignment.solution, model)
        own.clear()
        for cell in assignment.having("given", "answer"):
            exec(answers[cell.question] if cell.question else cell.source, own)
        for cell in assignment.having("check", "hidden"):
            try:
                exec(cell.source, dict(own if cell.role == "check" else model))
            except AssertionError as error:
                failed.append((seed, cell.question, cell.part, str(error)[:60]))
    assert not failed
