"""Measures how corrections are read: what is cut, what holds afterwards, and what is left alone.

`suites` has one function for each set of data, `app` the agent that they talk to, and `__main__`
runs them resumably and prints a table for each.
"""
