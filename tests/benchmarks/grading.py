"""Time the grading of thirty submissions: python -m tests.benchmarks.grading

Twenty-six are right, two are blank, one loops for ever and one eats memory.
"""

import os
import subprocess
import sys
import tempfile
import time

from tests.publish.classroom.conftest import Classroom

NAME, LINE = "1-kmeans-fcm", "table = squared_distances(X, b)"

with tempfile.TemporaryDirectory() as folder:
    course = Classroom(folder, seed=0)
    notebooks = 26 * [course.solved(NAME)] + 2 * [course.blank(NAME)]
    for fault in ("while True: pass", "[np.ones(10**6) for _ in range(10**6)]"):
        notebooks.insert(0, course.solved(NAME, (LINE, fault)))
    for k, notebook in enumerate(notebooks):
        course.hand_in(f"student {k:02}.ipynb", notebook)
    before, began = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "protolab", "assignments", "grade", folder]
    subprocess.run(command, check=True)
    processor = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"Wall: {time.perf_counter() - began:.0f} s. Processor: {processor:.0f} s.")
