"""Rules on whether a statement overrides a memory, where the wording leaves no doubt."""

import re
from functools import lru_cache

from meclear_guard.judges.protocol import Verdict
from meclear_guard.judges.words.endings import ends, plainly_ends
from meclear_guard.judges.words.facts import (
    SPEAKER,
    WHEN,
    Fact,
    about_others,
    keywords,
    read_fact,
)
from meclear_guard.judges.words.places import is_place, may_overlap
from meclear_guard.text.patterns import any_of

_NAME = (
    r"(?!an? |the |my |our )((?:st\. )?[^.,;!]+?)"
    r"(?=$|[.,;!]| (?:and|as|for|last|this|with|on|in|now|to|after|because|since|from|recently"
    r"|permanently|yesterday|today|(?:\w+ ){2}ago)\b)"
)
# Each finds the value of something that a person has one of.
_HOME, _WORK, _BOSS = (
    re.compile(rf"\b(?:{pattern}) {_NAME}")
    for pattern in (
        r"(?:liv(?:e|es|ing)|based|resides?) in|(?:moved|relocated)(?: back| from [\w ]+?)? to",
        r"work(?:s|ing)? (?:at|for)|(?:started|job|position|role) (?:at|with)",
        r"(?<!sends )(?<!send )reports? to|(?<=my )(?:manager|boss) is(?: now)?",
    )
)
# As before "moved" in "never moved", "a firm that moved" and "said the conference moved".
_NOT_SAID_OF_ME = re.compile(
    r"(?:\b(?:not|never)|n't|\b(?:who|that|which)|\b(?:said|says?|heard) (?:that )?the \w+)"
    r" (?:(?:is|are|has|have|now|just|yet|\w+ly) )*$"
)
_ON_THE_SIDE = any_of(r"part[- ]time|volunteer\w*|weekends?|evenings|on \w+days|freelanc\w+")
_ATTRIBUTE = re.compile(
    r"(?:.*?[:,] |actually )?(?P<name>[\w' -]{3,50}?) (?:(?:has been |have been |was |got |has )?"
    r"(?:moved|changed|pushed|postponed|rescheduled|raised|increased|lowered|renamed|went up)"
    r"(?: back| again,?)?(?: from .+?)? to|is|are) (?P<value>.+)"
)
_MOVES = re.compile(
    r"(?:\w+ ){1,3}?(?:move|change|push|reschedule|update)e?d? (?P<name>[\w' -]{3,40}?)"
    r"(?: back)? to (?P<value>.+)"
)
_ONE_AT_A_TIME = keywords(
    """favourite favorite name surname address number birthday deadline budget salary rent dose
    password manager boss size age title timezone email due"""
)
_MANY = keywords("appointment meeting call flight train exam class session order bill score result")
_AIMS = keywords("goal plan")  # One at a time only where they are a number.
_PRESENT = keywords("current present")
_COLOUR = keywords("colour color")
_OF_A_CHANGE = WHEN | keywords(
    """dose forward max instead correction sorry about around only raised increased lowered reduced
    upping bumped changed updated monday tuesday wednesday thursday friday saturday sunday"""
) - {"morn"}
_LIKES = re.compile(r"\bi (?:\w+ly |now )*(?:like|love|enjoy) ([^.,;!]+)")
_DISLIKES = re.compile(
    r"\bi (?:\w+ly |now )*(?:hate|dislike|can't stand|(?:don't|do not) like) ([^.,;!]+)"
)
_RESET = re.compile(
    r"\b(?:raised|increased|bumped|upp(?:ed|ing)|lowered|reduced|cut|changed|updated|(?:went|gone"
    r"|put [\w ]{1,20}) (?:up|down))\b([^.;]{0,40}?)\bto [$£€]?\d"
)
_SPAN_OF_TIME = re.compile(r"\d* (day|time|hour|minute)s?\b")  # It replaces no price.
_AMOUNT = re.compile(r"([$£€]?)(\d[\d,.]*\d|\d) ?(mc?g|kg|%)?")
_BESIDE_A_NUMBER = re.compile(r"(?:([a-z]+) ?)?[$£€]?\d[\d,.:]*(?: ?([a-z]+))?")
_UNITS = keywords("mg mcg kg take pay daily morning evening night cost spend per")


@lru_cache(maxsize=8192)
def overrides(old: str, new: str) -> Verdict:
    memory, statement = read_fact(old), read_fact(new)
    if compatible(memory, statement):
        return "no"
    ended = ends(memory, statement)
    if (ended and plainly_ends(memory, statement)) or _reverses(memory, statement):
        return "yes"
    answer = _replaces(memory, statement)
    return "unsure" if ended and answer == "no" else answer


def _replaces(memory: Fact, statement: Fact) -> Verdict:
    """Whether the statement gives another value for the same thing."""
    if statement.signals("addition", "occasion", "continuity"):
        return "no"
    if (answer := _other_attribute_value(memory, statement)) != "no":
        return answer
    if (answer := _other_slot_value(memory, statement)) != "no":
        return answer
    if _resets_number(memory, statement):
        return "yes"
    if _other_amount(memory, statement):
        return _sure(_marks_change(statement) and not _adds(statement.text, memory, statement))
    return "no"


def _sure(plain: object) -> Verdict:
    return "yes" if plain else "unsure"


def compatible(memory: Fact, statement: Fact) -> bool:
    if about_others(memory, statement) or statement.signals("tentative"):
        return True
    if statement.signals("correction"):
        return False
    return memory.signals("history", "event") or statement.signals("history")


def _marks_change(statement: Fact) -> bool:
    """The word "new" is left out: it is as often New York, or a new pair of shoes."""
    return statement.announces and read_fact(re.sub(r"\bnew\b", "", statement.text)).announces


def _reverses(memory: Fact, statement: Fact) -> bool:
    for before, after in ((_LIKES, _DISLIKES), (_DISLIKES, _LIKES)):
        old, new = before.match(memory.text), after.search(statement.text)
        if old and new and keywords(old[1]) and keywords(old[1]) == keywords(new[1]):
            return True
    return False


def _other_slot_value(memory: Fact, statement: Fact) -> Verdict:
    if (memory.subject or SPEAKER) != (statement.subject or SPEAKER):
        return "no"
    for slot in (_HOME, _WORK, _BOSS):
        old, new = slot.search(memory.text), slot.search(statement.text)
        if not (old and new and _is_named(old[1], memory) and _is_named(new[1], statement)):
            continue
        # A rival that still names the old value refines it, unless it ends it.
        if keywords(new[1]) & memory.words or keywords(old[1]) & statement.words:
            return "no"
        if old[1] == _initials(new[1]) or new[1] == _initials(old[1]):
            return "no"
        if not _is_own(old, memory) or not _is_own(new, statement):
            return "no"
        if _NOT_SAID_OF_ME.search(statement.text, 0, new.start()):
            return "no"
        if slot is _HOME:
            return _sure(_marks_change(statement) and _is_elsewhere(old, new))
        # One starts at a gym or a school too, and may work at a second place.
        vague = "started" in (old[0].split()[0], new[0].split()[0]) or "'s " in new[1]
        second = _ON_THE_SIDE.search(f"{memory.text} {statement.text}")
        named = _is_named(new[1].split()[-1], statement)
        return _sure(_marks_change(statement) and named and not vague and not second)
    return "no"


def _is_own(found: re.Match[str], fact: Fact) -> bool:
    """Where "my startup is based" is not where I am."""
    owner = re.match(
        r"(?:my|our|the) ([\w' ]+?) (?:is |has |now |just )*$", fact.text[: found.start()]
    )
    return not owner or fact.subject is not None or bool(re.search(r"\bi\b|\bmy$", owner[1]))


def _is_elsewhere(old: re.Match[str], new: re.Match[str]) -> bool:
    """A name that is not known may be a product, or a part of the other place."""
    if not is_place(new[1]) or may_overlap(old[1], new[1]):
        return False
    moves = ("moved", "relocated")
    return is_place(old[1]) or (new[0].startswith(moves) and not old[0].startswith(moves))


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def _is_named(value: str, fact: Fact) -> bool:
    return not fact.values.isdisjoint(re.findall(r"\w+", value)[:1])


def _other_attribute_value(memory: Fact, statement: Fact) -> Verdict:
    """For two texts that both read "<attribute> is <value>"."""
    old = _ATTRIBUTE.match(memory.text)
    new = _MOVES.match(statement.text) or _ATTRIBUTE.match(statement.text)
    if not old or not new:
        return "no"
    name, other = (keywords(one["name"]) - _PRESENT for one in (old, new))
    shortened = other < name and statement.announces and "'s" not in old["name"]
    if not other or not (name == other or shortened):
        return "no"
    was, now = old["value"], new["value"]
    if keywords(was) <= keywords(now) or keywords(now) <= keywords(was):
        return "no"
    if _kind(was) != _kind(now):
        return "no"
    if _kind(was) == "word":
        return _other_word(name, was, now, memory, statement)
    single = name & (_ONE_AT_A_TIME | _AIMS) or (
        _same_but_numbers(memory, statement) and not name & _MANY
    )
    alike = _kind(was) == "day" or _is_clock(memory) == _is_clock(statement)
    return _sure(
        (single or _marks_change(statement)) and alike and not _adds(now, memory, statement)
    )


def _other_word(name: frozenset[str], was: str, now: str, memory: Fact, statement: Fact) -> Verdict:
    """For values that are words. "Is tall" and "is kind" are two attributes, not two values."""
    relocated = f" to {now}" in statement.text and _is_named(now, statement)
    if relocated and was.startswith(("in ", "at ")):
        return _sure(is_place(now.rstrip(".")) or not memory.subject)
    if not name & _ONE_AT_A_TIME or len(keywords(f"{was} {now}")) > 4:
        return "no"
    was, now = (re.sub(r"^(?:now |actually |the )+", "", value) for value in (was, now))
    if _is_named(was, memory) != _is_named(now, statement):
        return "no"
    named = _is_named(now, statement) and not re.match(r"\w+(?:ian|ish|ese|can)\b", now)
    is_news = _marks_change(statement) or _PRESENT & (statement.words - memory.words)
    return _sure(named or name & _COLOUR or is_news)


def _adds(value: str, memory: Fact, statement: Fact) -> bool:
    """Whether the new number comes with words that may make it the number of something else."""
    value = re.split(r", |; | (?:because|since|starting|from|after|as of|going) ", value)[0]
    names = frozenset() if " for " in value else keywords(" ".join(statement.values))
    words = frozenset(filter(str.isalpha, keywords(value)))
    return bool(words - memory.words - names - _OF_A_CHANGE)


def _same_but_numbers(memory: Fact, statement: Fact) -> bool:
    return _things(memory.words) == _things(statement.words)


def _kind(value: str) -> str:
    if re.search(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b", value):
        return "day"
    return "number" if re.search(r"\d", value) else "word"


def _resets_number(memory: Fact, statement: Fact) -> bool:
    """Whether it sets or corrects the number of the very thing that the memory numbers."""
    old, new = ({n for _, n, _ in _AMOUNT.findall(fact.text)} for fact in (memory, statement))
    if not old or not new - old or _is_clock(memory) != _is_clock(statement):
        return False
    if found := _RESET.search(statement.text):
        thing = _things(keywords(found[1])) or _things(keywords(statement.text[: found.start()]))
        unit = _SPAN_OF_TIME.match(statement.text, found.end())
        return bool(thing) and thing <= memory.words and (not unit or unit[1] in memory.text)
    if old & {n for _, n, _ in _AMOUNT.findall(statement.text.partition(" not ")[0])}:
        return False  # It may be the memory's number that the correction upholds.
    counted = _beside_numbers(memory) & _beside_numbers(statement)
    return statement.corrects and bool(counted and _things(memory.words & statement.words))


def _beside_numbers(fact: Fact) -> set[str]:
    return {word for pair in _BESIDE_A_NUMBER.findall(fact.text) for word in pair if word}


def _is_clock(fact: Fact) -> bool:
    return bool(re.search(r"\d ?[ap]m\b|\d:\d\d", fact.text))


def _other_amount(memory: Fact, statement: Fact) -> bool:
    """The same thing in the same unit, with another number."""
    old, new = (
        {unit or sign: number for sign, number, unit in _AMOUNT.findall(fact.text)}
        for fact in (memory, statement)
    )
    if not any(unit and old[unit] != new[unit] for unit in old.keys() & new.keys()):
        return False
    was, now = _things(memory.words), _things(statement.words)
    return bool(was) and was <= now and not statement.signals("negation")


def _things(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if word.isalpha()) - _UNITS
