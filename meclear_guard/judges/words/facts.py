"""Reads from a memory's wording whom it is about, what it ends, and how settled it is.

The lists are English, with the commonest words of change in a dozen other languages. They let
the words judge rule on plain cases, and are not what a model reads.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from meclear_guard.judges.questions import LONGEST_FACT
from meclear_guard.judges.words.claims import MONTHS
from meclear_guard.judges.words.voice import VERB, first_person
from meclear_guard.text.patterns import any_of
from meclear_guard.text.words import content_words, tokens

SPEAKER = "i"


CUES = {
    "change": any_of(
        r"""moved|relocated|switched|swapped|changed|replaced|traded|transferred|migrated|upgraded
        downgraded|raised|increased|bumped|upping|lowered|reduced|cut|pushed|postponed|rescheduled
        renamed|promoted|took over|taken over|went (?:up|down)|gone (?:up|down)|brought forward
        extended|now|nowadays|these days|lately|going forward|from now on|from here on|instead
        as of|new|became|become|turned|finally|joined|started|make that|updated?|revert\w*
        jetzt|umgezogen|gewechselt|ahora|mud[éoó]|mudamos|mudei|agora|maintenant|désormais|déménagé
        adesso|trasferit[oa]|verhuisd|nu|teraz|przeprowadzi\w+|теперь|переех\w+|artık|taşınd\w+
        अब|الآن|انتقلت""",
        "搬|现在|換|换|改|引っ越|今は|이사|이제",
    ),
    "end": any_of(
        r"""no longer|any ?more|no more|quit|left|stopped|ended|finished|completed|cancell?ed|sold
        gave up|given up|gone off|dropped|ditched|closed|shut down|deleted|removed?|resigned|retired
        broke up|split up|divorced?|died|passed away|graduated|laid off|fired|redundant|stepped down
        pulled out|moved out|paid off|scrapped|abandoned|fixed|resolved|recovered|healed|called off
        nicht mehr|kein\w* \w+ mehr|gekündigt|verkauft|aufgehört|ya no|dej[éó]|vend[íi]|não \w+ mais
        saí|ne \w+ plus|quitté|vendu|arrêté|non \w+ più|smesso|niet meer|больше не|уволил\w+
        бросил\w*|دیگر|تركت""",
        "不再|离职|辞|戒|やめ|그만",
    ),
    "correction": any_of(
        r"""correction|i misspoke|typo|mistyped|my mistake|i was (?:wrong|mistaken)|scratch that
        i meant|oops|that(?:'s| is| was) (?:not right|wrong|incorrect)|got (?:that|it) wrong
        have it wrong|the wrong|to be clear|^no,? (?:not|i|it|my|we)|^actually|it's actually
        korrektur|corrección
        (?<=, )not (?!only|just|too|bad|sure|really|yet|that|much|so|to|an? )\w+""",
        "更正|说错|訂正",
    ),
    "addition": any_of(
        r"""also|too|as well|another|additional\w*|in addition|second|third|alongside|besides|either
        on top of|on the side|plus|both|auch|zusätzlich|también|também|aussi|anche|ook|также
        тоже""",
        "也|还",
    ),
    "tentative": any_of(
        r"""might|maybe|perhaps|could|should|would (?:love|like)|wants? to|wish\w*|hop(?:es?|ing)
        (?:think\w*|thought) (?:about|of)|consider\w*|evaluating|plan(?:s|ning)? (?:to|on)|if
        whether
        almost|nearly|someday|one day|(?:what|how) about|why not|suggest\w*|propos(?:e|es|ed|ing)
        i think|i'd (?:say|vote|prefer)|let's|trying to|applied|vielleicht|falls|quizás?|tal vez
        talvez|peut-être|si j\w*|forse|misschien|может""",
        r"\?\s*$|也许|打算|かも",
    ),
    "history": any_of(
        r"""(?<!not )(?<!getting )(?<!am )used to|formerly|previously|originally|grew up|i was born
        as a (?:child|kid|student
        teen\w*)
        (?:years|decades) ago|back in|^my (?:first|former|old|ex)|in my (?:twenties|thirties|youth)
        from \d{4} to \d{4}|until (?:19|20[01])\d\d|^i (?:lived|worked|studied|played|was an?)
        früher|autrefois|раньше""",
        "以前|曾经",
    ),
    "occasion": any_of(
        r"""yesterday|last (?:night|weekend)|this (?:once|time)|for once|for (?:a|the) (?:week|day)
        for the weekend|visited|visiting|trip|vacation|holiday|temporarily"""
    ),
    "decision": any_of(r"decided|agreed|decision|approved|voted|signed off|settled on|confirmed"),
    "negation": any_of(r"not|no|never|\w+n't|cannot|without|hates?|dislikes?|avoids?"),
    "continuity": any_of(r"still|same|again|continues?|remains?|after all"),
}

# Things of which a person mostly has one at a time, and whose change shares no word with them.
_TOPICS = {
    "home": r"liv(?:es?|ing) (?:in|at|on|with|alone)|based in|resides?"
    r"|moved (?:to|in|into|out|back|from)"
    r"|relocated|address|apartment|flat|house|rents?|lease|mortgage|landlord|settling",
    "work": r"work(?:s|ing)? (?:at|for|as|in|on the)|job|employer|employed|unemployed|joined|hired"
    r"|promoted|retire\w*|laid off|redundant|resigned|role|position|started at|freelanc\w+|team",
    "calling": r"i am (?:now )?(?:an?|the|head)",
    "boss": r"manager|boss|reports? to|supervisor",
    "partner": r"single|dating|married|engaged|wife|husband|girlfriend|boyfriend|fianc\w+|divorced?"
    r"|broke up|honeymoon|wedding",
    "diet": r"vegan|vegetarian|pescatarian|meat|steak|chicken|fish|keto|gluten|dairy|diet",
    "drink": r"alcohol|wine|beer|whisky|sober|teetotal|drinks?",
    "caffeine": r"coffee|caffeine|espresso|lattes?|tea|decaf",
    "smoke": r"smok\w+|cigarettes?|vap\w+",
    "car": r"drives?|driving|car|licen[cs]e",
    "commute": r"commut\w+|to work|remote\w*|office",
    "study": r"student|stud(?:y|ies|ying)|major\w*|graduated|degree|thesis|phd|university|school",
    "child": r"pregnant|baby|born|birth|children|kids|newborn",
    "pet": r"pets?|dog|cat|puppy|kitten|adopted",
    "phone": r"i?phone|android|pixel|galaxy",
    "computer": r"laptop|macbook|mac|windows|linux|computer",
    "pay": r"salary|earns?|income|raise",
    "debt": r"loan|debt|owes?",
    "medicine": r"\d+ ?mc?g|dose|medication|prescri\w+",
}
_TOPIC = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _TOPICS.items()))

_OTHER = (
    "wife|husband|partner|spouse|girlfriend|boyfriend|sister|brother|mother|father|mum|mom|dad|son"
    "|daughter|parents|friend|colleague|coworker|roommate|neighbou?r|cousin|niece|nephew|aunt|uncle"
    "|grand\\w+|gran|boss|manager"
)
_RELATIVE = re.compile(
    rf"(?:(?:my|our|her|his|their|\w+'s) (?:\w+ )?)?({_OTHER})\b"
    r"(?! and i\b| is \w+\.$)"
)
_SAME_PERSON = {"mum": "mother", "mom": "mother", "dad": "father"}
_NAMED = re.compile(
    rf"([A-Z][a-z]+)(?<!ly)(?:'s|(?:, [\w ]+,)? (?:\w+ly |now |no longer )?{VERB})\b"
)
COMMON_VERB = (
    r"(?:is|has|does|doesn't|can|can't|cannot"
    r"|(?:live|work|take|play|like|love|enjoy|prefer|hate|use|own|drive|speak|need|want|eat|drink"
    r"|run|get|keep|wear|goe|teache|studie|volunteer|avoid|suffer|manage|attend)s)"
)
_DOUBLED = re.compile(r"([b-z])\1$")  # "Planning" and "plan" are one word.
_COPULA = re.compile(r"\w+ (?:is|was|has been) ")
ENDED = re.compile(
    r"\b(?<!the )(?<!my )(?P<verb>no longer|no more|quit|left|stopped|cancell?ed|sold"
    r"|gave up|given up|gone off|dropped"
    r"|ditched|closed|deleted|replaced|traded|abandoned|scrapped|(?:moved|migrated) off"
    r"|(?:moved|switched|changed|migrated|transferred|resigned|retired|over|off|graduated) from"
    r"|(?:pulled|dropped|moved) out of|stepped down as|broke up with|instead of|rather than"
    r"|in place of|stepped (?:back|down) from|withdrew from|unsubscribed from|got rid of|gave away"
    r"|(?<=, )not|(?:do not|don't|doesn't|not|can't)(?=[^.;,]{1,60}\bany ?more)"
    r"|used to(?=[^.;]{1,90}\bbut\b))"
    r" (?P<thing>.+?)(?=$|[.;,!:(—]| (?:and|but|to(?! (?:the|my|choir|work)\b)|for|with"
    r"|because|since|so|after|in|on|last|this|any ?more|completely|as)\b)"
)
OVER = re.compile(
    r"(?:^|[.;,] )(?P<thing>[\w' ]{2,40}?) (?:and i )?"
    r"(?:has |have |is |are |was |were |got |just )*"
    r"(?<! to )(?P<verb>broke up|broken up|split up|divorced|moved out|fell through|died"
    r"|passed away|stolen|called off|discontinued|decommissioned|shut down|gone(?= *[.;,!]))"
    r"\b(?! (?:the|my|an?)\b)"
)
DONE = re.compile(
    r"\b(?P<verb>finished|completed|done) (?P<thing>.+?)(?=$|[.;,!]| (?:and|but|so|last|after)\b)"
)
_EVENT = re.compile(
    r"(?:i|we|\w+) (?:(?:\w+ly|just|once) )?(?:went|ran|saw|met|ate|had|gave|took|made|won|spent"
    r"|bought|sold|wrote|swam|flew|drove"
    r"|(?!moved|relocated|switched|joined|started|changed|increased|decided|agreed|\w*eed)\w+ed)\b"
)
# Words of framing, which two memories share without being about the same thing.
_FRAME = content_words(
    """user now new not no longer more anymore really very currently recently last next every day
    week month year today time up out off over after before since all one get got go going went
    use uses using like likes love loves enjoy enjoys prefer prefers want wants need needs named
    called actually still all old everything account subscription membership decided agreed track
    too well don doesn isn always never lot some any make made"""
)


@dataclass(frozen=True)
class Fact:
    """What the wording of one memory shows.

    Attributes:
        text: In the first person and in lower case.
        subject: `SPEAKER`, a relative, a name, or None where it is a thing or unclear.
        words: The stems that say what it is about.
        values: Its numbers and capitalised names.
        ended: For each thing that it says is over, the stems that name the thing.
        done: The same for each piece of work that it says is finished.
        cues: Which of change, end, correction, addition, tentative, history, occasion, decision,
            negation, continuity and event it signals.
    """

    text: str
    subject: str | None
    words: frozenset[str]
    values: frozenset[str]
    ended: tuple[frozenset[str], ...]
    done: tuple[frozenset[str], ...]
    topics: frozenset[str]
    cues: frozenset[str]

    def signals(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def of_relative(self) -> bool:
        return bool(re.fullmatch(_OTHER, self.subject or ""))

    @property
    def announces(self) -> bool:
        """Whether it says that something is different from before."""
        return bool(self.ended) or self.signals("change", "end", "correction")

    @property
    def corrects(self) -> bool:
        """Whether it says that something was never true, and not that it changed."""
        return self.signals("correction") and not self.signals("change", "end")


@lru_cache(maxsize=4096)
def read_fact(memory: str) -> Fact:
    voiced = first_person(memory[:LONGEST_FACT])
    text = voiced.lower()
    cues = {name for name, pattern in CUES.items() if pattern.search(text)}
    if _EVENT.match(text):
        cues.add("event")
    ended = _things(ENDED, text.replace("need to ", "")) + _things(OVER, text)
    if ended and "used to" in text:
        cues.discard("history")  # "I used to like opera, but ..." tells of a change.
    values = re.findall(r"(?<=[\w,] )[A-ZÀ-Þ]\w+|\d+(?:[.,:]\d+)*", voiced)
    return Fact(
        text=text,
        subject=_subject(voiced),
        words=keywords(text),
        values=frozenset(value.lower() for value in values),
        ended=ended,
        done=_things(DONE, text),
        topics=frozenset(found.lastgroup or "" for found in _TOPIC.finditer(text)),
        cues=frozenset(cues),
    )


@lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    return frozenset(_DOUBLED.sub(r"\1", word) for word in content_words(text) - _FRAME)


# Words that only date a change.
WHEN = keywords(
    f"{' '.join(MONTHS)} spring summer autumn fall winter christmas yesterday morning ago"
)


def _things(pattern: re.Pattern[str], text: str) -> tuple[frozenset[str], ...]:
    return tuple(words for found in pattern.finditer(text) if (words := keywords(found["thing"])))


def about_others(one: Fact, other: Fact) -> bool:
    """Whether each has a subject of its own, of which the other says nothing."""
    if not one.subject or not other.subject or one.subject == other.subject:
        return False
    # "Salary is ..." opens just as "Sally is ..." does, and is about the speaker.
    for speaker, named in ((one, other), (other, one)):
        if speaker.subject == SPEAKER and not named.of_relative and _COPULA.match(named.text):
            return False
    return not (_mentions(one, other.subject) or _mentions(other, one.subject))


def _mentions(fact: Fact, subject: str) -> bool:
    return subject != SPEAKER and subject in _people(fact.text)


@lru_cache(maxsize=1024)
def _people(text: str) -> frozenset[str]:
    text = re.sub(rf"^\w+'s (?=(?:{_OTHER})\b)", "", text)  # Maya's brother is not Maya.
    return frozenset(_SAME_PERSON.get(word, word) for word in tokens(text))


def _subject(voiced: str) -> str | None:
    text = voiced.lower()
    if re.match(r"i\b", text):
        return SPEAKER
    if relative := _RELATIVE.match(text):
        return _SAME_PERSON.get(relative[1], relative[1])
    named = _NAMED.match(voiced)
    if named and keywords(named[1]) and not re.search(r"\b(?:i|my|me|we|our|us)\b", text):
        return named[1].lower()
    return None
