"""A book folder from an earlier release still builds, with a reader's work kept."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from protolab.publish.contents import chapters

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("commit", ["4fc9e79", "780b605"])
def test_a_released_folder_builds(commit, tmp_path, monkeypatch, protolab):
    archive, release, folder = (tmp_path / x for x in ("a.zip", "release", "my book"))
    if subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs the history.")
    shutil.unpack_archive(archive, release)
    init = [sys.executable, "-m", "protolab", "init", folder]
    subprocess.run(init, cwd=release, check=True)  # with the release's own code
    assert (folder / "_toc.yml").read_bytes() == (release / "_toc.yml").read_bytes()
    own = [folder / "notebooks/cmeans/kmeans.ipynb", folder / "runs/kmeans-1.html"]
    for path in own:
        path.parent.mkdir(parents=True)
        path.write_text("mine")

    monkeypatch.chdir(folder)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    status, said = protolab("build")
    assert status == 0, said
    for chapter in chapters(folder).values():
        assert (folder / "_build" / "html" / f"{chapter.page}.html").stat().st_size
    assert [path.read_text() for path in own] == ["mine", "mine"]
