"""The plain memory benchmark: ingest, answer, judge.

Each conversation is stored under the `user_id` `locomo-<id>`. A second run adds no memory twice,
and retries only the rows that failed. `cleanup` deletes the memories and keeps the answers.
`--guard off` uses the same prompt on Mem0's own search, and `--mem0 hosted` needs `MEM0_API_KEY`.
`--sessions` keeps the questions whose evidence lies in those sessions.

Each way of answering has its own CSV, such as `qa-screening-words.csv`, with `rows.COLUMNS`. Its
`result` is `CORRECT`, `WRONG`, `FAILED` or empty. The judge's prompt is strict, so accuracy is
lower than with the usual lenient one.
"""
