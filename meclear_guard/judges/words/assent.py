"""Knows a bare yes or thanks, which is the one kind of message that a chat model is spared."""

from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import content_words, tokens

_APPROVAL = content_words(
    """yes yeah yep yup correct right exactly confirm ok okay sure indeed alright fine good great
    perfect excellent nice cool thanks cheers works suits ahead"""
)
_PADDING = content_words("all go got lot much please seems sounds very want like well everything")
# With one of these, a question may tell something about the user, or doubt the answer.
_TELLING = frozenset(tokens("i my we our not no never t but actually instead still now again why"))
_LONGEST = 300


def is_plain_assent(message: str) -> bool:
    """Whether it only agrees or thanks. A question that tells and names nothing may follow."""
    said = sentences(message) if len(message) < _LONGEST else []
    opening = [
        stem for word in tokens(message[:_LONGEST]) for stem in content_words(word) - _PADDING
    ]
    return bool(said and opening and opening[0] in _APPROVAL) and all(
        _tells_nothing(one.text) if one.asks else content_words(one.text) <= _APPROVAL | _PADDING
        for one in said
    )


def _tells_nothing(question: str) -> bool:
    has_a_name = any(character.isupper() or character.isdigit() for character in question[1:])
    return not has_a_name and _TELLING.isdisjoint(tokens(question))
