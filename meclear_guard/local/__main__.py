"""Fetches the models of the local judge and the default store ahead of their first use."""

import argparse

from meclear_guard.errors import GuardError
from meclear_guard.local import embeddings, entailment, hub


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m meclear_guard.local", description=__doc__)
    parser.add_argument("--multilingual", action="store_true", help="those for other languages too")
    names = [entailment.ENGLISH, embeddings.ENGLISH]
    if parser.parse_args(arguments).multilingual:
        names += [entailment.MULTILINGUAL, embeddings.MULTILINGUAL]
    try:
        for name in names:
            print(hub.prepare(name))
    except GuardError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
