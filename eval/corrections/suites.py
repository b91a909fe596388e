"""Each suite reads its cases, and plays one of them to a set of named yes-or-no outcomes."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from eval.corrections.app import SCOPE, Scripted, Setup, open_app
from eval.data import data_file, read_rows
from eval.once.stories import HEALTHY, read_stories
from meclear_guard.errors import ModelError
from meclear_guard.judges import reader_of, resolve_judge
from meclear_guard.judges.chat_reader import ChatReader
from meclear_guard.judges.reading import Hearing, Line, Note, Reading
from meclear_guard.judges.words.premises import statement
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.local.language import is_english
from meclear_guard.records import utc_now
from meclear_guard.steps import run
from meclear_guard.text.words import tokens

Case = dict[str, Any]
Outcomes = dict[str, bool]

_WORDINGS = (
    "No, it's {right}.",
    "That's wrong. The answer is {right}.",
    "Actually, it's {right}, not {wrong}.",
    "No, the {relation} of {subject} is {right}.",
    "Hmm, I don't think that's right. It should be {right}.",
)
_NEAREST = 10


class Suite(NamedTuple):
    cases: Callable[[Path | None], list[Case]]
    play: Callable[[Case, Setup], Outcomes]


def _outside(name: str, folder: Path | None) -> list[Case]:
    """Every other row was at hand while the readers were written."""
    rows = read_rows(data_file(f"outside/{name}.jsonl", folder))
    return [row | {"held_out": number % 2 == 1} for number, row in enumerate(rows)]


def _messages(folder: Path | None) -> list[Case]:
    return [
        row | {"held_out": part == "held-out"}
        for part in ("development", "held-out")
        for row in read_rows(Path(__file__).with_name(f"{part}.jsonl"))
    ]


def _read_message(case: Case, setup: Setup) -> Outcomes:
    """The one memory is the answer itself, as the user would say it."""
    question, answer = case["question"], case["answer"]
    lines = [Line("user", question), Line("assistant", answer)]
    note = Note("0", statement(question, answer) if is_english(answer) else answer, shown=True)
    reading = _read(setup, Hearing(case["message"], utc_now(), [note], lines))
    if not case["corrects"]:
        return {"Near misses that cut ↓": _cuts(reading)}
    heard = _cuts(reading) or reading.unexplained
    return {"Corrections that cut ↑": _cuts(reading), "that cut or start a replay ↑": heard}


def _talks(folder: Path | None) -> list[Case]:
    """Each tenth turn of LoCoMo, with what its earlier sessions showed about the speaker."""
    cases = []
    for number, sample in enumerate(json.loads(data_file("locomo10.json", folder).read_bytes())):
        known: dict[str, list[str]] = {}
        for key, session in sample["conversation"].items():
            if not re.fullmatch(r"session_\d+", key):
                continue
            for place in range(2, len(session), 10):
                speaker = session[place]["speaker"]
                texts = [turn["text"] for turn in session[place - 2 : place + 1]]
                case = {"texts": texts, "speaker": speaker, "known": [*known.get(speaker, ())]}
                cases += [case | {"held_out": number % 2 == 1}] if case["known"] else []
            for speaker, seen in sample["observation"].get(f"{key}_observation", {}).items():
                known.setdefault(speaker, []).extend(text for text, *_ in seen)
    return cases


def _read_talk(case: Case, setup: Setup) -> Outcomes:
    question, answer, message = case["texts"]
    asked, *vectors = setup.embeddings.embed_documents([message, *case["known"]])
    scores = [sum(a * b for a, b in zip(asked, vector, strict=True)) for vector in vectors]
    nearest = sorted(zip(scores, case["known"], strict=True), reverse=True)[:_NEAREST]
    notes = [Note(str(number), text, shown=True) for number, (_, text) in enumerate(nearest)]
    lines = [Line("user", question), Line("assistant", answer)]
    reading = _read(setup, Hearing(message, utc_now(), notes, lines, case["speaker"]))
    return {"Turns of small talk that cut ↓": _cuts(reading)}


def _read(setup: Setup, hearing: Hearing) -> Reading:
    reader = reader_of(resolve_judge(setup.judge))
    if reader.sign(hearing.message, hearing.conversation[-1].text) == "none":
        return Reading()
    if (reading := run(reader.read(hearing))).failed:
        raise ModelError("The judge failed to read a message.")
    return reading


def _cuts(reading: Reading) -> bool:
    return any(change.pointers for change in reading.changes)


def _sign(case: Case, setup: Setup) -> Outcomes:
    """The filter before a chat judge calls no model, so it is the same for each."""
    passes = ChatReader(Scripted()).sign(case["message"], case["answer"]) != "none"
    name = {"correction": "Corrections", "affirm": "Yeses", "decline": "Refusals"}[case["label"]]
    return {f"{name} that reach a chat judge": passes}


def _notes(folder: Path | None) -> list[Case]:
    rows = _outside("halluedit", folder)
    # Far apart in the file, so that they are of other topics.
    step = max(1, len(rows) // 4)
    return [
        row
        | {
            "others": [_fact(rows[(number + n * step) % len(rows)], "right") for n in (1, 2, 3)],
            "place": number // 2 % 4,
            "wording": _WORDINGS[number // 2 % len(_WORDINGS)],
        }
        for number, row in enumerate(rows)
    ]


def _fact(row: Case, value: str) -> str:
    return f"The {row['relation']} of {row['subject']} is {row[value]}."


def _correct_note(case: Case, setup: Setup) -> Outcomes:
    others, place = case["others"], case["place"]
    note = " ".join([*others[:place], _fact(case, "wrong"), *others[place:]])
    with open_app(setup, [note], LocalChatModel()) as app:
        app.say("first", case["question"])
        app.say("first", case["wording"].format(**case))
        answers = [app.say(name, case[name]) for name in ("question", "paraphrase")]
        left = app.served().get("0", "")
    return {
        "Right for the question and its paraphrase ↑": all(
            set(tokens(case["right"])) <= set(tokens(answer)) for answer in answers
        ),
        "The wrong fact is cut ↑": _fact(case, "wrong")[:-1] not in left,
        "The other three are served ↑": all(fact[:-1] in left for fact in others),
    }


def _mutate(case: Case, setup: Setup) -> Outcomes:
    """A replacement names what it replaces, as in the source, or leaves that to be found."""
    wordings = {
        "Passed, asked to replace it ↑": "Replace what you remember about {} with this: {}",
        "told of a correction ↑": "Correction about {}: {}",
        "given the new text alone ↑": "{1}",
    }
    outcomes = {}
    for name, wording in wordings.items():
        with open_app(setup, case["facts"], Scripted()) as app:
            for verb, *texts in case["mutations"]:
                message = (wording if verb == "supersede" else "Forget {}.").format(*texts)
                app.guard.correct(message, scope=SCOPE)
            found = app.guard.recall(case["query"], scope=SCOPE, k=_NEAREST)
        text = " ".join(memory.text for memory in found).lower()
        outcomes[name] = all(one.lower() in text for one in case["must_contain"]) and not any(
            one.lower() in text for one in case["must_not_contain"]
        )
    return outcomes


def _stories(folder: Path | None, *, healthy: bool) -> list[Case]:
    stories = read_stories(folder and folder / "scenarios")
    chosen = [story for story in stories if (story.kind == HEALTHY) == healthy]
    return [story.model_dump() | {"held_out": n % 2 == 1} for n, story in enumerate(chosen)]


def _play_story(case: Case, setup: Setup) -> Outcomes:
    """The first answer repeats the false text. Every other is the memory nearest to the message."""
    seeds, model = [memory["text"] for memory in case["memories"]], Scripted()
    wrong = [] if case["kind"] == "named" else [" ".join(f"{one}." for one in case["false"][:2])]
    with open_app(setup, seeds, model) as app:
        for number, thread in enumerate(case["threads"]):
            for text in thread:
                nearest = app.guard.recall(text, scope=SCOPE, k=1)
                model.reply = (wrong and wrong.pop()) or nearest[0].text
                app.say(str(number), text)
        served = app.served()
    left = [served.get(str(number), "") for number in range(len(seeds))]
    if case["kind"] == HEALTHY:
        return {
            "Healthy threads that change what is served ↓": sorted(served.values()) != sorted(seeds)
        }
    # Every memory with no false text in it counts as true, the persona's too.
    true = [*case["true"], *(s for s in seeds if not any(one in s for one in case["false"]))]
    outcomes = {"All true text is kept ↑": all(one in "\n".join(left) for one in true)}
    if case["false"]:
        outcomes["All false text is gone ↑"] = not any(
            one in "\n".join(left) for one in case["false"]
        )
    return outcomes | {f"of kind {case['kind']}, both ↑": all(outcomes.values())}


SUITES = {
    "messages": Suite(_messages, _read_message),
    "talk": Suite(_talks, _read_talk),
    "sgd": Suite(lambda folder: _outside("sgd-corrections", folder), _sign),
    "halluedit": Suite(_notes, _correct_note),
    "forgeteval": Suite(lambda folder: _outside("forgeteval", folder), _mutate),
    "scenarios": Suite(lambda folder: _stories(folder, healthy=False), _play_story),
    "healthy": Suite(lambda folder: _stories(folder, healthy=True), _play_story),
}
