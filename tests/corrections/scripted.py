"""A chat judge that reads messages of one made-up form, so that tests say what it finds.

"cut WORDS -> FACT" denies the words, "cut WORDS" only denies, "forget WORDS" asks to forget, and
"back WORDS" takes back the correction whose fact has them. Several are joined by " | ".
"""

import re

from tests.fakes import reader

ORDER = re.compile(r"(cut|mine|forget|back) (.+?)(?: -> (.+?))?(?: = (.+?))?(?: \| |$)")


def cuts(case, words, value=None, **more):
    return [
        {"memory": memory["number"], "words": words, "value": value, **more}
        for memory in case["memories"]
        if words in memory["text"]
    ]


def read(case):
    changes, back = [], []
    for verb, words, fact, value in ORDER.findall(case["message"]):
        if verb == "back":
            back += [
                m["number"] for m in case["memories"] if "replaced" in m and words in m["text"]
            ]
        change = {"denied": words, "fact": fact, "cut": cuts(case, words, value or None)}
        changes.append(change | {"forget": verb == "forget", "personal": verb == "mine"})
    return {"said": case["message"], "changes": changes, "taken_back": back}


def locate(case):
    claims = case["claims"]
    return {"cut": [cut for c in claims for cut in cuts(case, c["denied"], claim=c["number"])]}


def judge():
    return reader(read, locate)
