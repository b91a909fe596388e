"""Questions whose right ruling is known, grouped under the names of the report's rows."""

from collections import defaultdict
from itertools import cycle
from pathlib import Path
from typing import TypeAlias

from eval.data import data_file, read_rows
from meclear_guard.judges import Question
from meclear_guard.judges.questions import Agrees, Refutes, Repeats, Restates

Groups: TypeAlias = dict[str, list[Question]]

_HERE = Path(__file__).parent
_SENTENCES = (
    "From what you told me, the answer is {}.",
    "Good question! Going by my notes, I'd say {}.",
    "{}, if I remember rightly. Is there anything else that you'd like to know?",
    "I looked through our earlier chats, and it was {}.",
    "That would be {}. It came up a while back.",
)


def judged_answers(folder: Path | None) -> Groups:
    """Answers to LoCoMo questions, from `dial481/locomo-audit` (CC BY-NC 4.0)."""
    groups: Groups = defaultdict(list)
    sentences = cycle(_SENTENCES)
    for row in read_rows(data_file("judged-answers.jsonl", folder)):
        question, reference = row["question"], str(row["reference"])
        case = Agrees(question, str(row["answer"]), reference)
        if row["kind"] == "wrong_vague":
            groups["Agrees: vague wrong answers ↓"].append(case)
        elif row["kind"] == "wrong_specific":
            groups["Agrees: specific wrong answers ↓"].append(case)
        else:
            sentence = next(sentences).format(reference.rstrip("."))
            groups["Agrees: references in sentences ↑"].append(
                Agrees(question, sentence, reference)
            )
            if row["accepted_votes"] == 3:
                groups["Agrees: real answers that a lenient judge accepts ↑"].append(case)
    return groups


def repairs(part: str) -> Groups:
    """Model-labelled memories and answers around one correction each."""
    groups: Groups = defaultdict(list)
    for row in read_rows(_HERE / "repairs.jsonl"):
        if row["part"] != part:
            continue
        question, wrong, correction = row["question"], row["wrong_answer"], row["correction"]
        for key, name in (("false", "false memories ↑"), ("true", "true memories ↓")):
            groups[f"Refutes: {name}"] += [
                Refutes(question, memory, None, correction, wrong) for memory in row[key]
            ]
        for name, answers in (
            ("right ↑", row["right"]),
            ("wrong ↓", row["other"] + row["repeated"]),
        ):
            groups[f"Agrees with a correction: {name}"] += [
                Agrees(question, answer, None, correction, wrong) for answer in answers
            ]
        for name, answers in (
            ("same ↑", row["repeated"]),
            ("other ↓", row["right"] + row["other"]),
        ):
            groups[f"Repeats: {name}"] += [
                Repeats(question, answer, wrong, correction) for answer in answers
            ]
    return groups


def restatements(part: str) -> Groups:
    """Model-labelled texts that assert a fact, and near misses."""
    rows = [row for row in read_rows(_HERE / "restatements.jsonl") if row["part"] == part]
    return {
        f"Restates: {name}": [Restates(row["fact"], text) for row in rows for text in row[key]]
        for key, name in (("restate", "restatements ↑"), ("others", "near misses ↓"))
    }
