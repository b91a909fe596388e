"""Reads what a short text asserts, what it denies, and what it puts in the past.

The word lists are English, with the commonest negations of a few other languages.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeAlias

from meclear_guard.text.patterns import rewriter
from meclear_guard.text.sentences import clauses, sentences
from meclear_guard.text.words import content_words, tokens

Words: TypeAlias = frozenset[str]
Stance = Literal["asserted", "denied", "past"]


MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_IRREGULAR = """go:went,gone,goes,going win:won buy:bought take:took,taken make:made give:gave,given
    get:got meet:met run:ran write:wrote,written teach:taught choose:chose,chosen drive:drove,driven
    eat:ate see:saw,seen say:said tell:told feel:felt find:found keep:kept begin:began fly:flew
    sing:sang swim:swam speak:spoke lose:lost build:built break:broke,broken child:children,kid,kids
    think:thought know:knew,known use:used,using mother:mom,mum father:dad grandmother:grandma
    grandfather:grandpa favorite:favourite color:colour photo:picture,pic,photograph"""
_SAME = {
    **{month[:3]: month for month in MONTHS},
    "sept": "september",
    **{word: str(number) for number, word in enumerate(_NUMBERS.split()) if word != "one"},
    **{
        form: entry.partition(":")[0]
        for entry in _IRREGULAR.split()
        for form in entry.partition(":")[2].split(",")
    },
}
_NEGATIONS = frozenset(
    tokens("no not never neither nor without nunca nicht kein keine nie pas jamais não niet")
)
_SUBJECTS = frozenset(tokens("i it its he she we they you"))
_EMBEDDING = frozenset(tokens("know think believe say said sure if whether that"))

_rewrite = rewriter(
    (r"\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b", " not"),
    (r"\b(?:do|does|did|is|was|are|were|has|have)nt\b", " not"),
    (r"\bnot (?:mistaken|wrong|only|just)\b|\bno (?:problem|worries)\b", ","),
    (r"\b(?:no|without(?: a| any)?) (?:doubt|question)\b", ","),
    (r"^\W*(?:no\b\W*)+(?!longer|one\b|idea)", ""),
    (r"([^,.;!?]{1,60}) (?:is|was) (?:not (?:right|correct|true)|wrong)\b", r"not \1,"),
    (r"\b(?:instead of|rather than)\b", ", not"),
    (r"\b((?:mov|switch|chang|relocat)\w+) from\b(.{1,60}?)\bto\b", r"\1, formerly \2,"),
    (r"\b(?:used to|previously|(?:moved(?: away)?|here|there) from)\b", "formerly"),
    (r"\b(?:i|we|s?he|they)(?:['’]ve| have)? (?:left|quit|stopped|gave up|sold)\b", "formerly"),
    (r"\byou(?:['’]d| would) think\b", "not"),
    (r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b", ""),
    (r"(?<=\d)(?=[ap]m\b)", " "),
)
_JOINTS = re.compile(
    r"[()]|\b(?:but|because|since|while|though|although|however|so|which"
    r"|and(?= (?:now|i|no|it)\b))\b",
    re.IGNORECASE,
)
_ABSTAINS = re.compile(
    r"\bnot (?:\w+ )?(?:know|recall|remember|tell|determine|say)\b(?! for (?:sure|certain))"
    r"|\b(?:no|not (?:\w+ ){0,4})\s?(?:idea|information|record|mention)\b"
    r"|\bnot (?:specified|mentioned|stated)\b|\b(?:unanswerable|unknown|unclear|unable to)\b"
)
_TURNS = re.compile(r";|\b(?:but|though|although|however)\b", re.IGNORECASE)
_NAME = re.compile(r"[\w,:] [\"'“‘*]*(?=([A-ZÀ-Þ]\w+))")
_YES_OR_NO = re.compile(
    r"\W*(?:(?:most )?likely |probably )?(yes|yeah|yep|no|nope)\s*(?:[^\w\s]|$)"
)


@lru_cache(maxsize=8192)
def _term(token: str) -> str | None:
    for stem in content_words(_SAME.get(token, token)):
        if stem.isdecimal():
            return stem.lstrip("0") or "0"
        stem = re.sub(r"(?<=\w{4})(?:ation|ion|ment|ness|ful|ly|at)$", "", stem)
        return re.sub(r"([^\W\d])\1$", r"\1", stem)
    return None


def vocabulary(words: str) -> Words:
    """A list of words, in the form in which a reading holds them."""
    return frozenset(term for token in tokens(words) if (term := _term(token)))


_CALENDAR = vocabulary(" ".join([*MONTHS, _DAYS])) - {"may"}
# Talk about the answer, the memory or the conversation, which claims nothing about the world.
CHATTER = vocabulary(
    """yes yeah yep no nope nah not oh ah hmm hm um well ok okay hey hi hello sorry please thanks
    thank sure certain certainly definitely absolutely course actually really honestly indeed quite
    pretty fairly very probably likely maybe perhaps possibly apparently clearly simply still again
    now currently anymore always ever already right wrong correct incorrect true false mistake
    mistaken error nonsense answer question ask asked response reply think believe guess suppose
    reckon seem appear look like sound recall recollection remember memory memories note notes
    record records information info context detail based according mention mentioned say tell told
    know knowledge understand gather see find check checking conversation chat earlier before stored
    saved provided given shared suggest indicate show shows point user assistant help helpful hope
    glad happy let if else anything something thing more further need want feel free here far
    short quick brief good great best all any some one other way round get go going come comes
    back up out off over might must try bad totally completely"""
)


@dataclass(frozen=True)
class Stances:
    """A text as clauses.

    Attributes:
        names: Words written with a capital, other than the first of a sentence.
        abstains: It says that it does not know.
        polarity: It opens with a yes, or with a no.
    """

    clauses: tuple[tuple[Stance, tuple[str, ...]], ...]
    names: Words
    abstains: bool
    polarity: bool | None

    def words(self, *stances: Stance) -> Words:
        """The words of the clauses with one of the stances, or of all clauses."""
        return frozenset(
            word
            for stance, clause in self.clauses
            if stance in stances or not stances
            for word in clause
        )


@lru_cache(maxsize=1024)
def read(text: str) -> Stances:
    opening = _YES_OR_NO.match(text.casefold())
    names = vocabulary(" ".join(_NAME.findall(text)))
    abstains = text.casefold().startswith(("no information", "no record", "no mention"))
    text = _rewrite(text)
    return Stances(
        clauses=tuple(
            part for one in clauses(text, _JOINTS) for part in _stances(tokens(one.text))
        ),
        names=names,
        abstains=abstains or bool(_ABSTAINS.search(" ".join(text.casefold().split()))),
        polarity=opening.group(1).startswith("y") if opening else None,
    )


def terms(text: str) -> Words:
    """The content words, with the forms of one word, number or month made equal."""
    return read(text).words()


@lru_cache(maxsize=256)
def options(text: str) -> Words:
    """The words on either side of an "or"."""
    kept = [token for token in tokens(text) if token == "or" or _term(token)]
    return vocabulary(" ".join(" ".join(pair) for pair in pairwise(kept) if "or" in pair))


@lru_cache(maxsize=256)
def claim(answer: str, question: str) -> Words:
    """What an answer adds to its question."""
    reading, asked = read(answer), terms(question) - options(question)
    for words in (reading.words("asserted"), reading.words()):
        if found := words - asked - CHATTER:
            return found
    # The value is a word that is usually chatter, or one of the question's own.
    return reading.words() - asked or reading.words()


def gist(answer: str, question: str) -> Words:
    """The claim of the clause that takes up the question, without what the answer adds to it."""
    reading, whole, asked = read(answer), claim(answer, question), terms(question) - CHATTER
    marked = sharpest(whole, answer)
    parts = [frozenset(c) for stance, c in reading.clauses if stance == "asserted"]
    best = max((c for c in parts if c & marked), key=lambda c: len(c & asked), default=whole)
    return best & whole if best & asked else whole


def committed(answer: str, question: str) -> str:
    """The answer up to where it pleads ignorance, or `""` if it has claimed nothing by then."""
    if not read(answer).abstains:
        return answer
    end = next((one.start for one in sentences(answer, _TURNS) if read(one.text).abstains), 0)
    return answer[:end] if read(answer[:end]).words("asserted") - terms(question) - CHATTER else ""


def sharpest(words: Words, text: str) -> Words:
    """The names and numbers among the words, if there are any: a paraphrase keeps those."""
    return marks(text) & words or words


def marks(text: str) -> Words:
    """The names and numbers of a text."""
    reading = read(text)
    return reading.names | frozenset(filter(is_exact, reading.words()))


def is_exact(word: str) -> bool:
    """Whether no other word could stand for it: a number, a month or a weekday."""
    return word in _CALENDAR or any(character.isdigit() for character in word)


def _stances(clause: list[str]) -> list[tuple[Stance, tuple[str, ...]]]:
    """A negation reaches to the end of its clause, or to where a new one starts unpunctuated."""
    parts: list[tuple[Stance, list[str]]] = [("asserted", [])]
    for before, token, after in zip(["", *clause], clause, [*clause[1:], ""], strict=False):
        stance, words = parts[-1]
        if token in _NEGATIONS:
            parts.append(("denied", []))
        elif token == "formerly":
            parts.append(("past", []))
        elif stance != "asserted" and words and after and token in _SUBJECTS:
            if before not in _EMBEDDING:
                parts.append(("asserted", []))
        elif term := _term(token):
            words.append(term)
    return [(stance, tuple(words)) for stance, words in parts if words]
