"""What `lesson` and the build agree on. `lesson` itself is slow to import."""

VERDICTS = ("reproduced", "holds with a qualification", "not reproduced")
NO_VERDICT = "no verdict, as this run differs from the book's"
KINDS = ("definition", "theorem", "experiment")  # of claim
IN_THE_PAGE = ("answers", "session", "sketch")  # the files of `lesson` that labs load
