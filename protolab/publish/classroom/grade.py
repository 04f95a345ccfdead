"""``protolab assignments grade``: a folder of submissions to marks and feedback."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

from joblib import cpu_count
from tqdm.asyncio import tqdm

from protolab.publish import BookError
from protolab.publish.classroom import CODE, OWNERS, SOURCES, Limits, digest, gradebook
from protolab.publish.classroom.feedback import write_pages
from protolab.publish.classroom.owners import Owners
from protolab.publish.classroom.record import Record, class_folder, find_release
from protolab.publish.classroom.score import Answer, score
from protolab.publish.classroom.sources import load, source_folder
from protolab.publish.classroom.submissions import Submission, choose, collect
from protolab.publish.classroom.totals import RESULTS, write_totals

_LISTED = 20  # doubts that are printed; the table has them all


def grade(
    folder: Path, release: Path | None, jobs: int, join_names: bool, limits: Limits
) -> None:
    """Grade every file under ``folder``, and write the gradebook and feedback there."""
    folder = class_folder(folder)
    release = release or find_release(folder)
    record = Record.read(release)
    released = record.assignments(release)
    others = (x for x in source_folder().glob("*.py") if x.stem not in released)
    assignments = released | {path.stem: load(path, record.seed) for path in others}
    if not (files := collect(folder, assignments)):
        place = folder / "submissions" if release == folder else folder
        raise BookError(f"There is nothing to grade. Put the files in {place}.")
    gradebook.read_marks(folder)  # to refuse a bad table before the wait
    Owners(folder / OWNERS, [])
    print(f"Grading into {folder}, by {release / SOURCES}, with seed {record.seed}.")
    for s in files:
        if s.work and s.assignment not in released:
            remedy = f"copy your {s.assignment}.py into {release / SOURCES}"
            s.hold("the released source is missing, so another was run", remedy)
    print("Students' code runs with your rights. This is not a sandbox.", flush=True)
    (cache := folder / RESULTS).mkdir(exist_ok=True)
    asyncio.run(_score_all(files, assignments, cache, limits, jobs))
    owners = Owners(folder / OWNERS, files)  # it may have been saved since
    if join_names:
        owners.join_names()
    doubts = owners.apply()
    choose(files)
    files.sort(key=lambda s: (s.student.casefold(), bool(s.refusal), s.assignment))
    students = {name: list(own) for name, own in groupby(files, lambda s: s.student)}
    points = {name: sum(a.points.values()) for name, a in assignments.items()}
    # The gradebook first: the owners' old paths lead to its marks until it is written.
    unused = gradebook.write(folder, files, points)
    owners.write()
    write_totals(folder, students, owners)
    write_pages(folder, students)
    _report(files, unused, doubts)


async def _score_all(
    files: list[Submission], assignments: dict, cache: Path, limits: Limits, jobs: int
) -> None:
    """A result is kept, under all that it depends on, this package included."""
    kernels = asyncio.Semaphore(jobs or min(cpu_count(), 4))

    async def one(s: Submission, *task: Any) -> None:
        path = cache / f"{digest((CODE, s.file, task))}.json"
        with suppress(OSError, ValueError, TypeError):
            s.answers = [Answer(**answer) for answer in json.loads(path.read_bytes())]
        try:
            async with kernels:
                s.answers = s.answers or await score(*task)
            path.write_text(json.dumps([asdict(answer) for answer in s.answers]))
        except Exception as error:  # no one file may stop the batch
            s.refusal = f"not graded: the grader failed ({error!r})"
        if any(answer.borrowed for answer in s.answers):
            s.hold("it opens the assignment's source, which has the solutions")

    runs = (one(s, s.work, assignments[s.assignment], limits) for s in files if s.work)
    await tqdm.gather(*runs, desc="Grading", unit="file")


def _report(files: list[Submission], unused: int, doubts: list[str]) -> None:
    for s in files:
        if s.refusal or s.doubts or s.notes:
            print(f"  {s.file}: {s.rows[-1]['status']}")
    waiting = [row for s in files for row in s.rows if gradebook.awaits(row)]
    answers = sum(row["question"] != gradebook.TOTAL for row in waiting)
    counts = {
        "Files that count": sum(map(gradebook.has_total, files)),
        "Files that don't": sum(not gradebook.has_total(s) for s in files),
        "Answers awaiting a person": answers,
        "Totals awaiting a person": len(waiting) - answers,
        "Answers changed since marked": sum("changed" in x["status"] for x in waiting),
        "Marks kept without a file": unused,
        "Files kept apart though they show one name": len(doubts),
    }
    print(" ".join(f"{name}: {count}." for name, count in counts.items() if count))
    if waiting:
        print("Read marking.html, enter marks in gradebook.csv, and run this again.")
    if doubts:
        print(*(f"  {doubt}" for doubt in doubts[:_LISTED]), sep="\n")
        print(f"To join them, give them one name in {OWNERS}, or add --join-names.")
        print("To keep them apart, clear their note there.")
