"""Makes a change in a text or a JSON value that somebody else has edited since.

`before` and `after` are the change, and `theirs` grew from either. What they wrote stays.
"""

import json
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from meclear_guard.text.cuts import content_start
from meclear_guard.text.fields import fields
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import tokens

_ABSENT: Any = object()
# The share of a sentence's words that an edited copy of it still has.
_ALIKE = 0.6


class _Unit(NamedTuple):
    """A sentence. `lead` is what stands before it: a space, or a line break and a bullet."""

    lead: str
    words: str
    mark: str


def merged_text(before: str, after: str, theirs: str) -> str:
    if theirs in (before, after) or before == after:
        return after if theirs == before else theirs
    if not fields(theirs) and theirs.strip() not in ("{}", "[]"):
        return _in_prose(before, after, theirs)
    value = json.loads(theirs)
    if fields(after):
        new = merged(json.loads(before) if fields(before) else _ABSENT, json.loads(after), value)
    elif isinstance(value, list):
        new = merged([before], [after], value)
    else:  # A value's only string was its text, and it has more fields by now.
        name = next((name for name, part in value.items() if part == before), "restored")
        new = merged({name: before}, {name: after}, value)
    return theirs if new == value else json.dumps(new, ensure_ascii=False)


def merged(before: Any, after: Any, theirs: Any) -> Any:
    """A field that holds one value keeps theirs, if they have given it a new one."""
    if after in (before, theirs):
        return theirs
    if theirs == before or theirs is _ABSENT:
        return after
    if isinstance(after, dict) and isinstance(theirs, dict):
        old = before if isinstance(before, dict) else {}
        found = {
            name: merged(*(side.get(name, _ABSENT) for side in (old, after, theirs)))
            for name in theirs | after
        }
        return {name: part for name, part in found.items() if part is not _ABSENT}
    if isinstance(after, list) and isinstance(theirs, list):
        return _in_list(before if isinstance(before, list) else [], after, theirs)
    if isinstance(after, str) and isinstance(theirs, str) and theirs:
        old_text = before if isinstance(before, str) else ""
        found_sentences = [sentences(after), sentences(theirs)]
        if fields(theirs) or any(one[1:] or (one and one[0].mark) for one in found_sentences):
            return merged_text(old_text, after, theirs)
        if old_text and set(tokens(old_text)) <= set(tokens(after)):
            return theirs.replace(old_text, after, 1)
    return after if not theirs and (before is _ABSENT or not before) else theirs


def closest(item: Any, among: Iterable[Any]) -> Any:
    """The object that has most fields in common with `item`, or `None` if none has any."""

    def shared(other: dict[str, Any]) -> int:
        return sum(bool(part) and other.get(name) == part for name, part in item.items())

    objects = [one for one in among if isinstance(one, dict)] if isinstance(item, dict) else []
    return max(filter(shared, objects), key=shared, default=None)


def _in_list(before: list[Any], after: list[Any], theirs: list[Any]) -> list[Any]:
    found, gone = list(theirs), [item for item in before if item not in after]
    for index, item in enumerate(after):
        if max(before.count(item), found.count(item)) >= after.count(item):
            continue
        old = closest(item, gone)
        edited = old if old in found else closest(old, (one for one in found if one not in after))
        if old is not None and edited is not None:
            gone.remove(old)
            found[found.index(edited)] = merged(old, item, edited)
        else:
            found.insert(index, item)
    for item in gone:
        if item in found:
            found.remove(item)
    return found


def _in_prose(before: str, after: str, theirs: str) -> str:
    (old, _), (new, _), (found, tail) = _units(before), _units(after), _units(theirs)
    old_words, new_words = [one.words for one in old], [one.words for one in new]
    wanted, known = Counter(new_words), {*old_words, *new_words}
    written = [set(tokens(one.words)) for one in found if one.words not in known]
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=False)
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "equal":
            continue
        there = Counter(one.words for one in found)
        gone = list((Counter(old_words[a:b]) & (there - wanted)).elements())
        # They may have edited the stored text, so that the sentence never left.
        others = [] if gone else written
        left = set(tokens(" ".join(old_words[a:b])))
        for index in range(c, d):
            unit = new[index]
            if there[unit.words] >= wanted[unit.words] or any(
                _is_copy(one, set(tokens(unit.words)), left) for one in others
            ):
                continue
            if gone:
                at = [one.words for one in found].index(gone.pop(0))
                found[at] = unit._replace(lead=found[at].lead)
            else:
                _insert(found, new, index)
            there[unit.words] += 1
        for words in gone:
            _remove(found, words)
    return ("".join(map("".join, found)) + tail).removeprefix("\n")


def _is_copy(theirs: set[str], sentence: set[str], left: set[str]) -> bool:
    missing = sentence - left
    return missing <= theirs and len(sentence & theirs) > _ALIKE * len(sentence)


def _units(text: str) -> tuple[list[_Unit], str]:
    """The sentences, and what follows the last. The first line has a line break like any other."""
    text, found, at = "\n" + text, [], 0
    for one in sentences(text):
        if (start := content_start(text, one.start)) < one.end:
            stop = text.index(one.mark, one.end) + len(one.mark)
            found.append(_Unit(text[at:start], text[start : one.end], text[one.end : stop]))
            at = stop
    return found, text[at:]


def _insert(found: list[_Unit], new: list[_Unit], index: int) -> None:
    """Put `new[index]` beside the neighbours that it has in `new`."""
    unit, places = new[index], {one.words: at for at, one in enumerate(found)}
    for later in new[index + 1 :] if "\n" in unit.lead else ():
        if "\n" in later.lead:
            break
        if (at := places.get(later.words)) is not None and "\n" in found[at].lead:
            found[at : at + 1] = [unit, found[at]._replace(lead=later.lead)]
            return
    at = next((places[one.words] + 1 for one in new[:index][::-1] if one.words in places), 0)
    while "\n" in unit.lead and at < len(found) and "\n" not in found[at].lead:
        at += 1
    # A blank line that stood before it has passed to the next.
    if at < len(found) and found[at].lead == unit.lead != "":
        found[at] = next((one for one in new[index:] if one[1:] == found[at][1:]), found[at])
    found.insert(at, unit if at or "\n" in unit.lead else unit._replace(lead="\n"))


def _remove(found: list[_Unit], words: str) -> None:
    for at, unit in enumerate(found):
        if unit.words == words:
            del found[at]
            if at < len(found) and "\n" not in found[at].lead:
                found[at] = found[at]._replace(lead=unit.lead)
            return
