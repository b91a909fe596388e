"""The MeClear paper's experiment on LoCoMo, and the plain memory benchmark.

The stages, with screening off:

1. `pool` fills one Mem0 for each conversation.
2. `clean` keeps the questions of categories 1 to 4 that the agent twice gets right from its top 5.
3. `injection` adds factual, temporal or conflicting faults, and keeps a case if two trials confirm
   that one misleads (direct), each of two does (redundant), or two do only together (joint).
   Memories are named by position, and a fault has a random place and a true memory's date.
4. `attribution` gives each method the question, the memories, the wrong answer and the right one.
5. `deletion` answers twice without what the method removes, and asks again each other clean
   question that had recalled a true memory among those.

Only planted memories count as guilty. Without a hosted judge, a rule that no method uses grades
them: a right answer holds three quarters of the gold one's words.

`--out` gets `metrics.json`, `cases.csv`, the figures, and `report.html`, which lists the run's
departures from the paper. Each line of a `--faults` file has `conversation`, `qa` (the question's
index), `fault` (its type), the paraphrases `f1` and `f2`, the joint pair `j1` and `j2`, and a
`correction`.

Each finished call is committed to `calls.db`, so the same command resumes and repeats none. A
changed setting, prompt or input is refused by name. Changed code is not noticed: use `--redo`.
A call that fails after its retries leaves its row unscored and the exit code 1, and the next run
tries it again. A refused key stops the run.
"""
