"""What a message is read against: the parts of the notes, and the exchange that it takes up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from meclear_guard.judges.keyless.message import parse
from meclear_guard.judges.keyless.parts import Claim, claims_in, quotes
from meclear_guard.judges.reading import Hearing, Note, Pointer
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.words.claims import CHATTER, Words, claim, terms
from meclear_guard.judges.words.restating import qualifies
from meclear_guard.judges.words.voice import first_person, plainly
from meclear_guard.local.language import is_english
from meclear_guard.text.fields import fields
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import tokens

_EXCHANGES = 4
_ASKS_A_FACT = re.compile(
    r"(?is)(?!.*\b(?:should|shall|could|would|can|will|likes?|enjoy)\b)"
    r"\W*(?:wh(?:at|ere|en|o|ich)|how|remind me|(?:am|is|are|do|does) )"
)
_OF_THE_USER = re.compile(r"(?i)\b(?:i|my|our|your?)\b")


@dataclass(frozen=True)
class Exchange:
    question: str = ""
    answer: str = ""

    @cached_property
    def text(self) -> str:
        return f"{self.question} {self.answer}"

    @cached_property
    def claimed(self) -> Words:
        """What the answer adds to the question."""
        stated = (one.text + one.mark for one in sentences(self.answer) if not one.asks)
        return claim(" ".join(stated), self.question)

    @property
    def asks_a_fact(self) -> bool:
        """A plan or a piece of advice can be turned down while every memory is true."""
        if not is_english(self.text):
            return any(one.asks for one in sentences(self.question))
        return bool(_ASKS_A_FACT.match(self.question))


@dataclass(frozen=True)
class Part:
    """A claim of a note, and how the user would say it."""

    note: Note
    claim: Claim
    voiced: str

    @property
    def words(self) -> Words:
        return terms(self.voiced)

    @property
    def personal(self) -> bool:
        return Signs(self.voiced).personal

    def feeds(self, exchange: Exchange) -> bool:
        return bool(self.words & exchange.claimed)

    def is_all_of(self, exchange: Exchange) -> bool:
        """Whether the answer says this and nothing else."""
        stated = self.words | terms(plainly(self.voiced)) | terms(self.claim.statement)
        return frozenset() < exchange.claimed <= stated and not qualifies(
            exchange.text, self.voiced
        )


def parts_of(notes: Sequence[Note], user: str | None = None) -> list[Part]:
    return [
        Part(note, one, voiced(one.statement, user))
        for note in notes
        for one in claims_in(note.text)
    ]


def pointers(parts: Sequence[Part], value: str | None = None) -> tuple[Pointer, ...]:
    return tuple(
        Pointer(note.id, quote, value if fields(note.text) else None)
        for note in dict.fromkeys(part.note for part in parts)
        for quote in quotes(note.text, [part.claim for part in parts if part.note == note])
    )


def voiced(statement: str, user: str | None = None) -> str:
    """In the first person. `user` is the name by which memories call the speaker."""
    if user:
        statement = re.sub(rf"(?i)\b{re.escape(user)}\b", "User", statement)
    if labelled := re.fullmatch(r"([\w ]{1,40}): (.+)", statement):
        name = re.sub(r"^(?:user|my) ", "", labelled[1].lower())
        statement = f"My {name} is {labelled[2]}" if len(name.split()) < 4 else statement
    return first_person(statement)


def wordings(new: str, old: str) -> list[tuple[str, str]]:
    """The pair as it is, and with the commonest facts about a person in one wording."""
    return sorted({(new, old), (first_person(plainly(new)), first_person(plainly(old)))})


def exchanges(hearing: Hearing) -> list[Exchange]:
    return [
        Exchange(asked if role == "user" else "", line.text)
        for (role, asked), line in zip(
            [("user", ""), *hearing.conversation], hearing.conversation, strict=False
        )
        if line.role == "assistant"
    ][-_EXCHANGES:]


def taken_up(hearing: Hearing) -> tuple[Exchange, bool]:
    """The exchange that the message is about, and whether the user has just called it wrong."""
    recent = exchanges(hearing)
    if len(recent) > 1 and parse(recent[-1].question).bare:
        return recent[-2], True
    words = terms(hearing.message) - CHATTER
    best = max(recent[::-1], key=lambda one: len(terms(one.text) & words), default=None)
    return best or Exchange(), False


def users_name(hearing: Hearing) -> str | None:
    """The name in a memory that an answer gave back as the user's own, if nobody else bears it."""
    if hearing.speaker:
        return hearing.speaker
    if any(re.match(r"(?i)(?:the )?user\b|i\b|my\b", note.text) for note in hearing.notes):
        return None
    spoken = {*tokens(hearing.message)}
    spoken.update(*(tokens(line.text) for line in hearing.conversation if line.role == "user"))
    for exchange in exchanges(hearing):
        if not _OF_THE_USER.search(exchange.text):
            continue
        for note in hearing.notes:
            name = re.match(r"([A-Z][a-z]+)(?:['’]s| [a-z]+s) ", note.text)
            if not name or not note.shown or name[1].lower() in spoken:
                continue
            rest = terms(note.text) - terms(name[1])
            if (
                name[1] not in exchange.answer
                and 2 * len(rest & terms(exchange.text)) >= len(rest) > 0
            ):
                return name[1]
    return None
