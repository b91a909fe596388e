"""Works out from its wording when a temporary state ends."""

import calendar
import re
from datetime import date, timedelta
from functools import lru_cache

from meclear_guard.judges.questions import Lapsed
from meclear_guard.judges.words.claims import MONTHS
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.text.patterns import any_of

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" if name[3:] else name for name in MONTHS)
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNTS = {
    "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "few": 6, "couple of": 3,
    "several": 8,
}  # fmt: skip
_DAYS = {"hour": 1, "day": 1, "night": 1, "weekend": 7, "week": 7, "fortnight": 14, "month": 31}
_UNIT = "|".join(_DAYS)

_UNTIL = (
    r"\b(?:until|till|til|through|thru|(?:ends?|expires?|back)(?: to normal)?(?: on)?) (?:the )?"
)
_ISO = re.compile(rf"{_UNTIL}(\d{{4}}-\d\d-\d\d)")
_DATE = re.compile(
    rf"{_UNTIL}(?:end of |mid-?|early |late |{_WEEKDAY},? )?(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"({_MONTH})\b\.?(?: (\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (\d{{4}}))?"
)
_DURATION = re.compile(
    rf"\bfor (?:the next |the coming |another |about |the |a )?"
    rf"(?:(\d{{1,3}}|{'|'.join(_COUNTS)}) )?"
    rf"(?:more )?({_UNIT})s?\b(?! (?:now|every|each|a |per|at a time))"
)
# Each with the most days that it can reach ahead.
_SPANS = [
    (
        any_of(
            r"""today|tonight|this (?:morning|afternoon|evening)|heute|hoy|hoje|aujourd'hui|oggi
            сегодня""",
            "今天|今日",
        ),
        1,
    ),
    (any_of(r"tomorrow"), 2),
    (
        any_of(
            rf"""(?:this|the rest of the|end of the) week(?:end)?|(?:until|till|through) {_WEEKDAY}
            diese woche|esta semana|cette semaine|questa settimana|deze week|на этой неделе
            hasta el (?:lunes|martes|miércoles|jueves|viernes|sábado|domingo)|bis \w+tag""",
            "这周|本周|今週|이번 주",
        ),
        7,
    ),
    (any_of(rf"next (?:week(?:end)?|{_WEEKDAY})"), 14),
    (
        any_of(
            r"(?:this|the rest of the|end of the) month|diesen monat|este mes|ce mois-ci",
            "这个月|今月",
        ),
        31,
    ),
]
# States that pass by themselves, whatever else is said.
_PASSING = any_of(
    r"""(?:a|bad) cold(?! \w)|(?:the|with|has|have) (?:flu|covid)(?! (?:shot|jab|vacc))
    a (?:fever|headache|migraine)(?! (?!and|of|today|right|at|from)\w)
    jet[- ]?lag(?:ged)?|hungover|food poisoning|sore throat|stomach bug
    on (?:vacation|holiday|a (?:business|work) trip)|sprained \w+|on crutches"""
)
_PASSING_DAYS = 60
FLEETING_DAYS = 30  # For what a model expects to be over in a few days.
_RECURRING = any_of(
    r"""every|each|usually|always|often|whenever|when|(?<!for )(?:a|per) (?:day|week|month|year)
    chronic\w*|daily|weekly|monthly|since|(?:have|has|'ve) (?:been|had|lived|worked|known|owned)
    from (?:today|tomorrow|this|next)
    starting|starts?|as of|effective|permanent\w*|birthday|anniversary|never"""
)
_LASTING = any_of(
    r"""mov(?:e|es|ed|ing)|marr\w+|adopt\w*|buy\w*|join\w*|retir\w+|turn\w*|new|diagnos\w+|started
    switched|changed|(?:days|weeks|months|years) \w+ today|finished|no longer|quit|stopped"""
)
# Traits and routines, in which a span of time or an ailment sets no end.
_STANDING = any_of(
    rf"""allerg(?:y|ic|ies)|vaccinated|disorder|(?:likes?|loves?|prefers?) to|get a \w+ from
    (?:{_WEEKDAY}|{_MONTH}) (?:through|thru)|today,? that|^i (?:sleep|meditate|exercise|practi[cs]e)
    prefers? [\w ]+ on (?:vacation|holiday|a \w+ trip)"""
)
# A task that is overdue is still to be done.
_TASK = any_of(r"(?:needs?|ha(?:ve|s)(?: got)?) to(?! (?:stay|rest|wear|use|work|avoid|take|be)\b)")
_TITLE = re.compile(r"(?<=\w )(?:Today|Tonight|Tomorrow|This Week)\b")  # as in "USA Today"
# "Is away for two weeks" is a spell. "Keeps backups for two weeks" is a rule, and sets no end.
_SPELL = any_of(
    r"""(?:am|is|are|be|\w+'(?:m|s|re)) (?:\w+ly |not |still )?(?:\w+ing|on|in|at|away|off|out|down
    closed|sick|ill|abroad|unavailable|here|home|without|under|busy|offline|grounded|banned)
    ^(?:now |still )?(?:\w+ing|on|in|at|away|off|out|no)|(?:has|have)(?! to)|will|can't|cannot|must
    for (?:the|another)|more (?:day|week|month)s?|currently|right now|temporarily"""
)
_HABIT = re.compile(r"i (?!(?:\w+ly |still |now )?(?:am|have|feel|think)\b)")  # "I get a migraine"
# In these the day dates only a side remark, or the telling of something that lasts.
_ASIDE = re.compile(
    r"\b(?:which|who|as|that) (?:\w+ ){0,3}(?:\w+ed|told|said|found) "
    r"|\bi am (?:an? (?!bit|little)|\d+\b)|, with [^,]+ being "
)
_PAST = re.compile(
    r"\W*(?:[\w']+ ){0,3}?(?<!have )(?<!'ve )(?:was|were|had|got|began|became|broke|came"
    r"|found|lost|left|quit|paid|did|took|went|made|gave|spent|said)\b"
)


@lru_cache(maxsize=4096)
def last_day(memory: str, said_on: date) -> date | None:
    """The last day on which the state can hold, or None if the wording sets no end."""
    fact = read_fact(memory)
    text = fact.text
    if _RECURRING.search(text) or fact.signals("history"):
        return None
    if _STANDING.search(text) or _TASK.search(text) or _TITLE.search(memory):
        return None
    try:
        if stated := _stated_end(text, said_on):
            return None if stated < said_on else stated
        if fact.signals("event") or _PAST.match(text):
            return None
        if found := _DURATION.search(text):
            if not _SPELL.search(text):
                return None
            count = _COUNTS.get(found[1] or "a") or int(found[1])
            return said_on + timedelta(count * _DAYS[found[2]] + 1)
        reach = [days for pattern, days in _SPANS if pattern.search(text)]
        if reach and not (_LASTING.search(text) or _ASIDE.search(text) or fact.ended):
            return said_on + timedelta(max(reach))
        passes = _PASSING.search(text) and not _HABIT.match(text)
        return said_on + timedelta(_PASSING_DAYS) if passes else None
    except (ValueError, OverflowError):  # "Until 31 February", or a date beyond the calendar.
        return None


@lru_cache(maxsize=4096)
def may_pass(memory: str) -> bool:
    """Whether nothing in the wording makes it a habit, an event, a plan or a matter of dates."""
    fact = read_fact(memory)
    if fact.signals("event", "history", "tentative") or re.search(
        r"\d|\b(?:until|year)", fact.text
    ):
        return False
    if _PAST.match(fact.text) or _TITLE.search(memory):
        return False
    return not any(pattern.search(fact.text) for pattern in (_RECURRING, _LASTING, _TASK))


def lapsed(question: Lapsed) -> bool:
    end = last_day(question.memory, date.fromisoformat(question.said_on))
    return end is not None and end < date.fromisoformat(question.checked_on)


def _stated_end(text: str, said_on: date) -> date | None:
    if found := _ISO.search(text):
        return date.fromisoformat(found[1])
    if not (found := _DATE.search(text)):
        return None
    month = [name[:3] for name in MONTHS].index(found[2][:3]) + 1
    year = int(found[4] or said_on.year)
    day = int(found[1] or found[3] or calendar.monthrange(year, month)[1])
    if not found[4] and (month, day) < (said_on.month, said_on.day):
        year += 1
    return date(year, month, day)
