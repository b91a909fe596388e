"""Rules on whether a statement overrides a memory, where the wording leaves no doubt."""

import re
from typing import Literal

from meclear_guard.judges.words.facts import SPEAKER, Fact, about_others, keywords, read_fact

_NAME = r"(?!an? |the |my |our )([^.,;!]+?)(?=$|[.,;!]| (?:and|as|for|last|this|with|on|in|now)\b)"
# Each finds the value of something that a person has one of.
_SLOTS = [
    re.compile(rf"\b(?:{pattern}) {_NAME}")
    for pattern in (
        r"(?:liv(?:e|es|ing)|based|resides?) in|(?:moved|relocated)(?: back| from [\w ]+?)? to",
        r"work(?:s|ing)? (?:at|for)|(?:started|job|position|role) (?:at|with)",
        r"reports? to|(?:manager|boss) is(?: now)?",
    )
]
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
    password goal manager boss size age title plan timezone email due"""
)
_MANY = keywords("appointment meeting call flight train exam class session order bill score result")
_ACTIVITY = keywords("work working live living go going eat eating drink take play member job")
_AVERSION = keywords("hate dislike avoid")
# These outlast the habit, the job or the thing that they name.
_OUTLASTING = keywords("allergy allergic intolerance intolerant damage injury pension")
_LIKES = re.compile(r"\bi (?:\w+ly |now )*(?:like|love|enjoy) ([^.,;!]+)")
_DISLIKES = re.compile(
    r"\bi (?:\w+ly |now )*(?:hate|dislike|can't stand|(?:don't|do not) like) ([^.,;!]+)"
)
_RESET = re.compile(
    r"\b(?:raised|increased|bumped|upp(?:ed|ing)|lowered|reduced|cut|changed|updated|(?:went|gone"
    r"|put [\w ]{1,20}) (?:up|down))\b([^.;]{0,40}?)\bto [$£€]?\d"
)
_AMOUNT = re.compile(r"([$£€]?)(\d[\d,.]*\d|\d) ?(mc?g|kg|%)?")
_UNITS = keywords("mg mcg kg take pay daily morning evening night cost spend per")


def overrides(memory: Fact, statement: Fact) -> Literal["yes", "no", "unsure"]:
    if compatible(memory, statement):
        return "no"
    if ends(memory, statement) or _reverses(memory, statement):
        return "yes"
    if statement.signals("addition", "occasion", "continuity"):
        return "no"
    if name := _other_attribute_value(memory, statement):
        single = name & _ONE_AT_A_TIME or (
            _same_but_numbers(memory, statement) and not name & _MANY
        )
        return "yes" if single or _marks_change(statement) else "unsure"
    if _other_slot_value(memory, statement):
        # With no word of change, "Ontario" may only refine "Canada".
        return "yes" if _marks_change(statement) else "unsure"
    if _resets_number(memory, statement):
        return "yes"
    if _other_amount(memory, statement):
        return "yes" if _marks_change(statement) else "unsure"
    return "no"


def compatible(memory: Fact, statement: Fact) -> bool:
    if about_others(memory, statement) or statement.signals("tentative"):
        return True
    if statement.signals("correction"):
        return False
    return memory.signals("history", "event") or statement.signals("history")


def _marks_change(statement: Fact) -> bool:
    """The word "new" is left out: it is as often New York, or a new pair of shoes."""
    return statement.announces and read_fact(re.sub(r"\bnew\b", "", statement.text)).announces


def ends(memory: Fact, statement: Fact) -> bool:
    """The statement names, as over, the very thing that the memory holds."""
    if re.search(r"(?:n't|not|never) (?:quit|stop|finish)", statement.text):
        return False
    under_way = re.search(r"\b(?:need to|(?:am|is|are|'m) (?:\w+ )?\w+ing)\b", memory.text)
    for span in statement.ended + (statement.done if under_way else ()):
        thing = span - _ACTIVITY or span
        if memory.signals("negation") and not thing & _AVERSION:
            continue  # "Doesn't smoke" outlives "quit smoking".
        if memory.words & _OUTLASTING - statement.words:
            continue  # "Allergic to milk" outlives "stopped drinking milk".
        if any(thing & over for over in memory.ended):
            continue  # Both say that it is over.
        if thing <= memory.words and _same_owner(memory, statement):
            return True
    return False


def _same_owner(memory: Fact, statement: Fact) -> bool:
    """That Paul left the firm ends nothing in a memory that is silent on Paul."""
    return statement.subject in (SPEAKER, None) or keywords(statement.subject or "") <= memory.words


def _reverses(memory: Fact, statement: Fact) -> bool:
    for before, after in ((_LIKES, _DISLIKES), (_DISLIKES, _LIKES)):
        old, new = before.match(memory.text), after.search(statement.text)
        if old and new and keywords(old[1]) and keywords(old[1]) == keywords(new[1]):
            return True
    return False


def _other_slot_value(memory: Fact, statement: Fact) -> bool:
    if (memory.subject or SPEAKER) != (statement.subject or SPEAKER):
        return False
    for slot in _SLOTS:
        old, new = slot.search(memory.text), slot.search(statement.text)
        if old and new and _is_named(old[1], memory) and _is_named(new[1], statement):
            # A rival that still names the old value refines it, unless it ends it.
            apart = not keywords(new[1]) & memory.words and not keywords(old[1]) & statement.words
            return apart and old[1] != _initials(new[1]) and new[1] != _initials(old[1])
    return False


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def _is_named(value: str, fact: Fact) -> bool:
    return not fact.values.isdisjoint(re.findall(r"\w+", value)[:1])


def _other_attribute_value(memory: Fact, statement: Fact) -> frozenset[str]:
    """The attribute, if both read "<attribute> is <value>" and their values differ."""
    old = _ATTRIBUTE.match(memory.text)
    new = _MOVES.match(statement.text) or _ATTRIBUTE.match(statement.text)
    if not old or not new:
        return frozenset()
    name, other = keywords(old["name"]), keywords(new["name"])
    shortened = other < name and statement.announces and "'s" not in old["name"]
    if not other or not (name == other or shortened):
        return frozenset()
    was, now = keywords(old["value"]), keywords(new["value"])
    if not was or not now or was <= now or now <= was:
        return frozenset()
    if old["value"].startswith("to ") and not statement.announces:
        return frozenset()  # "My goal is to ..." names one of several.
    kinds = {_kind(value) for value in (old["value"], new["value"])}
    if kinds == {"word"}:  # "Is tall" and "is kind" are two attributes, not two values.
        relocated = " to " + new["value"] in statement.text and _is_named(new["value"], statement)
        place = relocated and old["value"].startswith(("in ", "at "))
        return name if place or (name & _ONE_AT_A_TIME and len(was | now) <= 4) else frozenset()
    return name if len(kinds) == 1 else frozenset()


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
        return bool(thing) and thing <= memory.words
    if old & {n for _, n, _ in _AMOUNT.findall(statement.text.partition(" not ")[0])}:
        return False  # It may be the memory's number that the correction upholds.
    return statement.corrects and bool(_things(memory.words & statement.words))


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
