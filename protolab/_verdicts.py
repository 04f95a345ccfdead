"""What a claim can be. A build needs these words, and none of a chapter's imports."""

VERDICTS = ("reproduced", "holds with a qualification", "not reproduced")
NO_VERDICT = "no verdict, as this run differs from the book's"
KINDS = ("definition", "theorem", "experiment")
