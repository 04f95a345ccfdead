"""Score one notebook. Nothing that a hidden check saw or printed leaves this file."""

import builtins
import re
from collections.abc import Sequence
from dataclasses import dataclass

from protolab.publish import BookError
from protolab.publish.classroom import Cell, Limits
from protolab.publish.classroom.attempt import attempt, cut_short, diagnose
from protolab.publish.classroom.session import Outcome
from protolab.publish.classroom.sources import Assignment
from protolab.publish.classroom.steps import call, visible_steps
from protolab.publish.classroom.work import IMAGE, Work

_VERDICTS = {
    "": "",
    "AssertionError": "Wrong result.",
    "NotImplementedError": "Not answered.",
    "NameError": "It needs a name that was never defined.",
    "NotYourOwn": "It calls a library's method instead of implementing the step.",
}


@dataclass
class Answer:
    """One question's result. A part is (label, points, what went wrong or "")."""

    question: str
    points: float
    text: str
    written: bool
    parts: list[tuple[str, float, str]]
    advice: str = ""  # from the visible check
    output: str = ""
    elsewhere: str = ""  # prose that the student added outside a written answer's cell
    pictures: Sequence[str] = ()
    borrowed: bool = False  # the notebook opened the assignment's source

    @property
    def prose(self) -> str:
        """All that a person must read, to mark a written answer."""
        more = self.elsewhere and f"[Elsewhere in the notebook:] {self.elsewhere}"
        markup = rf"!\[[^][]*]\((attachment|data):[^)]*\)|{IMAGE.pattern}"
        return re.sub(markup, "[picture]", f"{self.text}\n\n{more}".strip())

    @property
    def earned(self) -> float:
        return sum(points for _, points, problem in self.parts if not problem)


async def score(work: Work, assignment: Assignment, limits: Limits) -> list[Answer]:
    """Run the notebook, and return a result for each question."""
    steps = visible_steps(work, assignment.having("given", "demo", "check"))
    # Hidden checks come last, so no output that we keep can hold a trace of them.
    model = Cell("model", "harness", call("solve", assignment.solution))
    hidden, last = assignment.having("hidden"), Cell("end", "harness", call("end"))
    outcomes = await attempt([*steps, model, *hidden, last], limits)
    if error := outcomes["model"].error:  # or every part would fail without a word
        raise BookError(f"The model solution of {assignment.name} raised {error}.")
    answers = {}
    for cell in assignment.having("answer", "written"):
        points = assignment.points[cell.question]
        answer = Answer(cell.question, points, work.text(cell), False, [])
        answer = essay(work, assignment, cell) if cell.role == "written" else answer
        answer.borrowed, answers[cell.question] = bool(outcomes["end"].error), answer
    for step in (step for step in (*steps, *hidden) if step.question in answers):
        answer, outcome = answers[step.question], outcomes[step.id]
        if step.role == "hidden":
            problem = cut_short(outcome, steps, outcomes) or _verdict(outcome)
            answer.parts.append((step.part, step.points, problem))
        elif step.role == "check":
            answer.advice = diagnose(step, steps, outcomes)
        else:
            answer.output += outcome.output
    return list(answers.values())


def essay(work: Work, assignment: Assignment, cell: Cell) -> Answer:
    """Return a written answer, with any prose that may belong to it."""
    prompt = assignment.worded(assignment.cells[assignment.cells.index(cell) - 1])
    answer = Answer(cell.question, cell.points, work.essay(cell), True, [])
    answer.elsewhere = work.strays(prompt)
    answer.pictures = work.pictures(f"{answer.text} {answer.elsewhere}")
    return answer


def _verdict(outcome: Outcome) -> str:
    # An error's message, and even a class's name, could carry the hidden inputs.
    known = outcome.error.endswith("Error") and hasattr(builtins, outcome.error)
    raised = f"It raised {outcome.error if known else 'an error'}."
    return outcome.stopped or _VERDICTS.get(outcome.error, raised)
