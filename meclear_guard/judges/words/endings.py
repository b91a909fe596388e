"""Whether a statement that says that something is over ends a memory.

That both name the thing is only a reason for doubt: "sold the car" leaves its insurance, and
"stopped drinking tea after dinner" leaves the habit. The ending must be whole, and the thing must
be what the memory is about.
"""

import re
from collections.abc import Iterator

from meclear_guard.judges.words.facts import (
    DONE,
    ENDED,
    OVER,
    SPEAKER,
    WHEN,
    Fact,
    keywords,
)
from meclear_guard.text.patterns import any_of

_ACTIVITY = keywords("work working live living go going eat eating drink take member job")
_AVERSION = keywords("hate dislike avoid")
# These outlast the habit, the job or the thing that they name.
_OUTLASTING = keywords("allergy allergic intolerance intolerant damage injury pension")
_LASTING = any_of(
    r"""i (?:\w+ly )?(?:know|speak|miss|owe|understand|remember|am from|come from)|taught|fluent
    (?:diagnosed|controlled|treated) with"""
)
_UNDER_WAY = re.compile(r"\b(?:need to|(?:am|is|are|'m) (?:\w+ )?\w+ing)\b")
_TASTE = re.compile(r"\b(?:(?:dis)?like|love|enjoy|prefer|into|gone off)\b")
_TIE = re.compile(
    r"\b(?:work\w*|job|employ\w+|member|attends?|banks?|liv(?:es?|ing)|based|stud(?:y|ies)|joined"
    r"|started|moved|contact|(?:am|is) (?:an?|the) [\w ]+ (?:at|of|for))\b"
)
_PARTING = re.compile(r"left|quit|resigned|retired|graduated|transferred|moved (?:from|out of)")
_EXCHANGE = re.compile(r"replaced|traded|ditched|left|dropped|abandoned|quit|sold")
_OWNER = re.compile(r"(?:^|[.;,] )(?:my|our) ([\w' ]+?) $")
_LIMIT = re.compile(
    r"(?: to [^.;,]+?)?(?: any ?more| in(?= for))? (in|on|at|for|with|after|during|because of)\b"
    r"(.*?)(?:$|[.;,!]| and | but | so )"
)
_ASIDE = re.compile(r"(?<!speaking) (?:from|with|on|in|of|for|at|off)(?: the| an?| my)?(?: \w+)? $")
_NEXT = re.compile(r"(?:'s)? ([\w-]+)")
_AFTER_A_THING = keywords(
    "soon later tomorrow tonight lately daily regularly often most much because while until"
)


def ends(memory: Fact, statement: Fact) -> bool:
    """The statement names, as over, a thing that the memory holds."""
    return bool(statement.ended or statement.done) and any(_endings(memory, statement))


def plainly_ends(memory: Fact, statement: Fact) -> bool:
    return any(
        _is_whole(found, memory, statement)
        and (statement.corrects or _is_its_matter(thing, found, memory))
        for thing, found in _endings(memory, statement)
    )


def _endings(memory: Fact, statement: Fact) -> Iterator[tuple[frozenset[str], re.Match[str]]]:
    text = statement.text.replace("need to ", "")
    if re.search(r"(?:n't|not|never) (?:quit|stop|finish)", text):
        return
    if memory.words & _OUTLASTING - statement.words:
        return  # "Allergic to milk" outlives "stopped drinking milk".
    if statement.subject not in (SPEAKER, None) and not keywords(statement.subject) <= memory.words:
        return  # That Paul left the firm ends nothing in a memory that is silent on Paul.
    for pattern in (ENDED, OVER, DONE) if _UNDER_WAY.search(memory.text) else (ENDED, OVER):
        for found in pattern.finditer(text):
            span = keywords(found["thing"])
            thing = span - _ACTIVITY or span
            if memory.signals("negation") and not thing & _AVERSION:
                continue  # "Doesn't smoke" outlives "quit smoking".
            if any(thing & over for over in memory.ended):
                continue  # Both say that it is over.
            if thing and thing <= memory.words:
                yield thing, found


def _is_whole(found: re.Match[str], memory: Fact, statement: Fact) -> bool:
    """Whether it is over for good, and not for one time, one use or somebody else."""
    verb, thing, text = found["verb"], found["thing"], found.string
    if re.search(r"\b(?:tonight|for (?:now|lent|the (?:day|night|week\w*)))\b", text):
        return False
    if (owner := _OWNER.search(text, 0, found.start())) and not keywords(owner[1]) <= memory.words:
        return False
    if verb in ("instead of", "rather than") and not statement.signals("correction"):
        return bool(re.search(r"\b(?:now|from now on|these days|changed my mind)\b", text))
    if verb in ("left", "dropped", "closed", "died") and memory.topics & {"phone", "computer"}:
        return False  # They are left behind, dropped and run flat every day.
    if verb in ("sold", "gave away", "got rid of") and re.match(r"(?:an?|one|some) ", thing):
        return False  # There may be more.
    if verb == "dropped" and thing.endswith(" off"):
        return False
    if verb.startswith("cancel") and (trip := re.match(r" to (?:the )?(\w+)", text[found.end() :])):
        return trip[1] not in statement.values - memory.values  # The flight to somewhere else.
    if (
        verb in ("died", "passed away", "used to")
        or "to-do" in text
        or not (limit := _LIMIT.match(text, found.end()))
    ):
        return True
    if limit[2].startswith((" favour of", " favor of")):
        return True
    if limit[1] == "because of":
        return not verb.startswith("cancel")
    if limit[1] in ("for", "with") and _EXCHANGE.match(verb):
        return verb != "left" or (limit[1] == "for" and not thing.startswith(("the ", "my ")))
    return keywords(limit[2]) - WHEN - {"good"} <= memory.words


def _is_its_matter(thing: frozenset[str], found: re.Match[str], memory: Fact) -> bool:
    """Whether the memory is about the thing, and not about something that goes with it."""
    text, verb = memory.text, found["verb"]
    if _LASTING.search(text):
        return False
    words = [word for word in re.finditer(r"\w+", text) if keywords(word[0]) & thing]
    if not words:
        return False
    before, after = text[: words[0].start()], text[words[-1].end() :]
    if _TIE.search(text) and (_PARTING.match(verb) or words[0][0] in memory.values):
        return True
    if _PARTING.match(verb) and verb != "quit" and not re.search(r"\bplays?\b", text):
        return False  # One leaves a firm or a town, and keeps its shares or one's love of it.
    if re.search(r"\band $", before) or re.match(r"(?:, [\w ]+)*,? and (?!i\b)", after):
        return False  # One of a list.
    if _TASTE.search(found[0]) or ("need to" in text and (found.re is DONE or verb == "no longer")):
        return True  # A taste or a task is named loosely, and nothing else goes with it.
    if _is_aside(before):
        return False
    following = _NEXT.match(after)
    if not following or following[1] in memory.values:
        return not following  # Google is not Google Calendar.
    if len(words) == 1 and (before == "i " or found["thing"].endswith("ing")):
        return bool(re.match(r"(?:i|\w+) $", before)) and found.re is not DONE
    return not keywords(following[1]) - _AFTER_A_THING - _ACTIVITY


def _is_aside(before: str) -> bool:
    """Whether the thing only qualifies another, as in "gets headaches from wine"."""
    clause = re.split(r"[.;,!] |\b(?=i )", before)[-1]
    if not (aside := _ASIDE.search(clause)) or re.search(r"\b(?:is|are)$", clause[: aside.start()]):
        return False
    # The first two words are the subject and the verb.
    return bool(keywords(" ".join(clause[: aside.start()].split()[2:])) - _ACTIVITY)
