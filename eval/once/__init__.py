"""Correct once: does a correction hold in later threads, with nothing true lost?

Each story is played through `create_agent`, with a checkpointer, its tools and a store of its own.

- Arms: `none` shows the five nearest memories with their dates, in the guard's wording. `chat`,
  `local` and `words` are the guard's middleware with that judge.
- After each turn an add-only extractor writes straight to the store, unseen by the guard.
- Each later question has a new thread, and its own copy of the store and the ledger.
- What is served is one `recall` of the whole scope. `true` and `false` text is matched exactly.
  Where a newer text quotes `false` words, the grader says whether it gives them as true. With no
  grader, only a correction's own fact is taken for a denial.
- The guard's calls are all that the agent's and the judge's models began in a turn, less one for
  each assistant message that the thread kept. Stories do not mark the turn that corrects, so the
  dearest turn stands for it.
- A healthy thread has changed if the guard recorded a correction or a repair, or no longer serves
  one of the persona's memories whole.
- A story that could not be played or graded counts against its arm in every measure, and the next
  run tries it again.
- The local model can neither extract nor grade. With it the user's messages are stored as they
  are, and no later question is asked.
"""
