"""The kinds of question that the library puts to a judge."""
